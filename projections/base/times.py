"""When each row of an index was recorded, so that a range of time is two bisections away."""

from array import array
from bisect import bisect_left, bisect_right
from datetime import UTC, datetime, timedelta

from domain.engine.entries import Header

_EPOCH = datetime.fromtimestamp(0, UTC)


def milliseconds(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(milliseconds=1)


class Times:
    """In order, since no entry is dated before the one that it follows."""

    def __init__(self) -> None:
        self._times = array("q")

    def add(self, header: Header) -> None:
        self._times.append(milliseconds(datetime.fromisoformat(header["time"])))

    def within(self, places: range, since: int | None, until: int | None) -> range:
        """Those of the rows recorded from `since` to `until`, both included."""
        first, end = min(places.start, places.stop), places.stop
        if since is not None:
            first = bisect_left(self._times, since, first, end)
        if until is not None:
            end = bisect_right(self._times, until, first, end)
        return range(first, end)
