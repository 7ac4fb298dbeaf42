"""The choice that some moves leave to the player, which is an entry of its own."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field, create_model

from domain.base.inputs import Corrections, Name, Narrated, Throwing
from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import normalise
from domain.engine.context import Table, order
from domain.engine.events import Event, Rolled
from domain.engine.throws import DamageDealt
from domain.model.play import Choice
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Reason
from domain.moves.declaration import Scene
from domain.moves.moves import MoveMade, deal_damage, has_lapsed, only_for, scene_of
from domain.moves.playbook import MOVES

OPTION_NAMES = {normalise(name): name for move in MOVES.values() for name in move.options}
_ASKED = [(n, o.detail) for m in MOVES.values() for n, o in m.options.items() if o.detail]


class ChoiceMade(Rolled):
    leads: ClassVar[str | None] = "choice"
    of: int  # The move's entry.
    move: str
    character: str
    target: str | None = None
    choices: tuple[str, ...]
    damage: DamageDealt | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def at_stake(self) -> Iterable[str | None]:
        return (self.character,) if self.damage else ()

    def evolve(self, state: State, entry: int) -> None:
        state.choices.pop(self.of, None)

    def obstacle(self, state: State) -> Reason | None:
        return None if self.of in state.choices else STEP_TAKEN

    def doubt(self, state: State) -> Reason | None:
        if has_lapsed(state, state.choices[self.of]):
            return Reason("choice_lapsed", self.character)
        if set(self.choices) <= set(offered(state, state.choices[self.of])):
            return None
        return Reason("not_offered", self.character)

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        scene = scene_of(table.state, table.state.choices[self.of])
        return _settle(table, self.of, scene, self.choices, corrections)

    def who(self) -> str | None:
        return self.character

    def answers(self) -> int | None:
        return self.of

    def terms(self) -> Iterable[str | None]:
        return (self.move.replace("_", " "),)

    def damage_dealt(self) -> DamageDealt | None:
        return self.damage

    def unsound(self, state: State) -> Iterable[str]:
        choice = state.choices[self.of]
        if self.character != choice.character:
            yield "character"
        if self.move != choice.move:
            yield "move"


class Choose(Narrated):
    choices: Annotated[list[Name], Field(max_length=20)]


def _about(field: str) -> str:
    return " ".join(f"For `{n}`. {d.about}".strip() for n, d in _ASKED if d.field == field)


# The options add their details to the body, which a type checker cannot follow.
if not TYPE_CHECKING:
    _fields = {d.field: (Name | None, Field(None, description=_about(d.field))) for _, d in _ASKED}
    Choose = create_model("Choose", __base__=Choose, **_fields)


def offered(state: State, choice: Choice) -> list[str]:
    """The move's options that can be paid for now."""
    scene = scene_of(state, choice)
    options = MOVES[choice.move].options.items()
    return [name for name, option in options if not option.payable or option.payable(scene)]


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
    if has_lapsed(table.state, choice):
        raise Conflict(
            "nothing-to-choose",
            "The choice after #{number} has lapsed, since the hero or the patient left the war.",
            number=number,
        )
    options = offered(table.state, choice)
    picked = [OPTION_NAMES.get(normalise(text), "") for text in command.choices]
    if not len(picked) == len(set(picked) & set(options)) == choice.picks:
        facts = {"picks": choice.picks, "options": Listed(options, "option")}
        raise (
            (
                Conflict("not-offered", "Choose exactly {picks} of these: {options}.", **facts)
                if all(picked)
                else Invalid("not-offered", "Choose exactly {picks} of these: {options}.", **facts)
            )
            .adding(options=options)
            .about("choices")
        )
    # A form sends the details of all its move's options, picked or not, so those may be spare.
    taken = {o.detail.field for o in MOVES[choice.move].options.values() if o.detail}
    details = {d.field: text for _, d in _ASKED if (text := getattr(command, d.field))}
    for field in details:
        if field not in taken:
            raise only_for(field, (name for name, d in _ASKED if d.field == field))
    table.follow(number, "cause", version.mark("cause"))
    scene = scene_of(table.state, choice)._replace(details=details)
    return _settle(table, number, scene, picked, command)
