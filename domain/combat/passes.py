"""Letting a turn go by, or holding it for later."""

from collections.abc import Iterable
from typing import ClassVar

from pydantic import StrictBool

from domain.base.inputs import Command, Name
from domain.base.refusals import Conflict
from domain.combat.fighters import (
    CardToPlay,
    has_a_turn,
    holders,
    is_shaken,
    is_stunned,
    named,
    require_player_of,
    require_turn,
    yet_to_act,
)
from domain.engine.context import Table, order
from domain.engine.events import Event, SheetKinds
from domain.model.built_in import ADDITIONS
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.values import Reason, unless_set
from domain.moves.engagements import under_way
from domain.rolls.turn_conditions import turn_ended


class TurnPassed(Event):
    leads: ClassVar[str | None] = "pass"
    told: ClassVar[bool] = False
    names_a: ClassVar[dict[str, SheetKinds]] = {"character": (Character, Unit, Vehicle)}
    character: str  # Or a unit, or a vehicle.
    hold: bool = unless_set(False)

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def evolve(self, state: State, entry: int) -> None:
        state.note_acting(self.character)
        if self.hold and (round := state.round):
            state.set_round(round._replace(holding=(*round.holding, self.character)))

    def doubt(self, state: State) -> Reason | None:
        if self.hold and is_shaken(fighter := state.sheet(self.character)):
            return Reason("shaken", fighter.id)
        if self.hold and is_stunned(fighter):
            return Reason("stunned", fighter.id)
        return None

    def who(self) -> str | None:
        return self.character


class PassTurn(Command):
    character: Name | None = None
    """Or a unit, or a vehicle for all of its crew. Without one, whoever's turn it is."""
    hold: StrictBool = False
    """Wait, and act at any later point."""


def _whose_turn(table: Table, due: CardToPlay, *, hold: bool) -> Sheet:
    """On a card that is shared, the GM means the whole crew, and a player their own hero."""
    if table.actor.is_gm and isinstance(holder := table.sheet(due.fighter), Vehicle) and not hold:
        return holder
    return next((sheet for sheet in due.left if table.actor.plays(sheet.id)), due.left[0])


def require_can_hold(fighter: Sheet) -> None:
    if isinstance(fighter, Vehicle):
        raise Conflict(
            "cannot-act", "{name} is a vehicle. Let each of its crew hold.", name=fighter.name
        )
    if is_shaken(fighter) or is_stunned(fighter):
        raise Conflict(
            "cannot-act", "{name} cannot hold while Shaken or Stunned.", name=fighter.name
        )


@order("pass", "player")
def pass_turn(table: Table, command: PassTurn, id: str) -> list[Event]:
    under_way(table, id)
    state, waiting = table.state, yet_to_act(table.state)
    fighter = named(table, command.character, "character") if command.character else None
    if waiting and not fighter:
        fighter = _whose_turn(table, waiting[0], hold=command.hold)
    if fighter:
        require_player_of(table, fighter)
    lets_a_hold_go = fighter in holders(state) and not command.hold
    if not fighter or not (lets_a_hold_go or has_a_turn(waiting, fighter)):
        raise Conflict("step-taken", "There is no such turn left to pass. Deal the next round.")
    if command.hold:
        require_can_hold(fighter)
    require_turn(table, fighter)
    if command.hold:
        return [TurnPassed(character=fighter.id, hold=True)]
    on_its_card = (
        sheet.id for each in waiting if each.fighter == fighter.id for sheet in each.left
    )
    done = on_its_card if isinstance(fighter, Vehicle) else [fighter.id]
    return [TurnPassed(character=fighter.id), *turn_ended(state, done, ADDITIONS)]
