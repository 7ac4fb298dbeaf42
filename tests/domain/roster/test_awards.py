"""Deeds, ranks and medals."""

import pytest

from tests.domain.patrol import enlist, hero, muster, refusal, reroll, set_out, take_turn

GUARDS = {
    "ranks": ["Trooper", {"name": "Cornet", "abbreviations": ["Cor"], "officer": True}],
    "medals": [{"name": "Gold Spur", "for": "officers"}, "Tin Star"],
}
FOR_THE_DEED = {"character": "harold", "mission": "patrol"}
CITED = {"character": "harold", "citation": "For holding the railway."}


def do_a_deed(table, **sheet):
    enlist(table, **sheet)
    steps = set_out(table, {"harold": "2C"})
    return [*steps, take_turn(table, "harold", 10)]


def test_a_deed_is_a_success_or_a_raise_on_a_two_whatever_the_verdict(table):
    muster(table)
    enlist(table, name="Scout")
    set_out(table, {"scout": "3S", "lucas": "2S", "harold": "2H", "gunner": "2D"})
    totals = {"scout": 17, "lucas": 14, "harold": 10, "gunner": 9}
    turns = {id: take_turn(table, id, total)["number"] for id, total in totals.items()}
    table.post("/missions/patrol/conclusion", verdict="failure", reason="Too late")
    deeds = [(d["character"], d["mission"], d["entry"], d["award"]) for d in table.items("/deeds")]
    assert deeds == [(id, "patrol", turns[id], None) for id in ("lucas", "harold")]
    no_deed = {"character": "gunner", "mission": "patrol", "promotion": True}
    assert refusal(table, 409, "/awards", **no_deed) == "no-deed"


@pytest.mark.parametrize(
    ("reward", "sheet"),
    [
        ({"promotion": True}, ("Lance Corporal", [])),
        ({"rank": "l/cpl"}, ("Lance Corporal", [])),
        ({"medal": "mm"}, ("Private", ["Military Medal"])),
    ],
)
def test_a_deed_is_settled_once_with_one_step_of_rank_or_one_medal(table, reward, sheet):
    evidence = [entry["number"] for entry in do_a_deed(table)]
    assert refusal(table, 409, "/awards", rank="Sergeant", **FOR_THE_DEED) == "no-such-step"
    table.refused(422, "/awards", promotion=True, medal="MM", **FOR_THE_DEED)
    number = table.post("/awards", **reward, **FOR_THE_DEED)["number"]
    assert hero(table, "harold", "rank", "medals") == sheet
    assert [deed["award"] for deed in table.items("/deeds")] == [number]
    award = table.get(f"/awards/{number}")
    assert award["basis"] == "deed"
    assert [entry["number"] for entry in award["evidence"]] == evidence
    assert refusal(table, 409, "/awards", medal="VC", **FOR_THE_DEED) == "no-deed"


def test_a_deed_can_be_won_on_a_reroll_and_is_still_only_one(table):
    enlist(table)
    set_out(table, {"harold": "2C"})
    turn = take_turn(table, "harold", 3)
    for total in (10, 14):
        reroll(table, turn, total)
    assert [deed["entry"] for deed in table.items("/deeds")] == [turn["number"]]
    table.post("/awards", promotion=True, **FOR_THE_DEED)
    assert refusal(table, 409, "/awards", promotion=True, **FOR_THE_DEED) == "no-deed"


def test_there_is_no_step_above_the_highest_rank(table):
    do_a_deed(table, rank="Colonel")
    assert refusal(table, 409, "/awards", promotion=True, **FOR_THE_DEED) == "no-such-step"


def test_without_a_deed_the_gm_promotes_and_demotes_with_a_citation(table):
    enlist(table, rank="RSM")
    assert refusal(table, 422, "/awards", character="harold", promotion=True) == "reason-needed"
    table.member("player", ["harold"]).refused(403, "/awards", promotion=True, **CITED)
    table.post("/awards", promotion=True, **CITED)
    assert hero(table, "harold", "rank") == "Second Lieutenant"
    table.post("/awards", rank="PRIVATE", **CITED)
    assert hero(table, "harold", "rank") == "Private"
    assert [award["basis"] for award in table.items("/awards")] == ["discretionary"] * 2


def test_the_dead_can_be_decorated_and_medals_are_worn_in_order_of_precedence(table):
    enlist(table, status="dead", medals=["MM"])
    for medal in ("MM", "victoria cross"):
        table.post("/awards", medal=medal, **CITED)
    assert hero(table, "harold", "medals") == ["Victoria Cross", *["Military Medal"] * 2]
    bases = [award["basis"] for award in table.items("/awards")]
    assert bases == ["carried_over", "discretionary", "discretionary"]


@pytest.mark.parametrize(
    ("army", "rank", "open_to_them", "closed"),
    [
        ("british-ww1", "Sergeant", ["VC", "DCM", "MM", "MiD"], ["DSO", "MC"]),
        ("british-ww1", "CSM", ["MC", "MM"], ["DSO"]),
        ("british-ww1", "Captain", ["DSO", "MC"], ["DCM", "MM"]),
        ("british-ww1", "Major", ["DSO"], ["MC"]),
        ("us-ww2", "PFC", ["Medal of Honor", "Purple Heart"], []),
        ("soviet-ww2", "Старшина", ["Order of Glory"], []),
        ("soviet-ww2", "Junior Lieutenant", ["Medal for Courage"], ["Order of Glory"]),
        (GUARDS, "Trooper", ["tin star"], ["Gold Spur"]),
        (GUARDS, "cor", ["Gold Spur"], []),
    ],
)
def test_who_may_receive_a_medal_is_a_matter_of_manners(table, army, rank, open_to_them, closed):
    table.post("/settings", army=army)
    enlist(table, rank=rank)
    for medal in open_to_them:
        table.post("/awards", medal=medal, **CITED)
    for medal in closed:
        assert refusal(table, 409, "/awards", medal=medal, **CITED) == "not-eligible"
        assert table.post("/awards", medal=medal, force=True, **CITED)["forced"]
    assert len(hero(table, "harold", "medals")) == len(open_to_them + closed)


def test_a_gms_own_army_can_grow_but_keeps_whatever_anyone_has_held(table):
    table = table.another(army=GUARDS)
    enlist(table)
    assert refusal(table, 422, "/awards", medal="VC", **CITED) == "unknown-medal"
    table.post("/awards", medal="Tin Star", **CITED)
    table.post("/awards", promotion=True, **CITED)
    for army in (GUARDS | {"medals": []}, {"ranks": ["Cornet"], "medals": ["Tin Star"]}, "us-ww2"):
        assert refusal(table, 409, "/settings", army=army) == "still-held"
    table.post(
        "/settings", army={"ranks": ["Trooper", "Cornet", "Marshal"], "medals": ["Tin Star"]}
    )
    table.post("/awards", promotion=True, **CITED)
    assert hero(table, "harold", "rank", "medals") == ("Marshal", ["Tin Star"])
