"""The two erasures: of an entry's words, and of a member's name with their words if asked."""

from collections.abc import Set
from typing import NamedTuple

from pydantic import StrictBool

from domain.base.inputs import Command
from domain.base.refusals import Conflict, Forbidden, Listed, Missing
from domain.engine.context import Table, order
from domain.engine.entries import Header, StoredEvents, canonical
from domain.engine.erasable import BLANK
from domain.engine.erasures import Blanking, Row, Words, WordsErased, remains_of
from domain.engine.events import Event
from domain.engine.revisions import Past
from domain.engine.secrets import SecretRevealed, SecretSealed
from domain.erasures.copies import biographies, found_in, holders, sources, typed_in, with_their_kin
from domain.roster.characters import HeroBrought
from domain.roster.enlisting import enlist

MOST_ENTRIES = 500_000  # An erasure that names more would not fit on a line of an export.
MOST_POINTED_TO = 20


class Forget(Command):
    words: StrictBool = False
    """Erase all that they typed too."""


class Change(NamedTuple):
    """An entry as it would be left, and which of its events differ."""

    header: Header
    events: StoredEvents
    ordinals: set[int]


class Plan(NamedTuple):
    """What an erasure would do. Its preview tells this."""

    typed: dict[Words, int]  # Each with the entry that it was typed in.
    erased: list[int]  # The entries that lose words or a secret.
    signed: Set[int]  # The entries that lose the member's name.
    secrets: list[int]
    changes: list[Change]
    elsewhere: list[int]  # Entries whose words stay, though they may be taken for the same.
    drafts: bool = False  # Whether the heroes that the member offers are thrown away.


def writer_of(past: Past, number: int) -> str | None:
    """The member who typed an entry's words: whoever made it, or the player whose hero it is."""
    entry = past.entry(number)
    return last.member if type(last := entry.events[-1]) is HeroBrought else entry.header["member"]


def has_words(past: Past, number: int) -> bool:
    """Whether the entry has any words left, of its own or repeated, without a search."""
    if type(past.entry(number).events[0]) is SecretSealed:
        return not past.docket.lost_words(number)
    [entry] = past.as_written([number])
    return any(found_in(*entry)) or bool(typed_in(past, with_their_kin(past, [number])))


def plan_for_entry(table: Table, number: int) -> Plan:
    table.version(number)
    if not table.actor.may_erase(writer_of(table.past, number)):
        raise Forbidden(
            "forbidden", "Only the GM, or whoever wrote an entry, erases its words. Ask the GM."
        )
    plan = _plan(table, {number}, set())
    repeated = sorted(sources(table.past, number).difference(plan.typed.values()))
    if plan.erased:
        return plan._replace(elsewhere=sorted({*repeated, *plan.elsewhere}))
    if repeated:
        raise Conflict(
            "nothing-to-erase",
            "Entry #{number} repeats words that were typed in {entries}. The GM, or whoever "
            "wrote them, can erase them there.",
            number=number,
            entries=Listed(f"#{each}" for each in repeated[:MOST_POINTED_TO]),
        )
    raise Conflict(
        "nothing-to-erase",
        "Entry #{number} has no typed words to erase. Names on sheets, ids and dice stay.",
        number=number,
    )


def plan_for_member(table: Table, command: Forget, member: str) -> Plan:
    if not table.actor.may_erase(member):
        raise Forbidden("forbidden", "Only the GM has another member forgotten. Ask the GM.")
    past, names = table.past, table.names_of(member)
    likely = past.as_written(past.containing(b'"member":' + canonical(member), 1))
    actors, written = dict[int, str](), set[int]()
    for header, _ in likely:
        number, writer = header["number"], header["member"]
        if writer == member:
            actors[number] = header["actor"]
        if (writer_of(past, number) if header["kind"] == enlist.kind else writer) == member:
            written.add(number)
    if not (names or actors or written):
        raise Missing("not-found", "This campaign has no such member. Check the id.")
    if len(actors) > MOST_ENTRIES:
        raise Conflict(
            "no-more-room",
            "One erasure reaches at most {most} entries. Erase single entries, or delete the "
            "campaign.",
            most=MOST_ENTRIES,
        )
    signed = {number for number, actor in actors.items() if actor != BLANK}
    plan = _plan(table, written if command.words else set(), signed)
    if not (plan.erased or signed or names - {BLANK}):
        raise Conflict("nothing-to-erase", "This member is forgotten already.")
    return plan._replace(drafts=command.words)


