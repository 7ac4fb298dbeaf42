"""How a mission ends: the Extras' card, the verdict, wrecks, supplies, or an abort."""

import pytest

from tests.domain.patrol import (
    CREW,
    adjust,
    car,
    enlist,
    extras,
    hero,
    hit,
    muster,
    refusal,
    set_out,
    take_turn,
)

CASUALTIES, CONCLUSION = "/missions/patrol/casualties", "/missions/patrol/conclusion"
HANDS = {"lucas": "AS", "harold": "KH", "gunner": "QD"}


def play(table, *totals, **briefing):
    hands = dict(list(HANDS.items())[: len(totals)])
    set_out(table, hands, **briefing)
    for id, total in zip(hands, totals, strict=True):
        take_turn(table, id, total)


def ending(table):
    mission = table.get("/missions/patrol")
    return mission["status"], mission["verdict"]


def test_the_extras_card_takes_its_share_rounded_to_the_nearest_with_halves_up(table):
    enlist(table)
    shares = [("2C", 20, 15), ("RJ", 20, 0), ("BJ", 20, 0)]
    shares += [(f"{face}C", 20, 10) for face in (3, 4, 5)]
    shares += [(f"{face}C", 20, 5) for face in (6, 7, 8, 9, 10)]
    shares += [(f"{face}C", 20, 2) for face in "JQKA"]
    shares += [("JC", 4, 0), ("JC", 5, 1), ("JC", 25, 3), ("6C", 2, 1), ("3C", 1, 1), ("2C", 3, 2)]
    for n, (card, went, fallen) in enumerate(shares):
        table.post("/units", id=f"unit{n}", name="Escort", extras=went)
        set_out(table, {"harold": "AS", "extras": card}, f"m{n}", extras=[f"unit{n}"])
        table.post(f"/missions/m{n}/casualties", dice={"aftermath": [1] * fallen})
        assert extras(table, f"unit{n}").get("dead", 0) == fallen, (card, went)


def test_the_share_is_of_the_fit_extras_who_went(table):
    muster(table)
    table.post("/units", name="Camels", extras={"fit": 2, "wounded": 10})
    party = [{"unit": "escort", "count": 2}, "camels"]
    set_out(table, {"lucas": "AS", "extras": "3C"}, extras=party)
    table.post(CASUALTIES, dice={"aftermath": [1, 1]})
    assert extras(table) == {"fit": 5, "dead": 1}
    assert extras(table, "camels") == {"fit": 1, "wounded": 10, "dead": 1}


@pytest.mark.parametrize(
    ("edition", "in_the_field", "at_home"),
    [
        ("deluxe", {"fit": 2, "out": 1, "wounded": 2}, {"fit": 3, "wounded": 2}),
        ("adventure", {"fit": 2, "wounded": 3}, {"fit": 2, "wounded": 3}),
    ],
)
def test_each_casualty_makes_an_aftermath_roll(table, edition, in_the_field, at_home):
    table.post("/settings", edition=edition)
    muster(table)
    set_out(table, {"lucas": "AS", "extras": "RJ"})
    table.post(CASUALTIES, count=4, dice={"aftermath": [3, 4, 6, 1, 6, 2]})
    assert extras(table) == in_the_field | {"dead": 1}
    take_turn(table, "lucas", 4)
    table.post(CONCLUSION)
    assert extras(table) == at_home | {"dead": 1}


def test_the_gm_may_name_who_falls_and_they_roll_their_units_vigor(table):
    enlist(table)
    table.post("/units", name="Escort", extras=["Tom", "Ned", "Bob"], vigor="d8")
    set_out(table, {"harold": "AS", "extras": "2C"})
    table.refused(422, CASUALTIES, names=["Jim"])
    table.post(CASUALTIES, names=["Bob", "Ned"], dice={"aftermath": [6, 3]})
    fates = {"Tom": "fit", "Ned": "dead", "Bob": "wounded"}
    assert table.get("/units/escort")["named_extras"] == fates


