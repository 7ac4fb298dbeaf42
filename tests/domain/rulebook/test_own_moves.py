"""A table's own moves: their dice, outcomes, options, costs and odds."""

from fractions import Fraction

import icepool
import pytest

from domain.audit.verify import verify
from tests.domain.firefight import muster
from tests.rulebooks import AIR_WAR, dogfight, reasons, scramble


@pytest.fixture
def sky(table):
    return scramble(table)


def tracks(table):
    held = [table.get(path)["tracks"] for path in ("/characters/ada", "/vehicles/spitfire", "")]
    return held[0] | held[1] | held[2]


def test_a_move_has_its_own_stat_dice_cost_and_words(any_table):
    sky = scramble(any_table)
    entry = dogfight(sky, 7, 5, factors=["Out of the sun"])
    assert reasons(entry) == [("Flying", 2), ("Out of the sun", 2)]
    assert (entry["roll"]["outcome"], entry["roll"]["outcome_name"]) == ("kill", "A kill")
    assert entry["summary"] == (
        "Ada makes the move “Dogfight” (A kill, 16 with Flying): “He goes down in flames”; "
        "Spitfire's Ammunition goes down by 1; Ada's Kills goes up by 1; Ada has +1 on the next "
        "move."
    )
    assert "He goes down in flames" in sky.request("GET", "/book").text
    assert [each["number"] for each in sky.items("/entries", q="flames")] == [entry["number"]]
    assert reasons(dogfight(sky, 1, 1, stat="Nerve")) == [("Nerve", -1), ("Dogfight", 1)]
    sky.restart()
    assert tracks(sky) == {"stress": 1, "kills": 1, "ammunition": 2, "airframe": 3, "favours": 1}
    assert verify(sky.request("GET", "/export").content.splitlines).entries == sky.head


def test_a_cost_that_cannot_be_paid_refuses_the_move(sky):
    body = {"move": "dogfight", "stat": "flying"}
    assert "nobody here has any" in sky.refused(409, "/moves", character="bo", **body)["detail"]
    sky.post("/adjustments", target="spitfire", track="ammunition", to=0)
    assert "0 left, 1 needed" in sky.refused(409, "/moves", character="ada", **body)["detail"]
    assert "Flying, Nerve" in sky.refused(422, "/moves", character="ada", move="dogfight")["detail"]


def test_an_option_that_would_overdraw_a_track_is_not_offered(sky):
    first = dogfight(sky, 5, 5)
    assert first["options"] == ["holed", "close", "wingman"]
    chosen = sky.post(f"/entries/{first['number']}/choices", choices=["wingman"])
    assert chosen["summary"] == "Ada chooses “Your wingman saves you”; Favours goes down by 1."
    second = dogfight(sky, 5, 5)
    assert second["options"] == ["holed", "close"]
    sky.refused(409, f"/entries/{second['number']}/choices", choices=["wingman"])


def test_no_choice_waits_for_ever_and_none_is_paid_twice_from_one_purse(sky):
    dear = [{"id": id, "effects": [{"track": "favours", "by": -1}]} for id in "ab"]
    sky.post("/rulebook", moves=[{"id": "beg", "outcomes": [{"picks": 2, "options": dear}]}])
    path = f"/entries/{sky.post('/moves', move='beg', character='bo')['number']}/choices"
    assert sky.refused(409, path, choices=["a", "b"])["forceable"]
    sky.post("/adjustments", track="favours", to=0)
    assert sky.get("/characters/bo")["pending"][0]["picks"] == 0
    assert sky.post(path, choices=[])["summary"] == "Bo can pay for none of the options."


def test_advantage_drops_a_die_and_can_be_given_by_an_amend(sky):
    assert dogfight(sky, 1, 9, 6, advantage=1)["roll"]["total"] == 17
    plain = dogfight(sky, 1, 9)["number"]
    sky.rule(plain, "amend", advantage=-1, dice={"move": [1, 9, 2]})
    amended = sky.get(f"/entries/{plain}")
    assert (amended["roll"]["total"], amended["roll"]["expression"]) == (6, "3d10kl2")
    assert "with disadvantage" in amended["summary"]


@pytest.mark.parametrize("advantage", [-1, 0, 1])
@pytest.mark.parametrize(
    ("dice", "count", "sides", "plus"),
    [
        ("2d10", 2, 10, 0),
        ("2d6", 2, 6, 0),
        ("3d6+2", 3, 6, 2),
        ("d20", 1, 20, 0),
        ("d100", 1, 100, 0),
    ],
)
def test_the_odds_are_icepools(sky, dice, count, sides, plus, advantage):
    sky.post("/rulebook", moves=[AIR_WAR["moves"][0] | {"dice": dice, "text": dice}])
    pool = icepool.d(sides).pool(count + abs(advantage))
    total = (pool.highest(count) if advantage > 0 else pool.lowest(count)).sum() + plus + 2 - 1
    asked = {"character": "ada", "move": "dogfight", "stat": "flying", "modifier": -1}
    odds = sky.get("/odds", **asked, advantage=advantage)
    low, high = total.probability("<", 11), total.probability(">=", 16)
    found = {id: Fraction(each["exact"]) for id, each in odds["outcomes"].items()}
    assert found == {"bounced": low, "traded": 1 - low - high, "kill": high}
    assert Fraction(odds["success"]["exact"]) == 1 - low


