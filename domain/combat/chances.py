"""The exact chances of a hit's damage."""

from fractions import Fraction
from functools import lru_cache
from math import lcm

from domain.combat.harm import DamageDue
from domain.model.values import total_of
from domain.rolls.judging import RAISE

MOST_WOUNDS_TOLD = 4  # The last outcome takes in all that are worse.
WOUNDS = tuple(f"wounds_{count}" for count in range(1, MOST_WOUNDS_TOLD + 1))


def damage_chances(strike: DamageDue) -> dict[str, Fraction]:
    """Of `unharmed`, `shaken`, and each number of wounds."""
    level = strike.against - total_of(strike.modifiers)  # What the dice must show to equal it.
    worst = max(0, level + RAISE * MOST_WOUNDS_TOLD)
    below = _sums(tuple(sorted(strike.all_dice)), worst)
    chances = dict.fromkeys(("unharmed", "shaken", *WOUNDS), Fraction())
    for shown, chance in enumerate((*below, 1 - sum(below, Fraction()))):
        outcome, wounds = strike.harm(shown - level)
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
