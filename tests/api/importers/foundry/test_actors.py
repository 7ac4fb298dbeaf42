"""A Foundry actor comes in as Foundry shows it, or the preview says where it does not."""

import copy
import random

import pytest

from tests.api.importers.character_files import actor, vehicle
from tests.api.importers.test_roster_import import places, previewed, send
from tests.table import answered

CUSTOM, MULTIPLY, ADD, DOWNGRADE, UPGRADE, OVERRIDE = range(6)
SMARTS = "system.attributes.smarts.die.sides"  # A d6.
STEALTH = "@Skill{Stealth}[system.die.modifier]"  # d6-1


def change(key, value, mode=ADD, priority=None):
    return {"key": key, "value": str(value), "mode": mode, "priority": priority}


def effect(*changes, **fields):
    return {"name": "Charm", "disabled": False, "transfer": True, "changes": [*changes], **fields}


def item(*effects, **fields):
    return {"_id": "a1", "name": "Amulet", "type": "gear", "effects": [*effects], **fields}


def skill(name, sides, modifier=0, **fields):
    die = {"sides": sides, "modifier": modifier}
    return {"name": name, "type": "skill", "system": {"die": die}, **fields}


def having(*effects, items=(), under="system", **fields):
    sheet = actor(under, **fields)
    return sheet | {"effects": [*effects], "items": [*sheet["items"], *items]}


def read(table, file):
    found = previewed(table, file)
    [sheet] = found["characters"] + found["vehicles"]
    return sheet, found["warnings"]


@pytest.mark.parametrize(
    ("changes", "die"),
    [
        ([change(SMARTS, "+2")], "d8"),
        ([change("data.attributes.smarts.die.sides", 4)], "d10"),
        ([change(SMARTS, -4)], "d4"),
        ([change(SMARTS, 10)], "d12+2"),
        ([change(SMARTS, 8, UPGRADE), change(SMARTS, 4, UPGRADE)], "d8"),
        ([change(SMARTS, 8, DOWNGRADE), change(SMARTS, 6)], "d8"),
        ([change(SMARTS, 2), change(SMARTS, 2, MULTIPLY)], "d12+1"),
        ([change(SMARTS, 4, OVERRIDE), change(SMARTS, 4)], "d4"),
        ([change(SMARTS, 4, OVERRIDE, priority=0), change(SMARTS, 4)], "d8"),
        ([change(SMARTS, 4, OVERRIDE), change(SMARTS, 10, OVERRIDE)], "d10"),
        ([change("system.attributes.smarts.die.modifier", -1)], "d6-1"),
        ([{"key": SMARTS, "type": "override", "value": 12}], "d12"),
    ],
)
def test_changes_apply_in_foundrys_modes_and_order(table, changes, die):
    for file in (having(effect(*changes)), having(items=[item(effect(*changes))])):
        hero, warnings = read(table, file)
        assert (hero["traits"]["smarts"], warnings) == (die, [])


def test_the_actors_own_effects_come_before_its_items(table):
    own, lent = (effect(change(SMARTS, sides, OVERRIDE), name=f"d{sides}") for sides in (4, 10))
    assert read(table, having(own, items=[item(lent)]))[0]["traits"]["smarts"] == "d10"


def test_effects_reach_skills_bennies_and_power_points(table):
    boons = effect(
        change(STEALTH, 2),
        change(STEALTH, 1, OVERRIDE),
        change("@skill{ r7 }[data.die.sides]", 2),
        change("system.bennies.max", 1),
        change("system.powerPoints.general.max", 5),
        change("system.stats.speed.value", 1),
    )
    found = previewed(table, having(boons, items=[skill("Riding", 12, _id="r7")]))
    [hero] = found["characters"]
    assert (hero["traits"]["stealth"], hero["traits"]["riding"]) == ("d6+3", "d12+1")
    assert (hero["starting_bennies"], hero["full_power_points"], found["warnings"]) == (3, 15, [])
    assert "effects[]: Charm (system.stats.speed.value)" in found["unused"]
    gift = effect(change("system.powerPoints.Gift.max", 15))
    assert read(table, having(gift, powerPoints={}))[0]["full_power_points"] == 15


