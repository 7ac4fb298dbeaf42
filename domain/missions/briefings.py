"""Who goes on a narrative mission: the briefing, and withdrawals from it."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from pydantic import Field, StrictBool

from domain.base.inputs import Command, Form, Headcount, Line, Modifiers, Name, NewId, Text
from domain.base.refusals import Conflict, Invalid, Listed
from domain.engine.context import Table, order, require_rule_set, unable
from domain.engine.events import Event, OccasionKind, Words
from domain.engine.scores import Score
from domain.model.limits import require_room_for_mission
from domain.model.play import Detachment, Mission
from domain.model.sheets import Character, Seat
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Modifier, Reason, Value, typed_reasons
from domain.roster.arms import as_enemy, require_ally
from domain.roster.units import ExtraNames, detail
from domain.roster.vehicles import GivenSeat, seat

MAX_HEROES = 52  # The deck has to hold a card for each, the Extras and a Tactician.
MISSION_CLOSED = Reason("mission_closed")


class Escort(Value):
    unit: str
    count: int
    names: tuple[str, ...] = ()


class Berth(Value):
    vehicle: str
    seat: Seat


class MissionBriefed(Event):
    opens: ClassVar[OccasionKind | None] = "mission"
    leads: ClassVar[str | None] = "briefing"
    words: ClassVar[Words] = ("title",)
    id: str
    title: str
    heroes: tuple[str, ...]
    commander: str
    extras: tuple[Escort, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    seats: dict[str, Berth]
    medic: bool = True

    def touches(self) -> Iterable[str | None]:
        vehicles = (berth.vehicle for berth in self.seats.values())
        return (*self.heroes, *(escort.unit for escort in self.extras), *vehicles)

    def evolve(self, state: State, entry: int) -> None:
        state.missions[self.id] = Mission(
            id=self.id,
            born=entry,
            title=self.title,
            heroes=self.heroes,
            commander=self.commander,
            extras=tuple(Detachment(e.unit, e.count, e.names) for e in self.extras),
            modifiers=self.modifiers,
            seats={hero: (berth.vehicle, berth.seat) for hero, berth in self.seats.items()},
            medic=self.medic,
            unwounded=tuple(id for id in self.heroes if not state.characters[id].wounds),
            hands={},
            turns={},
        )

    def doubt(self, state: State) -> Reason | None:
        reasons = [unable(state, hero) or as_enemy(state, hero) for hero in self.heroes]
        reasons += [
            Reason("too_few_extras", escort.unit)
            for escort in self.extras
            if state.units[escort.unit].headcount("fit") < escort.count
        ]
        reasons += [
            Reason("vehicle_destroyed", berth.vehicle)
            for berth in self.seats.values()
            if state.vehicles[berth.vehicle].destroyed
        ]
        return next(filter(None, reasons), None)

    def creates(self) -> str | None:
        return self.id

    def mission_id(self) -> str | None:
        return self.id

    def typed(self) -> Iterable[str | None]:
        return typed_reasons(self.modifiers)

    def score(self) -> Score | None:
        return Score("joining", self.heroes)

    def unsound(self, state: State) -> Iterable[str]:
        if len(set(self.heroes)) < len(self.heroes):
            yield "heroes"
        if self.commander not in self.heroes:
            yield "commander"
        if not all(escort.unit in state.units for escort in self.extras):
            yield "extras"
        if not all(berth.vehicle in state.vehicles for berth in self.seats.values()):
            yield "seats"


class BriefingWritten(Event):
    """What the party was told. It follows the mission's `MissionBriefed`."""

    comes_after: ClassVar[type[Event] | None] = MissionBriefed
    words: ClassVar[Words] = ("briefing",)
    briefing: str


class MissionStep(Event, abstract=True):
    mission: str

    def obstacle(self, state: State) -> Reason | None:
        mission = state.missions.get(self.mission)
        return self.hindrance(mission) if mission else MISSION_CLOSED

    def hindrance(self, mission: Mission) -> Reason | None:
        """Why the step could not stand in this open mission."""
        return None

    def mission_id(self) -> str | None:
        return self.mission


class HeroWithdrawn(MissionStep):
    leads: ClassVar[str | None] = "withdrawal"
    words: ClassVar[Words] = ("reason",)
    character: str
    reason: str

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def evolve(self, state: State, entry: int) -> None:
        mission = state.missions[self.mission]
        heroes = tuple(id for id in mission.heroes if id != self.character)
        commander = mission.commander if mission.commander in heroes else state.seniors(heroes)[0]
        entries = (*mission.withdrawals, entry)
        state.change_mission(mission.id, heroes=heroes, commander=commander, withdrawals=entries)

    def hindrance(self, mission: Mission) -> Reason | None:
        if self.character not in mission.heroes or self.character in mission.turns:
            return STEP_TAKEN
        return Reason("last_hero", self.character) if len(mission.heroes) == 1 else None

    def who(self) -> str | None:
        return self.character

    def score(self) -> Score | None:
        return Score("leaving", (self.character,))


