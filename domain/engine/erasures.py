"""The record of an erasure, and what it changes in the entries that are already stored."""

from collections.abc import Iterable
from typing import ClassVar, Literal, NamedTuple

from domain.engine.entries import Header, StoredEvents, digest, written_form
from domain.engine.events import Event, Worded
from domain.model.state import State

WordsKind = Worded | Literal["biography", "label", "modifier", "secret"]

_DIGITS = 32  # Of a digest of remains. An erasure may hold one for each entry of a long campaign.


class WordsErased(Event):
    """Either one `entry`'s words are erased, or a `member` is forgotten."""

    leads: ClassVar[str | None] = "erasure"
    permanent: ClassVar[bool] = True
    entry: int | None = None
    member: str | None = None
    erased: tuple[int, ...] = ()  # The entries that have lost words, or a secret.
    # By the number of each entry whose rows were changed: the digest of what is left of it.
    remains: dict[str, str] = {}  # noqa: RUF012 - pydantic copies it.

    def answers(self) -> int | None:
        return self.entry

    def unsound(self, state: State) -> Iterable[str]:
        if (self.entry is None) == (self.member is None):
            yield "member"


def remains_of(header: Header, events: StoredEvents) -> str:
    """An erased entry's hash cannot be worked out again, so its erasure vouches for this."""
    return digest(written_form(header, events))[:_DIGITS]


class Words(NamedTuple):
    """A text that someone typed. Its copies in other entries are equal to it."""

    of: int | str  # The entry, or the id of the mission, engagement or sheet, that it belongs to.
    kind: WordsKind
    text: str


class Row(NamedTuple):
    """A stored row as an erasure leaves it."""

    entry: int
    ordinal: int  # The header's is 0.
    data: bytes


class Blanking(NamedTuple):
    """All that is to be changed beside the erasure's own entry, in one transaction with it."""

    rows: list[Row]
    gone: frozenset[Words]
    secrets: list[int]  # The seals whose content goes.
    member: str | None  # Whose name goes from the list of members.
    drafts: bool = False  # Whether the heroes that they have drafted go too.