def test_only_effects_in_force_count_and_each_once(table):
    boost = effect(change(SMARTS, 2))
    copied, off = boost | {"origin": "Actor.x.Item.a1"}, {"disabled": True}
    swade_2 = {"_stats": {"systemVersion": "2.4.2"}}
    for file, die, warned in (
        (having(boost | off, items=[item(boost | off, boost | {"transfer": False})]), "d6", 0),
        (having(boost | {"transfer": False}), "d8", 0),
        (having(boost, items=[item(boost)]), "d10", 0),
        (having(copied, items=[item(boost)]), "d8", 1),
        (having(copied, items=[item(boost)], under="data"), "d8", 0),
        (having(copied | off, items=[item(boost)]) | swade_2, "d6", 0),
    ):
        hero, warnings = read(table, file)
        assert (hero["traits"]["smarts"], len(warnings)) == (die, warned)


@pytest.mark.parametrize(
    "odd",
    [
        effect(change(SMARTS, "@str + 2")),
        effect(change(SMARTS, 2, CUSTOM)),
        effect(change(SMARTS, 2, 9)),
        effect(change("system.attributes.smart.die.sides", 2)),
        effect(change("@Skill{Sailing}[system.die.sides]", 2)),
        effect(change("system.stats.globalMods.bennyTrait", 1)),
        effect(change("system.status.isIncapacitated", "maybe", OVERRIDE)),
        effect(change(STEALTH, 2), flags={"swade": {"conditionalEffect": True}}),
        effect(change(STEALTH, 2), system={"conditionalEffect": True}),
        effect(7),
    ],
)
def test_an_effect_that_cannot_be_worked_out_is_named_and_changes_nothing(table, odd):
    hero, [warning] = read(table, having(odd))
    assert hero == read(table, actor())[0]
    assert "Юрий Орлов" in warning
    assert '"Charm"' in warning


def test_a_passing_effect_applies_with_a_warning(table):
    hero, [warning] = read(table, having(effect(change(SMARTS, 2), duration={"rounds": 5})))
    assert hero["traits"]["smarts"] == "d8"
    assert "passes in Foundry" in warning


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (effect(statuses=["incapacitated", "bleeding-out"]), ("incapacitated", ["bleeding"])),
        (effect(change("data.status.isIncapacitated", "true", OVERRIDE)), ("incapacitated", [])),
        (effect(flags={"core": {"statusId": "incapacitated"}}), ("incapacitated", [])),
        (effect(statuses=["incapacitated"], disabled=True), ("wounded", [])),
        (effect(statuses=["dead", "incapacitated"]), ("dead", [])),
        (effect(statuses=["on-fire", "shaken"]), ("wounded", ["shaken", "on fire"])),
    ],
)
def test_statuses(table, status, expected):
    hero, warnings = read(table, having(status))
    assert ((hero["status"], hero["conditions"]), warnings) == (expected, [])


@pytest.mark.parametrize(
    ("items", "faith", "warned"),
    [
        ([skill("Faith", 16, 1)], "d12+3", 0),
        ([skill("Faith", 2)], "d4", 0),
        ([skill("Faith", 1)], "d4-3", 1),
        ([skill("Faith", 7)], "d6", 1),
        ([skill("Faith", 8, 99)], "d8+20", 1),
        ([skill("Faith", None)], "d4", 1),
        ([skill("Faith", 8, "@wis")], "d8", 1),
        ([skill("Faith", 4), skill("faith", 10), skill("Faith", 10)], "d10", 1),
        ([skill("", 8), skill("x" * 101, 8), skill("Vigor", 4), {"type": "edge"}, 3], None, 5),
        ([{"type": "armor"}, skill("Ungeübt", 4, system={"swid": "unskilled-attempt"})], None, 0),
    ],
)
def test_an_odd_item_does_not_cost_the_actor(table, items, faith, warned):
    hero, warnings = read(table, having(items=items))
    assert (hero["traits"].pop("faith", None), len(warnings)) == (faith, warned)
    assert hero == read(table, actor())[0]


