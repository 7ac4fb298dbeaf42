"""Erasing, forgetting, closing and deleting, as people do them on the pages."""

import json
import re

from playwright.sync_api import expect

from domain.engine.erasable import BLANK
from tests.api.web.checking import Phone
from tests.api.web.conftest import PHONE
from tests.api.web.filling import press, submit, unfold
from tests.api.web.test_dice_audit import by_browser, by_verify
from tests.domain.audit.test_erased_logs import erased_game, tamperings


def test_a_player_erases_a_note_and_it_leaves_the_gms_open_page(room):
    table = room.server.found()
    dana = table.member("player", name="Dana")
    dana.post("/notes", text="12 <b>Baker</b> Street")
    gm, page = room.enter(table), room.enter(dana, "", PHONE)
    unfold(page, "menu-entry-2")
    page.get_by_role("link", name="Erase the words").click()
    expect(page.locator("#goes")).to_contain_text("12 <b>Baker</b> Street")
    expect(page.locator("main")).to_contain_text("This cannot be undone.")
    press(page, "Erase them for ever")
    page.wait_for_url("**/entries/3")
    expect(gm.locator("#entry-2 .gap")).to_contain_text(re.compile("Words erased by .?Dana"))
    assert "Baker" not in gm.content()


def test_a_player_has_their_name_erased_and_the_gm_a_former_members(room):
    table = room.server.found()
    dana, eli = (table.member("player", name=name) for name in ("Dana", "Eli"))
    dana.post("/notes", text="Sand"), eli.post("/notes", text="Wind")
    table.request("DELETE", f"/members/{eli.member_id}")
    page = room.enter(dana, "", PHONE)
    unfold(page, "menu")
    page.get_by_role("link", name="Have my name erased").click()
    press(page, "Forget for ever")
    page.wait_for_url("**/entries/4")

    gm = room.enter(table, "/settings")
    unfold(gm, "former")
    gm.locator("#former").get_by_role("link", name="Forget this member").click()
    gm.get_by_role("link", name="all that they typed").click()
    expect(gm.locator("#goes")).to_contain_text("Wind")
    press(gm, "Forget for ever")
    gm.wait_for_url("**/entries/5")
    assert [(e["actor"], e["events"][0]["text"]) for e in table.items("/entries", kind="note")] == [
        (BLANK, "Sand"), (BLANK, BLANK),
    ]  # fmt: skip


def test_a_campaign_is_closed_and_then_deleted_by_its_name(room):
    table = room.demo()
    name = table.get("")["name"]
    player = room.enter(table.member("player", ["harold"]), "", PHONE)
    page = room.enter(table, "/settings")
    unfold(page, "closing")
    submit(page, "close", "Close the campaign", epilogue="They went home.")
    expect(player.locator("#closed")).to_be_visible()
    expect(player.locator("#action, [data-opens^=act-], #real-dice")).to_have_count(0)
    player.get_by_role("link", name="Read its book").click()
    expect(player.locator("#epilogue")).to_contain_text("They went home.")
    player.close()

    unfold(page, "deleting")
    expect(page.locator("#deleting [download]")).to_have_attribute(
        "href", re.compile("secrets=true")
    )
    submit(page, "delete", "Delete it for ever", name="Siwa")
    expect(page.locator("#delete .refusal")).to_contain_text("not the campaign's name")
    page.locator("#delete [name=name]").fill(name)
    press(page, "Delete it for ever")
    page.wait_for_url(f"{room.origin}/")
    assert room.server.diary.campaigns() == []


def test_the_browser_agrees_with_verify_on_erased_logs(room):
    for old in (False, True):
        before, lines = erased_game(table := room.server.found(), old=old)
        phone = Phone(room, table)
        words = json.loads(phone.page.locator("#check").get_attribute("data-words"))
        assert by_browser(phone.audit(lines)) == by_verify(lines)
        for place, (tampered, number, code) in enumerate(tamperings(before, lines)):
            fault = phone.audit(tampered)["fault"]
            assert (fault["entry"], fault["code"], code in words) == (number, code, True), place


def test_the_browsers_memory_outlasts_an_erasure_and_an_older_one_is_told_its_limit(room):
    table = room.server.found()
    table.post("/notes", text="Jane")
    phone = Phone(room, table)
    phone.check()
    table.post("/entries/2/erasure")
    phone.open("/dice")
    told = phone.check()
    assert "No play up to entry #2 has changed" in told
    assert "erased from 1 entry" in told

    table.post("/notes", text="Jane")
    kept = {
        "entries": 4,
        "hash": table.get("")["hash"],
        "time": 0,
    }  # As an earlier release kept it.
    store = "([key, kept]) => localStorage.setItem(key, JSON.stringify(kept))"
    phone.page.evaluate(store, [f"wardiary-checked:{table.id}", kept])
    table.post("/entries/4/erasure")
    phone.open("/dice")
    assert "Entry #4 has since been erased, so it proves nothing" in phone.check()
