"""How a narrative mission ends: the Extras' casualties, the verdict, wrecks and supplies."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from domain import cards
from domain.briefings import MissionStep, follow_party, not_on_mission
from domain.dice import Shape
from domain.events import STEP_TAKEN, Event, Reason, Rolled, Value
from domain.fields import (
    EXTRAS,
    Amount,
    Command,
    Corrections,
    Form,
    Headcount,
    Name,
    Names,
    Text,
    Throwing,
)
from domain.missions import follow_assignment, waiting
from domain.refusals import Conflict, Invalid
from domain.rolls import judge
from domain.state import WRECKED_AT, Edition, ExtraStatus, Mission, Outcome, State
from domain.table import Table, order
from domain.tracks import CHANGES, ExtrasMoved, spend
from domain.traits import parse_die
from domain.units import ExtraNames, among
from domain.vehicles import VehicleDestroyed

Verdict = Literal["success", "partial", "failure"]
AFTERMATH: dict[Edition, dict[Outcome, ExtraStatus]] = {
    "deluxe": {"failure": "dead", "success": "wounded", "raise": "out"},
    "adventure": {"failure": "dead", "success": "wounded", "raise": "wounded"},
}
CONSUMABLES = ("supplies", "power_points")


class Casualty(Value):
    unit: str
    name: str | None = None
    vigor: str
    total: int
    fate: ExtraStatus


class CasualtiesTaken(MissionStep, Rolled):
    card: str
    went: int
    casualties: tuple[Casualty, ...] = ()

    def touches(self) -> Iterable[str | None]:
        return {casualty.unit for casualty in self.casualties}

    def evolve(self, state: State, entry: int) -> None:
        state.change_mission(self.mission, casualties=entry)

    def hindrance(self, mission: Mission) -> Reason | None:
        return STEP_TAKEN if mission.casualties else None

    def doubt(self, state: State) -> Reason | None:
        went = len(_in_the_field(state, state.missions[self.mission]))
        return None if went == self.went else Reason("other_strength", None, self.went, went)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        hit = [(c.unit, c.name, c.vigor) for c in self.casualties]
        return _aftermath(table, table.state.missions[self.mission], hit, corrections)


class MissionClosed(MissionStep, abstract=True):
    title: str

    def evolve(self, state: State, entry: int) -> None:
        mission = state.missions.pop(self.mission)
        for hero in mission.heroes:
            if hero in state.rolls and state.rolls[hero].attempt.mission == mission.id:
                del state.rolls[hero]
        for unit in (state.units[detachment.unit] for detachment in mission.extras):
            if out := unit.headcount("out"):
                ExtrasMoved(target=unit.id, was="out", now="fit", others=out).evolve(state, entry)


class MissionAborted(MissionClosed):
    reason: str


class MissionConcluded(MissionClosed):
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
        now = _outcomes(state.missions[self.mission]), _wrecks(state, self.condemned)
        return now != (self.outcomes, self.wrecks)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        return _work_out(table.state, self)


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


class TakeCasualties(Throwing):
    count: Headcount | None = None
    """In place of the card's share."""
    names: ExtraNames = Field(default_factory=list)
    """Who. With no `count`, these and no others."""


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


def _in_the_field(state: State, mission: Mission) -> list[tuple[str, str | None]]:
    """The fit Extras who went, in the order in which they become casualties.

    Units are interleaved by their strength, so that any share falls on all of them fairly.
    """
    ranked: list[tuple[float, str, str | None]] = []
    for detachment in mission.extras:
        unit = state.units[detachment.unit]
        fit = unit.names("fit")
        others: list[str | None] = [None] * unit.unnamed.get("fit", 0)
        others += [name for name in fit if name not in detachment.names]
        went = others[: detachment.strength - len(detachment.names)]
        went += [name for name in detachment.names if name in fit]
        ranked += [((place + 0.5) / len(went), unit.id, name) for place, name in enumerate(went)]
    return [(unit, name) for _, unit, name in sorted(ranked, key=lambda extra: extra[0])]


