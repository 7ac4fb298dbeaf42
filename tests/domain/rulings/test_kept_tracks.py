"""A late ruling that puts the record right, and leaves tonight's tracks as they are."""

import pytest

from projections.story.chapters import Outline
from tests.domain.firefight import hero, verified
from tests.domain.skirmish import shoot, take_the_field
from tests.table import Server, answered

DARK = {"modifiers": [{"value": -2, "reason": "dark"}], "cascade": True}
SUCCESS = {"trait": [5], "wild": [1]}


@pytest.fixture
def year_later(any_table):
    """Ada was decorated for a turn that only just succeeded. Gives the table and that turn."""
    post = any_table.post
    post("/characters", name="Ada", traits={"shooting": "d8", "vigor": "d8"})
    post("/missions", id="raid", title="The pass", heroes=["ada"])
    post("/missions/raid/deal", cards=["2C"])
    post("/missions/raid/assignment", cards={"ada": "2C"})
    dice = {"trait": [8, 3], "wild": [2]}
    turn = post("/missions/raid/rolls", character="ada", trait="shooting", dice=dice)["number"]
    post("/missions/raid/conclusion", resupply=False)
    post("/awards", character="ada", medal="MM", mission="raid")
    post("/game-nights", title="A year later")
    return any_table, turn


def tracks(table):
    sheet = table.get("/characters/ada")
    return sheet["wounds"], sheet["bennies"], sheet["supplies"]


def test_the_outcome_verdict_and_medal_change_and_no_track_does(year_later):
    table, turn = year_later
    history, before = table.items("/changes"), table.get("/characters/ada")
    assert tracks(table) == (0, 3, 1)
    plain = table.preview(turn, "amend", **DARK)
    assert {"wounds", "supplies"} <= {change["field"] for change in plain["changes"]}

    preview = table.preview(turn, "amend", keep_tracks=True, **DARK)
    ruling = table.rule(turn, "amend", keep_tracks=True, **DARK)
    assert preview == {"could": False} | {name: ruling[name] for name in preview.keys() - {"could"}}
    assert [change["field"] for change in ruling["changes"]] == ["medals", "verdict", "award"]
    assert ruling["kept"] == [
        {"target": "ada", "track": "wounds", "ruled": 1, "held": 0},
        {"target": "ada", "track": "supplies", "ruled": 0, "held": 1},
    ]
    assert ruling["summary"].endswith("the tracks stay as they are.")
    table.restart()
    table.server.diary.rebuild(table.id)
    assert table.get("/characters/ada") == before | {"medals": [], "awards": []}
    assert table.get("/missions/raid")["verdict"] == "failure"
    assert table.items("/changes") == history

    undone = table.rule(ruling["number"])
    assert table.get("/characters/ada") == before
    table.rule(undone["number"])
    assert (tracks(table), table.get("/characters/ada")["medals"]) == ((0, 3, 1), [])


def test_tonights_hit_can_still_be_soaked_whole(year_later):
    table, turn = year_later
    hit = table.post("/hits", target="ada", wounds=1, reason="A sniper")["number"]
    table.rule(turn, "amend", keep_tracks=True, **DARK)
    soak = table.post(f"/entries/{hit}/soak", dice={"trait": [4], "wild": [1]})
    assert soak["roll"]["modifiers"] == []
    assert tracks(table) == (0, 2, 1)


def test_it_keeps_them_whatever_new_dice_show(year_later):
    table, turn = year_later
    assert table.preview(turn, "replay", keep_tracks=True)["could"]
    for _ in range(5):
        table.rule(turn, "replay", keep_tracks=True, cascade=True)
        assert tracks(table) == (0, 3, 1)


def test_it_is_a_ledger_that_a_later_ruling_on_the_past_still_moves(table):
    table.post("/characters", name="Ada", supplies=5)
    spend = {"target": "ada", "track": "supplies", "reason": "Water"}
    first, second = (table.post("/adjustments", by=by, **spend)["number"] for by in (-1, -2))
    table.rule(second, keep_tracks=True)
    assert tracks(table)[2] == 2
    table.rule(first)
    assert tracks(table)[2] == 3
    assert table.rule(2, cascade=True)["changes"][0]["field"] == "exists"