def test_the_extras_card_is_settled_once_and_before_the_conclusion(table):
    muster(table)
    set_out(table, {"lucas": "AS", "extras": "JH"})
    take_turn(table, "lucas", 4)
    assert refusal(table, 409, CONCLUSION) == "step-missing"
    assert refusal(table, 409, CASUALTIES, count=7) == "too-few-extras"
    assert refusal(table, 422, CASUALTIES, dice={"aftermath": [4, 4]}) == "impossible-dice"
    table.post(CASUALTIES, count=6, dice={"aftermath": [1] * 6})
    assert refusal(table, 409, CASUALTIES) == "step-taken"
    table.post(CONCLUSION)
    assert ending(table) == ("concluded", "success")  # The Extras are not counted.


def test_the_conclusion_waits_for_every_hero(table):
    muster(table)
    set_out(table, HANDS)
    take_turn(table, "lucas", 4)
    assert ending(table) == ("open", None)
    assert "Harold, Gunner" in table.refused(409, CONCLUSION)["detail"]
    table.refused(409, CASUALTIES)


@pytest.mark.parametrize(
    ("totals", "verdict"),
    [((4, 4, 1), "success"), ((17, 3, 3), "failure"), ((4, 1), "partial"), ((8, 3), "partial")],
)
def test_the_verdict_counts_successes_against_failures(table, totals, verdict):
    muster(table)
    play(table, *totals)
    table.post(CONCLUSION)
    assert ending(table) == ("concluded", verdict)
    assert refusal(table, 409, CONCLUSION) == "mission-closed"


def test_the_gm_overrules_the_verdict_with_a_reason(table):
    muster(table)
    play(table, 4)
    assert refusal(table, 422, CONCLUSION, verdict="failure") == "reason-needed"
    table.post(CONCLUSION, verdict="failure", reason="They guarded the wrong railway.")
    assert ending(table) == ("concluded", "failure")


@pytest.mark.parametrize(("destroyed", "status"), [([], "wrecked"), (["car"], "destroyed")])
def test_a_wreck_limps_home_unless_the_gm_destroys_it(table, destroyed, status):
    muster(table)
    play(table, 4, 3, 4)
    assert refusal(table, 409, CONCLUSION, destroyed=["car"]) == "not-wrecked"
    hit(table, "car", 3)
    table.post(CONCLUSION, destroyed=destroyed)
    assert car(table, "status") == status
    assert [hero(table, id, "status") for id in CREW] == ["fit", "wounded", "fit"]


def test_those_who_went_are_resupplied(table):
    muster(table, power_points=10)
    play(table, 3)
    adjust(table, "lucas", "power_points", to=1)
    for id in ("lucas", "harold"):
        adjust(table, id, "supplies", to=0)
    table.post(CONCLUSION)
    assert hero(table, "lucas", "supplies", "power_points", "wounds") == (3, 10, 1)
    assert hero(table, "harold", "supplies") == 0


def test_without_resupply_each_spends_half_or_all_after_a_failure_or_what_the_gm_says(table):
    muster(table, power_points=10)
    play(table, 4, 3, 3)
    too_much = {"gunner": {"supplies": 4}}
    assert refusal(table, 409, CONCLUSION, resupply=False, spent=too_much) == "cannot-pay"
    table.refused(422, CONCLUSION, spent={"gunner": {"supplies": 1}})
    table.post(CONCLUSION, resupply=False, spent={"gunner": {"supplies": 1}})
    assert [hero(table, id, "supplies") for id in CREW] == [1, 0, 2]
    assert hero(table, "lucas", "power_points") == 5


def test_the_gm_may_abort_at_any_step(table):
    muster(table)
    steps = [
        ("deal", {"cards": ["AS"]}),
        ("assignment", {"cards": {"lucas": "AS"}}),
        ("rolls", {"character": "lucas", "trait": "vigor", "dice": {"trait": [3], "wild": [3]}}),
    ]
    for taken in range(len(steps) + 1):
        table.post("/missions", id=f"m{taken}", title="Go", heroes=["lucas"])
        for step, body in steps[:taken]:
            table.post(f"/missions/m{taken}/{step}", **body)
        table.refused(422, f"/missions/m{taken}/abort")
        table.post(f"/missions/m{taken}/abort", reason="A sandstorm")
        assert refusal(table, 409, f"/missions/m{taken}/deal") == "mission-closed"
    assert {(m["status"], m["verdict"]) for m in table.items("/missions")} == {("aborted", None)}
    assert hero(table, "lucas", "wounds") == 1
