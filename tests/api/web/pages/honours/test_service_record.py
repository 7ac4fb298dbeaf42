from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import close, edit
from tests.projections.play import muster, patrol

CITATION = "Steady under fire. " * 20 + "To the last."


def test_what_is_done_on_the_sheet_is_on_the_record_and_leads_to_its_entry(room):
    table = room.server.found()
    muster(table)
    table.post("/game-nights", date_in_game="March 1916")
    patrol(table)
    page = room.enter(table, "/characters/gunner", PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    edit(page, "life", "life", "Save", biography="<b>A miner.</b>")
    edit(page, "gear", "add-gear", "Add", **{"gear[]": "Lamp"})
    expect(page.locator("#drop-gear")).to_contain_text("Lamp")
    close(page)
    award = {"medal": "Military Medal", "occasion": "patrol", "citation": CITATION}
    edit(page, "honours", "decorate", "Award", **award)
    edit(page, "fate", "fate", "Report captured")
    expect(page.locator("#fate-row")).to_contain_text("Captured")

    page.goto(f"/c/{table.id}/settings")
    expect(page.locator("#invite").get_by_label("Gunner")).to_be_visible()
    page.goto(f"/c/{table.id}/honours")
    expect(page.locator("#absent")).to_contain_text("Gunner")
    expect(page.locator("#honours-gunner")).to_contain_text("Patrol")
    page.get_by_role("link", name="Service record").click()
    for told in ("<b>A miner.</b>", "Lamp", "March 1916", "Wounds", CITATION, "Rolls-Royce"):
        expect(page.locator("#service")).to_contain_text(told)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    heading = "cell => getComputedStyle(cell, '::before').content"
    assert "Their part" in page.locator("#missions td").nth(2).evaluate(heading)
    page.locator("#fate .cite").click()
    expect(page.locator("main")).to_contain_text("is taken prisoner")
