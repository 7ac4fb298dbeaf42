"""A tap does what the page showed, and what cannot be taken back asks first."""

import pytest
from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, edit, press, submit, unfold
from tests.api.web.reading import plain
from tests.domain.skirmish import attack, damage, take_the_field


@pytest.fixture
def field(room):
    return take_the_field(room.server.found())


def questions(page, answer):
    """The list of what the page asks from now on."""
    asked = []

    def note(dialog):
        asked.append(dialog.message.replace("\u2068", "").replace("\u2069", ""))
        dialog.accept() if answer(len(asked)) else dialog.dismiss()

    page.on("dialog", note)
    return asked


def test_a_preview_follows_play_in_place_and_keeps_what_was_ticked(room):
    table = room.server.found()
    table.post("/characters", name="Ada")
    table.post("/missions", id="patrol", title="Patrol", heroes=["ada"])
    table.post("/missions/patrol/deal", cards=["AS"])
    table.post("/missions/patrol/assignment", cards={"ada": "AS"})
    dice = {"trait": [2], "wild": [1]}
    roll = table.post("/missions/patrol/rolls", character="ada", trait="agility", dice=dice)[
        "number"
    ]
    table.post("/notes", text="She stumbles.", because=roll)
    table.post("/game-nights")
    gm = room.enter(table.member("gm"), f"/entries/{roll}?ruling=amend")
    submit(gm, f"amend-{roll}", "Preview", reason="A 5", **{"dice.trait": "5"})
    keep = gm.locator(".slot").get_by_label("Keep the tracks")
    keep.check()
    head = table.post("/notes", text="And swears.", because=roll)["number"]
    expect(gm.locator(".slot .falls .cite")).to_have_count(2)
    expect(keep).to_be_checked()
    keep.uncheck()
    table.post("/notes", text="Tea is served.")  # This changes nothing, so one tap is enough.
    caught_up(gm, table)
    with gm.expect_request("**/rulings") as sent:
        press(gm.locator(".slot"), "later entries fall")
    gm.wait_for_url("**/log")
    assert sent.value.post_data_json["expected"] == [roll + 1, head]
    assert table.get(f"/entries/{head + 2}")["falls"] == [roll + 1, head]


def test_a_second_click_on_reveal_publishes_no_other_secret(room):
    table = room.server.found()
    for text in ("The guide is a spy.", "The well is poisoned."):
        table.post("/secrets", note={"text": text})
    gm = room.enter(table.member("gm"), "/secrets")
    asked = questions(gm, lambda count: count == 1)
    for _ in range(2):
        gm.locator("#sealed").get_by_role("button", name="Reveal").first.click()
        expect(gm.locator("#settled li")).to_have_count(1)
    assert [question.split("back. ")[1] for question in asked] == [
        "The well is poisoned.",
        "The guide is a spy.",
    ]
    assert [secret["revealed"] for secret in table.items("/secrets")] == [False, True]


def test_closing_a_fight_says_who_bleeds_and_what_damage_waits(room, field):
    bleeding = field.post("/characters/bo/changes", conditions=["bleeding"])
    hit = attack(field)["number"]
    gm = room.enter(field.member("gm"))
    unfold(gm, "open-disengage")
    left = gm.locator("#disengage").get_by_role("note")
    assert [*map(plain, left.all_inner_texts())] == [
        "Bo is bleeding out.",
        f"Ada has damage to roll for the attack in #{hit}.",
    ]
    field.rule(bleeding["number"])
    field.post(f"/entries/{hit}/damage", forgo=True)
    expect(left).to_have_count(0)
    submit(gm, "disengage", "Close the engagement")
    assert field.get("")["engagement"] is None


def test_two_people_who_send_the_same_hit_land_it_once(room, field):
    burst = attack(field, {"trait": [5, 6, 7], "wild": [1]}, "bo", "squad")
    bo = room.enter(field.member("player", ["bo"]), "", PHONE)
    bo.evaluate("() => (live.refresh = async () => {})")
    bo.route(f"**/c/{field.id}", lambda route: None)  # The news has yet to reach this phone.
    head = damage(field, burst, 7, 7, hit=1)["number"]
    submit(bo, f"damage-{burst['number']}-0", "Roll damage")
    expect(bo.locator(".refusal")).to_contain_text("is settled already")
    assert field.head == head


def test_a_spare_hit_is_aimed_at_nobody_and_can_be_let_go(room, field):
    burst = attack(field, {"trait": [5, 6, 7], "wild": [1]}, "bo", "squad")["number"]
    dice = {"move": [6, 6], "damage": [6] * 6}
    field.post("/moves", move="strike", character="ada", target="squad", damage_dice=6, dice=dice)
    bo = room.enter(field.member("player", ["bo"]), "", PHONE)
    expect(bo.get_by_label("This hit falls on")).to_have_value("")
    press(bo, "Let this hit go")
    expect(bo.locator(f"#damage-{burst}-1")).to_be_visible()
    assert field.get(f"/entries/{field.head}")["events"][0]["type"] == "HitForgone"


def test_named_extras_keep_their_commas_and_die_by_name(room):
    table = room.server.found()
    table.post("/units", name="Section", extras=2)
    gm = room.enter(table.member("gm"), "/units/section", PHONE)
    questions(gm, lambda _: True)
    edit(gm, "extras", "naming", "Name the Extras", extras="Smith, J.\nAlf\nBert")
    gm.keyboard.press("Escape")  # It stays open if the list of names came before the answer.
    edit(gm, "extras", "replacements", "Bring to this strength", extras="1")
    expect(gm.locator("#replacements .refusal")).to_contain_text("What became of a named Extra")
    submit(gm, "fates", "Save", _who="Smith, J.", **{"fates.$who": '"dead"'})
    submit(gm, "fates", "Save", _who="Bert", **{"fates.$who": "null"})
    assert table.get("/units/section")["named_extras"] == {"Smith, J.": "dead", "Alf": "fit"}


def test_one_of_two_like_injuries_is_removed_from_the_sheet(room):
    table = room.server.found()
    table.post("/characters", name="Ada", injuries=["lasting injury"] * 2)
    gm = room.enter(table.member("gm"), "/characters/ada")
    questions(gm, lambda _: True)
    unfold(gm, "edit-injuries")
    for left in (1, 0):
        gm.locator("#drop-injuries button").first.press("Enter")
        expect(gm.locator("#drop-injuries button")).to_have_count(left)
        assert len(table.get("/characters/ada")["injuries"]) == left
        expect(gm.locator("form[aria-busy]")).to_have_count(0)


def test_a_confirm_that_play_overtakes_does_nothing_and_says_so(room):
    table = room.server.found()
    table.post("/characters", name="Ada")
    roll = table.post("/rolls", character="ada", trait="notice")["number"]
    gm = room.enter(table, f"/entries/{roll}?ruling=undo")
    gm.get_by_label("Reason").fill("Not her turn.")

    def after_a_note(route):
        table.post("/notes", text="She swears.", because=roll)
        route.continue_()

    gm.route("**/rulings", after_a_note, times=1)
    gm.get_by_role("button", name="Undo it").click()
    expect(gm.locator("#toast")).to_contain_text("nothing was done")
    expect(gm.locator(".falls .cite")).to_have_count(1)
    assert table.head == roll + 1