def _aftermath(
    table: Table, mission: Mission, hit: Sequence[tuple[str, str | None, str]], command: Throwing
) -> list[Event]:
    state, dice = table.state, [parse_die(vigor) for _, _, vigor in hit]
    cup = table.cup(command, {"aftermath": [Shape(die.sides, aces=True) for die in dice]})
    casualties: list[Casualty] = []
    for (unit, name, vigor), die in zip(hit, dice, strict=True):
        total = sum(cup.die("aftermath")) + die.bonus
        fate = AFTERMATH[state.edition][judge(state.edition, total, None)]
        casualties.append(Casualty(unit=unit, name=name, vigor=vigor, total=total, fate=fate))
    events: list[Event] = [
        CasualtiesTaken(
            mission=mission.id,
            card=mission.hands[EXTRAS],
            went=len(_in_the_field(state, mission)),
            casualties=tuple(casualties),
            pools=cup.pools,
        )
    ]

    # The named first, so that the fold cannot take one of them for "whoever is there".
    def lot(c: Casualty) -> tuple[bool, str, ExtraStatus]:
        return c.name is None, c.unit, c.fate

    for (unnamed, unit, fate), group in groupby(sorted(casualties, key=lot), key=lot):
        names = [casualty.name or "" for casualty in group]
        who = {"others": len(names)} if unnamed else {"names": names}
        events.append(
            ExtrasMoved.model_validate({"target": unit, "was": "fit", "now": fate, **who})
        )
    return events


@order("casualties", "gm")
def take_casualties(table: Table, command: TakeCasualties, id: str) -> list[Event]:
    state, mission = table.state, table.mission(id)
    if not mission.extras:
        raise Conflict(
            "too-few-extras", "No Extras went on this mission: there is no card to settle."
        )
    follow_assignment(table, mission)
    if mission.casualties:
        raise Conflict(
            "step-taken",
            "The Extras' card was settled in #{number}. Undo that entry to settle it again.",
            number=mission.casualties,
        )
    field = _in_the_field(state, mission)
    # A briefing that sent only a number leaves open who they were.
    units = {
        name: party.unit
        for party in mission.extras
        for name in state.units[party.unit].names("fit")
        if name in party.names or len(party.names) < party.strength
    }
    chosen: list[tuple[str, str | None]] = [(units[n], n) for n in among(command.names, [*units])]
    share = (len(field) * cards.casualty_percent(mission.hands[EXTRAS]) + 50) // 100
    count = (len(chosen) or share) if command.count is None else command.count
    if not len(chosen) <= count <= len(field):
        raise Conflict(
            "too-few-extras",
            "Fit Extras on the mission: {went}. Give a count up to that, and no more names.",
            went=len(field),
        )
    hit = [*chosen, *(extra for extra in field if extra not in chosen)][:count]
    return _aftermath(table, mission, [(u, name, state.units[u].vigor) for u, name in hit], command)


def _outcomes(mission: Mission) -> dict[str, Outcome]:
    return {hero: turn.outcome for hero, turn in mission.turns.items()}


def _wrecks(state: State, vehicles: Iterable[str]) -> tuple[str, ...]:
    return tuple(id for id in vehicles if state.vehicles[id].wounds >= WRECKED_AT)


def _failed(outcome: Outcome | None) -> bool:
    return outcome in ("failure", "critical_failure")


def verdict_of(outcomes: Iterable[Outcome]) -> Verdict | None:
    scores = [-1 if _failed(outcome) else 1 for outcome in outcomes]
    if not scores:
        return None
    return "success" if sum(scores) > 0 else "failure" if sum(scores) < 0 else "partial"


def _work_out(state: State, said: MissionConcluded) -> list[Event]:
    """The conclusion that follows from the GM's word and the turns that stand."""
    mission = state.missions[said.mission]
    outcomes, wrecks = _outcomes(mission), _wrecks(state, said.condemned)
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
            usual = held if _failed(outcomes.get(hero)) else (held + 1) // 2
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
            names=", ".join(table.hero(hero).name for hero in late),
        )
    if mission.extras and not mission.casualties:
        raise Conflict(
            "step-missing", "The Extras' card is not settled. Take the casualties first."
        )
    counted = verdict_of(_outcomes(mission).values())
    if command.verdict not in (None, counted) and not command.reason:
        raise Invalid(
            "reason-needed", "The turns give another verdict. Give a reason to overrule it."
        )
    if command.spent and command.resupply:
        raise Invalid("invalid", "`spent` is for a mission with `resupply: false`.")
    spent = {hero: given.model_dump(exclude_none=True) for hero, given in command.spent.items()}
    for hero, figures in spent.items():
        if table.hero(hero).id not in mission.heroes:
            raise not_on_mission(table.hero(hero))
        for track, amount in figures.items():
            spend(table.hero(hero), track, amount)
    went = {vehicle for vehicle, _ in mission.seats.values()}
    for vehicle in map(table.vehicle, command.destroyed):
        if vehicle.id not in went or vehicle.wounds < WRECKED_AT:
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
