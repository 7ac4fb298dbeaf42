"""What rulings and later hits make of holds, bursts, blasts and rerolled damage."""

import pytest

from tests.domain.firefight import verified
from tests.domain.skirmish import (
    ALL_HIT,
    after,
    attack,
    damage,
    deal,
    dealing,
    harmed,
    shoot,
    take_the_field,
)

NONE, ONE = {"trait": [2], "wild": [1]}, {"trait": [4], "wild": [1]}  # Wounds soaked.


@pytest.fixture
def table(table):
    return table.another(edition="adventure")


def hits(table, attacked, *totals):
    return [dealing(table, attacked, n) for n in totals]


def burst(table, *totals):
    return hits(table, attack(table, ALL_HIT, "bo"), *totals)


def hold(table, id="ada"):
    return table.post("/engagements/raid/passes", character=id, hold=True)


def flagged(ruling):
    return [each["entry"] for each in ruling["affected"]]


@pytest.mark.parametrize(("limit", "counted"), [(None, 4), (4, 5), (8, 6)])
def test_a_hit_counts_for_as_many_wounds_as_its_target_can_take(table, limit, counted):
    take_the_field(table, bo={"wound_limit": limit})
    shoot(table, 29, "officer", "bo")
    totals = {row["id"]: row["wounds"] for row in table.items("/totals/characters")}
    record = table.get("/characters/bo/record")["wounds"]
    assert harmed(table, "bo")[0] == totals["bo"] == record[0]["wounds"] == counted


def test_striking_a_hit_and_keeping_the_tracks_leaves_the_soaks_of_the_others(table):
    *soaked, last = burst(take_the_field(table), 9, 9, 9)
    for hit in soaked:
        table.post(after(hit, "soak"), dice=ONE)
    assert table.rule(last["number"], keep_tracks=True)["falls"] == []
    assert harmed(table)[0] == 1
    verified(table)


@pytest.mark.parametrize(("now", "soak", "left"), [(9, NONE, 3), (9, ONE, 2), (17, ONE, 2)])
def test_a_soak_leaves_the_wounds_that_a_ruling_has_kept(table, now, soak, left):
    first, second = burst(take_the_field(table), 9, 13)
    table.rule(second["number"], "amend", modifiers=[{"value": now - 2}], keep_tracks=True)
    table.post(after(first, "soak"), dice=soak)
    assert harmed(table)[0] == left


def test_damage_that_kept_tracks_have_closed_is_not_rerolled(table):
    first, second = shoot(take_the_field(table), 9), shoot(table, 9)
    table.rule(second["number"], keep_tracks=True)
    table.refused(409, after(first, "reroll"))
    assert harmed(table)[0] == 2


def test_a_reroll_that_wounded_only_for_shaken_is_flagged_once_that_is_struck(table):
    shaking, second = shoot(take_the_field(table), 5), shoot(table, 3)
    reroll = table.post(after(second, "reroll"), dice={"damage": [3, 2]})
    assert harmed(table) == (1, True)
    assert flagged(table.rule(shaking["number"])) == [reroll["number"]]


def test_the_story_tells_no_harm_of_damage_that_was_bettered(table):
    table.post(after(shoot(take_the_field(table), 9), "reroll"), dice={"damage": [3, 3]})
    story = table.request("GET", "/book").text
    assert "Officer is hit" in story
    assert "Extra" not in story


def test_a_soak_does_not_lift_shaken_that_a_later_hit_brought(table):
    first, second = burst(take_the_field(table, officer={"edges": ["Hardy"]}), 9, 5)
    assert "Officer is Shaken, and no worse, thanks to Hardy" in second["summary"]
    table.post(after(first, "soak"), dice=ONE)
    assert harmed(table) == (0, True)


def test_play_waits_for_the_next_soak_of_a_burst(table):
    first, second = hits(take_the_field(table), attack(table, ALL_HIT, "bo", "ada"), 9, 9)
    table.post(after(first, "soak"), dice=NONE)
    waiting = table.get("/me")["waiting"]
    assert [each["entry"] for each in waiting if each["kind"] == "soak"] == [second["number"]]


def test_whoever_held_in_an_entry_that_is_struck_can_be_dealt_in(table):
    deal(take_the_field(table), "AS", "KS", "QS")
    held, next_round = hold(table), deal(table)
    assert flagged(table.rule(held["number"])) == [next_round["number"]]
    table.post("/engagements/raid/newcomers", fighters=["ada"])
    verified(table)


def test_a_hold_is_flagged_if_a_ruling_leaves_the_holder_shaken(table):
    deal(take_the_field(table), "KS", "QS", "AS")
    graze, held = shoot(table, 3, "officer", "ada"), hold(table)
    amended = table.rule(graze["number"], "amend", modifiers=[{"value": 3}])
    assert flagged(amended) == [held["number"]]


def test_a_deal_says_when_everyone_is_holding(table):
    deal(take_the_field(table), "AS")
    hold(table)
    assert "Everyone is holding" in table.refused(422, "/engagements/raid/rounds")["detail"]


def test_a_blast_s_damage_on_one_extra_is_rerolled_though_another_has_fallen(table):
    blast = attack(take_the_field(table), target="squad", caught=["squad", "officer"])
    missed, *_ = hits(table, blast, 3, 9, 9)
    table.post(after(missed, "reroll"), dice={"damage": [5, 5]})
    assert table.get("/units/squad")["extras"]["fit"] == 4
    assert table.get("/engagements/raid")["attacks"][0]["hits"] == 3


def test_an_ace_names_the_vehicle_as_any_other_sheet(table):
    take_the_field(table, ada={"edges": ["Ace"], "traits": {"driving": "d8"}})
    table.post("/vehicles", name="Jeep", crew={"ada": "driver"}, toughness=5)
    table.post(after(shoot(table, 13, "officer", "jeep"), "soak"), target="Jeep", dice=ONE)
    assert table.get("/vehicles/jeep")["wounds"] == 1


def test_the_reason_for_a_bonus_to_damage_is_erased_for_its_reroll_too(table):
    bonus = [{"value": 3, "reason": "Rosebud"}]
    rolled = damage(table, attack(take_the_field(table)), 1, 1, modifiers=bonus)
    table.post(after(rolled, "erasure"))
    assert "Rosebud" not in str(table.post(after(rolled, "reroll")))
