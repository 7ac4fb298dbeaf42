"""Disputes, and the four rulings: uphold, undo, amend and replay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool

from domain.base.inputs import Command, Corrections, EntryNumber, Text
from domain.base.refusals import Conflict, Invalid
from domain.engine.context import Table, decide_again, order
from domain.engine.dice import NeedsDice, by_pool
from domain.engine.events import Event
from domain.engine.revisions import (
    Disputed,
    EntryRewritten,
    Finding,
    Ruled,
    Ruling,
    RulingWeighed,
    Version,
    revised,
    revision_of,
)
from domain.engine.secrets import is_secret_roll, require_open_roll
from domain.model.kept_tracks import gaps
from domain.model.state import State
from domain.model.values import Thrown
from domain.roster.awards import Awarded
from domain.rulings.cascade import Refold, could_fall, rewritten, struck
from domain.rulings.changes import changes

CORRECTIONS = frozenset(Corrections.model_fields) - {"force", "salt"}
NAMED_IN_REFUSAL = 10
MOST_EXPECTED = 100_000


class RaiseDispute(Command):
    reason: Text


class Rule(Corrections):
    ruling: Ruling
    reason: Text | None = None
    """Needed, except to undo the latest entry."""
    cascade: StrictBool = False
    """Let the later entries fall that cannot stand without this one."""
    keep_tracks: StrictBool = False
    """Put the record right, and leave wounds, bennies, supplies and other tracks as they are."""
    expected: Annotated[list[EntryNumber], Field(max_length=MOST_EXPECTED)] | None = None
    """The entries that the preview said would fall. If any other would, the ruling is refused."""


class Preview(NamedTuple):
    events: Sequence[Event]  # Those that the ruling would record.
    could: bool = False  # New dice are needed: its falls are what could fall, and no more is known.


@order("dispute", "player")
def dispute(table: Table, command: RaiseDispute, number: int) -> list[Event]:
    table.standing(number)
    table.follow(number, "subject")
    return [Disputed(entry=number, reason=command.reason)]


def preview(table: Table, command: Rule, number: int) -> Preview:
    table.actor.require("gm")
    version = _subject(table, command, number)
    ruled = Ruled(entry=number, ruling=command.ruling, reason=command.reason)
    if command.ruling == "uphold":
        return Preview([ruled])
    try:
        refold = _refold(replace(table, key=None), command, version)
    except NeedsDice:
        falls = tuple(could_fall(table, version, command.target))
        return Preview([ruled, RulingWeighed(falls=falls)], could=True)
    return Preview(list(_recorded(table, command, number, refold)))


@order("ruling", "gm")
def rule(table: Table, command: Rule, number: int) -> list[Event]:
    version = _subject(table, command, number)
    _require_first_word(table, number)
    if not command.reason and needs_a_reason(command.ruling, number, table.past.head):
        raise Invalid(
            "reason-needed", "Give a reason. Only undoing the latest entry needs none."
        ).about("reason")
    table.follow(number, "subject")
    if command.ruling == "uphold":
        return [Ruled(entry=number, ruling="uphold", reason=command.reason)]
    try:
        # Tried without the key first, so that no refusal can come after a draw.
        refold = _refold(replace(table, key=None), command, version)
    except NeedsDice:
        anything_may_fall = command.cascade and command.expected is None
        falls = [] if anything_may_fall else could_fall(table, version, command.target)
        _require_expected(table, command, falls)
        if falls and not command.cascade:
            raise Conflict(
                "would-fall",
                "With new dice these later entries could fall: {entries}. Rule with cascade to "
                "allow that.",
                entries=_listed(table, falls),
            ).adding(falls=[fall.entry for fall in falls]) from None
        refold = _refold(table, command, version)
    else:
        _require_expected(table, command, refold.falls)
        if refold.falls and not command.cascade:
            raise Conflict(
                "would-fall",
                "These later entries would fall: {entries}. Rule with cascade to strike them too.",
                entries=_listed(table, refold.falls),
            ).adding(falls=[fall.entry for fall in refold.falls])
    table.refolded = refold.checkpoints | {table.number: refold.state}
    return list(_recorded(table, command, number, refold))


def _require_expected(table: Table, command: Rule, falls: Sequence[Finding]) -> None:
    if command.expected is None:
        return
    expected = set(command.expected)
    if others := [fall for fall in falls if fall.entry not in expected]:
        raise Conflict(
            "would-fall",
            "The preview did not show that these entries can fall: {entries}. Preview the ruling "
            "again.",
            entries=_listed(table, others),
        ).adding(falls=[fall.entry for fall in falls])


def _require_first_word(table: Table, number: int) -> None:
    """Of two GMs who rule on one entry at once, the second has not seen what the first did."""
    docket = table.past.docket
    for other in docket.about(number, table.past.head):
        if other in docket.rulings and other > (table.seen or other):
            raise Conflict(
                "later-ruling",
                "Entry #{number} has just been ruled on, in #{other}. Read that, then rule again "
                "if need be.",
                number=number,
                other=other,
            )


def possible_rulings(version: Version) -> tuple[Ruling, ...]:
    lead = version.events[0]
    if lead.permanent or not version.stands:
        return ("uphold",)
    if lead.correctable() is None or is_secret_roll(version.events):
        return ("undo", "uphold")
    return ("replay", "amend", "undo", "uphold")


def needs_a_reason(ruling: Ruling, number: int, head: int) -> bool:
    """Only undoing the latest entry needs none."""
    return (ruling, number) != ("undo", head)


def _subject(table: Table, command: Rule, number: int) -> Version:
    """The entry ruled on, if this ruling is one that it can have."""
    version = table.version(number) if command.ruling == "uphold" else table.standing(number)
    if command.ruling not in possible_rulings(version):
        raise _impossible(version)
    throws_again = command.ruling in ("amend", "replay")
    allowed = (version.events[0].correctable() if throws_again else None) or frozenset()
    given = command.model_dump(include=set(CORRECTIONS), exclude_defaults=True)
    if strays := sorted(name for name in given.keys() - allowed if given[name] != {}):
        raise Invalid(
            "invalid",
            "This ruling on #{number} cannot correct `{field}`. Leave it out.",
            number=number,
            field=strays[0],
        )
    return version


def _impossible(version: Version) -> Conflict:
    """Why an entry that stands cannot have a ruling."""
    if version.events[0].permanent:
        return Conflict(
            "only-upheld",
            "The campaign's creation, its settings, dice keys and disputes can only be upheld.",
        )
    require_open_roll(version.events, version.number)
    return Conflict(
        "nothing-thrown",
        "Entry #{number} has no dice or cards to amend or replay. Undo it and enter it again.",
        number=version.number,
    )


def _refold(table: Table, command: Rule, version: Version) -> Refold:
    if command.ruling == "undo":
        changed = _undone(table, version)
        start = table.past.state_before(min(changed))
    else:
        start = table.past.state_before(version.number)
        changed = {version.number: _thrown_again(table, command, version, start)}
    refold = Refold(table, changed, start, keeping=command.keep_tracks)
    if command.ruling == "undo":
        _require_restored(table, version.events[0], refold)
    if command.keep_tracks:
        unkept = Refold(table, changed, start).state
        refold.held_back, _ = gaps(table.state, unkept, unkept.sheets())
    return refold


def _undone(table: Table, version: Version) -> dict[int, Version]:
    """The entry struck and, if it is a ruling, each entry that it changed as it was before."""
    lead = version.events[0]
    restored = dict(_before(table, version.number, lead)) if isinstance(lead, Ruled) else {}
    return restored | {version.number: struck(version, table.number)}


def _require_restored(table: Table, lead: Event, refold: Refold) -> None:
    # An entry that was only worked out again may fall like any other.
    revisions = lead.revisions if isinstance(lead, Ruled) else ()
    ruled_on = {revision.entry for revision in revisions if not revision.incidental}
    if blocked := [fall for fall in refold.falls if fall.entry in ruled_on]:
        raise Conflict(
            "cannot-restore",
            "What this would bring back can no longer stand: {entries}. Undo the rulings that "
            "took its ground away first.",
            entries=_listed(table, blocked),
        )


def _before(table: Table, number: int, ruled: Ruled) -> Iterator[tuple[int, Version]]:
    """Each entry that ruling `number` changed, as it was before."""
    past, docket = table.past, table.past.docket
    for revision in ruled.revisions:
        now = docket.revision(revision.entry, past.head)
        if now is None or now.by != revision.by:
            if revision.incidental:
                continue
            raise Conflict(
                "later-ruling",
                "A later ruling on #{entry} stands. Undo #{later} first.",
                entry=revision.entry,
                later=_last_word(table, revision.entry),
            )
        version = revised(
            past.entry, past.entry(revision.entry), docket.revision(revision.entry, number - 1)
        )
        yield revision.entry, version.revised(incidental=revision.incidental)


def _last_word(table: Table, entry: int) -> int:
    docket, head = table.past.docket, table.past.head
    rulings = [number for number, _ in docket.revisions[entry] if number <= head]
    revision = docket.revision(entry, head)
    return revision.by if revision and revision.by else rulings[-1]


def _thrown_again(table: Table, command: Rule, version: Version, state: State) -> Version:
    replay = command.ruling == "replay"
    known = {} if replay else _known_faces(table, version)
    at_its_place = replace(table, state=state, number=version.number, known=known)
    thrown = version.revised(
        status="replayed" if replay else "amended",
        by=table.number,
        source=table.number,
        throw=table.number if replay else version.throw,
        incidental=False,
        kept=None,
    )
    return rewritten(at_its_place, thrown, decide_again(at_its_place, version, command))


def _known_faces(table: Table, version: Version) -> dict[str, list[Thrown]]:
    """Every face thrown for the entry since its last replay, in undone amends too.

    So amending back and forth finds no new dice.
    """
    past, entry = table.past, table.past.entry(version.number)
    known = by_pool(version.events[0].faces())
    history = [
        r for ruling, r in past.docket.revisions.get(entry.number, ()) if ruling <= past.head
    ]
    for other in (revised(past.entry, entry, revision) for revision in (None, *history)):
        if other.throw == version.throw:
            for pool, faces in by_pool(other.events[0].faces()).items():
                mine = known.get(pool, [])
                if faces[: len(mine)] == mine or _drawn(faces) > _drawn(mine):
                    known[pool] = faces
    return known


def _drawn(faces: Sequence[Thrown]) -> int:
    return sum(not thrown.table for thrown in faces)


def _recorded(table: Table, command: Rule, number: int, refold: Refold) -> Iterator[Event]:
    """The ruling's whole result, so that loading the campaign never works it out again."""
    versions = [refold.changed[entry] for entry in sorted(refold.changed)]
    revisions = tuple(map(revision_of, versions))
    yield Ruled(entry=number, ruling=command.ruling, reason=command.reason, revisions=revisions)
    yield RulingWeighed(
        falls=tuple(refold.falls),
        affected=tuple(refold.affected),
        changes=changes(table, refold),
        kept=refold.held_back,
    )
    yield from refold.kept
    for version, revision in zip(versions, revisions, strict=True):
        if revision.source == table.number:
            follows = tuple(version.follows)
            yield EntryRewritten(entry=version.number, events=len(version.events), follows=follows)
            yield from version.events


def _listed(table: Table, falls: Sequence[Finding]) -> str:
    """The first few entries, by number; an award also by name, since its loss is felt most."""

    def cited(number: int) -> str:
        lead = table.version(number).events[0]
        if isinstance(lead, Awarded):
            name = lead.given.medal or lead.given.rank
            return f"#{number} ({name})"
        return f"#{number}"

    more = len(falls) - NAMED_IN_REFUSAL
    listed = ", ".join(cited(fall.entry) for fall in falls[:NAMED_IN_REFUSAL])
    return f"{listed} (+{more})" if more > 0 else listed