class GivenEscort(Form):
    unit: Name
    count: Annotated[Headcount, Field(ge=1)] | None = None
    names: ExtraNames = Field(default_factory=list)


class GivenBerth(Form):
    vehicle: Name
    seat: GivenSeat = "crew"


Seating = Annotated[dict[Name, GivenBerth | GivenSeat | None], Field(max_length=MAX_HEROES)]


class Brief(Command):
    id: NewId | None = None
    title: Line
    briefing: Text | None = None
    """What the party is told, for the diary."""
    heroes: Annotated[list[Name], Field(min_length=1, max_length=MAX_HEROES)]
    extras: Annotated[list[Name | GivenEscort], Field(max_length=50)] = Field(default_factory=list)
    commander: Name | None = None
    modifiers: Modifiers = Field(default_factory=list)
    seats: Seating | None = None
    """For each hero not in their roster seat: a vehicle and seat, another seat in their own
    vehicle, or null for on foot. `{}` puts the whole party on foot."""
    medic: StrictBool = True
    """False if no medic is within reach: healing then waits for the conclusion."""


class Withdraw(Command):
    character: Name
    reason: Text


def not_on_mission(hero: Character) -> Conflict:
    return Conflict("not-on-mission", "{name} is not on this mission.", name=hero.name)


def _escort(table: Table, given: str | GivenEscort) -> Escort:
    given = GivenEscort(unit=given) if isinstance(given, str) else given
    unit = table.unit(given.unit)
    names, count, fit = detail(unit, "fit", given.names, given.count)
    if not 0 < count <= fit:
        raise Conflict(
            "too-few-extras",
            "Fit Extras in {name}: {fit}. Send no more than that, or leave the unit behind.",
            name=unit.name,
            fit=fit,
        ).about("extras")
    return Escort(unit=unit.id, count=count, names=names)


def _berth(table: Table, hero: Character, command: Brief) -> Berth | None:
    usual = table.state.seat_of(hero)
    if command.seats is None or (command.seats and hero.id not in command.seats):
        return Berth(vehicle=usual[0], seat=usual[1]) if usual else None
    given = command.seats.get(hero.id)
    if given is None:
        return None
    if isinstance(given, str):
        if usual is None:
            raise Invalid(
                "invalid", "{name} has no vehicle: name one with the seat.", name=hero.name
            )
        return Berth(vehicle=usual[0], seat=seat(given))
    if (vehicle := table.vehicle(given.vehicle)).destroyed:
        raise Conflict(
            "cannot-act", "{name} is destroyed. Pick another vehicle.", name=vehicle.name
        )
    return Berth(vehicle=vehicle.id, seat=seat(given.seat))


@order("briefing", "gm")
def brief(table: Table, command: Brief) -> list[Event]:
    require_rule_set(table.state, "missions")
    require_room_for_mission(len(table.state.missions))
    for id in filter(None, (*command.heroes, command.commander, *(command.seats or ()))):
        if require_ally(table.hero(id)).id not in command.heroes:
            raise Invalid(
                "invalid",
                "{id} is not among the heroes who go. Add them.",
                id=Listed([id], "character"),
            )
    extras = tuple(_escort(table, given) for given in command.extras)
    party = [*command.heroes, *(escort.unit for escort in extras)]
    if twice := [id for id in party if party.count(id) > 1]:
        raise Invalid("invalid", "{id} is listed twice. List each once.", id=twice[0])
    berths = {id: _berth(table, table.acting_hero(id), command) for id in command.heroes}
    briefed = MissionBriefed(
        id=table.new_id(command.id, command.title, "mission"),
        title=command.title,
        heroes=tuple(command.heroes),
        commander=command.commander or table.state.seniors(tuple(command.heroes))[0],
        extras=extras,
        modifiers=tuple(
            Modifier(value=m.value, kind="mission", detail=m.reason) for m in command.modifiers
        ),
        seats={id: berth for id, berth in berths.items() if berth},
        medic=command.medic,
    )
    return [briefed, BriefingWritten(briefing=command.briefing)] if command.briefing else [briefed]


@order("withdrawal", "gm")
def withdraw(table: Table, command: Withdraw, id: str) -> list[Event]:
    mission, hero = table.mission(id), table.hero(command.character)
    if hero.id not in mission.heroes:
        raise not_on_mission(hero)
    if hero.id in mission.turns:
        raise Conflict(
            "step-taken", "{name} has rolled. Undo the turn to withdraw them.", name=hero.name
        )
    if len(mission.heroes) == 1:
        raise Conflict(
            "last-hero", "{name} is the last hero on the mission. Abort it instead.", name=hero.name
        )
    return [HeroWithdrawn(mission=id, character=hero.id, reason=command.reason)]


def follow_party(table: Table, mission: Mission) -> None:
    """A step that leaves the withdrawn out cannot outlive their withdrawal."""
    for entry in mission.withdrawals:
        table.follow(entry, "step")
