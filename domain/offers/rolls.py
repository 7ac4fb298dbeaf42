"""The rolls that need no turn: trait rolls, what a benny buys, healing and repair."""

from collections.abc import Iterator

from domain.model.access import Actor
from domain.model.sheets import Character, Sheet
from domain.model.state import State
from domain.offers.checks import has_a_benny, played
from domain.offers.offer import Offer, Step
from domain.rerolls.rerolls import open_to_reroll
from domain.rolls.healing import mendable, mission_without_medic
from domain.rolls.soaks import ace_of, open_to_soak


def roll(state: State, viewer: Actor) -> Iterator[Offer]:
    yield from (Offer("roll", hero.id) for hero in played(state, viewer) if hero.can_act)
    units = state.units.values() if viewer.is_gm else ()
    yield from (Offer("roll", unit.id) for unit in units if unit.headcount("fit"))


def reroll(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    if has_a_benny(sheet) and (entry := open_to_reroll(state, sheet)):
        yield Offer("reroll", sheet.id, entry)


def free_reroll(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """The GM has any fighter's latest roll thrown again, with no benny spent."""
    if viewer.is_gm and (entry := open_to_reroll(state, sheet)):
        yield Offer("free_reroll", sheet.id, entry)


def soak(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """Each hit of a burst has an offer. An Ace's for a vehicle has that as its target."""
    if not (isinstance(sheet, Character) and has_a_benny(sheet)):
        return
    yield from (Offer("soak", sheet.id, hit) for hit in open_to_soak(state, sheet))
    seat = state.seat_of(sheet) if sheet.edges else None
    if seat and ace_of(state, vehicle := state.vehicles[seat[0]]) is sheet:
        for hit in open_to_soak(state, vehicle):
            yield Offer("soak", sheet.id, hit, targets=(vehicle.id,))


def _is_a_patient(state: State, hero: Character) -> bool:
    return mendable(hero) and not hero.absent and not mission_without_medic(state, hero.id)


def _mending(step: Step, state: State, viewer: Actor, damaged: list[str]) -> Iterator[Offer]:
    """Each of the viewer's able characters is offered the damaged sheets of their own side."""
    by_side = {
        side: tuple(id for id in damaged if state.sheet(id).side == side)
        for side in ("allied", "enemy")
    }
    for hero in played(state, viewer):
        if hero.can_act and (targets := by_side[hero.side]):
            yield Offer(step, hero.id, targets=targets)


def healing(state: State, viewer: Actor) -> Iterator[Offer]:
    patients = [id for id, hero in state.characters.items() if _is_a_patient(state, hero)]
    return _mending("healing", state, viewer, patients)


def natural_healing(state: State, viewer: Actor) -> Iterator[Offer]:
    patients = (hero for hero in played(state, viewer) if _is_a_patient(state, hero))
    return (Offer("natural_healing", hero.id) for hero in patients)


def repair(state: State, viewer: Actor) -> Iterator[Offer]:
    vehicles = [id for id, vehicle in state.vehicles.items() if mendable(vehicle)]
    return _mending("repair", state, viewer, vehicles)
