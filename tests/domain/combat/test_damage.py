import pytest

from tests.domain.firefight import cause, hero, lines, unit, verified
from tests.domain.skirmish import (
    HIT,
    MISS,
    RAISE,
    SOLDIER,
    after,
    attack,
    damage,
    deal,
    harmed,
    shoot,
    take_the_field,
)

# Damage against Toughness 5: the wounds and Shaken of a steady target, and of a Shaken one.
TABLE = [
    (4, (0, False), (0, True)),
    (5, (0, True), (1, True)),
    (8, (0, True), (1, True)),
    (9, (1, True), (1, True)),
    (12, (1, True), (1, True)),
    (13, (2, True), (2, True)),
    (17, (3, True), (3, True)),
    (21, (4, True), (4, True)),
]


def test_every_row_of_the_damage_table(either):
    take_the_field(either)
    for total, steady, shaken in TABLE:
        for conditions, due in (([], steady), (["Shaken"], shaken)):
            foe = f"foe-{total}-{len(conditions)}"
            either.post("/characters", name=foe, side="enemy", conditions=conditions)
            dealt = shoot(either, total, target=foe)
            assert (dealt["roll"]["total"], dealt["roll"]["against"]) == (total, 5)
            assert harmed(either, foe) == due, foe
    verified(either)


def test_a_unit_loses_one_extra_however_hard_it_is_hit_and_is_never_left_shaken(either):
    take_the_field(either)
    told = [shoot(either, total, target="squad")["summary"] for total in (4, 5, 8, 9, 30)]
    assert [each.partition("; ")[2] for each in told] == [
        "Squad is unharmed.",
        *["Squad is shaken, but loses no one."] * 2,
        *["Squad loses an Extra, wounded."] * 2,
    ]
    extras, conditions = unit(either, "squad", "extras", "conditions")
    assert (extras["fit"], extras["wounded"], conditions) == (4, 2, [])


def test_a_vehicle_takes_a_wound_for_each_full_four_past_its_pierced_armour(either):
    take_the_field(either).post("/vehicles", name="Car", side="enemy", toughness=12, armor=3)
    rolls = [shoot(either, total, target="car")["roll"] for total in (9, 13, 14, 18)]
    assert [(roll["against"], roll["outcome"], roll["wounds"]) for roll in rolls] == [
        (10, "unharmed", 0),
        (10, "unharmed", 0),
        (10, "wounded", 1),
        (10, "wounded", 2),
    ]
    assert either.get("/vehicles/car")["wounds"] == 3


def test_a_vehicle_with_no_toughness_takes_no_damage_roll(field):
    field.post("/vehicles", name="Cart")
    refusal = field.refused(409, after(attack(field, target="cart"), "damage"))
    assert cause(refusal) == "no-toughness"


def test_a_single_extra_is_out_at_one_wound(field):
    field.post("/characters", name="Sentry", side="enemy", wild_card=False)
    shoot(field, 5, target="sentry")
    assert hero(field, "sentry", "status") == "fit"
    wounding = shoot(field, 5, target="sentry")
    assert hero(field, "sentry", "status") == "incapacitated"
    assert cause(field.refused(409, after(wounding, "soak"))) == "cannot-pay"


@pytest.mark.parametrize(("armor", "against"), [(0, 5), (1, 5), (2, 5), (4, 7)])
def test_armour_piercing_ignores_only_armour(table, armor, against):
    take_the_field(table, officer={"armor": armor})
    assert hero(table, "officer", "toughness") == 5 + armor
    dealt, pierced = shoot(table, 3), f", less {5 + armor - against} pierced" * bool(armor)
    assert dealt["roll"]["against"] == against
    assert f"against Toughness {5 + armor}{pierced};" in dealt["summary"]


