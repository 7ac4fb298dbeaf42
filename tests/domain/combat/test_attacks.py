import pytest

from tests.domain.firefight import cause, hero, hit, lines, move, now, result, verified
from tests.domain.skirmish import (
    FUMBLE,
    HIT,
    MISS,
    RAISE,
    SOLDIER,
    after,
    attack,
    damage,
    shoot,
    take_the_field,
)


def test_fighting_is_against_parry_and_any_other_attack_against_four(either):
    take_the_field(either)
    for weapon, face, against, outcome in [
        ("Rifle", 3, 4, "failure"),
        ("Rifle", 4, 4, "success"),
        ("Rifle", 7, 4, "success"),
        ("Bayonet", 5, 6, "failure"),
        ("Bayonet", 6, 6, "success"),
        ("без оружия", 6, 6, "success"),
    ]:
        roll = attack(either, {"trait": [face], "wild": [2]}, weapon=weapon)["roll"]
        assert (roll["against"], roll["outcome"]) == (against, outcome)
    assert result(attack(either, RAISE, weapon="Bayonet")) == (9, "success")
    assert result(attack(either, RAISE, weapon="Bayonet", target="squad")) == (9, "raise")
    assert result(attack(either, HIT, against=6)) == (5, "failure")
    assert result(attack(either, FUMBLE, modifiers=[{"value": 9}])) == (10, "critical_failure")


def test_an_attack_is_told_with_its_weapon_and_its_modifiers(table):
    take_the_field(table, ada={"wounds": 1})
    shot = attack(table, RAISE, modifiers=[{"value": -2, "reason": "cover"}], story="From the hip.")
    assert shot["summary"] == "Ada attacks Officer with Rifle (a hit, 6 against 4)."
    assert lines(shot) == [(-1, "wounds"), (-2, "cover")]
    assert (shot["kind"], shot["events"][0]["story"]) == ("attack", "From the hip.")


def test_the_wild_die_replaces_one_shot_and_never_adds_one(field):
    burst = attack(field, {"trait": [4, 5, 6], "wild": [5]}, "bo")
    assert [shot["total"] for shot in burst["roll"]["shots"]] == [6, 5, 5]
    assert "(hits: 3 of 3, with 6, 5 and 5 against 4)" in burst["summary"]
    jam = attack(field, {"trait": [1, 1, 7], "wild": [1]}, "bo")
    assert cause(field.refused(409, after(jam, "damage"))) == "no-hit"
    assert len(attack(field, HIT, "bo", shots=1)["roll"]["shots"]) == 1


def test_a_unit_and_an_extra_roll_no_wild_die(field):
    field.post("/characters", name="Sentry", side="enemy", wild_card=False)
    volley = attack(field, {"trait": [1, 4, 6, 2]}, "squad", "ada", shots=3)
    assert volley["roll"]["dice"] == {"trait": [1, 4, 6, 2]}
    assert [shot["outcome"] for shot in volley["roll"]["shots"]] == ["raise", "success", "failure"]
    blow = attack(field, {"trait": [1]}, "sentry", "ada")
    assert (result(blow), lines(blow)) == ((-1, "failure"), [(-2, "unskilled")])
    assert "with bare hands" in blow["summary"]


def test_only_the_gm_plays_an_enemy_or_a_unit(field):
    ada = field.member("player", ["ada", "bo"])
    field.post("/characters/bo/changes", side="enemy")
    for fighter in ("officer", "squad", "bo"):
        ada.refused(403, "/attacks", character=fighter, target="ada")
    ada.refused(403, "/rolls", character="bo", trait="notice")


def test_bad_attacks_are_refused_before_any_die_is_drawn(field):
    field.post("/characters", name="Corpse", status="dead")
    for status, problem, body in [
        (422, "unknown-weapon", {"weapon": "Rifel"}),
        (422, "unknown-target", {"target": "oficer"}),
        (422, "invalid", {"shots": 21}),
        (422, "impossible-dice", {"shots": 2, "dice": {"trait": [3]}}),
        (409, "target-gone", {"target": "corpse"}),
        (409, "cannot-act", {"character": "corpse"}),
    ]:
        sent = {"character": "ada", "target": "officer"} | body
        assert cause(field.refused(status, "/attacks", **sent)) == problem
    assert attack(field, {})["draws"][0]["index"] == 0


