"""What changes a roll in a file's own program is on the sheet, and counts once."""

import pytest

from tests.api.importers.character_files import actor, savaged
from tests.api.importers.foundry.test_actors import OVERRIDE, change, effect, having, read
from tests.api.importers.spreadsheet.test_rosters import gm
from tests.api.importers.test_bestiary import thing
from tests.api.importers.test_dropped_figures import pike, truck, typed, webley
from tests.api.importers.test_roster_import import previewed, refused, send
from tests.table import answered

__all__ = ["gm"]

UNSHAKE, SOAK = "system.attributes.spirit.unShakeBonus", "system.attributes.vigor.soakBonus"
IGNORED, GLOBAL = "system.wounds.ignored", "system.stats.globalMods."


def quietly(gm, file):
    sheet, warnings = read(gm, file)
    assert warnings == []
    return sheet | {"bonuses": {each["to"]: each["value"] for each in sheet.get("bonuses", ())}}


def extra(*items, **fields):
    return having(items=items, wildcard=False, bennies={}, **fields) | {"type": "npc"}


def granting(name, *changes, kind="edge"):
    return thing(kind, name) | {"effects": [effect(*changes)]}


@pytest.mark.parametrize(
    ("path", "value", "field", "held"),
    [
        (UNSHAKE, 2, "bonuses", {"recovery": 2}),
        (SOAK, -1, "bonuses", {"soak": -1}),
        (IGNORED, 2, "ignores_wounds", 2),
        ("system.wounds.max", 5, "wound_limit", 5),
        ("system.initiative.hasHesitant", True, "hindrances", ["Hesitant"]),
        ("flags.swade.hardy", True, "edges", ["Level Headed", "Hardy"]),
    ],
)
def test_a_figure_typed_in_or_from_an_effect(gm, path, value, field, held):
    assert quietly(gm, typed(path, value))[field] == held
    assert quietly(gm, having(effect(change(path, value, OVERRIDE))))[field] == held


def test_global_modifiers(gm):
    values = {"trait": -1, "attack": 1, "damage": "+2", "targetAttack": -2, "spirit": 1, "ap": 2}
    faith = thing("skill", "Faith", die={"sides": 8}, attribute="spirit")
    charm = effect(*(change(GLOBAL + rolls, value) for rolls, value in values.items()))
    sheet = quietly(gm, having(charm, items=[faith]))
    assert sheet["bonuses"] == {
        "traits": -1, "attacks": 1, "damage": 2, "attacks_against": -2, "spirit": 1, "faith": 1,
    }  # fmt: skip
    assert sheet["weapons"][0]["ap"] == 2


@pytest.mark.parametrize("key", [SOAK, GLOBAL + "attack", "@Weapon{Sabre}[system.ap]"])
@pytest.mark.parametrize(
    "when", [{"duration": {"rounds": 3}}, {"system": {"conditionalEffect": True}}]
)
def test_a_bonus_that_does_not_always_hold_is_only_warned_of(gm, key, when):
    sheet, [warning] = read(gm, having(effect(change(key, 2), **when)))
    assert (sheet["bonuses"], sheet["weapons"][0]["ap"], key in warning) == ([], 0, True)


@pytest.mark.parametrize("kind", ["edge", "ability"])
@pytest.mark.parametrize(
    ("edge", "key", "gives"),
    [("Combat Reflexes", UNSHAKE, 2), ("Iron Jaw", SOAK, 2), ("Nerves of Steel", IGNORED, 1)],
)
def test_what_an_edge_gives_counts_once(gm, kind, edge, key, gives):
    def beyond(file):
        sheet = quietly(gm, file)
        assert edge in sheet["edges"]
        return sum(sheet["bonuses"].values()) + sheet["ignores_wounds"]

    own = granting(edge, change(key, gives), kind=kind)
    assert beyond(having(items=[own])) == 0
    assert beyond(having(items=[granting(edge, change(key, gives + 2), kind=kind)])) == 2
    assert beyond(having(effect(change(key, 1), name="Undead"), items=[own])) == 1
    for number, more in ((0, 0), (gives, 0), (gives + 1, 1)):
        file = typed(key, number)
        file["items"].append(thing(kind, edge))
        assert beyond(file) == more


def test_what_an_edge_does_not_give_here_is_kept(gm):
    ace = granting("Ace", change("@Skill{Stealth}[system.die.modifier]", 2))
    assert quietly(gm, having(items=[ace]))["traits"]["stealth"] == "d6+1"


def test_what_a_status_gives_counts_once(gm):
    changes = change("system.status.isDistracted", True, OVERRIDE), change(GLOBAL + "trait", -2)
    sheet = quietly(gm, having(effect(*changes, statuses=["distracted"])))
    assert (sheet["conditions"], sheet["bonuses"]) == (["distracted"], {})


