"""What a move can be aimed at."""

from collections.abc import Sequence
from typing import Any

from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import unknown
from domain.engine.context import Table
from domain.model.definitions import Move
from domain.model.own_tracks import kind_of
from domain.model.sheets import Character, Sheet
from domain.model.state import State
from domain.moves.named_rules import is_damage
from domain.rolls.healing import mendable


def takes_a_target(move: Move) -> bool:
    return bool(move.targets) or any(e.on == "target" or e.rule == "weapon" for e in move.effects)


def is_hostile(move: Move) -> bool:
    on_the_target = (e for e in move.effects if e.on == "target" or e.rule == "weapon")
    return any(is_damage(effect) or (effect.next_move or 0) < 0 for effect in on_the_target)


def implied_target(move: Move, hero: Character) -> str | None:
    """The target when the command names none."""
    return hero.unit if move.rule == "shaken_unit" else None


def usual_target(state: State, move: Move, hero: Character) -> str | None:
    """The one that a page offers first."""
    if not is_hostile(move):
        return implied_target(move, hero)
    enemies = (unit for unit in state.units.values() if unit.side == "enemy")
    return next((unit.id for unit in enemies if unit.headcount("fit")), None)


def targets(state: State, move: Move, hero: Character) -> Sequence[Sheet]:
    """Those that a page offers: the living and the units, the party's first unless it is free."""
    if move.rule == "patient":
        return [each for each in state.party.values() if not each.fate and mendable(each)]
    if not takes_a_target(move):
        return []
    others = (each for each in state.characters.values() if not each.fate and each is not hero)
    troops: list[Sheet] = [*others, *state.units.values()]
    troops.sort(key=lambda sheet: sheet.side != "allied")
    vehicles = [vehicle for vehicle in state.vehicles.values() if not vehicle.destroyed]
    if not move.targets:
        return [*reversed(troops), *vehicles]
    return [sheet for sheet in (*troops, *vehicles) if kind_of(sheet) in move.targets]


def aim(state: State, move: Move, hero: Character, text: str | None) -> dict[str, Any]:
    """The fields of a plan that name its target."""
    text = text or implied_target(move, hero)
    target = state.called(text) if text else None
    if move.targets and not (target and kind_of(target) in move.targets):
        fitting = [id for id, sheet in state.sheets().items() if kind_of(sheet) in move.targets]
        if text and not target:
            raise unknown("unknown-target", text, fitting)
        raise Invalid(
            "unknown-target",
            "The move {move} needs one of these as its target: {targets}.",
            move=move.name or move.id,
            targets=Listed(fitting[:20] or ["—"], "target"),
        ).about("target")
    if target is hero and move.rule != "patient":
        raise Invalid(
            "unknown-target",
            "A hero cannot be the target of their own {move}.",
            move=move.name or move.id,
        )
    return {"target": target.id if target else text, "on_roster": target is not None}


def require_present(table: Table, text: str) -> None:
    """A sheet made after the move would be taken for a mere name, and take no wounds."""
    target = table.past.state_before(table.past.head + 1).called(text)
    if target and target.born > table.number:
        raise Conflict(
            "too-late",
            "{name} joined the roster after #{number}. Undo the move and make it again.",
            name=target.name,
            number=table.number,
        )
