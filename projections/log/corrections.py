"""The corrections that stand on an entry, each with the words that it replaced."""

from collections.abc import Callable

from typing_extensions import TypedDict

from domain.engine.entries import Entry
from domain.engine.events import Worded
from domain.housekeeping.corrections import correctable_words, parts_of
from projections.base.reading import Reading


class Correction(TypedDict):
    entry: int
    field: Worded
    before: str | None
    text: str
    actor: str
    time: str
    award: int | None
    """Which award of a past mission has the words, from 1."""


def corrections_of(r: Reading, entry: Entry, fetch: Callable[[int], Entry]) -> list[Correction]:
    if entry.number not in r.docket.corrections:
        return []
    made = []
    words = {part: correctable_words(entry.events, part) for part in (0, *parts_of(entry.events))}
    for number, each in r.docket.mendings(entry.number, r.head).items():
        header = fetch(number).header
        made.append(
            Correction(
                entry=number,
                field=each.field,
                before=words[each.part].get(each.field),
                text=each.text,
                actor=header["actor"],
                time=header["time"],
                award=each.part or None,
            )
        )
        words[each.part][each.field] = each.text
    return made
