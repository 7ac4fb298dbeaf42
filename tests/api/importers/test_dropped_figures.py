"""A figure that changes a roll and is not applied gets a warning, with its sheet's name."""

import pytest

from tests.api.importers.character_files import actor, savaged, vehicle
from tests.api.importers.foundry.test_actors import OVERRIDE, change, effect, having, read
from tests.api.importers.spreadsheet.test_rosters import gm
from tests.api.importers.test_bestiary import armor, calculating, thing
from tests.api.importers.test_roster_import import previewed

__all__ = ["gm"]


def typed(path, value):
    sheet = actor()
    *way, last = path.split(".")
    holder = sheet
    for name in way:
        holder = holder.setdefault(name, {})
    holder[last] = value
    return sheet


def pike(**fields):
    return having(items=[thing("weapon", "Pike", damage="@str+d8", **fields)])


def webley(profile=None, **fields):
    profiles = [{"damage": "2d6", "skillName": "Shooting", **(profile or {})}]
    return savaged(weapons=[{"name": "Webley", "damage": "2d6", "profiles": profiles, **fields}])


def truck(**fields):
    sheet = vehicle()
    sheet["system"] |= {"handling": 0, **fields}
    return sheet


def assert_warns(gm, file, *words):
    sheet, [warning] = read(gm, file)
    assert warning.startswith(f"{sheet['name']}: ")
    assert [word for word in words if word not in warning] == []


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("system.attributes.vigor.unStunBonus", -1),
        ("system.attributes.vigor.bleedOut.modifier", 2),
        ("system.attributes.agility.wild-die.sides", 10),
        ("system.fatigue.ignored", 1),
        ("system.woundsOrFatigue.ignored", 1),
        ("system.details.parryBaseSwid", "athletics"),
        ("system.details.toughnessTrait", "spirit"),
        ("system.details.conviction.active", "true"),
        ("flags.swade.jokerBonus", 4),
    ],
)
def test_a_figure_of_a_foundry_actor_typed_in_or_from_an_effect(gm, path, value):
    figure = path.removeprefix("system.")
    assert_warns(gm, typed(path, True if value == "true" else value), f"{figure} is {value}.")
    assert_warns(gm, having(effect(change(path, value, OVERRIDE))), "Charm", f"{value} for {path}")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("@Skill{Stealth}[system.wild-die.sides]", "2"),
        ("system.stats.globalMods.damage", "1d4"),
        ("data.stats.parry.modifier", "1"),
    ],
)
def test_an_effect_on_a_weapon_a_skill_or_all_attacks(gm, key, value):
    assert_warns(gm, having(effect(change(key, value))), f"{value} for {key}")


@pytest.mark.parametrize(
    ("file", "said"),
    [
        (pike(bonusDamageDie=20), "raise_die (Pike) is d20"),
        (pike(bonusDamageDice=2), "bonusDamageDice (Pike) is 2"),
        (pike(actions={"traitMod": "+1d4"}), "to_hit (Pike) is +1d4"),
        (typed("system.attributes.vigor.soakBonus", 500), "soak is +500"),
        (pike(isHeavyWeapon=True), "isHeavyWeapon (Pike) is true"),
        (pike(minStr="d8"), "minStr (Pike) is d8"),
        (
            pike(actions={"additional": {"a": {"name": "Charge", "modifier": "+4"}}}),
            "Charge) is +4",
        ),
        (having(items=[armor(4, isHeavyArmor=True)]), "isHeavyArmor (Thing) is true"),
        (having(items=[thing("shield", cover=-2, equipStatus=3)]), "cover (Thing) is -2"),
        (
            having(items=[thing("skill", "Faith", die={"sides": 8}, **{"wild-die": {"sides": 8}})]),
            "wild-die.sides (Faith) is 8",
        ),
        (actor(stats={"size": 6}), "stats.size is 6"),
        (truck(handling=-2), "handling is -2"),
        (truck(wounds={"ignored": 1}), "wounds.ignored is 1"),
        (webley({"additionalDamage": "+d4"}), "additionalDamage (Webley) is +d4"),
        (webley({"ap_vs_rigid_armor_only": 2}), "ap_vs_rigid_armor_only (Webley) is 2"),
        (webley({"name": "Butt", "damage": "Str+d4"}), "damage (Webley, Butt) is Str+d4"),
        (webley(minStr="d6"), "minStr (Webley) is d6"),
        (savaged(woundsMax=40), "woundsMax is 40"),
        (savaged(heavyArmor=True), "heavyArmor is true"),
        (
            having(
                effect(change("system.attributes.vigor.unStunBonus", 2), name="Combat Reflexes"),
                items=[thing("edge", "Combat Reflexes")],
            ),
            "2 for system.attributes.vigor.unStunBonus",
        ),
        ("Name,Wild Die\nAda,d8\n", "Wild Die is d8"),
        ('Name,Weapon\nAda,"Rifle (2d8, Parry -1, scoped)"\n', 'note "Parry -1"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_other_figures_of_each_format(gm, file, said):
    assert_warns(gm, file, said)


@pytest.mark.parametrize(
    "file",
    [
        pike(actions={"traitMod": "+0", "additional": {}}, bonusDamageDie=6, minStr="d4"),
        actor(details={"parryBaseSwid": "fighting", "toughnessTrait": "vigor"}),
        actor(
            details={"parryBaseSwid": "faith", **calculating(False)}, stats={"parry": {"value": 5}}
        ),
        having(items=[thing("edge", "Nerves of Steel")], wounds={"max": 3, "ignored": 1}),
        having(effect(change("@Weapon{Sabre}[system.weight]", 1), change("system.pace.ground", 2))),
        having(effect(change("system.attributes.vigor.soakBonus", 2), disabled=True)),
        webley({"toHitMod": 0, "additionalDamage": "", "heavy_weapon": False}, minStr=""),
        "Name,Wild Die,To hit\nAda,d6,0\n",
    ],
    ids=lambda _: "",
)
def test_what_changes_no_roll_gets_no_warning(gm, file):
    assert read(gm, file)[1] == []


def test_unused_lists_only_what_has_a_value(gm):
    blank = {"notes": " ", "goals": None, "currency": 0, "species": {"name": ""}, "list": [False]}
    found = previewed(gm, actor(details=blank) | {"img": "", "sort": 0, "folder": "f1"})
    assert set(found["unused"]) == {
        "folder",
        "items[]: Untrained (skill)",
        "flags",
    }
    found = previewed(gm, savaged(age="", xp=0, cyberware=[], race="Human"))
    assert {"age", "xp", "cyberware", "race"} & set(found["unused"]) == {"race"}
    assert previewed(gm, "Name,Player,Notes,Pay,\nAda,Dana,,-,-\n")["unused"] == ["Player"]
