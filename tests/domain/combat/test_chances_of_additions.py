"""The odds that conditions, edges, blasts and tough foes give, against icepool, in each edition."""

import pytest

from tests.domain.combat.test_chances import acing, assert_agree, best_shot
from tests.domain.skirmish import (
    ALL_HIT,
    GRENADE,
    MISS,
    RAISE,
    after,
    attack,
    deal,
    dealing,
    shoot,
    take_the_field,
)

CURSE = {"name": "Curse", "damage": "spirit+d6", "to_hit": 1, "raise_die": "d10"}


def harm(margin, wounds):
    """The outcome of each throw. `wounds` gives those of one that reaches the Toughness."""

    def outcome(by):
        return "unharmed" if by < 0 else f"wounds_{min(4, wounds(by))}" if wounds(by) else "shaken"

    return margin.map(outcome)


def assert_chance_of_next_roll(table, name, step, sides, modifier):
    """The dice statistics add each roll's chance to what the hero could expect."""

    def expected():
        heroes = table.get("/dice/stats")["table"]["heroes"]
        return sum(hero["expected"] for hero in heroes if hero["name"] == name)

    before = expected()
    table.post(step, dice=MISS)
    thrown = best_shot(sides, 1, True, modifier, 4)
    chance = thrown.probability("success") + thrown.probability("raise")
    assert expected() - before == pytest.approx(float(chance), abs=2e-4)


@pytest.mark.parametrize(
    ("ada", "officer", "modifier"),
    [
        ({"conditions": ["distracted"]}, {}, -2),
        ({"conditions": ["vulnerable"]}, {"conditions": ["distracted"]}, 0),
        ({}, {"conditions": ["vulnerable"]}, 2),
        ({}, {"conditions": ["stunned", "vulnerable"]}, 2),
        ({"conditions": ["stunned", "distracted"]}, {}, -2),
        ({"wound_limit": 5, "wounds": 5}, {}, -3),
        ({"wounds": 2, "ignores_wounds": 1}, {}, -1),
        ({"bonuses": [{"to": "attacks", "value": 2}], "weapons": [CURSE]}, {}, 3),
    ],
)
def test_an_attack(either, ada, officer, modifier):
    take_the_field(either, ada=ada, officer=officer)
    odds = either.get("/odds", character="ada", target="officer")
    assert_agree(odds, best_shot(8, 1, True, modifier, 4))


def test_a_held_attack_and_one_with_another_trait(either):
    deal(take_the_field(either, ada={"traits": {"shooting": "d8", "smarts": "d10"}}), "AS", "KS")
    either.post("/engagements/raid/passes", character="ada", hold=True)
    for asked, sides in (({}, 8), ({"trait": "smarts"}, 10)):
        odds = either.get("/odds", character="ada", target="officer", **asked)
        assert_agree(odds, best_shot(sides, 1, True, 0, 4))


def test_a_units_trait_roll(either):
    take_the_field(either, squad={"traits": {"notice": "d8"}})
    either.post("/units/squad/changes", conditions=["distracted"])
    odds = either.get("/odds", character="squad", trait="notice")
    assert_agree(odds, best_shot(8, 1, False, -2, 4))


@pytest.mark.parametrize(
    ("officer", "wounds"),
    [
        ({"conditions": ["shaken"]}, lambda margin: max(margin // 4, 1)),
        ({"conditions": ["shaken"], "edges": ["Hardy"]}, lambda margin: margin // 4),
        ({"edges": ["Unstoppable"]}, lambda margin: min(margin // 4, 1)),
    ],
)
def test_damage_with_a_raise_die_to_a_tough_foe(either, officer, wounds):
    take_the_field(either, ada={"weapons": [CURSE]}, officer=officer)
    odds = either.get("/odds", damage=attack(either, RAISE)["number"])
    assert_agree(odds, harm(acing(8) + acing(6) + acing(10) - 5, wounds))


def test_each_hit_of_a_blast(either):
    grenadier = {"weapons": [GRENADE], "traits": {"athletics": "d8"}}
    take_the_field(either, ada=grenadier, officer={"armor": 3})
    blast = attack(either, caught=["squad"])
    for toughness, most in ((8, 4), (5, 1)):
        expected = harm(3 @ acing(6) - toughness, lambda margin, most=most: min(margin // 4, most))
        assert_agree(either.get("/odds", damage=blast["number"]), expected)
        either.post(after(blast, "damage"))


def test_damage_with_a_vehicles_strength(either):
    ram = {"name": "Ram", "damage": "str+d10"}
    take_the_field(either).post(
        "/vehicles", name="Tank", strength="d12+2", weapons=[ram], crew={"ada": "driver"}
    )
    odds = either.get("/odds", damage=attack(either, weapon="Ram", against=4)["number"])
    assert_agree(odds, harm(acing(12) + 2 + acing(10) - 5, lambda margin: margin // 4))


def test_the_soaks_of_a_burst_with_iron_jaw(either):
    take_the_field(either, ada={"edges": ["Iron Jaw"]})
    burst = attack(either, ALL_HIT, "bo", "ada")
    first, second = dealing(either, burst, 13), dealing(either, burst, 9)
    assert_chance_of_next_roll(either, "Ada", after(first, "soak"), 6, 2)
    assert_chance_of_next_roll(either, "Ada", after(second, "soak"), 6, 2 - 1)


@pytest.mark.parametrize(("condition", "sides", "modifier"), [("shaken", 8, 2), ("stunned", 6, -2)])
def test_a_recovery_with_combat_reflexes(either, condition, sides, modifier):
    take_the_field(either, ada={"conditions": [condition], "edges": ["Combat Reflexes"]})
    assert_chance_of_next_roll(either, "Ada", "/characters/ada/recovery", sides, modifier)


def test_an_aces_soak(either):
    take_the_field(either, ada={"traits": {"piloting": "d10"}, "edges": ["Ace"]})
    either.post("/vehicles", name="Camel", toughness=5, crew={"ada": "driver"})
    hit = shoot(either, 13, "officer", "camel")
    assert_chance_of_next_roll(either, "Ada", after(hit, "soak"), 10, 0)
