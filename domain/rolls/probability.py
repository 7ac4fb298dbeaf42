"""The exact chances of a trait roll.

A die that aces has no highest total, but its chances repeat, scaled down, with every further
ace. So the endless sum of an opposed roll is a few geometric series, and nothing is cut off.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm, prod
from typing import NamedTuple

_WILD_DIE = 6
_TARGET = 4
_RAISE = 4
_OUTCOMES = ("critical_failure", "failure", "success", "raise")


class _Term(NamedTuple):
    """The chance that all these dice reach a total, added or taken away."""

    sign: int
    dice: tuple[int, ...]

    def reaching(self, total: int) -> Fraction:
        ways, out_of = self.sign, 1
        for sides in self.dice:
            aces, faces_too_low = divmod(max(total, 1) - 1, sides)
            ways *= sides - faces_too_low
            out_of *= sides ** (aces + 1)
        return Fraction(ways, out_of)

    def decay(self, period: int) -> Fraction:
        """How the chance shrinks when the total rises by a multiple of every die's sides."""
        return Fraction(1, prod(sides ** (period // sides) for sides in self.dice))


_Roll = tuple[_Term, ...]


def _roll(sides: int, wild: bool) -> _Roll:
    if not wild:
        return (_Term(+1, (sides,)),)
    # The higher die reaches a total when either does: one, plus the other, less both.
    return _Term(+1, (sides,)), _Term(+1, (_WILD_DIE,)), _Term(-1, (sides, _WILD_DIE))


def _reaching(roll: _Roll, total: int) -> Fraction:
    return sum((term.reaching(total) for term in roll), Fraction())


def _leading(hero: _Roll, rival: _Roll, lead: int, least: int) -> Fraction:
    """The chance that the hero's dice show at least `least`, and `lead` more than the rival's."""
    start = max(1, least - lead)  # While the rival shows less than this, only `least` matters.
    chance = (1 - _reaching(rival, start)) * _reaching(hero, least)
    for ours, theirs in product(hero, rival):
        period = lcm(*ours.dice, *theirs.dice)
        first_period = sum(
            (theirs.reaching(shown) - theirs.reaching(shown + 1)) * ours.reaching(shown + lead)
            for shown in range(start, start + period)
        )
        chance += first_period / (1 - ours.decay(period) * theirs.decay(period))
    return chance


def trait_chances(
    sides: int,
    modifier: int,
    *,
    wild: bool = True,
    opponent: tuple[int, int, bool] | None = None,
    must_reach_four: bool = False,
    against: int | None = None,
    target_number: int | None = None,
) -> dict[str, Fraction]:
    """The chance of each outcome; they exclude one another and add up to 1.

    `opponent` is the (sides, bonus, wild card) of an opposing roll yet to be made. `against` is
    an opposing total already known, and takes its place. `must_reach_four` is the adventure
    edition's rule for both. With neither, the roll has to reach `target_number`, or else 4.
    """
    if target_number is not None:
        modifier += _TARGET - target_number
    chances = _chances(sides, modifier, wild, opponent, must_reach_four, against)
    return dict(zip(_OUTCOMES, chances, strict=True))


@lru_cache(maxsize=2048)
def _chances(
    sides: int,
    modifier: int,
    wild: bool,
    opponent: tuple[int, int, bool] | None,
    must_reach_four: bool,
    against: int | None,
) -> tuple[Fraction, ...]:
    hero = _roll(sides, wild)
    # The higher of two dice shows 1 only on a critical failure, which no modifier saves.
    least = 2 if wild else 1
    critical = 1 - _reaching(hero, least)
    if must_reach_four:
        least = max(least, _TARGET - modifier)

    def chance_of_making(goal: int) -> Fraction:
        return _reaching(hero, max(least, goal - modifier))

    if against is not None:
        won, raised = chance_of_making(against + 1), chance_of_making(against + _RAISE)
    elif opponent is not None:
        rival_sides, rival_bonus, rival_wild = opponent
        rival, handicap = _roll(rival_sides, rival_wild), rival_bonus - modifier
        won = _leading(hero, rival, handicap + 1, least)
        raised = _leading(hero, rival, handicap + _RAISE, least)
    else:
        won, raised = chance_of_making(_TARGET), chance_of_making(_TARGET + _RAISE)
    return critical, 1 - critical - won, won - raised, raised
