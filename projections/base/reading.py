"""What a projection reads: one campaign as the table saw it just after one entry."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from domain.engine.entries import Entry, Header
from domain.engine.revisions import Past

Index = TypeVar("Index")


class Reading(Past, Protocol):
    @property
    def id(self) -> str: ...

    @property
    def header(self) -> Header:
        """That of entry `head`."""

    def pick(self, numbers: Iterable[int]) -> list[Entry]:
        """These entries as first written, in one fetch."""

    def index(self, kind: type[Index]) -> Index:
        """The campaign's one instance of an index, caught up at least to `head`.

        It is shared with later readings and may grow while it is read: what lies past `head` in
        it has to be left out.
        """


def is_struck(r: Reading, number: int) -> bool:
    return r.docket.status(number, r.head) == "struck"


def unstruck(r: Reading, numbers: Iterable[int]) -> Iterator[int]:
    return (number for number in numbers if not is_struck(r, number))


def picked(r: Reading, numbers: Iterable[int]) -> dict[int, Entry]:
    wanted = sorted(set(numbers))
    return {entry.number: entry for entry in r.pick(wanted)} if wanted else {}
