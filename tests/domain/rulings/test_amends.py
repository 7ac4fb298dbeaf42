"""An amend keeps the dice and a replay throws new ones; both are decided at the entry's place."""

import pytest

from domain.audit.verify import verify
from tests.domain.company import FAIR, FUMBLE, LOW, plus


def verified(co):
    co.do("/dice/reveal")
    return verify(co.table.request("GET", "/export").content.splitlines)


def test_an_amend_keeps_the_servers_faces_and_replaces_the_rolls_own_modifiers(co):
    roll = co.roll(modifiers=plus(-20))
    first = co.entry(roll)["roll"]
    ruling = co.table.rule(roll, "amend", modifiers=plus(20))
    entry = co.entry(roll)
    assert (ruling["draws"], entry["status"]) == ([], "amended")
    assert (entry["roll"]["dice"], entry["roll"]["total"]) == (first["dice"], first["total"] + 40)
    assert [version["roll"] for version in entry["versions"]] == [first]
    assert [made["entry"] for made in entry["rulings"]] == [ruling["number"]]


def test_an_amend_keeps_own_modifiers_unless_it_gives_others(co):
    roll = co.roll(LOW, modifiers=plus(1))
    assert co.table.rule(roll, "amend", dice={"trait": [5]})["roll"]["total"] == 6
    assert co.table.rule(roll, "amend", modifiers=[])["roll"]["total"] == 5


def test_amending_back_and_forth_finds_no_new_dice(co):
    co.set_out(ada="KS")
    turn = co.turn(FAIR)
    first = co.table.rule(turn, "amend", dice=FUMBLE)
    (draw,) = first["draws"]
    assert co.wounds() == draw["face"]
    for back in (lambda: co.rule(co.table.head), lambda: co.rule(turn, "amend", dice=FAIR)):
        back()
        assert co.wounds() == 0
        assert co.table.rule(turn, "amend", dice=FUMBLE, salt="again")["draws"] == []
        assert co.wounds() == draw["face"]
    assert verified(co).checked == 1


def test_a_face_that_the_server_drew_cannot_be_corrected_even_after_an_undo(co):
    assert co.refusal(409, co.roll(), "amend", dice=FAIR)["problem"] == "server-dice"
    co.set_out(ada="KS")
    turn = co.turn(FAIR)
    co.rule(co.rule(turn, "amend", dice=FUMBLE))
    assert co.refusal(409, turn, "amend", dice=FUMBLE | {"wounds": [1]})["problem"] == "server-dice"


def test_the_trait_can_be_corrected_if_its_die_is_the_same(co):
    roll = co.roll()
    co.rule(roll, "amend", trait="notice")
    assert co.entry(roll)["events"][0]["trait"].lower() == "notice"
    assert co.refusal(409, roll, "amend", trait="driving")["problem"] == "server-dice"
    assert co.table.rule(roll, "replay", trait="driving")["roll"]["sides"]["trait"] == 8


def test_a_die_from_the_table_can_become_another_if_it_could_show_those_faces(co):
    assert co.table.rule(co.roll(FAIR), "amend", trait="driving")["roll"]["sides"]["trait"] == 8
    aced = co.roll({"trait": [6, 1], "wild": [1]})
    assert co.refusal(422, aced, "amend", trait="driving")["problem"] == "impossible-dice"


def test_an_amend_keeps_the_size_of_die_that_was_rolled(co):
    advance = co.do("/characters/ada/changes", traits={"shooting": "d12"})
    roll = co.roll()
    co.rule(advance)
    assert co.table.rule(roll, "amend", modifiers=plus(1))["roll"]["sides"]["trait"] == 12


