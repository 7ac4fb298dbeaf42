"""The enemy on the roster's pages, and every sheet's arms."""

import pytest
from playwright.sync_api import expect

from tests.api.importers.character_files import actor, written
from tests.api.importers.spreadsheet.test_arms import KNIFE, RIFLE, defences, weapons
from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, edit, options, roll, submit, unfold
from tests.api.web.pages.roster.test_roster import open_sheet
from tests.api.web.reading import laid_open

ARMS = [{"name": "Rifle", "damage": "2d8", "ap": 2}, {"name": "Knife", "damage": "Str+d4"}]


def typed(place, **fields):
    return {f"weapons.{place}.{field}": value for field, value in fields.items()}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_gm_adds_the_enemy_on_a_phone(room):
    gm = room.server.found()
    page = room.enter(gm, "/roster", viewport=PHONE)
    unfold(page, "open-add-enemy")
    assert fits(page)
    rifle, shooting = typed("#0", name="Rifle", damage="2d8", ap="2"), {"traits.shooting": "d8"}
    submit(page, "add-enemy", "Add the enemy", name="Kurt", wild_card="false", armor="1", **rifle)
    unfold(page, "open-form-enemy-unit")
    submit(page, "form-enemy-unit", "Form", name="Jäger", parry="5", **shooting, **rifle)
    unfold(page, "open-add-enemy-vehicle")
    submit(page, "add-enemy-vehicle", "Add the vehicle", name="A7V", toughness="20", armor="4")
    expect(page.locator("#enemy-tiles h3")).to_have_text(["Kurt", "Jäger", "A7V"])
    expect(page.locator("#sheet-a7v")).to_contain_text("20 (4)")
    expect(page.locator("#hero-tiles, #unit-tiles, #vehicle-tiles")).to_have_count(0)
    kurt, unit = gm.get("/characters/kurt"), gm.get("/units/jäger")
    assert (kurt["wild_card"], defences(kurt)) == (False, (2, 6, 1, None, None))
    assert (unit["traits"], unit["parry"]) == ({"shooting": "d8"}, 5)
    assert weapons(kurt) == weapons(unit) == [RIFLE]

    choice = {
        "name": "foes.json",
        "mimeType": "text/json",
        "buffer": written([actor(name="Orc")] * 2),
    }
    page.get_by_label("Character file").set_input_files(choice)
    submit(page, "import-roster", "Preview", side="enemy")
    for text in ("Enemy Wild Card", "Orc 2", "Toughness", "Sabre Str+d6"):
        expect(page.locator("#roster-preview .dossier").last).to_contain_text(text)
    assert fits(page)
    submit(page, "import-roster", "Add them")
    expect(page.locator("#enemy-tiles h3")).to_have_text(["Orc", "Orc 2", "Kurt", "Jäger", "A7V"])


def test_a_player_changes_their_arms_while_the_gm_does_too(room):
    gm = room.server.found()
    gm.post("/characters", name="Ann", parry=7, weapons=ARMS, edges=["Luck", "Elan"])
    page = open_sheet(room, gm.member("player", ["ann"]), "/characters/ann", viewport=PHONE)
    expect(page.locator("#edges-row .applied")).to_have_text(["Elan ✓"])
    edit(page, "defences", "defences", "Save", parry="", armor="2")
    expect(page.locator("#defences-row b")).to_have_text(["2", "7 (2)"])

    unfold(page, "edit-weapons")
    submit(page, "add-weapon", "Add", **typed("$place", name="Shotgun", damage="1-3d6"))
    expect(page.locator("#add-weapon .refusal")).to_contain_text("not a weapon's damage")
    expect(page.locator("#add-weapon [aria-invalid]")).to_have_value("1-3d6")
    submit(page, "add-weapon", "Add", **typed("$place", damage="3d6", ap="1", shots="2"))
    shotgun = page.locator("#edit-weapons details", has_text="Shotgun")
    shotgun.locator("summary").click()
    shotgun.get_by_label("Armour piercing").fill("")
    assert fits(page)
    gm.post("/characters/ann/changes", weapons=gm.get("/characters/ann")["weapons"][1:])
    caught_up(page, gm)
    form = shotgun.locator("form").get_attribute("id")
    submit(page, form, "Save")
    assert weapons(gm.get("/characters/ann")) == [KNIFE, ("Shotgun", "shooting", "3d6", 0, 2)]
    submit(page, form, "Remove")
    assert weapons(gm.get("/characters/ann")) == [KNIFE]