@pytest.mark.parametrize(
    ("file", "limit"),
    [
        (actor(wounds={"max": 0}), 3),
        (extra(wounds={"max": 0}), 0),
        (extra(wounds={"value": 2, "max": 2}), 2),
        (extra(thing("ability", "Very Resilient"), wounds={"max": 0}), 2),
        (
            extra(granting("Resilient", change("system.wounds.max", 1), kind="ability"), wounds={}),
            1,
        ),
        (savaged(woundsMax=5, woundsBase=3), 5),
        (savaged(wildcard=False, wounds=0, woundsMax=3, woundsBase=3), 0),
        (savaged(wildcard=False, wounds=0, woundsMax=3, woundsBase=None), 0),
        (savaged(wildcard=False, wounds=1, abilities=[{"name": "Resilient"}]), 1),
        ("Name,Wounds,Max wounds\nAda,5,5\n", 5),
        ("Name,Wild Card,Edges,Status,Wounds\nAda,no,Resilient,wounded,1\n", 1),
    ],
    ids=lambda _: "",
)
def test_the_limit_of_wounds(gm, file, limit):
    sheet = quietly(gm, file)
    assert (sheet["wound_limit"], sheet["status"] == "incapacitated") == (limit, False)


def test_more_wounds_than_the_row_allows_are_refused_at_their_cell(gm):
    detail = refused(gm, "Name,Wounds,Wound limit\nAda,7,5\n")["detail"]
    assert "column B (Wounds)" in detail
    assert "from 0 to 6" in detail
    assert 'headed "Wound limit"' in refused(gm, "Name,Wounds\nAda,2/5\n")["detail"]


def sabre(*changes):
    return having(effect(*(change(f"@Weapon{{Sabre}}[system.{k}]", *v) for k, *v in changes)))


@pytest.mark.parametrize(
    ("file", "figures"),
    [
        (pike(actions={"traitMod": "+1"}, trademark=2, equipStatus=4), {"to_hit": 3}),
        (pike(actions={"skillMod": -1}, equipStatus=2), {"to_hit": -3}),
        (pike(bonusDamageDie=10, equipStatus=4), {"raise_die": "d10"}),
        (sabre(("damage", "@spi+d4", OVERRIDE)), {"damage": "spirit+d4"}),
        (sabre(("damage", "+d4"), ("actions.dmgMod", "2")), {"damage": "str+d6+d4+2"}),
        (sabre(("actions.traitMod", "+1"), ("actions.traitMod", "+1")), {"to_hit": 2}),
        (sabre(("ap", 2), ("bonusDamageDie", 2)), {"ap": 2, "raise_die": "d8"}),
        (webley({"toHitMod": 1}), {"to_hit": 1}),
        ("Name,Weapon,To hit,Raise die\nAda,Rifle (2d8),-1,d8", {"to_hit": -1, "raise_die": "d8"}),
        ("Name,Weapon\nAda,Rifle 2d8 +1 to hit", {"to_hit": 1, "damage": "2d8"}),
        ('Name,Weapon\nAda,"Axe (Str+d6, Athletics +1)"', {"to_hit": 1, "trait": "athletics"}),
        (
            'Name,Weapon\nAda,"Whip (Spirit+d6, raise d10)"',
            {"damage": "spirit+d6", "raise_die": "d10"},
        ),
        ('Name,Weapon\nAda,"Spear (Str+d6, 3/6/12)"', {"trait": "athletics"}),
    ],
    ids=lambda _: "",
)
def test_a_weapons_figures(gm, file, figures):
    assert quietly(gm, file)["weapons"][0].items() >= figures.items()


@pytest.mark.parametrize(
    "note",
    [
        "+2 to hit at short range",
        "-2 to hit if moving",
        "enemies are -2 to hit",
        "to hit 4+",
        "raise 1d6 poison",
        "AP 4 against vehicles",
        "RoF 3 if braced",
    ],
)
def test_a_weapons_figure_that_does_not_always_hold_is_only_warned_of(gm, note):
    sheet, [warning] = read(gm, f'Name,Weapon\nAda,"Rifle (2d8, {note})"')
    assert sheet["weapons"] == quietly(gm, "Name,Weapon\nAda,Rifle (2d8)")["weapons"]
    assert note in warning


@pytest.mark.parametrize(("enabled", "die"), [(True, "d12+4"), (False, None)])
def test_a_vehicles_strength_and_modifiers(gm, enabled, die):
    file = truck(attributes={"strength": {"die": {"sides": 12, "modifier": 4}, "enabled": enabled}})
    file["items"] = [thing("weapon", "Ram", damage="@str+d6")]
    file["effects"] = [effect(change(GLOBAL + "attack", 1), change(GLOBAL + "damage", 2))]
    sheet = quietly(gm, file)
    [ram] = sheet["weapons"]
    assert (sheet["strength"], ram["to_hit"], ram["damage"]) == (die, 1, "str+d6+2")


def test_the_bonus_of_a_field_of_knowledge(gm):
    file = savaged(skills=[{"name": "Lore (Sea)", "value": "d6", "mod": 2}])
    assert quietly(gm, file)["bonuses"] == {"lore (sea)": 2}


