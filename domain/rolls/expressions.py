"""Rolls with nothing at stake, for the scenes played by the ordinary rules."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar, Self

from pydantic import Field, StrictBool, model_validator

from domain.base.inputs import Corrections, Modifiers, Name, Narrated, TargetNumber, Text, Throwing
from domain.base.refusals import Invalid, Listed
from domain.engine.context import Table, order, require_able
from domain.engine.dice import Shape
from domain.engine.events import Event, Rolled
from domain.engine.throws import Throw
from domain.model.play import Outcome
from domain.model.sheets import Unit
from domain.model.state import Edition
from domain.model.values import Modifier, own_modifiers, total_of
from domain.rolls.judging import Result
from domain.rolls.notation import MAX_WRITTEN, as_stored, parse_expression
from domain.rolls.terms import Expression
from domain.rolls.trait_rolls import Opposed, RollTrait, throw


@lru_cache(maxsize=512)
def _parsed(stored: str) -> Expression:
    return parse_expression(stored, MAX_WRITTEN)


class DiceRolled(Rolled):
    only_first: ClassVar[bool] = True
    expression: str
    character: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    total: int
    outcome: Outcome | None = None  # Only lone trait dice, such as `s8+1`, have one.

    def parsed(self) -> Expression:
        return _parsed(self.expression)

    def several(self) -> list[Result]:
        """The results of a roll such as `2s8`, best first."""
        expression, shown, die = self.parsed(), [], 0
        if not (expression.trait and expression.trait.dice > 1):
            return []
        for thrown in self.faces():
            die += thrown.face
            if thrown.face != thrown.sides:
                shown.append(die)
                die = 0
        return expression.trait.results(shown, expression.bonus + total_of(self.modifiers))

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def mark(self, how: str) -> str:
        return self.outcome or str(self.total)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice", "modifiers"})

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        if table.known and corrections.dice and not table.known.keys() & corrections.dice.keys():
            raise Invalid(
                "impossible-dice",
                "The faces of this roll are in other pools. Correct these: {pools}.",
                pools=Listed(table.known, "pool"),
            )
        given = corrections.modifiers
        own = self.modifiers if given is None else own_modifiers(given)
        return _throw(table, self.parsed(), self.character, own, corrections)

    def who(self) -> str | None:
        return self.character

    def is_paperwork(self) -> bool:
        """Dice that say neither whose they are nor what they are for tell no story."""
        return not (self.character or self.throw().label)

    def throw(self) -> Throw:
        (formula, label), pools = (
            as_stored(self.expression),
            tuple(pool.name for pool in self.pools),
        )
        return Throw(
            "expression", self.total, self.outcome, self.modifiers,
            formula=formula, label=label, mixed_sizes=pools,
        )  # fmt: skip

    def chance(self, edition: Edition) -> Fraction | None:
        if not (self.outcome and (dice := self.parsed().trait)):
            return None
        return dice.chance(self.parsed().bonus + total_of(self.modifiers))


class MakeRoll(Narrated):
    """A hero's or a unit's trait, or a dice expression."""

    character: Name | None = None
    trait: Name | None = None
    unskilled: StrictBool = False
    """Roll a skill that is on no list, at d4-2, rather than take its name for a slip."""
    opposed: Opposed | None = None
    expression: Text | None = None
    modifiers: Modifiers = Field(default_factory=list)
    against: TargetNumber | None = None
    """A trait roll's target number, in place of 4."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        of_trait = self.trait or self.opposed or self.unskilled
        if of_trait if self.expression else not (self.character and self.trait):
            raise ValueError("give either `character` and `trait`, or `expression`")
        if self.against is not None and self.opposed:
            raise ValueError("give either `against` or `opposed`")
        if self.against is not None and self.expression:
            raise ValueError("write the target number in the expression, as in s8t6")
        return self


def _throw(
    table: Table,
    expression: Expression,
    character: str | None,
    own: tuple[Modifier, ...],
    command: Throwing,
) -> list[Event]:
    # A trait die's faces may come in its own pools, or among the expression's in order.
    pools = set(table.known or command.dice)
    apart = "expression" not in pools or not pools.isdisjoint({"trait", "wild"})
    throws = [(pool if apart else "expression", shape) for pool, shape in expression.throws()]
    shapes: dict[str, list[Shape]] = {}
    for pool, shape in throws:
        shapes.setdefault(pool, []).append(shape)
    cup = table.cup(command, shapes)
    shown = [sum(die) for pool, _ in throws for die in cup.roll(pool)]
    outcome = None
    if expression.trait:
        outcome = expression.trait.results(shown, expression.bonus + total_of(own))[0].outcome
    rolled = DiceRolled(
        expression=str(expression),
        character=character,
        modifiers=own,
        pools=cup.pools,
        total=expression.value(iter(shown)) + total_of(own),
        outcome=outcome,
    )
    return [rolled]


def _roller(table: Table, text: str) -> str:
    """A hero, or a unit, for one of whose Extras the GM rolls."""
    if not isinstance(unit := table.state.called(text), Unit):
        return table.acting_hero(text).id
    table.actor.require("gm")
    require_able(unit)
    return unit.id


@order("roll", "player")
def roll(table: Table, command: MakeRoll) -> list[Event]:
    if command.character and command.trait:
        command = command.model_copy(update={"character": _roller(table, command.character)})
        of_trait = RollTrait.model_construct(**vars(command))
        return throw(table, of_trait.intent()._replace(target_number=command.against), command)
    if command.character:
        table.actor.require_hero(table.hero(command.character))
    expression, own = parse_expression(command.expression or ""), own_modifiers(command.modifiers)
    return _throw(table, expression, command.character, own, command)
