"""A ruling's passes over later play, which can stop after any entry and go on from there.

A ruling on an old entry takes seconds. So it is attempted again and again, a stride further each
time, and the table plays on in between. What a preview has worked out serves the ruling itself.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, ClassVar, Protocol, Self

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from domain.engine.decoding import decoder
from domain.engine.dice import Key
from domain.engine.entries import encode
from domain.engine.revisions import Past, Revision, Version, current

# Stands for a ruling's own number while it is worked out, since other entries may come first.
PENDING = 2**40


class Unfinished(Exception):
    """The attempt has gone its stride. Nothing is decided yet: make it again."""

    def __init__(self, share: float) -> None:
        self.share = share  # Of the work that is done, from 0 to 1.


def _written(version: Version) -> object:
    events = [(topic, data.decode()) for topic, data in encode(version.events)]
    revision = version.revision and version.revision.model_dump(mode="json")
    return version.number, revision, events, version.follows


def _read(written: Any) -> Version:
    number, revision, events, follows = written
    decoded = tuple(decoder(topic)(data.encode()) for topic, data in events)
    return Version(number, revision and Revision.model_validate(revision), decoded, follows)


SavedVersion = Annotated[Version, PlainSerializer(_written), PlainValidator(_read)]
_AIM = TypeAdapter(tuple[dict[int, SavedVersion], str | bool | None])


class Sweep(ABC):
    """Its `aim` is the entries that it starts from, in their new versions, and one option.

    Two sweeps of one class and aim come to the same result on the same log. A subclass names its
    `progress`: a TypedDict of the attributes that `take` changes, each None or with a `copy`.
    """

    progress: ClassVar[TypeAdapter[Any]]
    progress_fields: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, progress: type) -> None:
        cls.progress, cls.progress_fields = TypeAdapter(progress), tuple(progress.__annotations__)

    def __init__(self, changed: dict[int, Version], option: str | bool | None) -> None:
        self.first, self.reached, self._aim = min(changed), min(changed) - 1, (changed, option)

    @cached_property
    def aim(self) -> str:
        return f"{type(self).__name__} {sha256(_AIM.dump_json(self._aim)).hexdigest()}"

    @abstractmethod
    def take(self, past: Past, version: Version) -> None:
        """Take in the next entry, as the rulings so far have left it."""

    def copy(self) -> Self:
        """One that goes on from here by itself."""
        twin = copy(self)
        for name, value in self._so_far().items():
            setattr(twin, name, None if value is None else value.copy())
        return twin

    def saved(self) -> bytes:
        return self.progress.dump_json(self._so_far())

    def resumed(self, reached: int, saved: bytes) -> Self:
        """One with the same aim, as it was saved at that entry."""
        twin = copy(self)
        twin.reached = reached
        for name, value in self.progress.validate_json(saved).items():
            setattr(twin, name, value)
        return twin

    def _so_far(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.progress_fields}

    def run(self, past: Past) -> Self:
        """Go to the end of the log at once."""
        for entry in past.entries(self.reached + 1, past.head):
            self.take(past, current(past, entry))
            self.reached = entry.number
        return self


class Workings(Protocol):
    """The sweeps that are under way in one campaign."""

    def is_deep(self, first: int, head: int) -> bool:
        """Whether a sweep from that entry takes more than one stride."""

    def first_salt(self, key: Key, salt: str) -> str:
        """The salt that was first sent for the key's next draw, which may be this one.

        So whoever breaks a ruling off and makes it again gets the same dice.
        """

    def finished(self, past: Past, sweeps: Sequence[Sweep]) -> list[Sweep]:
        """Copies of these that have come to the head. Until they have, it raises `Unfinished`."""
