"""Healing by a medic, natural healing and repair."""

from collections.abc import Iterable

from pydantic import Field

from domain.base.inputs import Modifiers, Name, Narrated
from domain.base.refusals import Conflict
from domain.engine.context import Table, order, unable
from domain.engine.dice import Cup
from domain.engine.events import Event
from domain.engine.revisions import title_of
from domain.model.play import Attempt, Mission
from domain.model.sheets import Character, Vehicle
from domain.model.state import State
from domain.model.values import Modifier, Reason, own_modifiers
from domain.rolls.judging import Result
from domain.rolls.trait_rolls import STAKES, WORST_WOUND_PENALTY, Intent, TraitRolled, throw
from domain.rolls.wounding import Wounding
from domain.roster.tracks import WoundsChanged

WOUNDS_REMOVED = {"success": 1, "raise": 2}


class Mending(Wounding):
    def modifiers(self, state: State, intent: Intent) -> Iterable[Modifier]:
        if intent.purpose == "healing" and state.edition == "deluxe" and intent.target:
            wounds = min(state.characters[intent.target].wounds, WORST_WOUND_PENALTY)
            if wounds:
                yield Modifier(value=-wounds, kind="patient")

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        by = -WOUNDS_REMOVED.get(result.outcome, 0)
        if result.outcome == "critical_failure" and state.edition == "adventure":
            by = int(attempt.purpose != "repair")
        roll = attempt.entry if replaced else None
        return [WoundsChanged(target=attempt.target or "", by=by, roll=roll)] if by else []

    def doubt(self, state: State, rolled: TraitRolled) -> Reason | None:
        if not mendable(state.wounded(rolled.target or "")):
            return Reason("nothing_to_heal", rolled.target)
        if mission_without_medic(state, rolled.target or ""):
            return Reason("no_medic", rolled.target)
        return None if rolled.purpose == "natural_healing" else unable(state, rolled.character)


STAKES["healing"] = STAKES["natural_healing"] = STAKES["repair"] = Mending()


def mendable(sheet: Character | Vehicle) -> bool:
    return sheet.wounds > 0 and sheet.status not in ("dead", "destroyed")


def mission_without_medic(state: State, patient: str) -> Mission | None:
    """The open mission that keeps the patient out of any medic's reach."""
    return next((m for m in state.missions.values() if patient in m.heroes and not m.medic), None)


def require_mendable(sheet: Character | Vehicle) -> None:
    if not sheet.wounds:
        raise Conflict("nothing-to-heal", "{name} has no wounds to mend.", name=sheet.name)
    if not mendable(sheet):
        raise Conflict("nothing-to-heal", "{name} is past mending.", name=sheet.name)


class Heal(Narrated):
    target: Name
    character: Name | None = None
    """The medic. Without one it is natural healing, on the patient's Vigor."""
    modifiers: Modifiers = Field(default_factory=list)


class Repair(Narrated):
    target: Name
    character: Name
    modifiers: Modifiers = Field(default_factory=list)


@order("healing", "player")
def heal(table: Table, command: Heal) -> list[Event]:
    patient, own = table.hero(command.target), own_modifiers(command.modifiers)
    if command.character:
        medic = table.acting_hero(command.character)
        if patient.absent:
            raise Conflict(
                "no-medic",
                "No medic can reach {name}, who is missing or captured.",
                name=patient.name,
            )
        intent = Intent(medic.id, "healing", "healing", own, target=patient.id)
    else:
        table.actor.require_hero(patient)
        intent = Intent(patient.id, "vigor", "natural_healing", own, target=patient.id)
    require_mendable(patient)
    if mission := mission_without_medic(table.state, patient.id):
        raise Conflict(
            "no-medic",
            "No medic is within reach on {title}. Healing waits for its conclusion.",
            title=title_of(table.past, mission.born, mission.title),
        )
    return throw(table, intent, command)


@order("repair", "player")
def repair(table: Table, command: Repair) -> list[Event]:
    vehicle, mechanic = table.vehicle(command.target), table.acting_hero(command.character)
    require_mendable(vehicle)
    own = own_modifiers(command.modifiers)
    return throw(table, Intent(mechanic.id, "repair", "repair", own, target=vehicle.id), command)
