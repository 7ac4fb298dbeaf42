from fractions import Fraction

import icepool
import pytest

from domain.rolls.probability import trait_chances

SIDES = (4, 6, 8, 10, 12)
# icepool stops acing at a depth; what it leaves out is less likely than this.
ACES, CUT_OFF = 20, Fraction(1, 10**11)


def higher_die(sides, wild):
    trait = icepool.d(sides).explode(depth=ACES)
    return icepool.highest(trait, icepool.d6.explode(depth=ACES)) if wild else trait


def assert_agrees(ours, theirs):
    assert sum(ours.values()) == 1
    for outcome, chance in ours.items():
        assert abs(chance - theirs.probability(outcome)) < CUT_OFF, outcome


def opposed(wild, modifier, must_reach_four):
    def outcome(shown, opposing):
        total = shown + modifier
        if wild and shown == 1:
            return "critical_failure"
        if total <= opposing or (must_reach_four and total < 4):
            return "failure"
        return "raise" if total >= opposing + 4 else "success"

    return outcome


@pytest.mark.parametrize(
    ("sides", "row"),
    [
        (4, ["95.83 / 32.29", "62.50 / 19.27", "32.29 / 12.63", "19.27 / 4.30", "12.63 / 3.46"]),
        (8, ["97.92 / 47.92", "81.25 / 24.65", "47.92 / 18.36", "24.65 / 10.37", "18.36 / 6.89"]),
    ],
)
def test_the_table_in_the_rules(sides, row):
    for modifier, cell in zip((2, 0, -2, -4, -6), row, strict=True):
        chances = trait_chances(sides, modifier)
        won, raised = chances["success"] + chances["raise"], chances["raise"]
        assert f"{float(won * 100):.2f} / {float(raised * 100):.2f}" == cell


@pytest.mark.parametrize("wild", [True, False])
@pytest.mark.parametrize("sides", SIDES)
def test_plain_rolls_against_icepool(sides, wild):
    trait, wild_die = (icepool.d(n).explode(depth=ACES) for n in (sides, 6))
    both = icepool.map(lambda a, b: (max(a, b), a == b == 1), trait, wild_die)
    shown = both if wild else trait.map(lambda a: (a, False))
    for modifier in range(-9, 9):

        def outcome(higher, two_ones, modifier=modifier):
            if two_ones:
                return "critical_failure"
            total = higher + modifier
            return "raise" if total >= 8 else "success" if total >= 4 else "failure"

        assert_agrees(trait_chances(sides, modifier, wild=wild), shown.map(outcome, star=True))


@pytest.mark.parametrize("must_reach_four", [False, True])
@pytest.mark.parametrize(
    ("sides", "modifier", "wild", "opponent"),
    [
        (8, -2, True, (6, 0, False)),
        (4, -6, True, (4, -2, True)),
        (10, 7, True, (8, 1, True)),
        (6, 0, False, (12, 2, True)),
        (12, -3, False, (4, -9, False)),
    ],
)
def test_opposed_rolls_against_icepool(sides, modifier, wild, opponent, must_reach_four):
    rival = higher_die(opponent[0], opponent[2]) + opponent[1]
    theirs = icepool.map(opposed(wild, modifier, must_reach_four), higher_die(sides, wild), rival)
    ours = trait_chances(
        sides, modifier, wild=wild, opponent=opponent, must_reach_four=must_reach_four
    )
    assert_agrees(ours, theirs)


@pytest.mark.parametrize("must_reach_four", [False, True])
@pytest.mark.parametrize("against", [-5, 0, 2, 3, 11])
def test_a_known_opposing_total_against_icepool(against, must_reach_four):
    theirs = icepool.map(opposed(True, -2, must_reach_four), higher_die(8, True), against)
    assert_agrees(trait_chances(8, -2, against=against, must_reach_four=must_reach_four), theirs)


def test_the_endless_tail_is_summed_exactly():
    # Two acing d6 tie with chance t = 5/36 + t/36, which is 1/7; each wins half of the rest.
    assert trait_chances(6, 0, wild=False, opponent=(6, 0, False))["failure"] == Fraction(4, 7)


@pytest.mark.parametrize("opponent", [None, (10, 0, True)])
def test_no_modifier_makes_a_roll_certain(opponent):
    hopeless = trait_chances(8, -2000, opponent=opponent)
    easy = trait_chances(8, 2000, opponent=opponent)
    assert 0 < hopeless["raise"] < CUT_OFF
    assert easy["critical_failure"] == Fraction(1, 48)
    assert 0 <= Fraction(47, 48) - easy["raise"] < CUT_OFF


def test_a_caller_cannot_spoil_the_cache():
    trait_chances(8, 0).clear()
    assert list(trait_chances(8, 0)) == ["critical_failure", "failure", "success", "raise"]