def test_the_gm_trains_a_unit_and_changes_sides(room):
    gm = room.server.found()
    gm.post("/units", name="Escort", traits={"fighting": "d6"})
    gm.post("/vehicles", name="Car")
    gm.post("/characters", name="Ann")
    page = open_sheet(room, gm, "/units/escort")
    edit(page, "traits", "traits", "Save", **{"traits.fighting": "", "traits.shooting": "d8"})
    assert gm.get("/units/escort")["traits"] == {"shooting": "d8"}
    for path in ("/vehicles/car", "/characters/ann"):
        page.goto(f"/c/{gm.id}{path}")
        edit(page, "name", "edit", "Save", side="enemy")
        expect(page.locator("#record > header")).to_contain_text("Enemy")


def test_a_fighter_rerolls_an_attack_and_recovers_on_their_sheet(room):
    gm = room.server.found()
    gm.post("/characters", name="Ann", weapons=ARMS)
    gm.post("/characters", name="Kurt", side="enemy", conditions=["shaken"])
    miss = gm.post("/attacks", character="ann", target="kurt", dice={"trait": [2], "wild": [2]})
    page = open_sheet(room, gm, "/characters/ann")
    submit(page, f"of-free_reroll-ann-{miss['number']}", "free")
    assert (gm.head, gm.get("/characters/ann")["bennies"]) == (miss["number"] + 1, 3)

    page.goto(f"/c/{gm.id}/characters/kurt")
    submit(page, "of-shake_off-kurt-0", "Shake it off")
    expect(page.locator("#record .stamp.shaken")).to_have_count(0)
    options(page, "roll", against="6")
    roll(page, "Vigor", 5, 2, within="#roll")
    assert gm.get(f"/entries/{gm.head}")["roll"]["outcome"] == "failure"


@pytest.fixture
def both_sides(table):
    for name, side in (("Ann", "allied"), ("Kurt", "enemy")):
        table.post("/characters", name=name, side=side, wounds=1, conditions=["shaken"])
        table.post("/vehicles", name=f"{name}'s car", side=side, wounds=1)
        table.post("/units", name=f"{name}'s men", side=side, extras=3)

    def main(path):
        return laid_open(table, path).partition("<main")[2]

    return main


def test_an_enemys_sheet_has_no_honours(both_sides):
    ann, kurt = both_sides("/characters/ann"), both_sides("/characters/kurt")
    for text in ("Private", "Service record", 'id="decorate"', 'id="promote"'):
        assert (text in ann, text in kurt) == (True, False), text
    assert 'class="stamp shaken"' in kurt


def test_the_partys_forms_offer_no_enemy(both_sides):
    briefing = both_sides("").partition('<form id="briefing"')[2].partition("</form>")[0]
    for shown in (briefing, *map(both_sides, ("/settings", "/vehicles/anns-car"))):
        assert ("Ann" in shown, "Kurt" in shown) == (True, False)


def test_a_ruling_tells_what_it_changes_of_arms(room):
    gm = room.server.found()
    gm.post("/units", name="Escort", weapons=ARMS[:1])
    weapons = [{"name": "Rifle", "damage": "2d10"}]
    change = {"side": "enemy", "armor": 2, "parry": 6, "traits": {"shooting": "d8"}}
    gm.post("/units/escort/changes", weapons=weapons, **change)
    page = room.enter(gm, f"/entries/{gm.head}?ruling=undo")
    unfold(page, "more-changes")
    rows = page.locator(".changes tbody tr").all_inner_texts()
    assert {" ".join(row.split()).removeprefix("Escort ") for row in rows} == {
        "Side enemy allied",
        "Traits Shooting: d8 —",
        "Fixed parry 6 —",
        "Armor 2 0",
        "Weapons Rifle 2d10 Shooting Rifle 2d8 Shooting · armour piercing \u20682\u2069",
    }
