import pytest

from tests.domain.firefight import cause, hero, move, unit, verified
from tests.domain.skirmish import BAYONET, LEWIS, RIFLE, take_the_field


def ids(table, path, **params):
    return [sheet["id"] for sheet in table.items(path, **params)]


def test_the_lists_are_the_partys_unless_a_side_is_asked_for(table):
    take_the_field(table).post("/vehicles", name="Tank", side="enemy")
    table.post("/vehicles", name="Car")
    assert ids(table, "/characters") == ids(table, "/characters", side="allied") == ["ada", "bo"]
    assert ids(table, "/characters", side="enemy") == ["officer"]
    assert ids(table, "/characters", side="all") == ["ada", "bo", "officer"]
    assert (ids(table, "/vehicles"), ids(table, "/vehicles", side="enemy")) == (["car"], ["tank"])
    assert (ids(table, "/units"), ids(table, "/units", side="allied")) == (["squad"], [])


def test_an_enemy_has_no_rank_award_mission_or_player(table):
    take_the_field(table)
    assert hero(table, "officer", "side", "rank") == ("enemy", None)
    assert table.get("/entries/4")["summary"] == "Officer takes the field for the enemy."
    ranked = table.refused(422, "/characters", name="X", side="enemy", rank="Major")
    assert ranked["detail"].endswith("Put the rank in the name.")
    for path, body in [
        ("/awards", {"character": "officer", "promotion": True, "citation": "No."}),
        ("/missions", {"title": "Patrol", "heroes": ["officer"]}),
        ("/members", {"name": "Dana", "role": "player", "characters": ["officer"]}),
    ]:
        assert cause(table.refused(409, path, **body)) == "enemy"


def test_an_officer_who_was_entered_as_a_hero_can_change_sides(table):
    take_the_field(table).post("/characters", name="Oberst", rank="Colonel")
    contact = {"move": "contact", "character": "ada"}
    assert cause(table.refused(409, "/moves", **contact)) == "not-senior"
    table.member("player", ["oberst"]).refused(403, "/characters/oberst/changes", side="enemy")
    turned = table.post("/characters/oberst/changes", side="enemy")
    assert turned["summary"] == "Oberst is now on the enemy's side."
    assert not move(table, "contact", 2)["forced"]
    table.rule(turned["number"])
    assert hero(table, "oberst", "side", "rank") == ("allied", "Colonel")
    table.post("/missions", title="Patrol", heroes=["oberst"])
    assert cause(table.refused(409, "/characters/oberst/changes", side="enemy")) == "enemy"


@pytest.mark.parametrize(
    ("typed", "damage", "trait"),
    [
        ("2D8", "2d8", "shooting"),
        (" 2d6 + 1 ", "2d6+1", "shooting"),
        ("1d6+d6−1", "2d6-1", "shooting"),
        ("Str + 1d4", "str+d4", "fighting"),
        ("@str+d6x+2", "str+d6+2", "fighting"),
        ("Сила+к8", "str+d8", "fighting"),
        ("כוח+1ק6", "str+d6", "fighting"),
        ("3W10", "3d10", "shooting"),
    ],
)
def test_damage_as_people_write_it(table, typed, damage, trait):
    table.post("/characters", name="Ada", weapons=[{"name": "It", "damage": typed}])
    assert hero(table, "ada", "weapons") == [
        {"name": "It", "trait": trait, "damage": damage, "ap": 0, "shots": 1}
    ]


def test_bad_arms_are_refused(table):
    for damage in ("1-3d6", "2d7", "5", "d6-d4", "21d6", "2d6+", "2d6 2", "2d61", "2d6+101", "dd"):
        weapons = [{"name": "It", "damage": damage}]
        refusal = table.refused(422, "/characters", name="Ada", weapons=weapons)
        assert cause(refusal) == "unknown-damage", damage
    for problem, body in [
        ("unknown-trait", {"weapons": [RIFLE | {"trait": "Shoting"}]}),
        ("invalid", {"weapons": [RIFLE, RIFLE | {"name": "rifle"}]}),
        ("invalid", {"toughness": 2, "armor": 3}),
        ("invalid", {"vigor": "d6", "traits": {"Vigor": "d8"}}),
    ]:
        assert cause(table.refused(422, "/units", name="Squad", **body)) == problem


def test_undoing_one_change_of_arms_leaves_the_others(table):
    take_the_field(table)
    changes, pistol = "/characters/ada/changes", {"name": "Pistol", "damage": "2d6"}
    ada = table.member("player", ["ada"])
    first = ada.post(changes, weapons=[RIFLE, BAYONET, pistol], parry=9)
    assert first["summary"] == "The defences of Ada change; Ada gains Pistol."
    ada.post(changes, weapons=[RIFLE | {"ap": 0}, pistol], armor=1)
    ruling = table.rule(first["number"])
    assert {change["field"] for change in ruling["changes"]} == {"weapons", "fixed_parry"}
    assert hero(table, "ada", "weapons", "parry", "toughness") == (
        [RIFLE | {"ap": 0, "shots": 1}],
        6,
        6,
    )
    assert cause(table.refused(409, changes, armor=1, parry=None)) == "no-change"
    verified(table)


def test_a_figure_given_outright_stays_until_it_is_cleared(table):
    take_the_field(table, squad={"toughness": 9})
    table.post("/units/squad/changes", traits={"vigor": "d10", "fighting": None})
    assert unit(table, "squad", "vigor", "traits", "toughness") == ("d10", {"shooting": "d6"}, 9)
    table.post("/units/squad/changes", toughness=None)
    assert unit(table, "squad", "toughness", "fixed_toughness", "parry") == (7, None, 2)


def test_weapons_keep_the_order_that_they_are_given_in(table):
    take_the_field(table)
    told = []
    for weapons in ([BAYONET, RIFLE], [LEWIS, RIFLE]):
        told.append(table.post("/characters/ada/changes", weapons=weapons)["summary"])
        assert [w["name"] for w in hero(table, "ada", "weapons")] == [w["name"] for w in weapons]
    assert told == ["The sheet of Ada changes.", "Ada gains Lewis gun for Bayonet."]
    verified(table)


def test_what_an_enemy_could_not_have_done_is_pointed_out(table):
    turned = take_the_field(table).post("/characters/officer/changes", side="allied")
    table.post("/missions", title="Patrol", heroes=["officer"])
    table.post("/awards", character="officer", medal="MM", citation="Brave")
    assert [each["code"] for each in table.rule(turned["number"])["affected"]] == ["enemy"] * 2


def test_a_turncoats_deed_waits_for_nobody(table):
    take_the_field(table).post("/missions", id="m", title="Patrol", heroes=["ada"])
    table.post("/missions/m/deal", cards=["2S"])
    table.post("/missions/m/assignment", cards={"ada": "2S"})
    table.post("/missions/m/rolls", character="ada", trait="shooting", dice={"trait": [8, 5]})
    table.post("/missions/m/conclusion")
    assert len(table.get("")["deeds"]) == 1
    table.post("/characters/ada/changes", side="enemy")
    assert table.get("")["deeds"] == []


def test_the_factor_of_shaken_troops_is_not_told_as_the_condition(table):
    contact = move(take_the_field(table), "contact", 2, factors=["shaken"])
    roll = table.get(f"/entries/{contact['number']}", lang="ru")["roll"]
    assert roll["modifiers"][-1]["reason"] == "бойцы дрогнули"
