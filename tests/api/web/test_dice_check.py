"""The browser's check tells what it proved, and remembers what it saw."""

import re

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from domain.housekeeping import dice_keys
from tests.api.web.checking import Phone, plain, short_game
from tests.api.web.test_every_page import LOOK, SERIOUS_FINDINGS
from tests.store.play import Game, forged


def medal_for_a_deed(table):
    """Real cards, and dice that the server draws. Gives the award's page, the deal and the roll."""
    table.post("/characters", id="ada", name="Ada", traits={"fighting": "d12"})
    table.post("/missions", id="raid", title="Raid", heroes=["ada"], commander="ada")
    deal = table.post("/missions/raid/deal", cards=["2C"])["number"]
    table.post("/missions/raid/assignment", cards={"ada": "2C"})
    bonus = [{"value": 20, "reason": "surprise"}]
    roll = table.post("/missions/raid/rolls", character="ada", trait="fighting", modifiers=bonus)
    award = table.post("/awards", character="ada", medal="VC", mission="raid")
    return f"/awards/{award['number']}", deal, roll


def test_a_medal_says_what_is_proved_of_its_own_dice_while_play_goes_on(room):
    table = room.server.found()
    table.post("/rolls", expression="9d6")
    path, deal, roll = medal_for_a_deed(table)
    drawn, before_reveal = len(roll["draws"]), table.head
    phone = Phone(room, table.member("player", ["ada"]), path)
    page, own = phone.page, phone.result.locator("ul").first

    told = phone.check()
    cards, dice = plain(own.inner_text()).splitlines()
    assert cards.startswith(f"#{deal}: 1 real die or card was typed in from the table")
    assert dice.startswith(f"#{roll['number']}: {drawn} dice and cards cannot be checked yet")
    assert f"{drawn + 9} dice and cards cannot be checked yet" in told
    expect(page.locator("#check-stale")).to_be_hidden()

    table.post("/dice/reveal")
    expect(page.locator("#check-stale")).to_be_visible()
    assert phone.finished() == told

    held = []
    phone.answer(held.append)
    page.locator("#check-start").click()
    table.post("/notes", text="Meanwhile.")
    expect(page.locator("body")).to_have_attribute("data-head", str(table.head))
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.keyboard.press("Enter")  # The button still has the focus, and starts no second check.
    while not held:
        page.wait_for_timeout(10)
    held.pop().continue_()
    assert f"Nothing up to entry #{before_reveal} has changed" in phone.finished()
    expect(page.locator("#check-start")).to_be_focused()
    assert held == []

    phone.answer(lambda route: route.continue_())
    phone.open(f"{path}?at={before_reveal}")
    assert f"The log's {table.head} entries" in phone.check()
    assert f"#{roll['number']}: {drawn} dice and cards were worked out" in plain(own.inner_text())
    expect(phone.alarm).to_be_empty()

    by_word = table.post("/awards", character="ada", medal="MM", citation="Steady.")
    phone.open(f"/awards/{by_word['number']}")
    assert "No dice or cards stand behind it" in phone.check()


def test_a_changed_past_is_warned_of_until_it_is_accepted(room):
    game = short_game(room)
    backup = game.lines()
    game.note()
    lines, phone = game.lines(), Phone(room, room.server.table(game.id))
    assert "This browser remembers it" in phone.check()

    # The past at entry 3 is the same in all of these logs.
    phone.open("/dice?at=3")
    phone.serve(backup)
    for _ in range(2):
        assert "nothing wrong" not in phone.check()
        assert re.search(r"up to entry #13 .* ending at #12\.", plain(phone.alarm.inner_text()))
    phone.page.reload()
    expect(phone.alarm).to_contain_text("The past has changed")
    phone.serve(lines)
    assert "see the warning above" in phone.check()

    phone.page.get_by_role("button", name="Accept the changed log").click()
    expect(phone.alarm).to_be_empty()
    assert "Nothing up to entry #13 has changed" in phone.check()

    phone.serve(forged(lines, lambda log: log[5].update(actor="Eve")))
    phone.check()
    expect(phone.alarm).to_contain_text("is not the one that this browser checked")
    phone.page.get_by_role("button", name="Accept the changed log").click()
    assert "nothing wrong" in phone.check()

    phone.open("/dice")
    assert "is not the one that this page shows" in phone.check()


def test_a_lost_connection_or_storage_is_told_and_accuses_nobody(room):
    blocked = "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })"
    table = room.server.found()
    phone = Phone(room, table, script=blocked)
    for answer, said in [
        (lambda route: route.abort(), "did not arrive whole"),
        (lambda route: route.fulfill(status=503), "did not arrive whole"),
        (lambda route: route.fulfill(body="Wi-Fi", content_type="text/html"), "did not arrive"),
        (lambda route: route.fulfill(status=401), "Sign in with a player's link"),
    ]:
        phone.answer(answer)
        told = phone.check()
        assert said in told
        assert "fails" not in told
    phone.answer(lambda route: route.continue_())
    told = phone.check()
    assert "The log's 1 entry matches its hash." in told
    assert "cannot store it" in told
    assert table.get("/entries/1")["hash"][:16] in told


def test_a_viewer_is_told_what_the_check_needs(table):
    path, _, _ = medal_for_a_deed(table)
    viewer = table.member("viewer")
    for each in ("/dice", path):
        page = table.client.get(f"/c/{table.id}{each}", headers=viewer.headers).text
        assert "which a viewer may not download" in page
        assert "check-start" not in page
        assert "download=" not in page


def test_it_counts_in_russian_and_hebrew_fits_a_phone_and_passes_axe(room):
    table = room.server.found()
    table.post("/rolls", expression="21d6")
    table.post("/dice/reveal")
    table.post("/rolls", expression="11d6")
    Game(room.server.diary, table.id).do(dice_keys.abandon_key)
    table.post("/rolls", expression="22d6")
    table.post("/rolls", expression="2d6", dice={"expression": [1, 2]})
    phone = Phone(room, table, "/dice?lang=ru")
    told = phone.check()
    for said in ("7 записей", "21 результат ", "11 результатов", "22 результата", "2 результата"):
        assert said in told
    phone.open("/dice?lang=he")
    told = phone.check()
    for said in ("21 תוצאות", "שתי תוצאות"):
        assert said in told
    too_wide, _, direction, _ = phone.page.evaluate(LOOK)
    assert (too_wide, direction) == (False, "rtl")
    phone.page.evaluate(AXE_SCRIPT)
    assert phone.page.evaluate(SERIOUS_FINDINGS) == []