def test_the_dice_ace_and_a_raise_adds_a_d6_but_wounds_take_nothing_off(table):
    take_the_field(table, ada={"wounds": 2, "traits": SOLDIER | {"strength": "d12+1"}})
    thrust = attack(table, {"trait": [8, 4], "wild": [1]}, weapon="bayonet")
    assert (thrust["roll"]["against"], thrust["roll"]["outcome"]) == (6, "raise")
    dealt = damage(table, thrust, 3, 4, 2, bonus=[6, 1])
    assert dealt["roll"]["total"] == 3 + (4 + 2) + (6 + 1) + 1
    assert dealt["roll"]["dice_by_size"] == {"d12": [3], "d4": [4, 2]}
    assert lines(dealt) == [(1, "the trait's bonus")]
    assert dealt["summary"] == (
        "Ada deals 17 damage against Toughness 5; Officer is Shaken and takes 3 wounds."
    )


def test_each_hit_does_its_own_damage_and_may_fall_on_another(field):
    burst = attack(field, {"trait": [5, 1, 2], "wild": [6, 3]}, "bo")
    assert burst["roll"]["shots"] == [
        {"total": 9, "outcome": "raise"},
        {"total": 5, "outcome": "success"},
        {"total": 2, "outcome": "failure"},
    ]
    first = damage(field, burst, 2, 2, bonus=[1])
    second = damage(field, burst, 5, 4, bonus=[5], target="squad")
    assert (first["roll"]["total"], second["roll"]["total"]) == (5, 9)
    assert (harmed(field), unit(field, "squad", "extras")["wounded"]) == ((0, True), 1)
    assert cause(field.refused(409, after(burst, "damage"))) == "step-taken"


def test_damage_needs_a_hit_of_ones_own_that_is_still_open(field):
    miss, hit = attack(field, MISS), attack(field)
    assert cause(field.refused(409, after(miss, "damage"))) == "no-hit"
    assert cause(field.refused(409, "/entries/2/damage")) == "no-hit"
    field.member("player", ["bo"]).refused(403, after(hit, "damage"))
    field.post("/engagements/raid/conclusion")
    assert cause(field.refused(409, after(hit, "damage"))) == "too-late"


def test_only_a_fighters_last_ten_attacks_wait_for_their_damage(field):
    first, second, *_ = [attack(field) for _ in range(11)]
    assert cause(field.refused(409, after(first, "damage"))) == "too-late"
    assert damage(field, second, 1, 1)["roll"]["total"] == 2


def test_a_joker_adds_two_to_its_rounds_trait_and_damage_rolls(either):
    deal(take_the_field(either), "RJ", "5S")
    shot, plain = attack(either, RAISE), either.post("/rolls", character="ada", trait="spirit")
    others = attack(either, {"trait": [1, 2, 3], "wild": [2]}, "bo")
    deal(either, "AS", "5S")
    assert lines(shot) == lines(plain) == lines(damage(either, shot)) == [(2, "Red Joker")]
    assert lines(others) == lines(attack(either, HIT, target="squad")) == []


def test_soaking_the_whole_hit_ends_shaken_and_soaking_part_does_not(either):
    take_the_field(either)
    part = either.post(after(shoot(either, 13), "soak"), dice={"trait": [4], "wild": [1]})
    assert harmed(either) == (1, True)
    whole = either.post(after(part, "reroll"), dice={"trait": [6, 2], "wild": [1]})
    assert harmed(either) == (0, False)
    assert whole["summary"].endswith("; Officer is no longer Shaken.")
    either.post(after(part, "reroll"), dice={"trait": [1], "wild": [1]})
    spoiled = either.get("")["edition"] == "adventure"
    assert harmed(either) == ((2, True) if spoiled else (0, False))


def test_a_hit_that_only_shakes_leaves_nothing_to_soak(field):
    assert cause(field.refused(409, after(shoot(field, 6), "soak"))) == "nothing-to-soak"


def test_a_player_spreads_only_the_shots_of_a_burst(field):
    player = field.member("player", ["ada", "bo"])
    blows = attack(field, {"trait": [5, 5], "wild": [2]}, target="squad", weapon="Bayonet", shots=2)
    for hit in (blows, attack(field, target="squad")):
        player.refused(403, after(hit, "damage"), target="officer")
        assert damage(field, hit, 1, 1, target="officer")["events"][0]["target"] == "officer"
    burst = attack(field, {"trait": [5, 5, 5], "wild": [2]}, "bo")
    assert damage(player, burst, target="squad")["events"][0]["target"] == "squad"
