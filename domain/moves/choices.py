"""The choice that some moves leave to the player, which is an entry of its own."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from domain.base.inputs import Corrections, Name, Narrated, Throwing
from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import Vocabulary, excerpt
from domain.engine.context import Table, order
from domain.engine.events import Event, Rolled
from domain.engine.throws import DamageDealt
from domain.model.built_in_moves import MOVES
from domain.model.definitions import Option
from domain.model.play import Choice
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Reason, unless_set
from domain.moves.making import only_for
from domain.moves.moves import MoveMade, bring_about, consequences
from domain.moves.named_rules import EFFECT_RULES, OfAnEffect, Scene, damage_in
from domain.moves.waiting import has_lapsed, scene_of
from domain.roster.effects import damage_shapes

_BUILT_IN = {id: option for move in MOVES.values() for id, option in move.options.items()}


class ChoiceMade(Rolled):
    leads: ClassVar[str | None] = "choice"
    of: int  # The move's entry.
    move: str
    character: str
    target: str | None = None
    choices: tuple[str, ...]
    damage: DamageDealt | None = None
    own: tuple[Option, ...] | None = unless_set(None)  # Those picked, of a table's own move.
    near: tuple[str, ...] = unless_set(())  # The sheets that their damage can fall on.

    @property
    def picked(self) -> Sequence[Option]:
        return [*map(_BUILT_IN.__getitem__, self.choices)] if self.own is None else self.own

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def at_stake(self) -> Iterable[str | None]:
        return (self.near or (self.character,)) if self.damage else ()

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
        picked = [option for id in self.choices if (option := options_of(choice).get(id))]
        if self.own != _own(choice, picked) or (choice.options and len(picked) < len(self.choices)):
            yield "own"

    def typed(self) -> Iterable[str | None]:
        return (text for option in self.own or () for text in (option.name, option.text))


class Choose(Narrated):
    choices: Annotated[list[Name], Field(max_length=20)]
    tag: Name | None = None
    """For `lost_gear`."""
    payer: Name | None = None
    """For `more_bandages`. The medic, if they can, or the patient."""
    injury: Name | None = None
    """For `lasting_injury`."""


def options_of(choice: Choice) -> dict[str, Option]:
    return {option.id: option for option in choice.options} or MOVES[choice.move].options


def asking(option: Option) -> OfAnEffect | None:
    """The rule in the option that reads a detail, such as the name of an injury."""
    return next((rule for e in option.effects if (rule := EFFECT_RULES[e.rule]).detail), None)


def _can_pay(scene: Scene, options: Iterable[Option]) -> bool:
    """For all of these together."""
    done = consequences(scene, "")
    try:
        for effect in (effect for option in options for effect in option.effects):
            if not EFFECT_RULES[effect.rule].payable(scene):
                return False
            done.require_payable(effect)
            done.apply(effect)
    except Conflict:
        return False
    return True


def offered(state: State, choice: Choice) -> list[str]:
    """The move's options that can be paid for now."""
    scene = scene_of(state, choice)
    return [id for id, option in options_of(choice).items() if _can_pay(scene, [option])]


def picks_due(state: State, choice: Choice, offered: Sequence[str]) -> int:
    """Fewer than the move asks for if no more can be paid for, so that no choice waits for ever."""
    scene, every = scene_of(state, choice), options_of(choice)
    together = [every[id] for id in offered[:1]]
    for id in offered[1:]:
        if len(together) < choice.picks and _can_pay(scene, [*together, every[id]]):
            together.append(every[id])
    return len(together)


def _own(choice: Choice, picked: Sequence[Option]) -> tuple[Option, ...] | None:
    return tuple(picked) if choice.options else None


def _settle(
    table: Table, move: int, scene: Scene, picked: Sequence[str], command: Throwing
) -> list[Event]:
    choice = table.state.choices[move]
    options, done = [options_of(choice)[id] for id in picked], consequences(scene, choice.name)
    effects = [effect for option in options for effect in option.effects]
    bring_about(done, scene, effects, paid=True)
    damage = damage_in(effects, scene)
    cup = table.cup(command, damage_shapes([damage[0]] if damage else []))
    if damage:
        done.deal(cup, *damage)
    made = ChoiceMade(
        of=move,
        move=choice.move,
        character=choice.character,
        target=choice.target,
        choices=tuple(picked),
        pools=cup.pools,
        damage=done.dealt,
        own=_own(choice, options),
        near=done.near() if choice.options and damage else (),
    )
    return [made, *done.events]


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
    every, options = options_of(choice), offered(table.state, choice)
    spelt = {id: (option.name, option.text) for id, option in every.items()}
    names = Vocabulary(spelt if choice.options else dict.fromkeys(_BUILT_IN, ()))
    picked = [names.find(text) or "" for text in command.choices]
    due = picks_due(table.state, choice, options)
    if not due <= len(picked) == len(set(picked) & set(options)) <= choice.picks:
        shown = (
            every[id].name or excerpt(every[id].text.rstrip(".")) if choice.options else id
            for id in options
        )
        facts = {"picks": due, "options": Listed(shown, "name" if choice.options else "option")}
        raise (
            (
                Conflict("not-offered", "Choose exactly {picks} of these: {options}.", **facts)
                if all(picked)
                else Invalid("not-offered", "Choose exactly {picks} of these: {options}.", **facts)
            )
            .adding(options=options)
            .about("choices")
        )
    scene = scene_of(table.state, choice)
    if not _can_pay(scene, (every[id] for id in picked)):
        table.manners(
            Conflict(
                "cannot-pay",
                "There is too little to pay for all those. Pick others, or have the GM force it.",
            ).about("choices")
        )
    # A form sends the details of all its move's options, picked or not, so those may be spare.
    taken = {rule.detail for rule in map(asking, every.values()) if rule}
    details = command.model_dump(include={"tag", "payer", "injury"}, exclude_none=True)
    for field in details.keys() - taken:
        takers = (id for id, o in _BUILT_IN.items() if (rule := asking(o)) and rule.detail == field)
        raise only_for(field, takers)
    table.follow(number, "cause", version.mark("cause"))
    return _settle(table, number, scene._replace(details=details), picked, command)
