"""How a narrative mission ends: the verdict, wrecks and supplies."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

from pydantic import Field, StrictBool

from domain.base.inputs import Amount, Command, Corrections, Form, Name, Names, Text
from domain.base.refusals import Conflict, Invalid, Listed
from domain.engine.context import Table, order
from domain.engine.events import Event, OccasionKind, Words
from domain.engine.scores import Score
from domain.missions.briefings import MissionStep, follow_party, not_on_mission
from domain.missions.turns import follow_assignment, waiting
from domain.model.play import Mission, Outcome
from domain.model.state import State
from domain.roster.tracks import CHANGES, ExtrasMoved, spend
from domain.roster.vehicles import VehicleDestroyed

Verdict = Literal["success", "partial", "failure"]
CONSUMABLES = ("supplies", "power_points")


class MissionClosed(MissionStep, abstract=True):
    closes: ClassVar[OccasionKind | None] = "mission"
    words: ClassVar[Words] = ("reason",)
    title: str

    def evolve(self, state: State, entry: int) -> None:
        mission = state.missions.pop(self.mission)
        for hero in mission.heroes:
            if hero in state.rolls and state.rolls[hero].attempt.mission == mission.id:
                del state.rolls[hero]
        for unit in (state.units[detachment.unit] for detachment in mission.extras):
            if out := unit.headcount("out"):
                ExtrasMoved(target=unit.id, was="out", now="fit", others=out).evolve(state, entry)

    def cites(self) -> str | None:
        return self.mission

    def score(self) -> Score | None:
        return Score("closing")


class MissionAborted(MissionClosed):
    leads: ClassVar[str | None] = "abort"
    reason: str

    def ending(self) -> str | None:
        return "aborted"


class MissionConcluded(MissionClosed):
    leads: ClassVar[str | None] = "conclusion"
    verdict: Verdict | None
    outcomes: dict[str, Outcome]  # The turns that it was worked out from...
    wrecks: tuple[str, ...] = ()  # ...and which of the condemned vehicles were wrecked.
    # What the GM said, which stays when the rest is worked out again.
    overruled: bool = False
    reason: str | None = None
    resupply: bool = True
    condemned: tuple[str, ...] = ()
    spent: dict[str, dict[str, int]]

    def touches(self) -> Iterable[str | None]:
        return self.outcomes

    def stale(self, state: State) -> bool:
        now = _outcomes(state.missions[self.mission]), wrecks_among(state, self.condemned)
        return now != (self.outcomes, self.wrecks)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        return _work_out(table.state, self)

    def ending(self) -> str | None:
        return self.verdict or "concluded"


class Resupplied(Event):
    heroes: tuple[str, ...]

    def touches(self) -> Iterable[str | None]:
        return self.heroes

    def evolve(self, state: State, entry: int) -> None:
        for hero in map(state.characters.__getitem__, self.heroes):
            supplies = max(hero.supplies, hero.full_supplies)
            power_points = max(hero.power_points, hero.full_power_points)
            if not hero.fate and (supplies, power_points) != (hero.supplies, hero.power_points):
                state.change(hero.id, supplies=supplies, power_points=power_points)


class Spending(Form):
    supplies: Amount | None = None
    power_points: Amount | None = None


class Conclude(Command):
    verdict: Verdict | None = None
    reason: Text | None = None
    resupply: StrictBool = True
    spent: Annotated[dict[Name, Spending], Field(max_length=54)] = Field(default_factory=dict)
    """With no resupply: the GM's figures, by hero, in place of the default."""
    destroyed: Names = Field(default_factory=list)
    """Wrecked vehicles that do not limp home."""


class Abort(Command):
    reason: Text


def _outcomes(mission: Mission) -> dict[str, Outcome]:
    return {hero: turn.outcome for hero, turn in mission.turns.items()}


def wrecks_among(state: State, vehicles: Iterable[str]) -> tuple[str, ...]:
    return tuple(id for id in vehicles if state.vehicles[id].wrecked)


def failed(outcome: Outcome | None) -> bool:
    return outcome in ("failure", "critical_failure")


def verdict_of(outcomes: Iterable[Outcome]) -> Verdict | None:
    scores = [-1 if failed(outcome) else 1 for outcome in outcomes]
    if not scores:
        return None
    return "success" if sum(scores) > 0 else "failure" if sum(scores) < 0 else "partial"


def _work_out(state: State, said: MissionConcluded) -> list[Event]:
    """The conclusion that follows from the GM's word and the turns that stand."""
    mission = state.missions[said.mission]
    outcomes, wrecks = _outcomes(mission), wrecks_among(state, said.condemned)
    verdict = said.verdict if said.overruled else verdict_of(outcomes.values())
    events: list[Event] = [
        said.model_copy(update={"verdict": verdict, "outcomes": outcomes, "wrecks": wrecks}),
        *(VehicleDestroyed(target=vehicle) for vehicle in wrecks),
    ]
    if said.resupply:
        return [*events, Resupplied(heroes=mission.heroes)]
    for hero in mission.heroes:
        for track in CONSUMABLES:
            held: int = getattr(state.characters[hero], track)
            usual = held if failed(outcomes.get(hero)) else (held + 1) // 2
            if amount := said.spent.get(hero, {}).get(track, usual):
                events.append(CHANGES[track](target=hero, by=-amount))
    return events


@order("conclusion", "gm")
def conclude(table: Table, command: Conclude, id: str) -> list[Event]:
    state, mission = table.state, table.mission(id)
    follow_assignment(table, mission)
    follow_party(table, mission)
    if late := waiting(mission):
        raise Conflict(
            "step-missing",
            "Still to roll: {names}. Wait for them, withdraw them, or abort the mission.",
            names=Listed(table.hero(hero).name for hero in late),
        )
    if mission.extras and not mission.casualties:
        raise Conflict(
            "step-missing", "The Extras' card is not settled. Take the casualties first."
        )
    counted = verdict_of(_outcomes(mission).values())
    if command.verdict not in (None, counted) and not command.reason:
        raise Invalid(
            "reason-needed", "The turns give another verdict. Give a reason to overrule it."
        ).about("reason")
    if command.spent and command.resupply:
        raise Invalid("invalid", "`spent` is for a mission with `resupply: false`.").about(
            "resupply"
        )
    spent = {hero: given.model_dump(exclude_none=True) for hero, given in command.spent.items()}
    for hero, figures in spent.items():
        if table.hero(hero).id not in mission.heroes:
            raise not_on_mission(table.hero(hero))
        for track, amount in figures.items():
            spend(table.hero(hero), track, amount)
    went = {vehicle for vehicle, _ in mission.seats.values()}
    for vehicle in map(table.vehicle, command.destroyed):
        if vehicle.id not in went or not vehicle.wrecked:
            raise Conflict(
                "not-wrecked",
                "{name} was not wrecked on this mission. Leave it out, or change its sheet.",
                name=vehicle.name,
            )
    said = MissionConcluded(
        mission=id,
        title=mission.title,
        verdict=command.verdict,
        outcomes={},
        overruled=command.verdict is not None,
        reason=command.reason,
        resupply=command.resupply,
        condemned=tuple(dict.fromkeys(command.destroyed)),
        spent=spent,
    )
    return _work_out(state, said)


@order("abort", "gm")
def abort(table: Table, command: Abort, id: str) -> list[Event]:
    return [MissionAborted(mission=id, title=table.mission(id).title, reason=command.reason)]