def test_a_units_extras_are_kept_by_name(table):
    table.post("/units", name="Escort", extras=["Ali", "Bert", "Col"], morale=1)
    hit = table.post("/hits", target="escort", wounds=2, reason="A shell")["number"]
    before = table.get("/units/escort")
    assert table.rule(hit, keep_tracks=True)["changes"] == []
    assert table.get("/units/escort") == before


def test_an_export_with_it_verifies_and_imports(year_later, tmp_path):
    table, turn = year_later
    table.rule(turn, "amend", keep_tracks=True, **DARK)
    export = table.request("GET", "/export").content
    with Server(f"sqlite:///{tmp_path}/other.sqlite") as other:
        answered(other.client.post("/api/v1/imports", content=export, headers=table.headers), 201)
        assert other.table(table.id).get("/characters/ada") == table.get("/characters/ada")


def test_the_play_in_between_is_weighed_as_the_table_saw_it(table):
    table.post("/characters", name="Ada", traits={"notice": "d8"})
    hit = table.post("/hits", target="ada", wounds=2, reason="A shell")["number"]
    table.post("/game-nights")
    roll = table.post("/rolls", character="ada", trait="notice", dice={"trait": [5], "wild": [1]})
    table.post("/game-nights")
    ruling = table.rule(hit, keep_tracks=True)
    assert (roll["roll"]["total"], ruling["affected"]) == (3, [])
    assert ruling["kept"] == [{"target": "ada", "track": "wounds", "ruled": 0, "held": 2}]
    table.restart()
    amended = table.rule(roll["number"], "amend", modifiers=[{"value": -1, "reason": "dusk"}])
    assert amended["becomes"] == {"total": 2, "outcome": "failure"}
    assert "Ada has 2 wounds." in table.request("GET", "/game-nights/1/recap").text
    verified(table)


def test_no_recap_in_between_reports_a_wound_that_nobody_had(year_later):
    table, turn = year_later
    table.post("/game-nights")
    table.rule(turn, "amend", keep_tracks=True, **DARK)
    for night in (0, 1):
        assert "Ada has a wound" not in table.request("GET", f"/game-nights/{night}/recap").text


def test_an_incapacitation_roll_in_between_stands(table):
    table.post("/characters", name="Ada")
    hit = table.post("/hits", target="ada", wounds=4, reason="A shell")["number"]
    fall = table.post("/characters/ada/incapacitation", dice={"trait": [6, 2], "wild": [1]})
    assert table.preview(hit)["falls"] == [fall["number"]]
    assert table.rule(hit, keep_tracks=True)["falls"] == []
    assert hero(table, "ada", "wounds", "injuries", "soak") == (4, ["injury until healed"], None)


def test_a_soak_that_falls_keeps_its_effects_at_its_own_place(table):
    table.post("/characters", name="Ada")
    hit = table.post("/hits", target="ada", wounds=2, reason="A shell")["number"]
    soak = table.post(f"/entries/{hit}/soak", dice={"trait": [5], "wild": [1]})["number"]
    roll = table.post("/rolls", character="ada", trait="agility", dice={"trait": [5], "wild": [1]})
    assert table.rule(hit, keep_tracks=True, cascade=True)["falls"] == [soak]
    assert table.rule(roll["number"], "amend")["becomes"]["total"] == 4
    assert hero(table, "ada", "wounds", "bennies") == (1, 2)


def test_a_soak_of_a_hit_that_is_made_lesser_leaves_the_wounds_that_it_left(table):
    dealt = shoot(take_the_field(table), 17)["number"]
    table.post(f"/entries/{dealt}/soak", dice={"trait": [5], "wild": [1]})
    roll = table.post(
        "/rolls", character="officer", trait="agility", dice={"trait": [5], "wild": [1]}
    )
    table.rule(dealt, "amend", modifiers=[{"value": 11}], keep_tracks=True)
    assert table.rule(roll["number"], "amend")["becomes"]["total"] == roll["roll"]["total"] == 3
    assert hero(table, "officer", "wounds") == 2
    verified(table)


