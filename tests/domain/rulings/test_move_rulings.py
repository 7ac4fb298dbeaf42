"""Undo, amend and replay of moves, choices, expressions and incapacitation rolls."""

from tests.domain.firefight import (
    adjust,
    cause,
    choose,
    hero,
    hit,
    lines,
    move,
    muster,
    now,
    result,
    unit,
    verified,
)

SURE = [{"value": 10, "reason": "point blank"}]


def rulings(entry):
    return f"/entries/{entry['number']}/rulings"


def amend(table, entry, **corrections):
    return table.rule(entry["number"], "amend", **corrections)


def refused(table, status, entry, ruling="amend", **body):
    return table.refused(status, rulings(entry), ruling=ruling, reason="A slip.", **body)


def damage(entry):
    return entry["roll"]["dice"]["damage"]


def test_an_amended_target_takes_the_wounds_instead(table):
    muster(table).post("/vehicles", name="Lorry")
    strike = move(table, "strike", 10, target="bo", damage=[4, 5, 1])
    assert hero(table, "bo", "status") == "incapacitated"
    assert amend(table, strike, target="lorry")["draws"] == []
    assert (hero(table, "bo", "wounds"), table.get("/vehicles/lorry")["wounds"]) == (2, 2)
    assert now(table, strike)["status"] == "amended"


def test_a_move_cannot_be_turned_on_a_sheet_that_came_later(table):
    strike = move(muster(table), "strike", 10)
    table.post("/units", name="Raiders", side="enemy", extras=6)
    assert "joined the roster after" in refused(table, 409, strike, target="raiders")["detail"]


def test_damage_dice_that_grow_and_shrink_keep_their_faces(table):
    muster(table).post("/units", name="Horde", side="enemy", size=2, extras=20)
    strike = table.post("/moves", move="strike", character="ada", modifiers=SURE)
    grown = amend(table, strike, target="horde")
    assert damage(grown) == damage(strike) + [draw["face"] for draw in grown["draws"]]
    assert len(damage(grown)) == 5
    assert unit(table, "horde", "extras")["wounded"] == sum(face >= 5 for face in damage(grown))

    shrunk = amend(table, strike, target="a sniper")
    assert (damage(shrunk), unit(table, "horde", "extras")["wounded"]) == (damage(strike), 0)
    missed = amend(table, strike, modifiers=[{"value": -10}])
    assert "damage" not in missed["roll"]["dice"]
    again = amend(table, strike, target="horde", modifiers=SURE)
    assert (again["roll"]["dice"], again["draws"]) == (grown["roll"]["dice"], [])
    assert cause(refused(table, 409, strike, dice={"move": [6, 6]})) == "server-dice"
    assert verified(table).checked == 7


def test_the_tables_damage_dice_are_kept_and_the_server_adds_what_is_lacking(table):
    muster(table).post("/units", name="Horde", side="enemy", size=2, extras=20)
    strike = move(table, "strike", 10, damage=[6, 5, 4])
    grown = amend(table, strike, target="horde")
    assert (damage(grown)[:3], len(grown["draws"]), grown["source"]) == ([6, 5, 4], 2, "mixed")
    assert damage(amend(table, strike, target="a sniper")) == [6, 5, 4]
    assert verified(table).checked == 2


def test_the_stat_is_amended_only_where_the_player_picks_it(table):
    muster(table, ada={"stats": {"agile": 2}})
    act = move(table, "act", 8)
    amended = amend(table, act, stat="Проворно")
    assert (result(amended), lines(amended)) == ((10, "full"), [(2, "agile")])
    refused(table, 422, act, stat="agil")
    refused(table, 422, act, trait="vigor")
    refused(table, 422, move(table, "escape", 8), stat="smart")
    refused(table, 422, move(table, "rally", 10), target="bo")


def test_a_choice_stands_while_its_move_keeps_its_result_and_target(table):
    strike = move(muster(table), "strike", 7)
    ammo = choose(table, strike, "ammo")
    assert amend(table, strike, dice={"move": [4, 5]})["falls"] == []
    for change in ({"dice": {"move": [5, 5]}}, {"target": "bo"}):
        assert refused(table, 409, strike, **change)["falls"] == [ammo["number"]]

    full = amend(table, strike, modifiers=[{"value": 1}], cascade=True)
    assert hero(table, "ada", "supplies", "pending") == (3, [])
    table.rule(full["number"])
    assert (now(table, ammo)["status"], hero(table, "ada", "supplies")) == ("standing", 2)
    verified(table)


def test_a_miss_amended_to_a_partial_hit_has_its_effect_and_its_choice(table):
    rally = move(muster(table), "rally", 6)
    amend(table, rally, modifiers=[{"value": 1}])
    assert unit(table, "section", "morale") == 1
    assert "desertion" in now(table, rally)["options"]


def test_undoing_a_choice_opens_it_again_and_the_first_cannot_return_beside_a_second(table):
    strike = move(muster(table), "strike", 7)
    undone = table.rule(choose(table, strike, "ammo")["number"])
    assert (now(table, strike)["options"], hero(table, "ada", "supplies")) == (strike["options"], 3)
    spotted = choose(table, strike, "spotted")
    refused(table, 409, spotted)
    assert table.rule(undone["number"], cascade=True)["falls"] == [spotted["number"]]
    assert hero(table, "ada", "supplies", "conditions") == (2, [])


