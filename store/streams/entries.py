"""One campaign's entries, to and from the archive's rows. The archive allows gaps; this doesn't."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar
from uuid import UUID

import orjson

from domain.base.refusals import Damaged
from domain.engine.entries import FORMAT, Entry, Header, StoredEvents, canonical
from domain.registry import decoder
from store.db.event_store import Archive
from store.db.types import Record, Row
from store.streams.ids import HEADER, SPAN, end_of

PAGE = 200  # entries read at a time

T = TypeVar("T")


class Log:
    def __init__(self, archive: Archive, stream: UUID) -> None:
        self._archive = archive
        self.stream = stream

    def header(self, number: int) -> Header:
        rows = self._archive.read(self.stream, gt=number * SPAN - 1, lte=number * SPAN)
        if not rows:
            raise unreadable(number)
        return _header(number, rows[0])

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        return self._pages(first, last, _decoded)

    def written(self, first: int, last: int) -> Iterator[tuple[Header, StoredEvents]]:
        """Entries with their events as the bytes first written."""
        return self._pages(first, last, lambda header, rows: (header, [row[1:] for row in rows]))

    def pick(self, numbers: Sequence[int]) -> Iterator[Entry]:
        """The entries of these ascending numbers."""
        for start in range(0, len(numbers), PAGE):
            page = numbers[start : start + PAGE]
            ranges = [(end_of(number - 1), end_of(number)) for number in page]
            yield from _gather(page, self._archive.read_ranges(self.stream, ranges), _decoded)

    def by_topic(self, topics: Sequence[str], last: int) -> list[Row]:
        """The rows of some indexed topics up to entry `last`, in the log's order."""
        read = self._archive.read_topic
        return sorted(row for topic in topics for row in read(self.stream, topic, lte=end_of(last)))

    def _pages(self, first: int, last: int, make: Callable[[Header, list[Row]], T]) -> Iterator[T]:
        for start in range(first, last + 1, PAGE):
            page = range(start, min(start + PAGE, last + 1))
            rows = self._archive.read(self.stream, gt=end_of(start - 1), lte=end_of(page[-1]))
            yield from _gather(page, rows, make)


def records(stream: UUID, header: Header, events: StoredEvents) -> list[Record]:
    rows = enumerate([(HEADER, canonical(header)), *events], start=header["number"] * SPAN)
    return [(stream, version, topic, data) for version, (topic, data) in rows]


def read_back(header: Header, events: StoredEvents) -> Entry:
    """An entry that is about to be written, as a later replay will see it."""
    header = orjson.loads(canonical(header))  # Even in the order of its keys: ETags are strong.
    return Entry(header["number"], header, tuple(decoder(topic)(data) for topic, data in events))


def _gather(
    numbers: Sequence[int], rows: list[Row], make: Callable[[Header, list[Row]], T]
) -> Iterator[T]:
    place, total = 0, len(rows)
    for number in numbers:
        try:
            header = _header(number, rows[place])
            count = header["count"]
            end = place + count + 1
            # Versions are unique and ascending, so the right last one means no gap before it.
            whole = count > 0 and rows[end - 1][0] == number * SPAN + count
            if not whole or (end < total and rows[end][0] // SPAN == number):
                raise unreadable(number)
            made = make(header, rows[place + 1 : end])
        except (LookupError, TypeError, ValueError) as error:
            raise unreadable(number) from error
        yield made
        place = end


def _header(number: int, row: Row) -> Header:
    version, topic, data = row
    try:
        header: Header = orjson.loads(data)
        if version == number * SPAN and header["format"] > FORMAT:
            raise Damaged(
                "newer-format",
                "Entry #{number} was written by a newer Wardiary. Upgrade Wardiary to open it.",
                number=number,
            )
        if version == number * SPAN and topic == HEADER and header["number"] == number:
            return header
    except (LookupError, TypeError, ValueError) as error:
        raise unreadable(number) from error
    raise unreadable(number)


def _decoded(header: Header, rows: list[Row]) -> Entry:
    events = tuple([decoder(topic)(data) for _, topic, data in rows])
    return Entry(header["number"], header, events)


def unreadable(number: int) -> Damaged:
    return Damaged(
        "damaged-log",
        "Entry #{number} of this campaign is missing or damaged. Restore the campaign from a "
        "backup or an export.",
        number=number,
    )
