"""Finding what was typed in some entries, and every entry that holds a copy of it.

A reroll repeats the reasons of its roll's modifiers, and a turn those of its briefing. A mission's
end repeats its title. A ruling holds other entries' versions, and the biographies that it changed.
"""

from collections.abc import Iterable, Iterator, Set
from typing import Any, NamedTuple, cast

import orjson

from domain.engine.entries import Header, StoredEvents, canonical
from domain.engine.erasable import BLANK, OF_A_SECRET, Slot, data_with_words, slots
from domain.engine.erasures import Words, WordsKind
from domain.engine.revisions import Past, WordsCorrected, revised
from domain.engine.secrets import SecretRevealed
from domain.model.values import typed_reasons

_REROLLS = ("TraitRerolled.", "AttackRerolled.")
_MOST_SEARCHES = 4  # For more texts than these, reading the whole log once is quicker.


class Found(NamedTuple):
    words: Words
    slot: Slot
    owner: int  # The entry whose event it is in. A ruling holds events of other entries.
    is_a_copy: bool
    ordinal: int
    data: dict[str, Any]  # Of the event, which the slot is a part of.


def found_in(header: Header, events: StoredEvents) -> Iterator[Found]:
    """The words that a stored entry still has."""
    owner = header["number"]
    for ordinal, (topic, stored) in enumerate(events, start=1):
        if topic.startswith("EntryRewritten."):
            owner = orjson.loads(stored)["entry"]
        elif data := data_with_words(stored):
            for slot in slots(data):
                if slot.text != BLANK:
                    of, kind, is_a_copy = _origin(slot, topic, data, owner)
                    yield Found(Words(of, kind, slot.text), slot, owner, is_a_copy, ordinal, data)


def _origin(
    slot: Slot, topic: str, data: dict[str, Any], owner: int
) -> tuple[int | str, WordsKind, bool]:
    """What the words belong to, their kind, and whether they were typed in another entry."""
    occasion = data.get("mission") or data.get("engagement")
    match slot.field:
        case "title":
            return occasion or data.get("id", owner), "title", bool(occasion)
        case "detail" if slot.holder.get("kind") == "mission":
            return occasion or data["id"], "modifier", bool(occasion)
        case "detail" if topic.startswith(_REROLLS) and "kind" not in slot.holder:
            return data["of"], "modifier", True
        case "detail":
            return owner, "modifier", False
        case "biography" | "before" | "after":
            return slot.holder["target"], "biography", slot.holder is not data
        case "expression":
            return owner, "label", False
    return owner, "secret" if slot.field in OF_A_SECRET else cast(WordsKind, slot.field), False


def with_their_kin(past: Past, numbers: Iterable[int]) -> set[int]:
    """The entries with their corrections. A seal and its reveal each bring the other."""
    found = set(numbers)
    for number, reveal in past.landmarks(SecretRevealed):
        if number in found or reveal.of in found:
            found |= {number, reveal.of}
    return found.union(*(past.docket.corrections.get(number, ()) for number in found))


def typed_in(past: Past, numbers: Set[int]) -> dict[Words, int]:
    """All that was typed in these entries, in every version, each with the entry that it is in."""
    typed: dict[Words, int] = {}
    for header, events in past.as_written(sorted(_with_their_versions(past, numbers))):
        number = header["number"]
        for found in found_in(header, events):
            if not found.is_a_copy and found.owner in numbers:
                typed.setdefault(found.words, found.owner)
            elif number in numbers and _came_with_the_ruling(past, number, found):
                typed.setdefault(found.words, number)
    return typed


def _with_their_versions(past: Past, numbers: Iterable[int]) -> set[int]:
    found, revisions = set(numbers), past.docket.revisions
    return found | {r.source for n in found for _, r in revisions.get(n, ()) if r.source}


def _came_with_the_ruling(past: Past, number: int, found: Found) -> bool:
    """An amend or a replay may give its subject's modifiers new reasons."""
    ruled, words = past.docket.rulings.get(number), found.words
    if not (ruled and words.kind == "modifier" and words.of == found.owner == ruled.entry):
        return False
    was = revised(
        past.entry, past.entry(ruled.entry), past.docket.revision(ruled.entry, number - 1)
    )
    throw = was.events[0].throw()
    return words.text not in typed_reasons(throw.modifiers if throw else ())


def biographies(past: Past, sheets: Set[int | str]) -> Iterator[tuple[Header, Words]]:
    """Each biography that was typed for one of these sheets, with the header of its entry."""
    for header, events in past.as_written(past.containing(b'"biography":', 1) if sheets else ()):
        for found in found_in(header, events):
            if found.words.kind == "biography" and found.words.of in sheets and not found.is_a_copy:
                yield header, found.words


def sources(past: Past, number: int) -> set[int]:
    """The other entries in which the words that this one repeats or corrects were typed."""
    lead = past.entry(number).events[0]
    if isinstance(lead, WordsCorrected):
        return set(typed_in(past, with_their_kin(past, [lead.entry])).values()) - {number}
    [entry] = past.as_written([number])
    copies = {
        f.words: number for f in found_in(*entry) if f.is_a_copy or f.words.kind == "biography"
    }
    likely = holders(past, copies).union(
        *(past.containing(_trace_of(words), 1) for words in copies if isinstance(words.of, str))
    )
    return {
        found.owner
        for entry in past.as_written(sorted(likely))
        for found in found_in(*entry)
        if found.words in copies and not found.is_a_copy
    } - {number}


def holders(past: Past, typed: dict[Words, int]) -> set[int]:
    """The entries that may hold any of these words. Some of them will not."""
    own = {words.of for words in typed if isinstance(words.of, int)}
    found = _with_their_versions(past, own.union(typed.values()))
    sought = {_trace_of(words) for words in typed} - {b""}
    # The same biography may have been written on the sheet before.
    first = 1 if any(words.kind == "biography" for words in typed) else min(found, default=1)
    if len(sought) > _MOST_SEARCHES:
        return set(range(first, past.head + 1))
    return found.union(*(past.containing(trace, first) for trace in sought))


def _trace_of(words: Words) -> bytes:
    """What every stored copy of the words has in it, or nothing if they are never copied."""
    if isinstance(words.of, str):
        return canonical(words.text)
    return b'"of":%d,' % words.of if words.kind == "modifier" else b""