def test_the_damage_of_a_choice_is_amended_and_replayed(table):
    bullet = choose(table, move(muster(table), "rally", 7), "bullet", dice={"damage": [6, 6, 6]})
    amend(table, bullet, dice={"damage": [6, 1, 1]})
    assert hero(table, "ada", "wounds") == 1
    replayed = table.rule(bullet["number"], "replay")
    assert hero(table, "ada", "wounds") == sum(draw["face"] >= 4 for draw in replayed["draws"])
    assert verified(table).checked == 3


def test_a_soak_cancels_all_that_it_rolled_of_a_hit_amended_upwards(table):
    strike = move(muster(table), "strike", 10, "bo", target="ada", damage=[6, 1, 1])
    table.post(f"/entries/{strike['number']}/soak", dice={"trait": [6, 2], "wild": [1]})
    amend(table, strike, dice={"damage": [6, 6, 6]})
    assert hero(table, "ada", "wounds") == 1


def test_undoing_help_or_a_supply_leaves_later_moves_standing_and_says_so(table):
    muster(table, ada={"supplies": 0})
    found, helped = adjust(table, "ada", "supplies", by=1), move(table, "help", 10)
    escape, bandage = move(table, "escape", 6, "bo"), move(table, "bandage", 10)
    for basis, later in ((helped, escape), (found, bandage)):
        undone = table.rule(basis["number"])
        assert (undone["falls"], [a["entry"] for a in undone["affected"]]) == (
            [],
            [later["number"]],
        )
    assert result(now(table, escape)) == (7, "partial")
    assert result(amend(table, escape)) == (6, "miss")
    assert hero(table, "ada", "supplies") == 0


def test_a_replay_throws_new_dice_with_the_help_that_the_move_had(table):
    move(muster(table), "help", 10)
    strike = move(table, "strike", 6, "bo", damage=[1, 1, 1])
    ammo = choose(table, strike, "ammo")
    assert table.preview(strike["number"], "replay")["falls"] == [ammo["number"]]
    assert refused(table, 409, strike, "replay")["falls"] == [ammo["number"]]

    replayed = table.rule(strike["number"], "replay", modifiers=SURE, cascade=True)
    assert lines(replayed)[1:] == [(1, "helped by Ada"), (10, "point blank")]
    assert replayed["roll"]["total"] == 11 + sum(draw["face"] for draw in replayed["draws"][:2])
    assert (replayed["falls"], hero(table, "bo", "supplies")) == ([ammo["number"]], 3)
    assert verified(table).checked == 5


def test_an_expression_is_amended_replayed_and_undone(table):
    typed = table.post("/rolls", expression="s8+1", dice={"expression": [2, 1]})
    assert result(amend(table, typed, dice={"expression": [8, 1, 1]})) == (10, "raise")
    assert result(amend(table, typed, modifiers=[{"value": -3}])) == (7, "success")
    assert "expression" in refused(table, 422, typed, dice={"trait": [5], "wild": [2]})["detail"]
    assert result(amend(table, typed, dice={"expression": [7, 2]})) == (5, "success")

    drawn = table.post("/rolls", expression="s8+2d6!")
    amended = amend(table, drawn, modifiers=[{"value": 2}])
    assert (amended["roll"]["total"], amended["draws"]) == (drawn["roll"]["total"] + 2, [])
    refused(table, 409, drawn, dice={"expression": [5, 5]})
    refused(table, 409, table.post("/rolls", expression="s8"), dice={"trait": [5]})
    refused(table, 422, drawn, target="bo")
    replayed = table.rule(drawn["number"], "replay")
    assert (now(table, drawn)["status"], lines(replayed)) == ("replayed", [(2, "")])
    table.rule(replayed["number"])
    assert now(table, drawn)["roll"] == amended["roll"]
    assert verified(table).checked >= 10


def test_a_death_is_amended_replayed_and_falls_with_the_hit(table):
    shell = hit(muster(table), "bo", 2)
    died = table.post("/characters/bo/incapacitation", dice={"trait": [4], "wild": [1]})
    spared = amend(table, died, modifiers=[{"value": 3, "reason": "a surgeon"}])
    assert spared["changes"][0] == {
        "target": "bo", "field": "status", "before": "dead", "after": "incapacitated",
    }  # fmt: skip
    assert hero(table, "bo", "injuries", "unit") == (["injury until healed"], "section")
    refused(table, 422, died, trait="spirit")

    table.rule(died["number"], "replay", modifiers=[{"value": -100}])
    assert hero(table, "bo", "status", "injuries") == ("dead", [])
    assert table.rule(shell["number"], cascade=True)["falls"] == [died["number"]]
    assert hero(table, "bo", "status", "wounds") == ("wounded", 2)
    assert verified(table).checked >= 2


def test_amending_an_incapacitation_roll_weighs_its_reroll_again(table):
    muster(table, bo={"wounds": 4})
    died = table.post("/characters/bo/incapacitation", dice={"trait": [4], "wild": [1]})
    table.post(f"/entries/{died['number']}/reroll", dice={"trait": [5], "wild": [1]})
    amend(table, died, modifiers=[{"value": 2}])
    assert hero(table, "bo", "injuries", "conditions") == (["injury until healed"], [])
    amend(table, died, dice={"trait": [6, 3]})
    assert hero(table, "bo", "injuries", "bennies") == (["passing injury"], 2)
    verified(table)
