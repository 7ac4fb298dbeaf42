"""What a sheet says, field by field, and what differs between two states."""

from collections.abc import Iterator
from typing import Any

from domain.engine.revisions import SheetChange
from domain.model.own_tracks import holders, own_moves
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.tracks import EXTRA_STATUSES

OWN_TRACK = "tracks."  # With its id, the field of a change to one of the table's own tracks.


def facts(state: State, sheet: Sheet) -> dict[str, Any]:
    if isinstance(sheet, Character):
        return _of_character(state, sheet)
    return _of_vehicle(state, sheet) if isinstance(sheet, Vehicle) else _of_unit(sheet)


def _of_character(state: State, hero: Character) -> dict[str, Any]:
    return {
        "name": hero.name,
        "rank": hero.rank,
        "status": hero.status,
        "wounds": hero.wounds,
        "fatigue": hero.fatigue,
        "bennies": hero.bennies,
        "starting_bennies": hero.starting_bennies,
        "supplies": hero.supplies,
        "full_supplies": hero.full_supplies,
        "power_points": hero.power_points,
        "full_power_points": hero.full_power_points,
        "traits": hero.traits,
        "edges": list(hero.edges),
        "stats": {stat: hero.stats.get(stat, 0) for stat in state.rulebook.stat_names.names},
        "bonds": hero.bonds,
        "damage_dice": hero.damage_dice,
        "wounding_on": hero.wounding_on,
        "unit": hero.posting,
        "conditions": list(hero.conditions),
        "injuries": [injury.name for injury in hero.injuries],
        "medals": sorted(hero.medals, key=state.army.precedence),
        "next_move": sum(aid.value for aid in hero.aid),
        "wild_card": hero.wild_card,
        "biography": hero.biography,
        "hindrances": list(hero.hindrances),
        "gear": list(hero.gear),
        "side": hero.side,
        "fixed_parry": hero.fixed_parry,
        **_of_arms(hero),
        "wound_limit": hero.resilience or None if hero.wound_limit is None else hero.wound_limit,
        "ignores_wounds": hero.ignores_wounds,
        "bonuses": [bonus.model_dump() for bonus in hero.bonuses],
    }


def _of_vehicle(state: State, vehicle: Vehicle) -> dict[str, Any]:
    return {
        "name": vehicle.name,
        "status": vehicle.status,
        "wounds": vehicle.wounds,
        "crew": state.crew_of(vehicle),
        "wrecked_at": vehicle.wrecked_at,
        "side": vehicle.side,
        **_of_arms(vehicle),
        "strength": vehicle.strength,
    }


def _of_unit(unit: Unit) -> dict[str, Any]:
    return {
        "name": unit.name,
        "side": unit.side,
        "size": unit.size,
        "vigor": unit.vigor,
        "morale": unit.morale,
        "panicking": unit.panicking,
        "readiness": unit.readiness,
        "supplies": unit.supplies,
        "tags": list(unit.tags),
        "conditions": list(unit.conditions),
        "extras": {status: unit.headcount(status) for status in EXTRA_STATUSES},
        "named_extras": unit.named,
        "next_move": sum(aid.value for aid in unit.aid),
        "traits": unit.traits,
        "fixed_parry": unit.fixed_parry,
        **_of_arms(unit),
    }


def _of_arms(sheet: Sheet) -> dict[str, Any]:
    return {
        "fixed_toughness": sheet.fixed_toughness,
        "armor": sheet.armor,
        "weapons": [weapon.model_dump() for weapon in sheet.weapons],
    }


def differences(before: State, after: State) -> tuple[SheetChange, ...]:
    """Every field that differs, deaths and returns to life first."""
    old, new = before.sheets(), after.sheets()
    changes: list[SheetChange] = []
    for id, sheet in (old | new).items():
        if id not in old or id not in new:
            changes.append(
                SheetChange(target=id, field="exists", before=id in old, after=id in new)
            )
        elif old[id] != sheet or isinstance(sheet, Vehicle):  # A crew changes when one of it dies.
            was, now = facts(before, old[id]), facts(after, sheet)
            changes += [
                SheetChange(target=id, field=field, before=was[field], after=value)
                for field, value in now.items()
                if value != was[field]
            ]
    changes += _of_own_tracks(before, after) if after.rulebook.tracks else ()
    return tuple(
        sorted(changes, key=lambda c: not (c.field == "status" and "dead" in (c.before, c.after)))
    )


def _of_own_tracks(before: State, after: State) -> Iterator[SheetChange]:
    for id in holders(after):
        for track, was, now in own_moves(before, after, id):
            yield SheetChange(target=id, field=OWN_TRACK + track, before=was, after=now)