def test_an_attack_can_be_rerolled_until_its_damage_is_rolled(either):
    take_the_field(either)
    miss = attack(either, MISS)
    assert hero(either, "ada", "reroll") == miss["number"]
    better = either.post(after(miss, "reroll"), dice=RAISE)
    worse = either.post(after(better, "reroll"), dice=HIT)
    assert "does no better" in worse["summary"]
    dealt = damage(either, worse, 1, 1, bonus=[3])
    assert (dealt["roll"]["total"], hero(either, "ada", "bennies")) == (5, 1)
    is_adventure = either.get("")["edition"] == "adventure"
    assert hero(either, "ada", "reroll") == (dealt["number"] if is_adventure else None)
    assert cause(either.refused(409, after(miss, "reroll"))) == "too-late"
    [told] = either.get("/engagements/raid")["attacks"]
    assert (told["outcome"], len(told["rerolls"]), len(told["damage"])) == ("raise", 2, 1)
    verified(either)


def test_only_the_latest_roll_of_either_kind_can_be_rerolled(field):
    plain = field.post("/rolls", character="ada", trait="notice")
    shot = attack(field, MISS)
    assert cause(field.refused(409, after(plain, "reroll"))) == "too-late"
    field.post("/rolls", character="ada", trait="notice")
    assert cause(field.refused(409, after(shot, "reroll"))) == "too-late"
    shot = attack(field, MISS)
    hit(field, "ada", 1)
    assert cause(field.refused(409, after(shot, "reroll"))) == "too-late"


def test_of_two_bursts_the_one_with_more_hits_counts(field):
    one = attack(field, {"trait": [8, 7, 1, 2], "wild": [2]}, "bo")
    field.post(after(one, "reroll"), dice={"trait": [4, 4, 2], "wild": [2]})
    assert field.get("/engagements/raid")["attacks"][0]["hits"] == 2


def test_a_critical_failure_stands_in_the_adventure_edition(either):
    take_the_field(either)
    fumble, shot = attack(either, FUMBLE, "officer", "ada"), attack(either, HIT)
    either.post(after(shot, "reroll"), dice=FUMBLE)
    if either.get("")["edition"] == "deluxe":
        assert result(either.post(after(fumble, "reroll"), dice=HIT)) == (5, "success")
        assert damage(either, shot, 1, 1)["roll"]["total"] == 2
    else:
        assert cause(either.refused(409, after(fumble, "reroll"))) == "critical-stands"
        assert cause(either.refused(409, after(shot, "damage"))) == "no-hit"


def test_the_gm_can_give_a_unit_a_free_reroll(field):
    volley = attack(field, {"trait": [2]}, "squad", "ada")
    assert cause(field.refused(409, after(volley, "reroll"))) == "cannot-pay"
    again = field.post(after(volley, "reroll"), free=True, dice={"trait": [5]})
    assert again["summary"] == "Squad gets a free reroll of the attack on Ada (a hit, 5 against 4)."


def test_a_shaken_fighter_attacks_only_if_the_gm_forces_it(field):
    shoot(field, 5)
    refusal = field.refused(409, "/attacks", character="officer", target="ada")
    assert (cause(refusal), refusal["forceable"]) == ("shaken", True)
    assert attack(field, HIT, "officer", "ada", force=True)["forced"]


@pytest.mark.parametrize(
    ("sheet", "parry", "toughness"),
    [
        ({}, 2, 5),
        ({"traits": {"fighting": "d4", "vigor": "d4"}}, 4, 4),
        ({"traits": {"Драка": "d10+2", "vigor": "d8-1"}, "armor": 2}, 7, 8),
        ({"traits": {"fighting": "d12+1", "vigor": "d12+2"}}, 8, 9),
        ({"traits": {"fighting": "d12+5", "vigor": "d12-2"}}, 10, 8),
        ({"traits": SOLDIER, "parry": 9, "toughness": 11, "armor": 4}, 9, 11),
    ],
)
def test_parry_and_toughness(table, sheet, parry, toughness):
    table.post("/characters", name="Ada", **sheet)
    table.post("/units", name="Squad", **sheet)
    for path in ("/characters/ada", "/units/squad"):
        assert (table.get(path)["parry"], table.get(path)["toughness"]) == (parry, toughness)


def test_amending_keeps_the_dice_and_takes_the_new_targets_parry(field):
    thrust = attack(field, HIT, weapon="Bayonet")
    field.rule(thrust["number"], "amend", target="Squad")
    assert now(field, thrust)["summary"] == "Ada attacks Squad with Bayonet (a hit, 5 against 5)."
    field.rule(thrust["number"], "amend", against=1)
    field.rule(thrust["number"], "amend", modifiers=[{"value": 1}])
    assert "(a hit with a raise, 6 against 1)" in now(field, thrust)["summary"]


def test_an_attack_that_another_roll_has_followed_stays_closed(field):
    shot = attack(field, MISS)
    field.post("/rolls", character="ada", trait="notice")
    move(field, "escape", 10)
    assert cause(field.refused(409, after(shot, "reroll"))) == "too-late"
    shot = attack(field, MISS)
    move(field, "escape", 10)
    assert hero(field, "ada", "reroll") is None