def test_typed_columns_of_bonuses(gm):
    file = "Name,Soak bonus,To hit,Ignored wounds,Bonuses\nAda,+2,1,1,unshake 2; -1 to Notice"
    sheet = quietly(gm, file)
    assert sheet["bonuses"] == {"recovery": 2, "notice": -1, "soak": 2, "attacks": 1}
    assert sheet["ignores_wounds"] == 1
    sheet, warnings = read(gm, "Name,Bonuses,Soak bonus\nAda,extra pay,lots")
    assert (sheet["bonuses"], len(warnings)) == ([], 2)
    sheet, [warning] = read(gm, "Name,Weapon,To hit\nAda,Rifle (2d8),1-")
    assert ("to_hit" in sheet["weapons"][0], "column C (To hit)" in warning) == (False, True)


@pytest.mark.parametrize(
    ("typed", "to"),
    [
        ("+2 to hit", "attacks"),
        ("+2 to soak rolls", "soak"),
        ("+2 to Notice rolls", "notice"),
        ("attacks against +2", "attacks_against"),
        ("Sapping +2", "sapping"),
        ("Parry +2", None),
        ("+2 to all rolls", None),
        ("Shoting +2", None),
    ],
)
def test_a_typed_bonus_is_to_a_roll_that_can_be_made_or_is_warned_of(gm, typed, to):
    sheet, warnings = read(gm, f"Name,Bonuses,Skills\nAda,{typed}; damage +1,Sapping d6")
    bonuses = {each["to"]: each["value"] for each in sheet["bonuses"]}
    assert (bonuses, len(warnings)) == (({to: 2, "damage": 1}, 0) if to else ({"damage": 1}, 1))


GIFTED = {
    "foundry": having(
        items=[
            thing("ability", "Hardy", description="<p>Hide like <b>oak</b>.</p>"),
            thing("power", "Ember", description="A spark.", pp=2, range="Smarts"),
        ],
        details={"biography": {"value": "Born at sea."}},
    ),
    "savaged.us": savaged(
        background="Born at sea.",
        abilities=[{"name": "Hardy", "description": "Hide like oak."}],
        abs=[
            {
                "powers": [
                    {"name": "Ember", "summary": "A spark.", "powerPoints": "2", "range": "Smarts"}
                ]
            }
        ],
    ),
}


@pytest.mark.parametrize("file", GIFTED.values(), ids=GIFTED)
def test_abilities_and_powers_are_text_and_an_enemys_stay_out_of_the_log(table, file):
    sheet = quietly(table, file)
    told = "Born at sea.\n\nHardy: Hide like oak.\n\nEmber (2 PP; Smarts): A spark."
    assert (sheet["biography"], "Hardy" in sheet["edges"]) == (told, True)
    answered(send(table, file, "?side=enemy"), 201)
    export = table.member("player").request("GET", "/export").text
    assert [word for word in ("like oak", "Ember", "spark") if word in export] == []
    assert "A spark." in table.request("GET", "/drafts").text


def test_long_descriptions_are_cut_before_any_name(gm):
    powers = [thing("power", f"Power {n}", description="word " * 400 * n) for n in range(9)]
    sheet, [warning] = read(gm, having(items=powers))
    assert all(f"Power {n}" in sheet["biography"] for n in range(9))
    assert "is cut" in warning


@pytest.mark.parametrize("kind", ["characters", "vehicles"])
def test_the_rosters_own_csv_brings_them_back(table, kind):
    gun = {"name": "Gun", "damage": "spirit+d6", "to_hit": -1, "raise_die": "d10"}
    weapons = [gun | {"spends": {"track": "supplies", "by": 2}}]
    bonuses = [{"to": "soak", "value": 2}, {"to": "notice", "value": -1}]
    table.post(
        "/characters", name="Ogre", wound_limit=6, wounds=5, ignores_wounds=1, bonuses=bonuses,
        weapons=weapons,
    )  # fmt: skip
    table.post("/characters", name="Thug", wild_card=False, edges=["Resilient"], wounds=1)
    table.post(
        "/vehicles", name="=Walker", strength="d12+2", toughness=14, armor=4, wounds=5,
        wrecked_at=6, weapons=weapons, side="enemy",
    )  # fmt: skip
    table.post("/vehicles", name="Cart", status="destroyed")
    other, export = table.another(), table.request("GET", f"/{kind}?format=csv&side=all").content
    found = previewed(other, export)
    assert (found["warnings"], "bonuses" in found["unused"]) == ([], False)
    answered(send(other, export), 201)
    assert other.items(f"/{kind}", side="all") == table.items(f"/{kind}", side="all")


def test_a_fault_in_a_table_of_vehicles_is_refused_at_its_cell(gm):
    detail = refused(gm, "name,wrecked_at,wounds\nJeep,4,some\n")["detail"]
    assert detail.startswith("Row 2, column C (wounds)")


def test_a_weapon_that_spends_an_unknown_track_is_kept(table):
    table.post("/rulebook", tracks=[{"name": "Fuel"}])
    gun = {"name": "Torch", "damage": "2d6", "spends": {"track": "fuel"}}
    table.post("/characters", name="Ada", weapons=[gun])
    sheet, [warning] = read(table.another(), table.request("GET", "/characters?format=csv").content)
    assert ("spends" in sheet["weapons"][0], "spends (Torch) is fuel" in warning) == (False, True)
