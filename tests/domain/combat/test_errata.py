"""The corrected rules of combat, and entries that were stored before them."""

from pathlib import Path

import pytest

from tests.domain.firefight import cause, hero, now, unit, verified
from tests.domain.skirmish import HIT, LEWIS, RAISE, attack, damage, shoot
from tests.table import answered

SABRE = {"name": "Sabre", "trait": "fighting", "damage": "str+d8"}
VOLLEY = {"character": "squad", "target": "ada"}


def test_a_unit_fires_with_its_fit_extras_unless_the_gm_forces_it(field):
    field.post("/hits", target="squad", wounds=4, reason="A shell")
    refusal = field.refused(409, "/attacks", **VOLLEY, shots=3)
    assert (cause(refusal), refusal["forceable"]) == ("too-few-extras", True)
    assert not field.post("/attacks", **VOLLEY, shots=2)["forced"]
    assert field.post("/attacks", **VOLLEY, shots=6, force=True)["forced"]
    field.post("/units/squad/changes", weapons=[LEWIS])  # Each of the two has three shots.
    assert not field.post("/attacks", **VOLLEY, shots=6)["forced"]
    field.refused(409, "/attacks", **VOLLEY, shots=7)


def test_a_ruling_that_thins_a_unit_lists_its_volley(field):
    replacements = field.post("/units/squad/changes", extras=10)
    volley = field.post("/attacks", **VOLLEY, shots=8)
    [finding] = field.rule(replacements["number"])["affected"]
    assert (finding["entry"], finding["code"]) == (volley["number"], "too_few_extras")


@pytest.mark.parametrize(
    ("traits", "seat", "parry"),
    [
        ({"driving": "d8"}, "driver", 6),
        ({"piloting": "d12+2"}, "driver", 9),
        ({"boating": "d10", "driving": "d4"}, "driver", 7),
        ({"fighting": "d12"}, "driver", 2),
        ({"driving": "d8"}, "commander", 2),
    ],
)
def test_a_vehicles_parry_is_its_drivers(field, traits, seat, parry):
    field.post("/characters", name="Hans", side="enemy", traits=traits)
    field.post("/vehicles", name="Truck", side="enemy", crew={"hans": seat})
    assert field.get("/vehicles/truck")["parry"] == parry
    assert field.get("/odds", character="ada", target="truck", weapon="Bayonet")["against"] == parry
    assert attack(field, target="truck", weapon="Bayonet")["roll"]["against"] == parry
    field.post("/hits", target="hans", wounds=4, reason="A shell")
    assert attack(field, target="truck", weapon="Bayonet")["roll"]["against"] == 2


def test_damage_that_equals_a_vehicles_toughness_reminds_the_gm_of_a_control_roll(field):
    field.post("/vehicles", name="Truck", side="enemy", toughness=12, armor=3)
    owed = [shoot(field, total, target="truck")["owed"] for total in (9, 10, 14)]
    assert owed == [None, *["The GM calls for a control roll for Truck."] * 2]
    assert shoot(field, 14)["owed"] is None


@pytest.mark.parametrize(
    ("strength", "weapon", "dice"),
    [
        ("d4", "str+d8", [4, 4]),
        ("d6", "str+2d8+1", [6, 6, 6]),
        ("d10", "str+d8", [10, 8]),
        ("d4", "2d8", [8, 8]),
    ],
)
def test_a_strength_weapons_die_is_at_most_the_strength_die(field, strength, weapon, dice):
    arms = [SABRE | {"damage": weapon}]
    field.post("/characters/ada/changes", traits={"strength": strength}, weapons=arms)
    dealt = damage(field, attack(field, RAISE, against=4))
    assert list(dealt["events"][0]["dice"]) == dice
    assert {draw["sides"] for draw in dealt["draws"] if draw["pool"] == "bonus"} == {6}


@pytest.fixture
def stored(table):
    """Played before the errata: see the summaries of its entries."""
    export = (Path(__file__).parents[2] / "fixtures/format-1-before-errata.jsonl").read_bytes()
    sent = table.client.post("/api/v1/imports", content=export, headers=table.headers)
    return table.server.table(answered(sent, 201)["id"])


def test_what_was_stored_stands_through_a_ruling_before_it(stored):
    sheets, told = stored.items("/characters", side="all"), stored.items("/entries")[8:]
    ruling = stored.rule(8, "amend", cards=["AS", "QS", "BJ", "2S"])
    assert (ruling["falls"], ruling["affected"], ruling["reworked"]) == ([], [], [])
    assert stored.items("/characters", side="all") == sheets
    assert [now(stored, each)["summary"] for each in told] == [each["summary"] for each in told]
    assert now(stored, {"number": 12})["summary"] == "Squad takes 14 wounds (A shell)."
    assert hero(stored, "officer", "bennies") == 3
    assert stored.get("/characters/officer", at=8)["bennies"] == 3
    assert unit(stored, "squad", "extras")["wounded"] == 2
    verified(stored)


def test_what_was_stored_is_ruled_on_as_it_was_made(stored):
    dealt = stored.rule(8, "amend", cards=["AS", "QS", "BJ", "2S"])
    assert "BenniesChanged" not in {event["type"] for event in dealt["events"]}
    assert stored.rule(9, "amend", dice=HIT | {"trait": [3]})["roll"]["against"] == 2
    stored.rule(10, "replay", cascade=True)
    again = stored.get("/entries/10")
    assert (again["events"][0]["dice"], again["owed"]) == ([4, 8], None)


def test_a_ruling_gives_no_addition_to_a_fight_that_was_played_without_them(table):
    """Ada is Distracted, and her target is Vulnerable and Shaken, with Hardy and Iron Jaw."""
    export = (Path(__file__).parents[2] / "fixtures/format-2-before-additions.jsonl").read_bytes()
    sent = table.client.post("/api/v1/imports", content=export, headers=table.headers)
    stored = table.server.table(answered(sent, 201)["id"])
    assert stored.rule(7, "amend", dice={"trait": [6], "wild": [2]})["affected"] == []
    stored.rule(8, "amend", modifiers=[{"value": 4}])
    stored.rule(9, "amend", dice={"trait": [3], "wild": [1]})
    assert [stored.get(f"/entries/{n}")["roll"]["total"] for n in (7, 8, 9)] == [6, 6, 3]
    assert stored.get("/characters/officer")["wounds"] == 1
