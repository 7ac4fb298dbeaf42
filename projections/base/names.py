"""Who an id stands for, even when the entry that created them is struck."""

from domain.roster.characters import CharacterEnlisted
from domain.roster.units import UnitFormed
from domain.roster.vehicles import VehicleAdded
from projections.base.reading import Reading

Creation = CharacterEnlisted | VehicleAdded | UnitFormed


def _creation(r: Reading, id: str) -> Creation | None:
    creations: list[tuple[int, Creation]] = [
        *r.landmarks(CharacterEnlisted),
        *r.landmarks(VehicleAdded),
        *r.landmarks(UnitFormed),
    ]
    return next((event for _, event in creations if event.id == id), None)


def name_of(r: Reading, id: str) -> str:
    """An id that was never on the roster is just a name."""
    named = r.state.find(id) or _creation(r, id)
    return named.name if named else id


def is_hero(r: Reading, id: str) -> bool:
    if r.state.find(id):
        return id in r.state.characters
    return isinstance(_creation(r, id), CharacterEnlisted)
