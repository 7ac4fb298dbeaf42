"""The odds of combat, against icepool. It cuts aces off, deep enough for twelve places."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from icepool import Die, Pool, d
from icepool import map as each_throw

from tests.domain.skirmish import HIT, RAISE, attack, take_the_field


@cache
def acing(sides):
    return d(sides).explode(depth=20)


def assert_agree(odds, expected):
    exact = {name: Fraction(chance["exact"]) for name, chance in odds["outcomes"].items()}
    assert sum(exact.values()) == 1
    assert exact.keys() >= set(expected.outcomes())
    for name, chance in exact.items():
        assert abs(chance - expected.probability(name)) < 1e-12, name


@cache
def best_shot(sides, shots, wild, modifier, against):
    def judged(ones_and_best, wild_die):
        ones, best = ones_and_best
        if wild_die == 1 and 2 * (ones + 1) > shots + 1:
            return "critical_failure"
        margin = max(best, wild_die) + modifier - against
        return "failure" if margin < 0 else "success" if margin < 4 else "raise"

    def summed_up(faces):
        return faces.count(1), max(faces)

    capped = acing(sides).clip(None, against - modifier + 4 if against > modifier else 8)
    throws = Pool([capped] * shots).expand().map(summed_up, star=False)
    return each_throw(judged, throws, acing(6) if wild else Die([0]), star=False)


@pytest.mark.parametrize("sides", [4, 8, 12])
def test_the_chances_of_an_attack(table, sides):
    skills = {"traits": {"shooting": sides, "fighting": sides}}
    take_the_field(table, ada=skills, squad=skills)
    cases = product(["ada", "squad"], [1, 2, 3], [-4, 0, 3], [("Rifle", 4), ("Unarmed", 6)])
    for fighter, shots, modifier, (weapon, against) in cases:
        asked = {"weapon": weapon, "shots": shots, "modifier": modifier}
        odds = table.get("/odds", character=fighter, target="officer", **asked)
        assert odds["against"] == against
        assert_agree(odds, best_shot(sides, shots, fighter == "ada", modifier, against))


def test_the_chances_of_a_plain_roll_against_a_target_number(field):
    for against in (0, 2, 4, 7, 13):
        odds = field.get("/odds", character="ada", trait="shooting", against=against)
        assert_agree(odds, best_shot(8, 1, True, 0, against))


@pytest.mark.parametrize(
    ("formula", "dice", "bonus"),
    [("2d8", [8, 8], 0), ("str+d4+1", [8, 4], 1), ("3d6-2", [6] * 3, -2)],
)
def test_the_chances_of_damage(table, formula, dice, bonus):
    weapon = {"name": "It", "trait": "shooting", "damage": formula, "ap": 1}
    take_the_field(
        table, ada={"weapons": [weapon]}, officer={"armor": 3}, bo={"conditions": ["shaken"]}
    )
    table.post("/vehicles", name="Car", toughness=15)
    # Each one's Toughness, what reaching it does, and the most wounds that are told apart.
    targets = {
        "officer": (7, "shaken", 4),
        "bo": (5, "wounds_1", 4),
        "squad": (5, "shaken", 1),
        "car": (15, "unharmed", 4),
    }
    for throw, extra in ((HIT, []), (RAISE, [6])):
        shot = attack(table, throw)["number"]
        rolled = sum(map(acing, dice + extra))
        for (target, (toughness, least, most)), modifier in product(targets.items(), (0, 30)):
            margin = rolled + bonus + modifier - toughness
            rows = {
                m: "unharmed" if m < 0 else least if m < 4 else f"wounds_{min(m // 4, most)}"
                for m in margin.outcomes()
            }
            odds = table.get("/odds", damage=shot, target=target, modifier=modifier)
            assert odds["against"] == toughness
            assert_agree(odds, margin.map(rows))


def test_odds_that_mix_two_questions_are_refused(field):
    for asked in (
        {"target": "officer"},
        {"character": "ada", "weapon": "Rifle"},
        {"character": "ada", "trait": "notice", "shots": 2},
        {"character": "ada", "trait": "notice", "against": 0, "opposed": "d6"},
        {"character": "ada", "damage": 2},
    ):
        assert field.request("GET", "/odds", params=asked).status_code == 422
