"""A night is prepared in private and played from drafts, and a player brings a hero."""

import pytest
from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import press, preview, submit, unfold
from tests.past_play import muster

GUNS = [{"name": name, "trait": "shooting", "damage": "2d6", "ap": 1} for name in "ABC"]


def test_a_night_is_drafted_unseen_and_played_with_a_tap_each(room):
    gm = muster(room.server.found())
    head, phone = gm.head, room.enter(gm.member("player", ["malone"]), "", PHONE)
    page = room.enter(gm, "/desk")
    unfold(page, "open-draft-mission")
    submit(page, "draft-mission", "Keep as a draft", title="The tower")
    unfold(page, "open-add-enemy")
    submit(page, "add-enemy", "Keep as a draft", name="Ghoul", biography="It fears salt.")
    [mission, _] = gm.items("/drafts")
    unfold(page, f"open-private-{mission['id']}")
    submit(page, f"private-{mission['id']}", "Save", **{"note.text": "The priest lies."})
    expect(page.locator("#notes")).to_contain_text("The priest lies.")
    assert gm.head == head

    page.locator("#sheets").get_by_label("How many").fill("2")
    press(page.locator("#sheets"), "Bring in")
    press(page.locator("#missions"), "Brief it")
    page.wait_for_url(f"**/c/{gm.id}")
    for screen in (page, phone):
        expect(screen.locator("main")).to_contain_text("The tower")
    assert [foe["name"] for foe in gm.items("/characters", side="enemy")] == ["Ghoul", "Ghoul 2"]
    for path, words in (("characters/ghoul-2", "fears salt"), ("missions/the-tower", "priest")):
        for screen in (page, phone):
            screen.goto(f"/c/{gm.id}/{path}")
        expect(page.locator("main")).to_contain_text(words)
        assert words not in phone.content()


def test_a_player_brings_a_hero_whom_the_gm_accepts_with_a_tap(room):
    gm = muster(room.server.found())
    page, phone = room.enter(gm), room.enter(gm.member("player", name="Dana"), "", PHONE)
    phone.get_by_role("link", name="Bring a hero").click()
    unfold(phone, "open-enlist")
    submit(phone, "enlist", "Send to the GM", name="Ada")
    expect(phone.locator("#offered")).to_contain_text("It waits for the GM.")
    press(page, "A player brings")
    press(page.get_by_role("dialog"), "Accept")
    expect(phone.locator("#offered")).to_have_count(0)
    assert gm.items("/members")[-1]["characters"] == ["ada"]


def test_a_bestiary_goes_straight_to_the_desk(room):
    gm = room.server.found()
    page = room.enter(gm, "/desk", PHONE)
    preview(page, "Character file", "Name,Vigor,Bio\nWolf,d8,Shy\nBear,d12,\n")
    press(page, "Put them on the desk")
    expect(page.locator("#sheets h3")).to_have_count(2)
    assert ({d["character"]["side"] for d in gm.items("/drafts")}, gm.head) == ({"enemy"}, 1)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("character", {"traits": {"Occult": "d12+2"}, "side": "enemy", "gear": ["A rope, 10 m"]}),
        ("character", {"rank": "Sergeant", "medals": ["Silver Star"], "bonds": {"doyle": 1}}),
        ("vehicle", {"weapons": GUNS, "crew": {"malone": "driver"}, "armor": 3}),
        ("unit", {"extras": ["Al", "Bo"], "tags": ["mortar"], "morale": -1}),
        ("mission", {"heroes": ["doyle"], "modifiers": [{"value": -1, "reason": "Fog"}] * 2}),
    ],
)
def test_editing_a_draft_loses_nothing_that_was_not_touched(room, kind, body):
    gm, name = muster(room.server.found()), "title" if kind == "mission" else "name"
    id = gm.post("/drafts", **{kind: body | {name: "Before"}})["id"]
    page = room.enter(gm, f"/desk/{id}")
    page.locator(f"main [name={name}]").first.fill("After")
    press(page, "Save")
    page.wait_for_url("**/desk")
    kept = gm.get(f"/drafts/{id}")[kind]
    kept["weapons"] = [{field: gun[field] for field in GUNS[0]} for gun in kept.get("weapons", ())]
    assert {field: kept[field] for field in (name, *body)} == body | {name: "After"}
