"""Erasures and deletions, the only changes to rows that are already written.

Each leaves a record in the campaign's stream of rewrites, whose latest version is the campaign's
*generation*. Whatever was read in an earlier generation may hold words that are now erased, so it
is neither used again nor stored. The same record joins the queue of what is still to be scrubbed.
"""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from store.db.database import Database, Statement
from store.db.event_store import CheckedEventStore
from store.db.retries import retry_once
from store.streams.ids import SCRUBBED, TO_SCRUB, rewrites_stream
from store.streams.mapper import Record, Rewrite


class Generation:
    """Make it before reading any of the rows that it is to answer for."""

    def __init__(self, database: Database, campaign: UUID, number: int | None = None) -> None:
        self._database, self.stream = database, rewrites_stream(campaign)
        self.number = database.tips(self.stream)[0] if number is None else number

    def is_over(self) -> bool:
        return self._database.tips(self.stream) != (self.number,)

    def write(self, *statements: Statement) -> bool:
        """Run these as one transaction, unless the generation is over. Say whether they ran."""
        tip = self.stream, self.number
        return retry_once(partial(self._database.change_if, tip, statements))

    def ended_by(self, rewrite: Rewrite) -> list[Record]:
        """The records for the transaction that makes a rewrite. A rival's will clash with them."""
        [queued] = self._database.tips(TO_SCRUB)
        return [
            Record(self.stream, self.number + 1, rewrite),
            Record(TO_SCRUB, queued + 1, rewrite),
        ]


def unscrubbed(events: CheckedEventStore) -> Sequence[Record]:
    """The queue's records that are not yet seen to. While there are none, it takes one query."""
    queued, done = events.database.tips(TO_SCRUB, SCRUBBED)
    return list(events.get(TO_SCRUB, gt=done)) if queued > done else ()


def note_scrubbed(events: CheckedEventStore, last: Record) -> None:
    events.put([Record(SCRUBBED, last.originator_version, last.body)])
