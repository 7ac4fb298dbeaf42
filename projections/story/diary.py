"""The war diary's pages: the story from its newest end, or one mission or firefight of it."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import UTC, tzinfo
from heapq import merge
from itertools import islice
from typing import NamedTuple, cast

from domain.engine.context import absent
from domain.housekeeping.game_nights import GameNightStarted
from domain.missions.past import MissionReported
from projections.base.paging import Page, between, last_before, page, position
from projections.base.reading import Reading, unstruck
from projections.base.translator import Translator
from projections.base.wording import as_read
from projections.indexes.index import bearing
from projections.indexes.labels import Label
from projections.indexes.nights import starts
from projections.log.log import LogEntry, numbered
from projections.log.occasions import standing, standing_with_id
from projections.story.book import Author, NightOfTheBook, Section
from projections.story.chapters import Chapter
from projections.story.game_nights import described

_PASSAGES_A_PAGE = 500
_NIGHTS: Label = ("kind", "game_night")


class Excerpt(NamedTuple):
    section: Section
    next: str | None  # The cursor from which the rest of it is told.


class Night(NamedTuple):
    part: NightOfTheBook
    excerpts: list[Excerpt]


def _latest(r: Reading, label: Label, last: int) -> Iterator[int]:
    return unstruck(r, bearing(r, label, last=last, falling=True))


def night_of(r: Reading, number: int) -> GameNightStarted | None:
    """The game night on which an entry was made."""
    start = next(_latest(r, _NIGHTS, number), None)
    return cast(GameNightStarted, as_read(r, r.entry(start)).events[0]) if start else None


def of_an_earlier_night(r: Reading, number: int) -> bool:
    return next(_latest(r, _NIGHTS, r.head), 0) > number


def nights(
    r: Reading, translator: Translator, limit: int, cursor: str | None
) -> Page[tuple[LogEntry, int]]:
    """The entry that starts each, and the number of its last. The newest comes first."""

    def with_their_ends(firsts: list[int]) -> Iterator[tuple[LogEntry, int]]:
        for start in reversed(numbered(r, firsts, translator)):
            later = unstruck(r, bearing(r, _NIGHTS, after=start["number"]))
            yield start, next(later, r.head + 1) - 1

    return page(_latest(r, _NIGHTS, last_before(cursor, r.head)), limit, with_their_ends)


def latest(
    r: Reading,
    translator: Translator,
    headings: int,
    passages: int,
    cursor: str | None,
    zone: tzinfo = UTC,
) -> Page[Night]:
    """So many nights, missions and firefights, with what came between. The newest comes first."""
    firsts, last = starts(r), last_before(cursor, r.head)
    reports = dict(r.landmarks(MissionReported))
    openings = (o.entry for o in standing(r, last=last, falling=True) if o.entry not in reports)
    breaks = (between(firsts, 0, last, falling=True), openings)
    first = min(islice(merge(*breaks, reverse=True), headings), default=1)
    wanted = range(bisect_right(firsts, last) - 1, bisect_right(firsts, first) - 2, -1)
    author, found = Author(r, translator, zone, first), []
    for night in described(r, firsts, wanted):
        chapters = author.outline.begun(max(first, night["first"]), min(last, night["last"]))
        excerpts = [_excerpt(author, chapter, passages, 0) for chapter in chapters]
        if excerpts or night["night"]:
            found.append(Night(author.part(night, ()), excerpts[::-1]))
    return {"items": found, "next": str(first) if first > 1 else None}


def reported(r: Reading, translator: Translator, limit: int, cursor: str | None) -> Page[Section]:
    """The past missions and old awards, oldest first. The cursor is the last one's entry."""
    author, after = Author(r, translator), position(cursor)
    outline = author.outline
    start = outline.chronology.places.get(after)
    chapters = {c.opening: c for c in outline.reported(0, r.head)}
    later = (n for n in chapters if not start or outline.chronology.places[n] > start)
    return page(later, limit, lambda found: (author.section(chapters[n]) for n in found))


def action(r: Reading, id: str, translator: Translator, cursor: str | None) -> Excerpt:
    if not (opened := standing_with_id(r, id)):
        raise absent(id)
    opening = opened.entry
    author = Author(r, translator, first=opening)
    return _excerpt(author, author.outline.action(opening), _PASSAGES_A_PAGE, position(cursor))


def _excerpt(author: Author, chapter: Chapter, limit: int, after: int) -> Excerpt:
    """The cursor is the last entry told. Even if that is struck since, it has its place."""
    beats, numbers = author.outline.threads.beats, chapter.numbers
    if 0 < after <= author.r.head:
        numbers = [number for number in numbers if (beats[number], number) > (beats[after], after)]
    section = author.section(chapter._replace(numbers=numbers[:limit]))
    told = section._replace(passages=list(section.passages))
    return Excerpt(told, str(numbers[limit - 1]) if len(numbers) > limit else None)
