"""Distracted, Vulnerable and Stunned; holding; and newcomers to a round."""

import pytest

from tests.domain.firefight import cause, hero, lines, now, verified
from tests.domain.skirmish import HIT, MISS, after, attack, deal, shoot, take_the_field, turn

PASSES, NEWCOMERS = "/engagements/raid/passes", "/engagements/raid/newcomers"


@pytest.fixture
def fight(either):
    return take_the_field(either)


def give(table, id, *conditions):
    table.post(f"/{'units' if id == 'squad' else 'characters'}/{id}/changes", conditions=conditions)


def test_they_count_through_the_whole_of_the_next_turn_and_no_longer(fight):
    deal(fight, "AS", "KS", "QS", "JS")
    give(fight, "bo", "Distracted", "Vulnerable")
    assert lines(attack(fight, MISS, target="bo")) == [(2, "vulnerable")]
    for _ in range(2):
        assert lines(attack(fight, MISS, "bo", shots=1)) == [(-2, "distracted")]
    assert lines(attack(fight, MISS, "officer", "bo")) == []
    assert hero(fight, "bo", "conditions") == []
    verified(fight)


def test_one_that_comes_during_a_turn_lasts_until_the_end_of_the_next(fight):
    deal(fight, "AS", "KS")
    attack(fight, MISS)
    give(fight, "ada", "vulnerable")
    attack(fight, MISS)
    fight.post(PASSES)
    deal(fight, "KH", "AH")
    assert lines(attack(fight, MISS, "bo", "ada", shots=1)) == [(2, "vulnerable")]
    assert fight.post(PASSES)["summary"] == "Ada lets the turn pass; Ada is no longer vulnerable."


def test_a_turn_that_is_never_played_ends_them_too_and_so_does_the_fight(fight):
    give(fight, "squad", "distracted")
    deal(fight, "AS", "KS", "QS", "JS")
    assert lines(fight.post("/rolls", character="Squad", trait="shooting")) == [(-2, "distracted")]
    give(fight, "ada", "stunned")
    deal(fight)
    assert fight.get("/units/squad")["conditions"] == []
    fight.post("/engagements/raid/conclusion")
    assert hero(fight, "ada", "conditions") == []


def test_a_vehicles_pass_ends_them_only_for_the_crew_who_act_on_its_card(fight):
    fight.post("/vehicles", name="Car", crew={"ada": "driver", "bo": "crew"})
    give(fight, "ada", "vulnerable"), give(fight, "bo", "vulnerable")
    deal(fight, fighters=["car", "ada"], cards=["9D", "4S"])
    fight.post(PASSES)
    assert [hero(fight, id, "conditions") for id in ("ada", "bo")] == [["vulnerable"], []]


def test_the_stunned_are_hampered_once_and_do_not_attack_until_vigor_succeeds(fight):
    give(fight, "ada", "stunned", "distracted")
    refusal = fight.refused(409, "/attacks", character="ada", target="officer")
    assert (cause(refusal), refusal["forceable"]) == ("stunned", True)
    assert lines(attack(fight, MISS, "officer", "ada")) == [(2, "vulnerable")]
    failed = fight.post("/characters/ada/recovery", dice={"trait": [5], "wild": [1]})
    assert (lines(failed), failed["roll"]["total"]) == ([(-2, "distracted")], 3)
    fight.post(after(failed, "reroll"), dice={"trait": [6, 1], "wild": [1]})
    assert lines(attack(fight)) == []

    give(fight, "squad", "stunned")
    fight.post("/rolls", character="squad", trait="vigor", dice={"trait": [6, 2]})
    assert fight.get("/units/squad")["conditions"] == []
    verified(fight)


def test_one_who_holds_acts_at_any_later_point_and_gets_no_card_until_then(fight):
    deal(fight, "AS", "KS", "QS")
    assert fight.post(PASSES, hold=True)["summary"] == "Ada holds, to act later."
    fight.post(PASSES, hold=True)
    assert (turn(fight), fight.get("/engagements/raid")["holding"]) == ("officer", ["ada", "bo"])
    attack(fight, MISS)
    second = deal(fight)
    assert {place["fighter"] for place in second["order"]} == {"ada", "officer"}
    assert second["summary"].split("; ")[1].startswith("still holding: Bo")
    for _ in range(2):
        attack(fight, MISS, "bo", shots=1)
    assert len(deal(fight)["order"]) == 3
    verified(fight)


def test_being_shaken_ends_a_hold_for_good(fight):
    deal(fight, "AS", "KS", "QS")
    fight.post(PASSES, hold=True)
    fight.post(PASSES)
    hit = shoot(fight, 5, "officer", "ada")
    fight.post("/characters/ada/recovery", benny=True)
    assert cause(fight.refused(409, "/attacks", character="ada", target="officer")) == "out-of-turn"
    fight.rule(hit["number"], cascade=True)
    assert fight.get("/engagements/raid")["holding"] == ["ada"]


def test_newcomers_take_their_place_in_the_order_from_what_is_left_of_the_deck(fight):
    assert cause(fight.refused(409, NEWCOMERS, fighters=["squad"])) == "step-missing"
    first = deal(fight, "9S", "8S")
    fight.post(PASSES)
    assert cause(fight.refused(409, NEWCOMERS, fighters=["bo"])) == "step-taken"
    assert (
        cause(fight.refused(422, NEWCOMERS, fighters=["squad"], cards=["8S"])) == "duplicate-card"
    )
    late = fight.post(NEWCOMERS, fighters=["officer"], cards=["AS"])
    assert (late["summary"], turn(fight)) == ("Round 1 is joined by Officer A♠.", "officer")
    assert [draw["sides"] for draw in fight.post(NEWCOMERS, fighters=["squad"])["draws"]] == [51]
    [round] = fight.get("/engagements/raid")["rounds"]
    assert len(round["order"]) == len(deal(fight)["order"]) == 4
    verified(fight)
    fight.rule(first["number"], "amend", cards=["AS", "8S"], cascade=True)
    assert now(fight, late)["status"] == "struck"


def test_the_hesitant_keep_the_worse_of_two_cards_unless_one_is_a_joker(fight):
    fight.post("/characters/ada/changes", hindrances=["Hesitant (Minor)"])
    ranks, seen = "23456789TJQKA", set()
    for _ in range(200):
        [hand] = deal(fight, fighters=["ada"])["events"][0]["hands"]
        jokers = sorted({"RJ", "BJ"} & set(hand["drawn"]))
        drawn = [card.replace("10", "T") for card in hand["drawn"]]
        worse = jokers or [min(drawn, key=lambda c: (ranks.index(c[0]), "CDHS".index(c[1])))]
        assert (len(drawn), hand["card"].replace("10", "T")) == (2, worse[-1])
        if len(seen := seen | {bool(jokers)}) == 2:
            break
    assert seen == {True, False}
    verified(fight)


def test_a_unit_rolls_a_trait_with_no_wild_die_and_only_for_the_gm(fight):
    rolled = fight.post("/rolls", character="squad", trait="shooting", dice={"trait": [3]})
    assert rolled["summary"] == "Squad fails Shooting (3 against 4)."
    again = fight.post(after(rolled, "reroll"), free=True, dice={"trait": HIT["trait"]})
    assert again["roll"]["dice"] == {"trait": [5]}
    assert fight.get("/odds", character="squad", trait="shooting")["success"]["exact"] == "1/2"
    fight.member("player", ["ada"]).refused(403, "/rolls", character="squad", trait="notice")
    verified(fight)