def test_a_later_ruling_on_the_same_entry_without_it_lets_the_tracks_go(year_later):
    table, turn = year_later
    as_played = hero(table, "ada", "wounds", "supplies")
    table.rule(turn, "amend", keep_tracks=True, **DARK)
    let_go = table.rule(turn, "amend", **DARK)["number"]
    assert hero(table, "ada", "wounds", "supplies") == (1, 0)
    back = table.rule(turn, "amend", modifiers=[])["number"]
    assert hero(table, "ada", "wounds", "supplies") == as_played
    table.rule(back)
    table.rule(let_go)
    assert hero(table, "ada", "wounds", "supplies") == as_played
    verified(table)


def test_undoing_a_kept_hit_lets_go_of_its_fallen_soak_too(table):
    take_the_field(table).post("/hits", target="officer", wounds=1, reason="An old wound")
    dealt = shoot(table, 13)["number"]
    table.post(f"/entries/{dealt}/soak", dice=SUCCESS)
    table.rule(dealt, "amend", modifiers=[{"value": 0}], keep_tracks=True, cascade=True)
    assert hero(table, "officer", "wounds") == 2
    table.rule(dealt)
    assert hero(table, "officer", "wounds") == 1
    verified(table)


@pytest.mark.parametrize("keep_tracks", [True, False])
def test_a_soaked_hit_that_is_amended_and_amended_back_is_as_it_was(table, keep_tracks):
    dealt = shoot(take_the_field(table), 17)["number"]
    table.post(f"/entries/{dealt}/soak", dice=SUCCESS)
    roll = table.post("/rolls", character="officer", trait="agility", dice=SUCCESS)["number"]
    table.rule(dealt, "amend", modifiers=[{"value": 7}], keep_tracks=True)
    back = table.rule(dealt, "amend", modifiers=[{"value": 15}], keep_tracks=keep_tracks)
    assert (back["affected"], back["reworked"]) == ([], [])
    assert table.rule(roll, "amend")["becomes"]["total"] == 3
    assert hero(table, "officer", "wounds") == 2
    verified(table)


def test_the_bennies_that_a_game_night_gave_are_kept(table):
    table.post("/characters", name="Ada")
    raised = table.post("/characters/ada/changes", starting_bennies=5)["number"]
    table.post("/game-nights")
    table.post("/adjustments", target="ada", track="bennies", by=-4, reason="A long night")
    ruling = table.rule(raised, keep_tracks=True)
    assert (ruling["affected"], ruling["reworked"]) == ([], [])
    assert hero(table, "ada", "bennies") == 1
    verified(table)


def test_an_extra_who_is_kept_fit_was_not_put_down(table):
    dealt = shoot(take_the_field(table), 3, target="squad")["number"]
    table.rule(dealt, "amend", modifiers=[{"value": 12}], keep_tracks=True)
    assert table.get("/characters/ada/record")["put_down"] == []
    table.rule(dealt, "amend")
    assert len(table.get("/characters/ada/record")["put_down"]) == 1


def test_an_extra_whose_wound_was_kept_goes_with_his_joining(table):
    table.post("/units", name="Escort", extras=["Ali"])
    joined = table.post("/units/escort/changes", extras=["Ali", "Eli"])["number"]
    wounded = table.post("/units/escort/changes", fates={"Eli": "wounded"})["number"]
    table.rule(wounded, keep_tracks=True)
    assert table.get("/units/escort")["named_extras"] == {"Ali": "fit", "Eli": "wounded"}
    table.rule(joined, cascade=True)
    unit = table.get("/units/escort")
    assert (unit["named_extras"], sum(unit["extras"].values())) == ({"Ali": "fit"}, 1)
    assert verified(table)


def test_the_roll_for_a_fall_is_told_with_its_hit_though_that_is_struck_and_kept(table):
    table.post("/characters", name="Ada")
    for title, wounds in (("Old", 1), ("New", 3)):
        table.post("/missions", id=title.lower(), title=title, heroes=["ada"])
        hit = table.post("/hits", target="ada", wounds=wounds, reason="A shell")["number"]
        table.post(f"/missions/{title.lower()}/abort", reason="Too hot")
    table.rule(hit, keep_tracks=True)
    roll = table.post("/characters/ada/incapacitation", dice=SUCCESS)["number"]
    assert Outline(table.server.diary.open(table.id)).home(roll) == hit - 1