def test_the_past_keeps_its_rules(sky):
    old = dogfight(sky, 5, 5)["number"]
    harder = [{"id": "lost", "text": "All is lost."}, {"id": "won", "from": 20}]
    sky.post("/rulebook", moves=[{"id": "dogfight", "name": "Scrap", "outcomes": harder}])
    sky.post(f"/entries/{old}/choices", choices=["holed"])
    sky.rule(old, "amend", dice={"move": [9, 9]}, cascade=True)
    assert sky.get(f"/entries/{old}")["summary"].startswith("Ada makes the move “Dogfight” (A kill")
    assert sky.post("/moves", move="scrap", character="bo")["roll"]["outcome"] == "lost"
    sky.post("/rulebook", moves=[{"id": "dogfight", "retired": True}])
    sky.refused(422, "/moves", move="dogfight", character="ada")
    assert verify(sky.request("GET", "/export").content.splitlines).entries == sky.head


def test_a_use_falls_with_its_definition_and_a_hero_does_not(sky):
    sky.post("/characters", name="Cy", tracks={"kills": 3}, stats={"nerve": 1})
    used = dogfight(sky, 9, 9)["number"]
    later = sky.post("/rulebook", edges=[{"name": "Lucky"}])["number"]
    needy = sky.post("/rulebook", moves=[{"id": "pray", "stats": ["nerve"], "outcomes": [{}]}])
    preview = sky.preview(3)
    assert (preview["falls"], later in preview["falls"]) == ([used, needy["number"]], False)
    assert "a rule that was defined in #3" in preview["fallen"][0]["reason"]
    sky.rule(sky.rule(3, cascade=True)["number"])
    assert sky.get("/characters/cy")["tracks"] == {"stress": 0, "kills": 3}


def test_damage_that_differs_by_outcome_takes_real_dice_and_never_refuses_after_a_draw(sky):
    outcomes = [
        {"id": "bad", "effects": [{"damage": {"dice": 3}, "on": "vehicle"}]},
        {"id": "good", "from": 7, "effects": [{"damage": {"dice": 1, "wounding_on": 2}}]},
    ]
    sky.post("/rulebook", moves=[{"id": "flak", "outcomes": outcomes}])
    flak = {"move": "flak", "character": "ada"}
    sky.post("/moves", **flak, dice={"move": [1, 1], "damage": [6, 4, 3]})
    assert (sky.get("/vehicles/spitfire")["wounds"], sky.get("/characters/ada")["wounds"]) == (2, 0)
    sky.refused(422, "/moves", **flak, dice={"damage": [7]})
    assert sky.post("/moves", **flak, dice={"damage": [1, 1]})["roll"]["damage"]["wounds"] <= 1


def test_a_copy_of_each_built_in_move_plays_as_it_does(table):
    muster(table).post("/hits", target="ada", wounds=1, reason="A sniper")
    built_in = table.get("/rulebook")["moves"]
    table.post(
        "/rulebook", moves=[m | {"id": f"my_{m['id']}", "name": f"My {m['id']}"} for m in built_in]
    )
    unit = table.items("/units")[0]["id"]
    for move in built_in:
        body = {"character": "ada", "force": True, "dice": {"move": [6, 6]}}
        body |= {"target": "ada" if move["id"] == "bandage" else unit}
        body |= {"stat": "brutal"} if move["any_stat"] else {}
        if move["id"] == "strike":
            body |= {"damage_dice": 1, "dice": {"move": [6, 6], "damage": [6]}}
        seen = []
        for name in (move["id"], f"my_{move['id']}"):
            entry = table.post("/moves", move=name, **body)
            effects = [{k: v for k, v in e.items() if k != "source"} for e in entry["events"][1:]]
            seen.append((entry["roll"]["total"], entry.get("options"), entry["owed"], effects))
            table.rule(entry["number"])
        assert seen[0] == seen[1], move["id"]


def test_a_rule_set_that_is_off_is_refused_and_unoffered_and_can_come_back(sky):
    for path, body in (
        ("/moves", {"move": "strike", "character": "ada"}),
        ("/missions", {"title": "Patrol", "heroes": ["ada"]}),
        ("/attacks", {"character": "ada", "target": "bo"}),
    ):
        assert sky.refused(409, path, **body)["type"].endswith("rule-set-off")
    assert [move["id"] for move in sky.get("/rulebook")["moves"]] == ["dogfight", "limp_home"]
    for path in ("", "/characters/ada", "/roster", "/board", "/vehicles/spitfire"):
        page = sky.client.get(f"/c/{sky.id}{path}", headers=sky.headers).text
        assert [w for w in ("Bennies", "Parry", "Brief a mission", "Supplies") if w in page] == []
        assert "Stress" in page or "Airframe" in page
    sky.post("/settings", rule_sets=["moves"])
    assert sky.post("/moves", move="act", character="ada", stat="flying")["roll"]["total"] >= 4
    assert sky.get("")["rule_sets"] == ["moves"]
