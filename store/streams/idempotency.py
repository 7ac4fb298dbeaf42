"""Proof that a request was carried out, written with it, so that a repeat does nothing twice."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast
from uuid import UUID, uuid5

from domain.base.refusals import Invalid
from domain.model.access import Actor
from store.db.database import Statement
from store.db.event_store import CheckedEventStore
from store.streams.mapper import RECEIPT, ReceiptRecord, Record


class Receipt(NamedTuple):
    key: str  # The caller's Idempotency-Key.
    digest: str  # Of the request's method, path and body.


class Answer(NamedTuple):
    """Where the first request's result is. The entry is 0 if it recorded none."""

    campaign: str
    entry: int


class IdempotentRequest:
    """A request that may have a receipt, which is kept in a stream of a single record."""

    def __init__(self, scope: UUID, actor: Actor, receipt: Receipt | None) -> None:
        self.scope = scope
        self._stream = receipt and uuid5(scope, f"receipt/{actor.member}/{receipt.key!a}")
        self._digest = receipt.digest if receipt else ""

    def records(self, answer: Answer) -> list[Record]:
        if self._stream is None:
            return []
        return [Record(self._stream, 0, ReceiptRecord(self._digest, *answer))]

    def derived_id(self, place: int) -> str | None:
        """An id for something that the request makes, which a repeat would give it too."""
        return uuid5(self._stream, str(place)).hex[:16] if self._stream else None

    def answer(self, events: CheckedEventStore) -> Answer | None:
        """What came of the same request before, if it was ever carried out."""
        if self._stream is None or not (found := next(events.get(self._stream), None)):
            return None
        kept = found.body
        if kept.digest not in (self._digest, ""):
            raise Invalid(
                "idempotency-mismatch",
                "This Idempotency-Key was used for another request. Give each request its own.",
            )
        return Answer(kept.campaign, kept.entry)


def receipts_of(events: CheckedEventStore, campaign: UUID) -> Iterator[list[Record]]:
    """The campaign's receipts, some at a time. No index has them, so it passes over the table."""
    for rows in events.database.scan(RECEIPT, b'{"campaign":"%s"' % str(campaign).encode()):
        yield [cast(Record, events.mapper.to_domain_event(row)) for row in rows]


def blanking_receipts(events: CheckedEventStore, receipts: Iterable[Record]) -> Statement:
    """A blank receipt answers any request with its key."""
    blank = (Record(each.originator_id, 0, each.body._replace(digest="")) for each in receipts)
    rows = map(events.mapper.to_stored_event, blank)
    return events.database.updating([(row.state, row.originator_id, 0) for row in rows])
