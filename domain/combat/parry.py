"""The Parry of any target, which for a vehicle depends on who drives it."""

from domain.model.sheets import Sheet, Vehicle
from domain.model.state import State
from domain.model.weapons import MANOEUVRING, UNSKILLED_PARRY, half_of, parry_of


def parry_in(state: State, target: Sheet) -> int:
    """A vehicle's is 2 and half its driver's best die for it. A wreck is driven by nobody."""
    if not isinstance(target, Vehicle) or target.out_of_action:
        return parry_of(target)
    drivers = (state.characters[id] for id, seat in target.crew.items() if seat == "driver")
    dice = (each.traits.get(skill) for each in drivers if each.can_act for skill in MANOEUVRING)
    return UNSKILLED_PARRY + max(map(half_of, filter(None, dice)), default=0)
