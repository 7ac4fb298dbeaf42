from tests.domain.firefight import cause, hero, now, verified
from tests.domain.skirmish import (
    HIT,
    MISS,
    RAISE,
    after,
    attack,
    damage,
    deal,
    harmed,
    shoot,
    take_the_field,
)

COVER, AIM = [{"value": -4, "reason": "cover"}], [{"value": 4, "reason": "aim"}]


def codes(ruling, field):
    return [(finding["entry"], finding["code"]) for finding in ruling[field]]


def test_an_attack_amended_to_a_miss_takes_its_damage_and_the_soak_and_nothing_else(any_table):
    field = take_the_field(any_table)
    deal(field, "KS", "QS", "AS", "JS")
    shot = attack(field, HIT, "officer", "ada")
    dealt = damage(field, shot, 7, 6)
    soak = field.post(after(dealt, "soak"), dice=HIT)
    rest = [
        shoot(field, 9, target="squad", force=True),
        attack(field, {"trait": [1, 2, 3], "wild": [2]}, "bo"),
        deal(field),
    ]
    assert hero(field, "ada", "wounds", "bennies", "conditions") == (1, 2, ["shaken"])

    body = {"ruling": "amend", "reason": "She was in cover.", "modifiers": COVER}
    assert cause(field.refused(409, after(shot, "rulings"), **body)) == "would-fall"
    ruling = field.post(after(shot, "rulings"), **body, cascade=True)
    assert codes(ruling, "fallen") == [(dealt["number"], "no_hit"), (soak["number"], "hit_gone")]
    assert hero(field, "ada", "wounds", "bennies", "conditions") == (0, 3, [])
    assert {now(field, entry)["status"] for entry in rest} == {"standing"}
    assert field.get("/units/squad")["extras"]["wounded"] == 1

    field.rule(ruling["number"])
    assert hero(field, "ada", "wounds", "bennies", "conditions") == (1, 2, ["shaken"])
    verified(field)


def test_a_raise_that_is_lost_takes_its_die_and_one_that_is_won_waits_for_an_amend(field):
    shot = attack(field, RAISE)
    dealt = damage(field, shot, 2, 3, bonus=[5])
    assert field.rule(shot["number"], "amend", modifiers=COVER)["reworked"] == [dealt["number"]]
    assert (now(field, dealt)["roll"]["total"], harmed(field)) == (5, (0, True))
    ruling = field.rule(shot["number"], "amend", modifiers=[])
    assert codes(ruling, "affected") == [(dealt["number"], "raise_die")]
    assert field.rule(dealt["number"], "amend")["draws"] == []  # The die was thrown before.
    assert (now(field, dealt)["roll"]["total"], harmed(field)) == (10, (1, True))


def test_the_die_of_a_new_raise_is_drawn_once(field):
    shot = attack(field, HIT)
    dealt = damage(field, shot)
    field.rule(shot["number"], "amend", modifiers=AIM)
    assert {draw["pool"] for draw in field.rule(dealt["number"], "amend")["draws"]} == {"bonus"}
    assert now(field, dealt)["roll"]["dice"]["damage"] == dealt["roll"]["dice"]["damage"]
    verified(field)


def test_damage_that_counted_on_shaken_stands_and_is_pointed_out(field):
    first, second = shoot(field, 5), shoot(field, 5)
    assert codes(field.rule(first["number"]), "affected") == [(second["number"], "other_harm")]
    assert harmed(field) == (1, True)
    field.rule(second["number"], "amend")
    assert harmed(field) == (0, True)


def test_a_benny_spent_on_shaken_comes_back_with_the_damage(field):
    dealt = shoot(field, 5)
    paid = field.post("/characters/officer/recovery", benny=True)
    assert field.preview(dealt["number"], "replay")["falls"] == [paid["number"]]
    ruling = field.rule(dealt["number"], cascade=True)
    assert codes(ruling, "fallen") == [(paid["number"], "not_shaken")]
    assert hero(field, "officer", "bennies", "conditions") == (3, [])


def test_a_soak_ends_shaken_as_soon_as_a_ruling_makes_it_whole(field):
    dealt = shoot(field, 13)
    field.post(after(dealt, "soak"), dice=HIT)
    field.rule(dealt["number"], "amend", modifiers=[{"value": 7}])
    assert harmed(field) == (0, False)


def test_damage_falls_with_the_reroll_that_hit(field):
    miss = attack(field, MISS)
    again = field.post(after(miss, "reroll"), dice=HIT)
    dealt = damage(field, again, 3, 3)
    assert field.preview(again["number"], "replay")["falls"] == [dealt["number"]]
    assert field.rule(again["number"], cascade=True)["falls"] == [dealt["number"]]
    assert (hero(field, "ada", "bennies"), harmed(field)) == (3, (0, False))


def test_undoing_one_hits_damage_opens_that_hit_again(field):
    burst = attack(field, {"trait": [8, 1, 5, 1], "wild": [2]}, "bo")
    first, _ = damage(field, burst, 1, 1, bonus=[1]), damage(field, burst, 1, 1)
    assert field.rule(first["number"])["affected"] == []
    assert damage(field, burst, 1, 1, bonus=[2])["roll"]["total"] == 4


def test_damage_can_be_moved_to_another_target_and_falls_if_the_attack_is(field):
    shot = attack(field)
    dealt = damage(field, shot, 5, 4)
    field.rule(dealt["number"], "amend", target="bo")
    assert (harmed(field), harmed(field, "bo")) == ((0, False), (1, True))
    ruling = field.rule(shot["number"], "amend", target="squad", cascade=True)
    assert codes(ruling, "fallen") == [(dealt["number"], "basis_changed")]


def test_shaken_that_a_ruling_brings_about_ends_with_the_fight_all_the_same(field):
    dealt = shoot(field, 3)
    field.post("/engagements/raid/conclusion")
    field.rule(dealt["number"], "amend", modifiers=[{"value": 7}])
    assert harmed(field) == (1, False)


def test_damage_is_pointed_out_when_it_loses_its_joker_or_its_strength(field):
    strong = field.post("/characters/ada/changes", traits={"strength": "d12"})
    dealt = deal(field, "RJ", "KS")
    thrust = attack(field, HIT, weapon="Bayonet", against=4)
    cut = damage(field, thrust, 4, 3)["number"]
    field.rule(dealt["number"], "amend", cards=["AS", "KS"])
    assert codes(field.rule(thrust["number"], "amend"), "affected") == [(cut, "other_modifiers")]
    field.rule(cut, "amend")
    assert harmed(field) == (0, True)
    assert codes(field.rule(strong["number"]), "affected") == [(cut, "other_die")]


def test_a_fight_that_gets_its_attacks_back_after_it_closed_leaves_nobody_shaken(field):
    shot = attack(field)
    damage(field, shot, 3, 3)
    undone = field.rule(shot["number"], cascade=True)
    closing = field.post("/engagements/raid/conclusion")
    assert closing["number"] in field.rule(undone["number"])["reworked"]
    assert harmed(field) == (0, False)
    verified(field)


def test_a_reroll_that_is_worked_out_again_gains_no_wild_die(field):
    tamed = field.post("/characters/officer/changes", wild_card=False)
    first = field.post("/rolls", character="officer", trait="notice")
    again = field.post(after(first, "reroll"), free=True)
    field.rule(tamed["number"])
    assert field.rule(first["number"], "amend", modifiers=AIM, cascade=True)["falls"] == []
    assert now(field, again)["roll"]["dice"] == again["roll"]["dice"]
    verified(field)
