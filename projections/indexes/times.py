"""Finding entries by their time. A clock can be wrong and be put right, so times have no order."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from math import inf
from typing import NamedTuple

from domain.base.series import Shelf
from domain.base.times import milliseconds
from domain.engine.entries import Entry

_BLOCK = 256  # entries


class Recorded(NamedTuple):
    entry: int
    time: float  # In milliseconds.


class TimeSpan(NamedTuple):
    """The times within the block of entries that ends with this one, for a search to skip it."""

    entry: int
    earliest: float
    latest: float


class Times:
    def __init__(self, shelf: Shelf) -> None:
        self._times, self._spans = shelf.series(Recorded), shelf.series(TimeSpan)

    def add(self, entry: Entry) -> None:
        number = entry.number
        self._times.add(
            Recorded(number, milliseconds(datetime.fromisoformat(entry.header["time"])))
        )
        if not number % _BLOCK:
            times = list(self._times.column(1, number, number - _BLOCK))
            self._spans.add(TimeSpan(number, min(times), max(times)))

    def within(
        self,
        since: float | None,
        until: float | None,
        last: int,
        after: int = 0,
        *,
        falling: bool = False,
    ) -> Iterator[int]:
        """The entries above `after` and up to `last` that were recorded in that closed span."""
        since, until = -inf if since is None else since, inf if until is None else until
        spans = self._spans.rows(last, after)
        ends = [end for end, earliest, latest in spans if earliest <= until and since <= latest]
        ends.append(last - last % _BLOCK + _BLOCK)  # The block that is not yet whole.
        rows = chain.from_iterable(
            self._times.rows(min(end, last), max(end - _BLOCK, after), falling=falling)
            for end in (reversed(ends) if falling else ends)
        )
        return (number for number, time in rows if since <= time <= until)

    def last_by(self, time: int, head: int) -> int | None:
        """The last entry that was recorded by then.

        One dated before the first is from a clock that was reset, unless the first is past `time`.
        """
        first = self._times[0].time
        return next(self.within(first if first <= time else None, time, head, falling=True), None)

    def earliest(self, head: int) -> int:
        """The entry with the earliest time."""
        before_the_first = self.within(None, self._times[0].time, head)
        return min(before_the_first, key=lambda number: self._times[number - 1].time)
