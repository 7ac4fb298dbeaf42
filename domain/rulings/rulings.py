"""Disputes, and the four rulings: uphold, undo, amend and replay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool

from domain.base.inputs import Command, Corrections, EntryNumber, Text
from domain.base.refusals import Conflict, Invalid
from domain.engine.context import Table, order, require_in_play
from domain.engine.dice import NeedsDice
from domain.engine.events import Event
from domain.engine.revisions import (
    Disputed,
    EntryRewritten,
    Finding,
    Ruled,
    Ruling,
    RulingWeighed,
    Version,
    revision_of,
)
from domain.engine.secrets import is_secret_roll, require_open_roll
from domain.engine.sweeps import PENDING
from domain.model.kept_tracks import TrackKept, gaps
from domain.roster.awards import Awarded
from domain.rulings.cascade import Refold
from domain.rulings.changes import changes
from domain.rulings.could_fall import could_fall
from domain.rulings.kept_tracks import tracks_kept
from domain.rulings.revising import key_apart, thrown_again, undone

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
    previewed: EntryNumber | None = None
    """The latest entry when it was previewed. A ruling on the same entry since then refuses it."""


class Preview(NamedTuple):
    events: Sequence[Event]  # Those that the ruling would record.
    could: bool = False  # New dice are needed: its falls are what could fall, and no more is known.


class _Outcome(NamedTuple):
    """A finished refold. The rest is for a ruling that keeps the tracks."""

    refold: Refold
    kept: tuple[Event, ...] = ()  # What is put back at the ruling's own place.
    held_back: tuple[TrackKept, ...] | None = None  # All that it kept, for the record.


@order("dispute", "player")
def dispute(table: Table, command: RaiseDispute, number: int) -> list[Event]:
    table.standing(number)
    table.follow(number, "subject")
    return [Disputed(entry=number, reason=command.reason)]


def preview(table: Table, command: Rule, number: int) -> Preview:
    table.actor.require("gm")
    require_in_play(table.state)
    version = _subject(table, command, number)
    ruled = Ruled(entry=number, ruling=command.ruling, reason=command.reason)
    if command.ruling == "uphold":
        return Preview([ruled])
    try:
        outcome = _refold(replace(table, key=None), command, version)
    except NeedsDice:
        falls = tuple(could_fall(table, number, command.target))
        return Preview([ruled, RulingWeighed(falls=falls)], could=True)
    return Preview(list(_recorded(table, command, number, outcome)))


@order("ruling", "gm")
def rule(table: Table, command: Rule, number: int) -> list[Event]:
    version = _subject(table, command, number)
    _require_first_word(table, number, command.previewed or table.seen)
    if not command.reason and needs_a_reason(command.ruling, number, table.past.head):
        raise Invalid(
            "reason-needed", "Give a reason. Only undoing the latest entry needs none."
        ).about("reason")
    table.follow(number, "subject")
    if command.ruling == "uphold":
        return [Ruled(entry=number, ruling="uphold", reason=command.reason)]
    try:
        # Tried without the key first, so that no refusal can come after a draw.
        outcome = _refold(replace(table, key=None), command, version)
    except NeedsDice:
        outcome = _with_new_dice(table, command, version)
    else:
        falls = outcome.refold.falls
        _require_expected(table, command, falls)
        if falls and not command.cascade:
            raise Conflict(
                "would-fall",
                "These later entries would fall: {entries}. Rule with cascade to strike them too.",
                entries=_listed(table, falls),
            ).adding(falls=[fall.entry for fall in falls])
    table.refolded = outcome.refold.checkpoints | {table.number: outcome.refold.state}
    return list(_recorded(table, command, number, outcome))


def _with_new_dice(table: Table, command: Rule, version: Version) -> _Outcome:
    anything_may_fall = command.cascade and command.expected is None
    falls = [] if anything_may_fall else could_fall(table, version.number, command.target)
    _require_expected(table, command, falls)
    if falls and not command.cascade:
        raise Conflict(
            "would-fall",
            "With new dice these later entries could fall: {entries}. Rule with cascade to "
            "allow that.",
            entries=_listed(table, falls),
        ).adding(falls=[fall.entry for fall in falls]) from None
    if table.key and table.workings and table.in_strides(version.number):
        key = key_apart(table.key, table.past, version.number)
        command = command.model_copy(update={"salt": table.workings.first_salt(key, command.salt)})
        table = replace(table, key=key)
    return _refold(table, command, version)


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


def _require_first_word(table: Table, number: int, seen: int | None) -> None:
    """Of two GMs who rule on one entry at once, the second has not seen what the first did."""
    docket = table.past.docket
    for other in docket.about(number, table.past.head):
        if other in docket.rulings and other > (seen or other):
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
            "The campaign's creation and closing, its settings, dice keys, disputes and erasures "
            "can only be upheld.",
        )
    require_open_roll(version.events, version.number)
    return Conflict(
        "nothing-thrown",
        "Entry #{number} has no dice or cards to amend or replay. Undo it and enter it again.",
        number=version.number,
    )


def _refold(table: Table, command: Rule, version: Version) -> _Outcome:
    if command.ruling == "undo":
        changed = undone(table, version)
        start = table.past.state_before(min(changed))
    else:
        start, replay = table.past.state_before(version.number), command.ruling == "replay"
        changed = {version.number: thrown_again(table, command, version, start, replay=replay)}
    ways = (True, False) if command.keep_tracks else (False,)
    refold, *unkept = table.swept(*(Refold(table, changed, start, keeping=way) for way in ways))
    if command.ruling == "undo":
        _require_restored(table, version.events[0], refold)
    if not unkept:
        return _Outcome(refold)
    kept = tracks_kept(table.state, refold.state)
    kept.evolve(refold.state, table.number)
    held_back, _ = gaps(table.state, unkept[0].state, unkept[0].state.sheets())
    return _Outcome(refold, (kept,), held_back)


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


def _recorded(table: Table, command: Rule, number: int, outcome: _Outcome) -> Iterator[Event]:
    """The ruling's whole result, so that loading the campaign never works it out again."""
    refold = outcome.refold
    versions = [_numbered(refold.changed[entry], table.number) for entry in sorted(refold.changed)]
    revisions = tuple(map(revision_of, versions))
    yield Ruled(entry=number, ruling=command.ruling, reason=command.reason, revisions=revisions)
    yield RulingWeighed(
        falls=tuple(refold.falls),
        affected=tuple(refold.affected),
        changes=changes(table, refold),
        kept=outcome.held_back,
    )
    yield from outcome.kept
    for version, revision in zip(versions, revisions, strict=True):
        if revision.source == table.number:
            follows = tuple(version.follows)
            yield EntryRewritten(entry=version.number, events=len(version.events), follows=follows)
            yield from version.events


def _numbered(version: Version, ruling: int) -> Version:
    """The entry with the ruling's number, now that it is known, wherever that was pending."""
    revision = revision_of(version)
    named = {"by": revision.by, "source": revision.source, "throw": revision.throw}
    return version.revised(**{field: ruling for field in named if named[field] == PENDING})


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