@pytest.mark.parametrize("under", ["data", "system"])
def test_a_character_is_a_wild_card_whatever_its_flag_says(table, under):
    hero, warnings = read(table, actor(under, wildcard=False) | {"type": "character"})
    assert (hero["wild_card"], hero["bennies"], hero["status"]) == (True, 5, "wounded")
    assert warnings == []


@pytest.mark.parametrize(("kind", "wild"), [("npc", False), ("character", True)])
def test_with_no_flag_only_a_character_is_a_wild_card(table, kind, wild):
    sheet = actor() | {"type": kind}
    del sheet["system"]["wildcard"]
    assert read(table, sheet)[0]["wild_card"] is wild


def test_an_extra_stays_one(table):
    extra = having(wildcard=False, fatigue={"value": 0, "max": 2}, wounds={"value": 0, "max": 0})
    extra["type"] = "npc"
    answered(send(table, extra), 201)
    [hero] = table.items("/characters")
    assert (hero["wild_card"], hero["bennies"], hero["status"]) == (False, 0, "fit")
    down, warnings = read(
        table.another(), extra | {"effects": [effect(statuses=["incapacitated"])]}
    )
    assert (down["status"], down["wounds"], warnings) == ("incapacitated", 1, [])


def test_one_who_stands_in_foundry_stands_here(table):
    tough = effect(change("system.wounds.max", 1))
    hero, warnings = read(table, having(tough, wounds={"value": 4, "max": 3}))
    assert (hero["status"], hero["wounds"], len(warnings)) == ("wounded", 4, 0)


def test_a_vehicle_has_its_own_number_of_wounds(table):
    tank = vehicle(4)
    tank["system"]["wounds"]["max"] = 5
    for effects, expected in (
        ([], ("damaged", 4, 6)),
        ([effect(change("system.wounds.max", -2))], ("wrecked", 4, 4)),
        ([effect(statuses=["wrecked"])], ("wrecked", 6, 6)),
    ):
        sheet, _ = read(table, tank | {"effects": effects})
        assert (sheet["status"], sheet["wounds"], sheet["wrecked_at"]) == expected


def test_no_wrong_value_in_an_item_or_an_effect_refuses_the_actor(table):
    odd = [None, True, -1, 1.5, 10**30, "", " ", "{x}\x00", "x" * 500, [], [[]], [1], {}, {"a": {}}]
    boost = effect(change(SMARTS, 2), change(STEALTH, 1), statuses=["prone"], origin="Item.b")
    parts = [copy.deepcopy(boost), item(boost, type="edge"), skill("Faith", 8)]
    arms = {"damage": "2d6", "trademark": 1, "bonusDamageDie": 8, "actions": {"traitMod": "+1"}}
    parts.append(
        item(effect(change("@Weapon{a1}[system.damage]", "+1")), type="weapon", system=arms)
    )
    parts.append(item(type="power", system={"description": "A spark.", "pp": 1, "range": "Self"}))
    luck = random.Random(12)
    for place in range(len(list(places(parts)))):
        changed = copy.deepcopy(parts)
        holder, key = list(places(changed))[place]
        holder[key] = luck.choice(odd)
        previewed(table, having(changed[0], items=changed[1:]))


def test_one_who_is_out_from_fatigue_or_past_a_low_maximum_is_out_here(table):
    tired, _ = read(table, having(status={"isIncapacitated": True}))
    assert (tired["wounds"], tired["fatigue"]) == (1, 3)
    frail, warnings = read(table, having(wounds={"value": 2, "max": 1}))
    assert (frail["status"], frail["wound_limit"], warnings) == ("incapacitated", 1, [])


def test_a_translated_skill_is_known_by_its_id(table):
    fighting = skill("Kämpfen", 8)
    fighting["system"]["swid"] = "fighting"
    assert read(table, having(items=[fighting]))[0]["traits"]["fighting"] == "d8"


def test_an_actor_with_endless_skills_or_changes_is_refused(table):
    for file, cause in (
        (having(items=[skill("Unskilled Attempt", 4)] * 401), "over 400 skills"),
        (having(effect(*[change(SMARTS, 0)] * 501)), "over 500 changes"),
    ):
        assert cause in answered(send(table, file), 422)["detail"]
