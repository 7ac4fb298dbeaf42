"""What a projection reads: one campaign as the table saw it just after one entry."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from domain.engine.entries import Entry, Header, StoredEvents
from domain.engine.revisions import Past
from domain.roster.characters import CharacterEnlisted
from domain.roster.units import UnitFormed
from domain.roster.vehicles import VehicleAdded

Creation = CharacterEnlisted | VehicleAdded | UnitFormed


class Reading(Past, Protocol):
    @property
    def id(self) -> str: ...

    @property
    def header(self) -> Header:
        """That of entry `head`."""

    def at(self, number: int) -> "Reading":
        """The same campaign, at an earlier entry."""

    def written(self, first: int = 1) -> Iterator[tuple[Header, StoredEvents]]:
        """Each entry from `first` on, with its events as the bytes first written."""

    def header_of_erasure(self, number: int) -> Header:
        """The erasure may be later than `head`, since it has blanked the past too."""

    def pick(self, numbers: Iterable[int]) -> list[Entry]:
        """These entries as first written, in one fetch."""

    def index(self, kind: Any) -> Any:
        """The campaign's one index, caught up at least to `head`.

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


def creations(r: Reading) -> list[tuple[int, Creation]]:
    """Each event that made a sheet, struck or not, with its entry's number."""
    return [*r.landmarks(CharacterEnlisted), *r.landmarks(VehicleAdded), *r.landmarks(UnitFormed)]


def creation_of(r: Reading, id: str) -> tuple[int, Creation] | None:
    return next((each for each in creations(r) if each[1].id == id), None)


def name_of(r: Reading, id: str) -> str:
    """Even if the entry that made the sheet is struck. An id that never had one is just a name."""
    if sheet := r.state.find(id):
        return sheet.name
    if id == r.id:  # It holds tracks too.
        return r.state.name
    return made[1].name if (made := creation_of(r, id)) else id


def is_hero(r: Reading, id: str) -> bool:
    """Whether it is a character, of either side."""
    if r.state.find(id):
        return id in r.state.characters
    made = creation_of(r, id)
    return made is not None and isinstance(made[1], CharacterEnlisted)
