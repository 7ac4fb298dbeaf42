"""An entry: what one command recorded, as it is stored, hashed and exported."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any, Literal, NamedTuple, NotRequired

import orjson
from typing_extensions import TypedDict

from domain.engine.events import Event

FORMAT = 2
GENESIS = "0" * 64

How = Literal["creation", "step", "deal", "roll", "hit", "cause", "deed", "subject"]
StoredEvents = Sequence[tuple[str, bytes]]  # Topic and canonical JSON, as first written.


class Follow(TypedDict):
    """An entry that this one follows from, in what way, and what of it was relied on."""

    entry: int
    how: How
    mark: str


class Draw(TypedDict):
    key: int
    index: int
    salt: str
    sides: int
    face: int
    pool: str


class WrittenEvent(TypedDict):
    type: str
    data: dict[str, Any]


class Header(TypedDict):
    format: int
    number: int
    kind: str
    time: str
    actor: str
    member: str | None
    forced: bool
    count: int
    follows: list[Follow]
    draws: list[Draw]
    key: int  # The dice key in use after this entry, and the draws made under it so far.
    drawn: int
    previous: str
    hash: str
    # From format 2 on: the hash of all play so far, and a random number that an erasure replaces.
    play: NotRequired[str]
    nonce: NotRequired[str]


class Entry(NamedTuple):
    number: int
    header: Header
    events: tuple[Event, ...]


def canonical(value: object) -> bytes:
    """JSON in UTF-8 with sorted keys and no spaces: the form that is stored and hashed."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def encode(events: Iterable[Event]) -> StoredEvents:
    """Each is copied to its true size, since orjson's bytes keep kilobytes of spare room."""
    dumped = ((e.topic(), canonical(e.model_dump(exclude_defaults=True))) for e in events)
    return [(topic, memoryview(data).tobytes()) for topic, data in dumped]


def written_events(events: StoredEvents) -> list[Any]:
    """They stay the bytes first written, whatever is upcast. In JSON each is a `WrittenEvent`."""
    return [{"type": topic, "data": orjson.Fragment(data)} for topic, data in events]


def written_form(header: Header, events: StoredEvents) -> dict[str, Any]:
    """The entry as one JSON object."""
    return {**header, "events": written_events(events)}


def digest(form: dict[str, Any]) -> str:
    """An entry's hash: over all of its written form, the previous hash included, but itself."""
    return sha256(canonical({k: v for k, v in form.items() if k != "hash"})).hexdigest()
