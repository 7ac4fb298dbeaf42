"""One campaign's entries, to and from rows. The library allows gaps in a stream; this doesn't."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from uuid import UUID

from eventsourcing.persistence import StoredEvent

from domain.campaign import SPAN, unreadable
from domain.engine.entries import Entry, Header, StoredEvents, canonical
from domain.engine.events import Event
from store.db.event_store import CheckedEventStore
from store.streams.ids import end_of
from store.streams.mapper import HEADER, Record

PAGE = 200  # entries picked or copied at a time
SEARCHED = 20_000  # entries searched by one query, which must not take seconds

_END = Record(UUID(int=0), 2**63, None)  # past every version


class EntryLog:
    def __init__(self, events: CheckedEventStore, stream: UUID) -> None:
        self._events, self._decode = events, events.mapper.to_domain_event
        self.stream = stream

    def header(self, number: int) -> Header:
        for record in self._events.get(self.stream, gt=number * SPAN - 1, lte=number * SPAN):
            if type(header := record.body) is dict:
                return header  # type: ignore[return-value]
        raise unreadable(number)

    def entry(self, number: int) -> Entry:
        return next(self.entries(number, number))

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        records = self._events.get(self.stream, gt=end_of(first - 1), lte=end_of(last))
        return group(range(first, last + 1), records)

    def pick(self, numbers: Sequence[int]) -> Iterator[Entry]:
        """The entries of these ascending numbers."""
        return self._picked(numbers, self._decode)

    def _picked(
        self, numbers: Sequence[int], read: Callable[[StoredEvent], Any]
    ) -> Iterator[Entry]:
        for start in range(0, len(numbers), PAGE):
            page = numbers[start : start + PAGE]
            ranges = [(end_of(number - 1), end_of(number)) for number in page]
            rows = self._events.database.read_ranges(self.stream, ranges)
            yield from group(page, map(read, rows))

    def written(self, first: int, last: int) -> Iterator[tuple[Header, StoredEvents]]:
        """Entries with their events as the bytes first written, which need not be readable."""
        for start in range(first, last + 1, PAGE):
            page = range(start, min(start + PAGE, last + 1))
            rows = self._events.select(self.stream, gt=end_of(start - 1), lte=end_of(page[-1]))
            for _, header, events in group(page, map(self._header_or_bytes, rows)):
                yield header, events  # type: ignore[misc]

    def as_written(self, numbers: Sequence[int]) -> Iterator[tuple[Header, StoredEvents]]:
        """The same, for the entries of these ascending numbers."""
        for _, header, events in self._picked(numbers, self._header_or_bytes):
            yield header, events  # type: ignore[misc]

    def containing(self, fragment: bytes, first: int, last: int) -> list[int]:
        """The entries that have these bytes in a row. The database passes over all the rows."""
        search, found = self._events.database.versions_containing, dict[int, None]()
        for start in range(first, last + 1, SEARCHED):
            span = start * SPAN, end_of(min(start + SEARCHED - 1, last))
            found |= dict.fromkeys(v // SPAN for v in search(self.stream, fragment, *span))
        return list(found)

    def by_topic(self, topics: Sequence[str], last: int) -> Iterator[tuple[int, Event]]:
        """The events of some indexed topics up to entry `last`, in order, by entry number."""
        read = self._events.database.read_topic
        rows = [row for topic in topics for row in read(self.stream, topic, end_of(last))]
        for row in sorted(rows, key=lambda row: row.originator_version):
            record: Any = self._decode(row)
            yield row.originator_version // SPAN, record.body

    def _header_or_bytes(self, row: StoredEvent) -> Any:
        if row.originator_version % SPAN:
            return Record(self.stream, row.originator_version, (row.topic, row.state))
        return self._decode(row)


def rows_of(stream: UUID, header: Header, events: StoredEvents) -> list[StoredEvent]:
    rows = enumerate([(HEADER, canonical(header)), *events], start=header["number"] * SPAN)
    return [StoredEvent(stream, version, topic, data) for version, (topic, data) in rows]


def group(numbers: Iterable[int], records: Iterable[Any]) -> Iterator[Entry]:
    """The entries of these numbers, from exactly their records, with none missing or extra."""
    rest, record = iter(records), None
    for number in numbers:
        record = record or next(rest, _END)
        header, version = record.body, number * SPAN
        if record.originator_version != version or type(header) is not dict:
            raise unreadable(number)
        events = []
        while (record := next(rest, _END)).originator_version == version + 1:
            events.append(record.body)
            version += 1
        if len(events) != header["count"] or record.originator_version // SPAN == number:
            raise unreadable(number)
        yield Entry(number, header, tuple(events))  # type: ignore[arg-type]
