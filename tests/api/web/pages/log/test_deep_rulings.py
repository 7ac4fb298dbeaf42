"""A ruling on an old entry, from its page, while the table plays on."""

import pytest
from playwright.sync_api import expect

from store.cache.workings import STRIDE
from tests.api.web.checking import Phone
from tests.api.web.filling import caught_up, submit
from tests.api.web.test_dice_audit import by_browser, by_verify
from tests.store.cache.test_workings import forged_indexes, with_deep_replays
from tests.store.play import Game


@pytest.fixture
def table(room, monkeypatch):
    """Entry 4 wounds Ada, and entry 5 is her roll. A game night and much else have followed."""
    monkeypatch.setattr("api.web.pages.rulings.decision.WORK_FOR", 0)
    game = Game(room.server.diary)
    table = room.server.table(game.id)
    table.post("/hits", target="ada", wounds=1, reason="A shell")
    table.post("/rolls", character="ada", trait="shooting", dice={"trait": [4], "wild": [1]})
    table.post("/game-nights")
    for _ in range(2 * STRIDE + 50):
        game.note()
    return table


def test_a_long_preview_shows_progress_follows_play_and_is_confirmed(room, table):
    gm, held = room.enter(table), []
    gm.route("**/preview", lambda route: held.append(route) if len(held) < 2 else route.continue_())
    gm.goto(f"/c/{table.id}/entries/4?ruling=undo")
    for asked, shown in ((1, "0"), (2, "0.4")):
        while len(held) < asked:
            gm.wait_for_timeout(10)
        assert gm.locator(".working progress").get_attribute("value").startswith(shown)
        held[-1].continue_()
    keep = gm.get_by_label("Keep the tracks")
    keep.check()
    gm.get_by_label("Reason").fill("It fell short.")

    roll = table.post("/rolls", character="ada", trait="shooting")["number"]
    expect(gm.locator(f".decision .cite[href$='/{roll}']")).to_be_visible()
    table.rule(roll)
    expect(gm.locator(f".decision .cite[href$='/{roll}']")).to_have_count(0)
    expect(keep).to_be_checked()
    expect(gm.locator(".refusal, #offline:visible")).to_have_count(0)

    # An entry that the page has yet to hear of refuses nothing.
    def after_a_note(route):
        table.post("/notes", text="Tea.")
        route.continue_()

    gm.route("**/rulings", after_a_note)
    gm.get_by_role("button", name="Undo it").click()
    gm.wait_for_url("**/log")
    assert table.get("/entries/4")["status"] == "struck"
    assert table.get("/characters/ada")["wounds"] == 1


def test_an_old_amend_waits_for_its_corrections_and_an_unanswered_one_is_made_once(room, table):
    gm = room.enter(table, "/entries/5?ruling=amend")
    expect(gm.locator(".decision")).to_contain_text("Enter the corrections")
    submit(gm, "amend-5", "Preview", reason="It was a 5.", **{"dice.trait": "5"})
    expect(gm.locator(".becomes .stamp")).to_have_text("Success")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    head = table.head
    gm.route("**/rulings", lose_the_answer, times=1)
    gm.get_by_role("button", name="Amend it").click()
    expect(gm.locator("form.ruling")).to_contain_text("has changed from")
    caught_up(gm, table)
    gm.get_by_role("button", name="Keep mine").click()
    gm.get_by_role("button", name="Amend it").click()
    gm.wait_for_url("**/log")
    assert table.head == head + 1


def test_a_fall_that_the_preview_had_not_shown_is_shown_before_it_falls(room, table):
    gm = room.enter(table, "/entries/5?ruling=undo")
    gm.get_by_label("Reason").fill("Not her turn.")

    def after_a_note(route):
        table.post("/notes", text="She swears.", because=5)
        route.continue_()

    gm.route("**/rulings", after_a_note, times=1)
    gm.get_by_role("button", name="Undo it").click()
    confirm = gm.get_by_role("button", name="later entry too")
    expect(confirm).to_be_visible()
    assert table.get("/entries/5")["status"] == "standing"
    confirm.click()
    gm.wait_for_url("**/log")


def test_the_browser_checks_a_deep_rulings_own_draws_as_verify_does(room):
    game, replays = with_deep_replays(room.server.diary)
    room.server.table(game.id).post("/dice/reveal")
    lines, phone = game.lines(), Phone(room, room.server.table(game.id))
    assert by_browser(phone.audit(lines)) == by_verify(lines)
    assert by_verify(lines)["checked"]
    for number, forgery in forged_indexes(lines, replays[1].number):
        assert by_browser(phone.audit(forgery)) == by_verify(forgery) == number
