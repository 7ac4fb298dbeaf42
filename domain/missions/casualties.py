"""The Extras' card: who is hit on a narrative mission, and their Aftermath rolls."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import ClassVar

from pydantic import Field

from domain.base.inputs import EXTRAS, Corrections, Headcount, Narrated, Throwing
from domain.base.refusals import Conflict
from domain.engine.context import Table, order
from domain.engine.dice import Shape
from domain.engine.events import Event, Rolled
from domain.engine.scores import Score
from domain.missions.briefings import MissionStep
from domain.missions.turns import follow_assignment
from domain.model.play import Mission, Outcome
from domain.model.sheets import ExtraStatus
from domain.model.state import Edition, State
from domain.model.traits import parse_die
from domain.model.values import STEP_TAKEN, Reason, Value
from domain.rolls.judging import judge
from domain.roster.tracks import ExtrasMoved
from domain.roster.units import ExtraNames, among

AFTERMATH: dict[Edition, dict[Outcome, ExtraStatus]] = {
    "deluxe": {"failure": "dead", "success": "wounded", "raise": "out"},
    "adventure": {"failure": "dead", "success": "wounded", "raise": "wounded"},
}


class Casualty(Value):
    unit: str
    name: str | None = None
    vigor: str
    total: int
    fate: ExtraStatus


class CasualtiesTaken(MissionStep, Rolled):
    leads: ClassVar[str | None] = "casualties"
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

    def typed(self) -> Iterable[str | None]:
        return (casualty.name for casualty in self.casualties)

    def score(self) -> Score | None:
        killed = sum(casualty.fate == "dead" for casualty in self.casualties)
        return Score("losses", figures=(("casualties", len(self.casualties)), ("killed", killed)))

    def card_played(self) -> str | None:
        return self.card

    def unsound(self, state: State) -> Iterable[str]:
        if not all(casualty.unit in state.units for casualty in self.casualties):
            yield "casualties"


class TakeCasualties(Narrated):
    count: Headcount | None = None
    """In place of the card's share."""
    names: ExtraNames = Field(default_factory=list)
    """Who. With no `count`, these and no others."""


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
        fate = AFTERMATH[state.edition][judge(total)]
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
    percent = state.rulebook.mission_card(mission.hands[EXTRAS]).casualties
    share = (len(field) * percent + 50) // 100
    count = (len(chosen) or share) if command.count is None else command.count
    if not len(chosen) <= count <= len(field):
        raise Conflict(
            "too-few-extras",
            "Fit Extras on the mission: {went}. Give a count up to that, and no more names.",
            went=len(field),
        ).about("count")
    hit = [*chosen, *(extra for extra in field if extra not in chosen)][:count]
    return _aftermath(table, mission, [(u, name, state.units[u].vigor) for u, name in hit], command)
