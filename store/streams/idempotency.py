"""Proof that a request was carried out, written with it, so that a repeat does nothing twice."""

from typing import NamedTuple
from uuid import UUID, uuid5

import orjson

from domain.base.refusals import Invalid
from domain.engine.entries import canonical
from domain.model.access import Actor
from store.db.event_store import Archive
from store.db.types import Record


class Receipt(NamedTuple):
    key: str  # The caller's Idempotency-Key.
    digest: str  # Of the request's method, path and body.


class Answer(NamedTuple):
    """Where the first request's result is. The entry is 0 if it recorded none."""

    campaign: str
    entry: int


class Slip:
    """One request's receipt, if it has one, in its place: a stream of a single record."""

    def __init__(self, scope: UUID, actor: Actor, receipt: Receipt | None) -> None:
        self._stream = receipt and uuid5(scope, f"receipt/{actor.member}/{receipt.key!a}")
        self._digest = receipt and receipt.digest

    def records(self, answer: Answer) -> list[Record]:
        if self._stream is None:
            return []
        data = canonical({"digest": self._digest, **answer._asdict()})
        return [(self._stream, 0, "Receipt.v1", data)]

    def answer(self, archive: Archive) -> Answer | None:
        """What came of the same request before, if it was ever carried out."""
        if self._stream is None or not (rows := archive.read(self._stream)):
            return None
        kept = orjson.loads(rows[0][2])
        if kept["digest"] != self._digest:
            raise Invalid(
                "idempotency-mismatch",
                "This Idempotency-Key was used for another request. Give each request its own.",
            )
        return Answer(kept["campaign"], kept["entry"])
