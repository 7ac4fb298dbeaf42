"""Every topic in the table of events, to and from the object that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from uuid import UUID

import orjson
from eventsourcing.persistence import Mapper, StoredEvent

from domain.base.refusals import Damaged
from domain.campaign import SPAN, unreadable
from domain.engine.entries import FORMAT, Header, canonical, encode
from domain.engine.events import Event
from domain.engine.secrets import NONCE, Secret
from domain.housekeeping.drafts import Draft
from domain.model.access import Role
from domain.registry import decoder

HEADER = "Entry.v1"  # the topic of an entry's first row: what a follower selects
DICE_KEY = "DiceKey.v1"
SECRET = "Secret.v1"
DRAFT = "Draft.v1"
RECEIPT = "Receipt.v1"
IMPORT_STEP = "ImportStep.v1"


@dataclass(slots=True)  # Not frozen, which would slow every replay.
class Record:
    """What the library calls a domain event: a body, at a version of a stream."""

    originator_id: UUID
    originator_version: int
    body: Any  # An entry's `Header`, an `Event`, or one of the types below.
    stored: StoredEvent | None = None  # The row that it was read from.


class Listing(NamedTuple):
    campaign: str


class DiceKey(NamedTuple):
    secret: bytes  # Empty in a copy of the database.


class MemberRecord(NamedTuple):
    """The whole member as they are from then on. One with no hash revokes them."""

    id: str
    name: str
    role: Role
    characters: list[str]
    token_hash: str | None


class ReceiptRecord(NamedTuple):
    digest: str  # Empty once the request's words are erased.
    campaign: str
    entry: int


class DeskChanged(NamedTuple):
    nonce: str  # Random, so that no writer takes a rival's row for its own.


class ImportStep(NamedTuple):
    attempt: str  # Random, so that no import takes a rival's row for its own.


class CopyMark(NamedTuple):
    settled: bool  # Whether this copy's links have been made to wait, or have been kept.


class Rewrite(NamedTuple):
    campaign: str
    entry: int  # The erasure, or the last entry of a campaign that is deleted.
    kind: Literal["erasure", "deletion", "purge"]  # After a purge, no row of a deletion is left.


class _Codec(NamedTuple):
    topic: str
    write: Callable[[Any], bytes]
    read: Callable[[bytes], Any]


def _json(topic: str, kind: Any) -> _Codec:
    def read(data: bytes) -> Any:
        fields = orjson.loads(data)
        return kind(*(fields[name] for name in kind._fields))

    return _Codec(topic, lambda body: canonical(body._asdict()), read)


def _secret(data: bytes) -> Secret:
    """Damage is left for the seal to show, since an error here would quote the content."""
    return Secret(data[:NONCE], data[NONCE:].decode(errors="replace"))


_BY_TYPE: dict[type, _Codec] = {
    Listing: _Codec("Campaign.v1", lambda it: it.campaign.encode(), lambda b: Listing(b.decode())),
    DiceKey: _Codec(DICE_KEY, lambda key: key.secret, DiceKey),
    Secret: _Codec(SECRET, lambda it: it.nonce + it.text.encode(), _secret),
    MemberRecord: _json("Member.v1", MemberRecord),
    ReceiptRecord: _json(RECEIPT, ReceiptRecord),
    Draft: _json(DRAFT, Draft),
    DeskChanged: _json("DeskChanged.v1", DeskChanged),
    ImportStep: _json(IMPORT_STEP, ImportStep),
    CopyMark: _json("CopyMark.v1", CopyMark),
    Rewrite: _json("Rewrite.v1", Rewrite),
}
_BY_TOPIC = {codec.topic: codec for codec in _BY_TYPE.values()}


class RecordMapper(Mapper[UUID]):
    """Topics are names of our own, not the library's import paths, so modules are free to move."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        stream, version = domain_event.originator_id, domain_event.originator_version
        body, stored = domain_event.body, domain_event.stored
        if stored:  # The hash chain is over the bytes first written, whatever was upcast since.
            return StoredEvent(stream, version, stored.topic, stored.state)
        if codec := _BY_TYPE.get(type(body)):
            return StoredEvent(stream, version, codec.topic, codec.write(body))
        if isinstance(body, Event):
            return StoredEvent(stream, version, *encode([body])[0])
        return StoredEvent(stream, version, HEADER, canonical(body))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        stream: Any = stored_event.originator_id
        version, topic = stored_event.originator_version, stored_event.topic
        try:
            if topic in _BY_TOPIC:
                body = _BY_TOPIC[topic].read(stored_event.state)
            elif version % SPAN:
                body = decoder(topic)(stored_event.state)
            else:
                body = _header(version // SPAN, topic, stored_event.state)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise unreadable(version // SPAN) from error
        return Record(stream, version, body, stored_event)


def _header(number: int, topic: str, data: bytes) -> Header:
    header: Header = orjson.loads(data)
    if header["format"] > FORMAT:
        raise Damaged(
            "newer-format",
            "Entry #{number} was written by a newer Wardiary. Upgrade Wardiary to open it.",
            number=number,
        )
    if topic != HEADER or header["number"] != number or not header["count"] > 0:
        raise unreadable(number)
    return header
