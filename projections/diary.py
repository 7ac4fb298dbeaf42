"""The war diary: the game nights, and the missions and engagements that were played on them."""

from collections.abc import Iterator, Mapping
from heapq import merge
from typing import NamedTuple, cast

from domain.housekeeping.game_nights import GameNightStarted
from projections.base.paging import Page, last_before, page
from projections.base.reading import Reading, unstruck
from projections.base.translator import Translator
from projections.base.wording import as_read
from projections.engagements import engagement
from projections.indexes.labels import Label, bearing
from projections.log import LogEntry, numbered
from projections.missions import mission

_NIGHTS: Label = ("kind", "game_night")
_MOVES_TOLD = 6
_STEPS_TOLD = ("withdrawal", "casualties", "conclusion", "abort", "award")


class Action(NamedTuple):
    """A mission or an engagement in the diary."""

    kind: str
    history: Mapping[str, object]
    night: GameNightStarted | None
    told: list[str]


def _latest(r: Reading, label: Label, last: int) -> Iterator[int]:
    return unstruck(r, bearing(r, label, last=last, falling=True))


def night_of(r: Reading, number: int) -> GameNightStarted | None:
    """The game night on which an entry was made."""
    start = next(_latest(r, _NIGHTS, number), None)
    return cast(GameNightStarted, as_read(r, r.entry(start)).events[0]) if start else None


def nights(
    r: Reading, translator: Translator, limit: int, cursor: str | None
) -> Page[tuple[LogEntry, int]]:
    """The entry that starts each, and the number of its last. The newest comes first."""

    def with_their_ends(starts: list[int]) -> Iterator[tuple[LogEntry, int]]:
        for start in reversed(numbered(r, starts, translator)):
            later = unstruck(r, bearing(r, _NIGHTS, after=start["number"]))
            yield start, next(later, r.head + 1) - 1

    return page(_latest(r, _NIGHTS, last_before(cursor, r.head)), limit, with_their_ends)


def actions(r: Reading, translator: Translator, limit: int, cursor: str | None) -> Page[Action]:
    """The newest comes first."""

    def show(numbers: list[int]) -> list[Action]:
        return [_action(r, each, translator) for each in reversed(numbered(r, numbers, translator))]

    last = last_before(cursor, r.head)
    openings = (_latest(r, ("kind", kind), last) for kind in ("briefing", "engagement"))
    return page(merge(*openings, reverse=True), limit, show)


def _action(r: Reading, opening: LogEntry, translator: Translator) -> Action:
    id, night = opening["events"][0]["id"], night_of(r, opening["number"])
    if opening["kind"] == "engagement":
        fight = engagement(r, id, translator)
        told = [move["summary"] for move in fight["moves"][:_MOVES_TOLD]]
        if (more := len(fight["moves"]) - _MOVES_TOLD) > 0:
            told.append(translator.count("And {n} more move.", "And {n} more moves.", more))
        return Action("engagements", {**fight, "time": opening["time"]}, night, told)
    steps = (n for kind in _STEPS_TOLD for n in bearing(r, ("kind", kind), ("mission", id)))
    told = [entry["summary"] for entry in numbered(r, unstruck(r, steps), translator)]
    return Action("missions", mission(r, id, translator), night, told)
