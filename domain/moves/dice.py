"""A move's dice, with advantage, and the exact chance of each total."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import comb

from domain.base.refusals import Invalid
from domain.model.definitions import Move
from domain.rolls.notation import parse_expression
from domain.rolls.terms import Dice, Sum

MOST_DICE, HIGHEST_SUM = 10, 120  # So that the odds are quick to work out.


@lru_cache(maxsize=512)
def dice_of(text: str, advantage: int = 0) -> Sum:
    """Advantage throws one more die, and leaves out the lowest. Its opposite, the highest."""
    read = parse_expression(text)
    match read.terms:
        case [Dice(sign=1, aces=False) as dice] if (
            dice.dice <= MOST_DICE and dice.dice * dice.sides <= HIGHEST_SUM
        ):
            return Sum((_with_advantage(dice, advantage),), read.bonus)
    raise Invalid(
        "bad-expression",
        "A move takes up to {dice} dice of one size that do not ace, and add up to {sum} at "
        "most: 2d6, 2d10+1 or 3d6kh2, say.",
        dice=MOST_DICE,
        sum=HIGHEST_SUM,
    )


def _with_advantage(dice: Dice, advantage: int) -> Dice:
    """Dice that already keep the lowest lose one to advantage, and the other way round."""
    if not advantage:
        return dice
    keep = dice.keep or advantage * dice.dice
    thrown = dice.dice + (1 if keep * advantage > 0 else -1)
    return replace(dice, dice=thrown, keep=None if thrown == abs(keep) else keep)


def move_chances(move: Move, modifier: int, advantage: int = 0) -> dict[str, Fraction]:
    """By outcome, from the worst."""
    found = {outcome.id: Fraction() for outcome in move.outcomes}
    for total, chance in _totals(dice_of(move.dice, advantage)).items():
        found[move.outcome_of(total + modifier).id] += chance
    return found


@lru_cache(maxsize=1024)
def chance_of_reaching(dice: Sum, least: int) -> Fraction:
    return sum((chance for total, chance in _totals(dice).items() if total >= least), Fraction())


@lru_cache(maxsize=256)
def _totals(thrown: Sum) -> dict[int, Fraction]:
    """It goes through the faces from the first kept, and counts the ways to place the dice."""
    [dice] = thrown.terms
    assert isinstance(dice, Dice)
    keep, faces = dice.keep or dice.dice, range(1, dice.sides + 1)
    ways = Counter({(0, thrown.bonus): 1})  # By how many dice are placed, and the sum of the kept.
    for face in reversed(faces) if keep > 0 else faces:
        ways, before = Counter(), ways
        for (placed, total), count in before.items():
            for showing in range(dice.dice - placed + 1):
                kept = max(0, min(showing, abs(keep) - placed))
                choices = comb(dice.dice - placed, showing)
                ways[placed + showing, total + kept * face] += count * choices
    every = dice.sides**dice.dice
    return {total: Fraction(n, every) for (placed, total), n in ways.items() if placed == dice.dice}
