"""The commands that make a move or sit a turn out, and what they refuse."""

from collections.abc import Callable, Iterable
from typing import Annotated

from pydantic import Field

from domain.base.inputs import (
    Advantage,
    Command,
    Modifiers,
    Name,
    Narrated,
    Text,
)
from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import Vocabulary, known
from domain.engine.context import Table, addressed, order, require_rule_set
from domain.engine.events import Event
from domain.model.built_in_moves import MOVE_NAMES
from domain.model.conditions import held_as
from domain.model.definitions import Move
from domain.model.values import (
    own_modifiers,
)
from domain.moves.aiming import aim
from domain.moves.moves import (
    Plan,
    Rule,
    SatOut,
    consequences,
    rule_of,
    stat_for,
    throw_move,
)
from domain.moves.named_rules import MOVE_RULES, Scene, deals_damage
from domain.moves.waiting import choice_comes_first
from domain.roster.characters import ConditionsChanged
from domain.roster.enlisting import DamageDice, WoundingOn

# The fields of the command that only some moves take.
_TAKEN_BY: dict[str, Callable[[Move], object]] = {
    "factors": lambda move: move.factors,
    "damage_dice": deals_damage,
    "wounding_on": deals_damage,
}


class MakeMove(Narrated):
    move: Name
    character: Name
    stat: Name | None = None
    """For a move that takes one of several, such as `act`."""
    target: Name | None = None
    modifiers: Modifiers = Field(default_factory=list)
    factors: Annotated[list[Name], Field(max_length=20)] = Field(default_factory=list)
    """Those of the move's circumstances that hold, such as contact's `support`."""
    question: Text | None = None
    damage_dice: DamageDice | None = None
    """For a move that deals damage: in place of the weapon's, and the attacked unit's size."""
    wounding_on: WoundingOn | None = None
    advantage: Advantage = 0
    """1 throws one more die and leaves out the lowest. −1 leaves out the highest."""


def only_for(field: str, takers: Iterable[str]) -> Invalid:
    return Invalid(
        "invalid",
        "`{field}` is only for {move}. Leave it out.",
        field=field,
        move=Listed([*takers][:20] or ["—"], "move"),
    )


def plan_of(table: Table, command: MakeMove) -> tuple[Rule, Plan]:
    book = table.state.rulebook
    if not book.move_names.find(command.move) and MOVE_NAMES.find(command.move):
        require_rule_set(table.state, "moves")
    rule = rule_of(book, known("unknown-move", command.move, book.move_names))
    move, hero = rule.move, table.hero(command.character)
    stat = stat_for(book, move, command.stat)
    for field, takes in _TAKEN_BY.items():
        if getattr(command, field) not in (None, []) and not takes(move):
            raise only_for(field, (id for id, each in book.playable.items() if takes(each)))
    factors = (known("unknown-name", text, _factor_names(rule)) for text in command.factors)
    given = command.model_dump(
        include={"character", "question", "damage_dice", "wounding_on", "advantage"}
    )
    given |= {"move": move.id, "stat": stat, "factors": tuple(dict.fromkeys(factors))}
    return rule, Plan(**given, **aim(table.state, move, hero, command.target))


def _factor_names(rule: Rule) -> Vocabulary:
    return Vocabulary({factor.id: (factor.name,) for factor in rule.move.factors})


def require_playable(move: Move, scene: Scene) -> None:
    """Refuse what the rules forbid, or the hero cannot pay for."""
    MOVE_RULES[move.rule].check(scene)
    done = consequences(scene, move.name)
    for effect in move.cost:
        done.require_payable(effect)
        done.apply(effect)
    done.require_room(effect for outcome in move.outcomes for effect in outcome.effects)


@order("move", "player")
def make_move(table: Table, command: MakeMove) -> list[Event]:
    hero, (rule, plan) = table.acting_hero(command.character), plan_of(table, command)
    scene = plan.scene(table.state)
    if breach := choice_comes_first(table.state, hero):
        table.manners(breach)
    require_playable(rule.move, scene)
    if breach := MOVE_RULES[rule.move.rule].breach(scene):
        table.manners(breach)
    return throw_move(table, rule, plan, own_modifiers(command.modifiers), command)


@order("sit_out", "player")
def sit_out(table: Table, command: Command, id: str) -> list[Event]:
    hero = addressed(table.state.characters, id)
    table.actor.require_hero(hero)
    if not (pinned := held_as(hero.conditions, "pinned")):
        raise Conflict("no-change", "{name} is not pinned, and need not sit out.", name=hero.name)
    return [SatOut(target=id), ConditionsChanged(target=id, lost=pinned)]
