"""The entry that a campaign had come to at a time."""

from datetime import UTC, datetime

from domain.base.refusals import Invalid
from domain.base.times import milliseconds
from projections.base.reading import Reading
from projections.indexes.index import index_of


def head_at_time(r: Reading, time: datetime) -> int:
    """The last entry dated by that time, which is taken as UTC if it has no zone."""
    moment, latest = time if time.tzinfo else time.replace(tzinfo=UTC), r.header["time"]
    if moment >= datetime.fromisoformat(latest) and latest >= r.entry(1).header["time"]:
        return r.head
    times = index_of(r).times
    if number := times.last_by(milliseconds(moment), r.head):
        return number
    raise Invalid(
        "outside-log",
        "The campaign began at {time}. Ask for a moment since then.",
        time=r.entry(times.earliest(r.head)).header["time"],
    )
