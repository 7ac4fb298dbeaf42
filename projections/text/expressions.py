"""What a dice expression says besides its total: its label, its several results, and warnings."""

from collections.abc import Iterator
from dataclasses import replace

from typing_extensions import TypedDict

from domain.engine.events import Event
from domain.model.play import Outcome
from domain.rolls.expressions import DiceRolled
from domain.rolls.notation import TRAIT_DICE, as_stored
from domain.rolls.terms import Dice, Expression, Group, Sum, TraitDice
from projections.base.translator import Translator


class TraitResult(TypedDict):
    total: int
    outcome: Outcome


class Remarks(TypedDict, total=False):
    label: str
    results: list[TraitResult]
    """Of several trait dice, best first. The roll's own total and outcome are the first's."""
    warnings: list[str]
    """Where the dice as typed may not be what was meant, each with the form that would be."""


def remarks(event: Event, translator: Translator) -> Remarks:
    if type(event) is not DiceRolled:
        return {}
    found: Remarks = {"warnings": list(_warnings(event.parsed(), translator))}
    if label := as_stored(event.expression)[1]:
        found["label"] = label
    if results := event.several():
        found["results"] = [{"total": each.total, "outcome": each.outcome} for each in results]
    return found


def _warnings(expression: Expression, translator: Translator) -> Iterator[str]:
    if meant := _kept_of_all(expression):
        yield translator.say(
            "These dice were added up, since keeping applies only to the die just before it. To "
            "keep one of them, write {form}.",
            form=meant,
        )
    if meant := _wild_die_once(expression):
        yield translator.say(
            "The other die was added on top of a trait roll that has its own Wild Die. For the "
            "higher of the trait die and the Wild Die, write {form}.",
            form=meant,
        )
    if expression.signed and isinstance(die := expression.terms[0], Dice):
        yield translator.say(
            "One die was rolled, and its sign was read as arithmetic. For advantage or "
            "disadvantage, write {form}.",
            form=Sum((Dice(1, 2, die.sides, keep=die.sign),), expression.bonus),
        )


def _kept_of_all(typed: Sum) -> Sum | None:
    """`1d8!+1d6!kh1` for `{1d8!,1d6!}kh1`."""
    added = {n: die for n, die in enumerate(typed.terms) if type(die) is Dice and die.sign > 0}
    idle = [n for n, die in added.items() if die.dice == 1 and die.keep]
    if not idle or len(added) < 2:
        return None
    chosen = {n: die for n, die in added.items() if n <= max(idle[-1], list(added)[1])}
    members = (Sum((replace(d, keep=None) if d.dice == 1 else d,)) for d in chosen.values())
    others = (term for n, term in enumerate(typed.terms) if n not in chosen)
    return Sum((Group(1, tuple(members), added[idle[-1]].keep), *others), typed.bonus)


def _wild_die_once(typed: Sum) -> Sum | None:
    """`s8+d6!` for `s8`."""
    match sorted(typed.terms, key=lambda term: type(term) is Dice):
        case [TraitDice(sign=1, wild=int()) as trait, Dice(sign=1, dice=1) as die] if (
            die.sides == trait.wild or (die.aces and die.sides in TRAIT_DICE)
        ):
            return Sum((replace(trait, wild=die.sides),), typed.bonus)
    return None