def _plan(table: Table, subjects: Set[int], signed: Set[int]) -> Plan:
    past, docket = table.past, table.past.docket
    subjects = with_their_kin(past, subjects)
    typed, changes = typed_in(past, subjects), []
    # A sheet's equal biographies go together, so typing another's again must not give them away.
    written = list(biographies(past, {words.of for words in typed if words.kind == "biography"}))
    for header, words in written:
        if not table.actor.may_erase(writer_of(past, header["number"])):
            typed.pop(words, None)
    elsewhere = {header["number"] for header, words in written if words not in typed} - subjects
    erased = set(typed.values())
    for header, events in past.as_written(sorted(holders(past, typed) | signed)):
        left, ordinals, owners = _blanked(header, events, typed.keys())
        erased |= owners
        if header["number"] in signed:
            changes.append(Change(header | {"actor": BLANK}, left, ordinals))
        elif ordinals:
            changes.append(Change(header, left, ordinals))
    sealed = subjects | {each.of for n, each in past.landmarks(SecretRevealed) if n in erased}
    seals = (number for number, _ in past.landmarks(SecretSealed) if number in sealed)
    secrets = [number for number in seals if not docket.lost_words(number)]
    erased |= {n for n, made in docket.corrections.items() if not erased.isdisjoint(made)}
    return Plan(typed, sorted(erased.union(secrets)), signed, secrets, changes, sorted(elsewhere))


def _blanked(
    header: Header, events: StoredEvents, gone: Set[Words]
) -> tuple[StoredEvents, set[int], set[int]]:
    """The events without these words, the ordinals of those that had any, and whose they are."""
    held = list(found_in(header, events)) if gone else []
    if not (going := [found for found in held if found.words in gone]):
        return events, set(), set()
    going += (found for found in held if found.words.kind == "secret")  # It repeats the events.
    for found in going:
        found.slot.blank()
    left = {found.ordinal: found.data for found in going}
    events = [
        (topic, canonical(left[ordinal]) if ordinal in left else stored)
        for ordinal, (topic, stored) in enumerate(events, start=1)
    ]
    return events, set(left), {header["number"], *(found.owner for found in going)}


@order("erasure", "viewer", when_closed=True)
def erase_entry(table: Table, command: Command, number: int) -> list[Event]:
    plan = plan_for_entry(table, number)
    table.follow(number, "subject")
    return [WordsErased(entry=number, erased=tuple(plan.erased), remains=_carry_out(table, plan))]


@order("erasure", "viewer", when_closed=True)
def forget_member(table: Table, command: Forget, member: str) -> list[Event]:
    plan = plan_for_member(table, command, member)
    remains = _carry_out(table, plan, member)
    return [WordsErased(member=member, erased=tuple(plan.erased), remains=remains)]


def _carry_out(table: Table, plan: Plan, member: str | None = None) -> dict[str, str]:
    """Leave the new rows on the table, and give the digest of each changed entry.

    An entry's nonce is replaced, so that no guess at its words can be checked against its hash, or
    against the digest in an earlier erasure.
    """
    rows, remains = list[Row](), {}
    for header, events, ordinals in plan.changes:
        number = header["number"]
        if "nonce" in header:
            header = header | {"nonce": table.new_nonce()}  # noqa: PLW2901
        rows.append(Row(number, 0, canonical(header)))
        rows += (Row(number, ordinal, events[ordinal - 1][1]) for ordinal in sorted(ordinals))
        remains[str(number)] = remains_of(header, events)
    table.blanking = Blanking(rows, frozenset(plan.typed), plan.secrets, member, plan.drafts)
    return remains
