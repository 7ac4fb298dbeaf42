"""How an event moves heroes between units and vehicles."""

from typing import NamedTuple

from domain.engine.events import Event
from domain.roster.characters import CharacterEnlisted, Transferred
from domain.roster.fates import ReturnedToDuty
from domain.roster.vehicles import VehicleAdded, VehicleChanged


class Posted(NamedTuple):
    """A hero joins a unit, or is left with none."""

    hero: str
    unit: str | None


class Crewed(NamedTuple):
    """These heroes are the whole crew of a vehicle. With no vehicle, they lose their seats."""

    vehicle: str | None
    crew: frozenset[str]


def posting_in(event: Event) -> Posted | Crewed | None:
    if type(event) is CharacterEnlisted:
        return Posted(event.id, event.unit)
    if type(event) is Transferred:
        return Posted(event.target, event.unit)
    if type(event) is ReturnedToDuty:
        return Crewed(None, frozenset({event.target}))
    if type(event) is VehicleAdded:
        return Crewed(event.id, frozenset(event.crew))
    if type(event) is VehicleChanged and event.crew is not None:
        return Crewed(event.target, frozenset(event.crew))
    return None
