"""Vehicles and their crews."""

from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from domain.base.inputs import Amount, Command, DieText, Name, NewId
from domain.engine.context import Table, addressed, cannot_act, order
from domain.engine.events import Event, SheetKinds
from domain.model.sheets import WRECKED_AT, Seat, Side, Vehicle
from domain.model.state import State
from domain.model.traits import parse_die
from domain.model.values import Reason
from domain.roster.arms import Armament, SideTaken, arms
from domain.roster.changes import Changes, no_change
from domain.roster.fates import unseat
from domain.roster.tracks import Targeted

GivenSeat = Literal["driver", "pilot", "commander", "crew"]
Crew = Annotated[dict[Name, GivenSeat], Field(max_length=100)]
WreckedAt = Annotated[Amount, Field(ge=1)]


class VehicleAdded(Event):
    afield: ClassVar[bool] = False
    id: str
    name: str
    crew: dict[str, Seat]
    wounds: int
    destroyed: bool = False

    def touches(self) -> Iterable[str | None]:
        return (self.id, *self.crew)

    def doubt(self, state: State) -> Reason | None:
        return _past_serving(state, self.crew)

    def evolve(self, state: State, entry: int) -> None:
        unseat(state, self.crew)
        state.vehicles[self.id] = Vehicle(
            self.id, entry, self.name, self.wounds, self.crew, self.destroyed
        )

    def creates(self) -> str | None:
        return self.id

    def christens(self) -> tuple[str, str] | None:
        return self.id, self.name


class VehicleChanged(Targeted):
    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Vehicle}
    name: str | None = None
    crew: dict[str, Seat] | None = None
    destroyed: bool | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.target, *(self.crew or ()))

    def doubt(self, state: State) -> Reason | None:
        return _past_serving(state, self.crew or ())

    def evolve(self, state: State, entry: int) -> None:
        unseat(state, self.crew or ())
        state.change(self.target, **self.model_dump(exclude={"target"}, exclude_none=True))

    def christens(self) -> tuple[str, str] | None:
        return (self.target, self.name) if self.name else None


class VehicleDestroyed(Targeted):
    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, destroyed=True)


class WreckedAtSet(Targeted):
    wrecked_at: int

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, wrecked_at=self.wrecked_at)

    @classmethod
    def towards(cls, target: str, held: int, wanted: int | None) -> list[Event]:
        return [] if wanted is None or wanted == held else [cls(target=target, wrecked_at=wanted)]

    def is_paperwork(self) -> bool:
        return True


class VehicleArms(Armament):
    strength: DieText | None = None
    """For those of its weapons that have `str`. Without it, they take that of whoever attacks."""


class StrengthSet(Targeted):
    names_a: ClassVar[dict[str, SheetKinds]] = {"target": Vehicle}
    strength: str | None = None

    def evolve(self, state: State, entry: int) -> None:
        state.change(self.target, strength=self.strength)

    @classmethod
    def towards(cls, target: str, held: str | None, given: VehicleArms) -> list[Event]:
        wanted = None if given.strength is None else str(parse_die(given.strength))
        changes = "strength" in given.model_fields_set and wanted != held
        return [cls(target=target, strength=wanted)] if changes else []

    def is_paperwork(self) -> bool:
        return True


class AddVehicle(VehicleArms, Command):
    id: NewId | None = None
    name: Name
    crew: Crew = Field(default_factory=dict)
    """A hero has one seat: taking this one leaves any other."""
    wounds: Amount = 0
    status: Literal["destroyed"] | None = None
    wrecked_at: WreckedAt | None = None
    """The number of wounds that wrecks it: 4, unless it is given."""
    side: Side = "allied"


class ChangeVehicle(VehicleArms, Changes):
    name: Name | None = None
    crew: Crew | None = None
    """The whole new crew."""
    status: Literal["destroyed", "operational"] | None = None
    """`operational` takes a destroyed vehicle back, with the wounds that it has."""
    wrecked_at: WreckedAt | None = None
    side: Side | None = None


def seat(given: GivenSeat) -> Seat:
    return "driver" if given == "pilot" else given


def _past_serving(state: State, crew: Iterable[str]) -> Reason | None:
    # A hero may be enlisted by this very entry, and so not be in `state` yet.
    heroes = filter(None, map(state.characters.get, crew))
    return next((Reason("cannot_act", hero.id) for hero in heroes if hero.fate), None)


def _crew(table: Table, crew: Mapping[str, GivenSeat]) -> dict[str, Seat]:
    for id in crew:
        if id not in table.claimed and table.hero(id).fate:
            raise cannot_act(table.hero(id))
    return {id: seat(given) for id, given in crew.items()}


@order("vehicle", "gm")
def add_vehicle(table: Table, command: AddVehicle) -> list[Event]:
    added = VehicleAdded(
        crew=_crew(table, command.crew),
        id=table.new_sheet_id(command.id, command.name, "vehicle"),
        name=command.name,
        wounds=command.wounds,
        destroyed=command.status == "destroyed",
    )
    return [
        added,
        *SideTaken.towards(added.id, "allied", command.side),
        *WreckedAtSet.towards(added.id, WRECKED_AT, command.wrecked_at),
        *StrengthSet.towards(added.id, None, command),
        *arms(table.state, command, added.id, None),
    ]


@order("change", "gm")
def change_vehicle(table: Table, command: ChangeVehicle, id: str) -> list[Event]:
    vehicle = addressed(table.state.vehicles, id)
    crew = None if command.crew is None else _crew(table, command.crew)
    destroyed = None if command.status is None else command.status == "destroyed"
    changed = VehicleChanged(
        target=id,
        name=None if command.name == vehicle.name else command.name,
        crew=None if crew == table.state.crew_of(vehicle) else crew,
        destroyed=None if destroyed == vehicle.destroyed else destroyed,
    )
    events = [
        *SideTaken.towards(id, vehicle.side, command.side),
        *WreckedAtSet.towards(id, vehicle.wrecked_at, command.wrecked_at),
        *StrengthSet.towards(id, vehicle.strength, command),
        *arms(table.state, command, id, None),
    ]
    if not events and changed == VehicleChanged(target=id):
        raise no_change()
    return [changed, *events]
