"""The choice that some moves leave to the player, which is an entry of its own."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field

from domain.base.inputs import Corrections, Name, Throwing
from domain.base.refusals import Conflict, Invalid
from domain.base.text import normalise
from domain.engine.context import Table, order
from domain.engine.events import Event, Rolled
from domain.model.state import Choice, State
from domain.model.values import STEP_TAKEN, Reason
from domain.moves.moves import DamageDealt, MoveMade, deal_damage
from domain.moves.playbook import MOVES, Scene

OPTION_NAMES = {normalise(name): name for move in MOVES.values() for name in move.options}
DETAILS = {"tag": "lost_gear", "payer": "more_bandages", "injury": "lasting_injury"}


class ChoiceMade(Rolled):
    of: int  # The move's entry.
    move: str
    character: str
    target: str | None = None
    choices: tuple[str, ...]
    damage: DamageDealt | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def stakes(self) -> Iterable[str | None]:
        return (self.character,) if self.damage else ()

    def evolve(self, state: State, entry: int) -> None:
        state.choices.pop(self.of, None)

    def obstacle(self, state: State) -> Reason | None:
        return None if self.of in state.choices else STEP_TAKEN

    def doubt(self, state: State) -> Reason | None:
        if set(self.choices) <= set(offered(state, state.choices[self.of])):
            return None
        return Reason("not_offered", self.character)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        scene = _scene(table.state, table.state.choices[self.of])
        return _settle(table, self.of, scene, self.choices, corrections)


class Choose(Throwing):
    choices: Annotated[list[Name], Field(max_length=20)]
    tag: Name | None = None
    """For `lost_gear`."""
    payer: Name | None = None
    """For `more_bandages`: the medic, if they can, or the patient."""
    injury: Name | None = None
    """For `lasting_injury`."""


def _scene(state: State, choice: Choice) -> Scene:
    return Scene(state, state.characters[choice.character], state.find(choice.target))


def offered(state: State, choice: Choice) -> list[str]:
    """The move's options that can be paid for now."""
    scene = _scene(state, choice)
    return [name for name, option in MOVES[choice.move].options.items() if option.payable(scene)]


def _settle(
    table: Table, move: int, scene: Scene, picked: Sequence[str], command: Throwing
) -> list[Event]:
    choice = table.state.choices[move]
    options = [MOVES[choice.move].options[name] for name in picked]
    events = [event for option in options for event in option.effect(scene)]
    damage = next((option.damage(scene) for option in options if option.damage), None)
    cup, dealt = table.cup(command, {"damage": [damage.shape]} if damage else {}), None
    if damage:
        dealt, wounds = deal_damage(cup, damage, scene.hero)
        events += wounds
    made = ChoiceMade(
        of=move,
        move=choice.move,
        character=choice.character,
        target=choice.target,
        choices=tuple(picked),
        pools=cup.pools,
        damage=dealt,
    )
    return [made, *events]


@order("choice", "player")
def choose(table: Table, command: Choose, number: int) -> list[Event]:
    version = table.standing(number)
    if isinstance(move := version.events[0], MoveMade):
        table.actor.require_hero(table.hero(move.character))
    if (choice := table.state.choices.get(number)) is None:
        raise Conflict("nothing-to-choose", "Entry #{number} waits for no choice.", number=number)
    options = offered(table.state, choice)
    picked = [OPTION_NAMES.get(normalise(text), "") for text in command.choices]
    if not len(picked) == len(set(picked) & set(options)) == choice.picks:
        facts = {"picks": choice.picks, "options": ", ".join(options)}
        raise (
            Conflict("not-offered", "Choose exactly {picks} of these: {options}.", **facts)
            if all(picked)
            else Invalid("not-offered", "Choose exactly {picks} of these: {options}.", **facts)
        ).adding(options=options)
    # A form sends the details of all its move's options, picked or not, so those may be spare.
    for field, option in DETAILS.items():
        if getattr(command, field) and option not in MOVES[choice.move].options:
            raise Invalid(
                "invalid", "`{field}` is only for {move}. Leave it out.", field=field, move=option
            )
    table.follow(number, "cause", version.mark("cause"))
    scene = _scene(table.state, choice)._replace(
        tag=command.tag, payer=command.payer, injury=command.injury
    )
    return _settle(table, number, scene, picked, command)