def test_a_replay_draws_from_the_present_key_under_the_penalty_of_its_own_day(co):
    co.hit(2)
    roll = co.roll(opposed={"die": "d8", "wild_card": True})
    co.adjust("wounds", to=0)
    co.do("/game-nights")
    drawn = len(co.entry(co.roll())["draws"])
    ruling = co.table.rule(roll, "replay")
    assert (ruling["draws"][0]["key"], ruling["draws"][0]["index"]) == (2, drawn)
    assert {d["pool"] for d in ruling["draws"]} == {"trait", "wild", "opponent", "opponent_wild"}
    entry = co.entry(roll)
    assert (entry["status"], entry["roll"]) == ("replayed", ruling["roll"])
    assert [modifier["value"] for modifier in entry["roll"]["modifiers"]] == [-2]


def test_an_amend_after_a_replay_keeps_the_replays_faces(co):
    roll = co.roll(LOW)
    replayed = co.table.rule(roll, "replay")
    amended = co.table.rule(roll, "amend", modifiers=plus(1))
    assert amended["roll"]["dice"] == replayed["roll"]["dice"]
    co.rule(amended["number"])
    co.rule(replayed["number"])
    assert co.table.rule(roll, "amend")["roll"]["dice"] == LOW


def test_draws_outlive_the_striking_of_their_entry(co):
    co.rule(first := co.roll())
    second = co.roll()
    draws = co.entry(first)["draws"] + co.entry(second)["draws"]
    assert [draw["index"] for draw in draws] == list(range(len(draws)))
    assert verified(co).checked == len(draws)


def test_a_ruling_does_not_ask_again_who_may_act(co):
    reprieve = co.rule(co.do("/characters/ada/changes", status="dead"))
    roll = co.roll(LOW)
    co.rule(reprieve)
    assert co.table.rule(roll, "replay", dice=FAIR)["roll"]["outcome"] == "success"


def test_an_amended_turn_keeps_the_cap_of_a_hero_who_set_out_unwounded(co):
    co.set_out(ada="KS")
    co.hit(2)
    co.rule(co.turn(LOW), "amend", dice=FUMBLE | {"wounds": [3]})
    assert co.wounds() == 3


def test_an_amended_soak_costs_one_benny(co):
    co.rule(co.soak(co.hit(2), LOW), "amend", modifiers=plus(2))
    assert (co.wounds(), co.sheet()["bennies"]) == (1, 2)


def test_amended_healing_heals_at_its_own_place(co):
    co.hit(1)
    healing = co.do("/healings", target="ada", character="bo", dice=LOW)
    co.hit(2)
    co.rule(healing, "amend", modifiers=plus(8))
    assert co.wounds() == 2


def test_the_servers_deal_is_replayed_but_never_corrected(co):
    co.brief(["ada", "bo"])
    deal = co.do("/missions/patrol/deal")
    assert co.refusal(409, deal, "amend", cards=["AS", "AH"])["problem"] == "server-dice"
    ruling = co.table.rule(deal, "replay")
    assert [draw["sides"] for draw in ruling["draws"]] == [54, 53]
    co.do(
        "/missions/patrol/assignment", cards=dict(zip(["ada", "bo"], ruling["cards"], strict=True))
    )
    assert verified(co).checked == 4


def test_the_aftermath_can_be_amended(co):
    co.do("/units", name="Escort", extras=2)
    co.set_out(ada="KS", extras="3H")
    casualties = co.do("/missions/patrol/casualties", dice={"aftermath": [1]})
    co.rule(casualties, "amend", dice={"aftermath": [4]})
    assert co.table.get("/units/escort")["extras"] == {"fit": 1, "out": 0, "wounded": 1, "dead": 0}


@pytest.mark.parametrize("ruling", ["amend", "replay"])
def test_an_entry_without_dice_can_only_be_undone(co, ruling):
    assert co.refusal(409, co.hit(1), ruling)["problem"] == "nothing-thrown"


@pytest.mark.parametrize(
    ("ruling", "correction"),
    [("undo", {"modifiers": []}), ("uphold", {"dice": FAIR}), ("amend", {"target": "bo"})],
)
def test_a_correction_that_does_not_apply_is_refused_by_name(co, ruling, correction):
    (field,) = correction
    assert field in co.refusal(422, co.roll(LOW), ruling, **correction)["detail"]
