"""The command to reroll, which makes the same checks whatever kind of roll it is."""

from pydantic import Field, StrictBool

from domain.base.inputs import Modifiers, Narrated
from domain.base.refusals import Conflict
from domain.combat.attacks import Fired
from domain.combat.damage import DamageThrown
from domain.combat.fighters import require_player_of
from domain.engine.context import Table, order, require_able
from domain.engine.events import Event
from domain.engine.secrets import require_open_roll
from domain.model.sheets import Character, Sheet
from domain.model.state import State
from domain.model.traits import has_edge
from domain.rerolls.of_attacks import RerollableAttack
from domain.rerolls.of_damage import RerollableDamage
from domain.rerolls.of_traits import RerollableTrait
from domain.rerolls.rerollable import ELAN, Rerollable, for_a_reroll
from domain.rolls.lateness import moment_passed
from domain.rolls.trait_rolls import TraitThrown
from domain.roster.tracks import spend

_KINDS: dict[type[Event], type[Rerollable]] = {
    Fired: RerollableAttack,
    TraitThrown: RerollableTrait,
    DamageThrown: RerollableDamage,
}


def _kinds(state: State) -> dict[type[Event], type[Rerollable]]:
    """Only in the adventure edition can damage be rerolled."""
    return {
        e: k for e, k in _KINDS.items() if state.edition == "adventure" or e is not DamageThrown
    }


class Reroll(Narrated):
    modifiers: Modifiers = Field(default_factory=list)
    """On top of the first roll's, for this reroll alone."""
    free: StrictBool = False
    """GM only: it costs no benny."""


def open_to_reroll(state: State, fighter: Sheet) -> int | None:
    """The entry that could be thrown again now, for a benny or free, with no force."""
    held = filter(None, (kind.held(state, fighter.id) for kind in _kinds(state).values()))
    for roll in sorted(held, key=lambda roll: -roll.entry):
        if roll.is_in_time():
            barred = roll.is_binding() or roll.is_moot() or roll.moment_passed()
            return roll.entry if roll.is_able() and not barred else None
    return None


@order("reroll", "player")
def reroll(table: Table, command: Reroll, number: int) -> list[Event]:
    events = table.standing(number).events
    lead = events[0]
    kind = next((k for event, k in _kinds(table.state).items() if isinstance(lead, event)), None)
    if kind is None:
        raise Conflict(
            "not-rerollable",
            "Entry #{number} is no roll that a benny buys again. Name a trait roll, an attack or, "
            "in the Adventure Edition, damage.",
            number=number,
        )
    require_open_roll(events, number)
    fighter, first = table.sheet(lead.who() or ""), lead.rethrows() or number
    require_player_of(table, fighter)
    roll = kind.held(table.state, fighter.id, first)
    if roll and roll.is_binding():
        raise Conflict("critical-stands", "In the adventure edition a critical failure stands.")
    if not roll or not roll.is_in_time() or roll.is_moot():
        raise Conflict(
            "too-late",
            "It is too late to reroll #{number}: play has moved on. The GM can still replay it.",
            number=number,
        )
    if not roll.is_able():
        require_able(fighter)
    if passed := roll.moment_passed():
        table.manners(moment_passed(passed))
    _require_payment(table, fighter, free=command.free)
    table.follow(first, "roll", table.version(first).mark("roll"))
    edges = fighter.edges if isinstance(fighter, Character) and kind is not RerollableDamage else ()
    elan = not command.free and has_edge(edges, ELAN.detail)
    added = (ELAN,) * elan + for_a_reroll(command.modifiers)
    return roll.bought(table, added, command, free=command.free)


def _require_payment(table: Table, fighter: Sheet, *, free: bool) -> None:
    if free:
        table.actor.require("gm")
    elif isinstance(fighter, Character):
        spend(fighter, "bennies")
    else:
        raise Conflict(
            "cannot-pay",
            "{name} has no bennies. The GM can give it a free reroll.",
            name=fighter.name,
        )
