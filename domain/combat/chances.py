"""The exact chances of an attack and of its damage."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm

from domain.combat.damage import Strike, harm
from domain.model.values import total_of
from domain.rolls.terms import TraitDice
from domain.rolls.trait_rolls import RAISE

MOST_WOUNDS_TOLD = 4  # The last outcome takes in all that are worse.
WOUNDS = tuple(f"wounds_{count}" for count in range(1, MOST_WOUNDS_TOLD + 1))


@lru_cache(maxsize=2048)
def attack_chances(dice: TraitDice, modifier: int) -> dict[str, Fraction]:
    """Of the best shot's outcome."""
    hit, raised = dice.chance(modifier), replace(dice, target=dice.target + RAISE).chance(modifier)
    critical, one = Fraction(), Fraction(1, dice.sides)
    for ones in filter(dice.fumbles, range(dice.dice + 1)):
        if dice.wild:
            critical += (
                comb(dice.dice, ones) * one**ones * (1 - one) ** (dice.dice - ones) / dice.wild
            )
    return {
        "critical_failure": critical,
        "failure": 1 - critical - hit,
        "success": hit - raised,
        "raise": raised,
    }


def damage_chances(strike: Strike) -> dict[str, Fraction]:
    """Of `unharmed`, `shaken`, and each number of wounds."""
    level = strike.against - total_of(strike.modifiers)  # What the dice must show to equal it.
    worst = max(0, level + RAISE * MOST_WOUNDS_TOLD)
    below = _sums(tuple(sorted(strike.all_dice)), worst)
    chances = dict.fromkeys(("unharmed", "shaken", *WOUNDS), Fraction())
    for shown, chance in enumerate((*below, 1 - sum(below, Fraction()))):
        outcome, wounds = harm(strike.target, shown - level)
        chances[WOUNDS[min(wounds, MOST_WOUNDS_TOLD) - 1] if wounds else outcome] += chance
    return chances


@lru_cache(maxsize=256)
def _sums(dice: tuple[int, ...], limit: int) -> tuple[Fraction, ...]:
    """The chance of each sum below `limit` on dice that ace.

    Each is kept as a whole number over a power of `unit`: a sum of n has at most n faces in it.
    """
    unit = lcm(*dice)
    ways = [1] + [0] * limit
    for sides in dice:
        before, ways = ways, [0] * (limit + 1)
        weights = [unit**face // sides for face in range(sides + 1)]
        for total in range(1, limit):
            stops = (before[total - f] * weights[f] for f in range(1, min(sides, total + 1)))
            ways[total] = sum(stops) + (
                ways[total - sides] * weights[sides] if total > sides else 0
            )
    return tuple(Fraction(ways[total], unit**total) for total in range(limit))
