"""Mending the record in a browser, and printing it."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.web.checking import Phone
from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, press, submit, unfold


def test_a_player_mends_her_note_and_the_gm_sees_it_with_the_earlier_words(room):
    table = room.server.found()
    dana = table.member("player", name="Dana")
    hers, others = (seat.post("/notes", text="The wlel")["number"] for seat in (dana, table))
    gm, page = room.enter(table, "/log"), room.enter(dana, f"/entries/{others}")
    unfold(page, f"menu-entry-{others}")
    expect(page.get_by_text("Correct:")).to_have_count(0)

    page.goto(f"/c/{table.id}/entries/{hers}")
    unfold(page, f"menu-entry-{hers}", f"correct-fold-entry-{hers}-text")
    submit(page, f"correct-entry-{hers}-text", "Save the words", text="The well")
    caught_up(gm, table)
    entry = gm.locator(f"#entry-{hers}")
    expect(entry.locator(".summary")).to_contain_text("The well")
    expect(entry.get_by_text("The wlel")).to_be_hidden()
    unfold(gm, f"earlier-entry-{hers}")
    expect(entry.get_by_text("The wlel")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "place"), [("/diary", "passage"), ("/honours", "award"), ("/awards/{}", "award")]
)
def test_words_are_corrected_where_they_are_shown_and_two_at_once_are_asked(room, path, place):
    table = room.server.found()
    table.post("/characters", name="Ada")
    award = table.post("/awards", character="ada", medal="VC", citation="Stedy")["number"]
    page = room.enter(table, "/past")
    page.add_init_script("window.EventSource = class extends EventTarget { close() {} }")
    page.goto(f"/c/{table.id}{path.format(award)}")
    form = f"correct-{place}-{award}-citation"
    unfold(page, f"menu-{place}-{award}", form.replace("correct-", "correct-fold-"))
    theirs = table.post(f"/entries/{award}/corrections", field="citation", text="Ready")
    submit(page, form, "Save the words", text="Steady")
    expect(page.locator(".doubts")).to_contain_text("Ready")
    assert table.head == theirs["number"]
    press(page, "Keep mine")
    submit(page, form, "Save the words")
    expect(page.locator("main .prose").first).to_have_text("Steady")


def test_a_recap_is_copied_on_plain_http(room):
    table = room.demo()
    page = Phone(room, table, "/game-nights/1/recap").page
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#toast")).to_have_text("It is copied.")
    unfold(page, "places")
    page.get_by_role("searchbox").evaluate("box => box.removeAttribute('maxlength')")
    page.get_by_role("searchbox").press("Control+V")
    pasted = page.get_by_role("searchbox").input_value()
    assert "Harold barters tea and sugar" in pasted
    assert not re.search("⋯|Print|[\u2066-\u2069]", pasted)


def test_a_long_preview_leads_with_the_result_the_medal_the_choice_and_the_button(room):
    table = room.demo()
    [turn] = (t["entry"] for t in table.get("/missions/raid")["turns"] if t["deed"])
    for _ in range(40):
        table.post("/rolls", character="gunner", trait="vigor")
    page = room.enter(table, f"/entries/{turn}?ruling=amend", PHONE)
    submit(page, f"amend-{turn}", "Preview", **{"modifiers.#0.value": "-4"})
    expect(page.locator(".affected li")).not_to_have_count(0)
    parts = (".becomes", ".decision > .changes", ".keeping", "#confirm", ".affected")
    tops = [page.locator(part).bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    assert (
        page.locator(".affected li").count()
        > 40
        > 3
        == page.locator(".affected li:visible").count()
    )


def test_a_ruling_on_an_earlier_night_shows_both_results_and_can_keep_the_tracks(room):
    table = room.demo()
    [turn] = (t["entry"] for t in table.get("/missions/raid")["turns"] if t["deed"])
    tonight = table.post("/hits", target="lucas", wounds=1, reason="A sniper")["number"]
    page = room.enter(table, f"/entries/{tonight}?ruling=undo")
    expect(page.locator(".changes")).to_have_count(1)

    page.goto(f"/c/{table.id}/entries/{turn}?ruling=amend")
    form = page.locator(f"#amend-{turn}")
    form.locator("[name=reason]").fill("It was dark.")
    form.locator("[name='modifiers.#0.value']").fill("-4")
    press(form, "Preview")
    plain, kept = form.locator(".decision > .changes"), form.locator(".if-kept")
    expect(plain.locator("th small").first).to_have_text("Award")
    expect(form.locator(".decision")).to_contain_text("Wounds")
    expect(kept).to_contain_text("Military Medal")
    expect(kept).not_to_contain_text("Wounds")
    form.get_by_label("Keep the tracks").check()
    press(form.locator(".slot"), "Amend, and let")
    page.wait_for_url("**/log")
    gunner = table.get("/characters/gunner")
    assert (gunner["wounds"], gunner["medals"]) == (1, [])
    page.goto(f"/c/{table.id}/entries/{table.head}")
    expect(page.locator("#outcome")).to_contain_text(re.compile("stays at .1., and would have"))


@pytest.mark.parametrize(("keep", "status"), [(True, "standing"), (False, "struck")])
def test_what_falls_is_shown_with_the_tracks_kept_and_without(room, keep, status):
    table = room.demo()
    table.post("/characters", name="Ada")
    hit = table.post("/hits", target="ada", wounds=4, reason="A shell")["number"]
    dice = {"trait": [6, 2], "wild": [1]}
    fall = table.post("/characters/ada/incapacitation", dice=dice)["number"]
    table.post("/game-nights", title="A week later")
    page = room.enter(table, f"/entries/{hit}?ruling=undo")
    form = page.locator(f"#undo-{hit}")
    expect(form.locator(".falls")).to_contain_text(f"#{fall}")
    expect(form.locator(".keeping")).to_contain_text("No later entry falls.")
    form.locator("[name=reason]").fill("The shell was a dud.")
    form.get_by_label("Keep the tracks").set_checked(keep)
    press(form, "Undo it")
    page.wait_for_url("**/log")
    assert table.get(f"/entries/{fall}")["status"] == status
