"""What needs Safari is tried in Chromium, by taking away what Safari lacks or clears."""

import re

from playwright.sync_api import expect

from tests.api.web.checking import Phone, plain, short_game
from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, submit, unfold
from tests.store.play import forged

SAFARI_15 = """{
  delete AbortSignal.timeout, delete AbortSignal.any;
  for (const name of ["toSorted", "toReversed", "with"]) delete Array.prototype[name];
  delete Object.groupBy, delete Crypto.prototype.randomUUID;
  if (self.document) {
    delete HTMLFormElement.prototype.requestSubmit, delete Element.prototype.checkVisibility;
  }
}"""


def as_safari_15(route):
    """Workers lack features too, and before 15.5 a worker needs `child-src`."""
    answer = route.fetch()
    headers, body = answer.headers, answer.body()
    if "audit-worker.js" in route.request.url:
        body = SAFARI_15.encode() + body
    elif "child-src" not in headers["content-security-policy"]:
        headers["content-security-policy"] += "; child-src 'none'"
    route.fulfill(response=answer, headers=headers, body=body)


def test_safari_15_signs_in_plays_and_checks_the_dice(room):
    table = room.server.found()
    table.post("/characters", id="x", name="Ada", traits={"notice": "d8"})
    page = room.visit(PHONE)
    page.add_init_script(SAFARI_15)
    page.context.route(re.compile(r"/dice$|audit-worker\.js"), as_safari_15)
    page.goto(f"/sign-in#{table.member('gm', ['x']).token}")
    page.wait_for_url(f"**/c/{table.id}")

    page.goto(f"/c/{table.id}/characters/x")
    page.get_by_role("button", name="Notice").first.click()
    expect(page.locator("body")).to_have_attribute("data-head", "3")
    assert table.get("/entries/3")["events"][0]["trait"] == "notice"  # The button's own value.
    page.goto(f"/c/{table.id}/log")
    table.post("/notes", text="Dawn.")
    caught_up(page, table)
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator("#entry-4 del")).to_be_visible()

    page.goto(f"/c/{table.id}")
    unfold(page, "tracks-x")
    submit(page, "step-x", "Bennies: add one")
    assert table.get("/characters/x")["bennies"] == 4

    page.goto(f"/c/{table.id}/board")
    table.post("/characters", name="Bo")
    expect(page.locator("#hero-bo")).to_be_visible()

    page.goto(f"/c/{table.id}/dice")
    page.locator("#check-start").click()
    expect(page.locator("#check-result")).to_contain_text("The check found nothing wrong.")


def without_cookies_from_scripts(page):
    page.add_init_script("""{
      const { get } = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
      Object.defineProperty(document, "cookie", { get, set() {} });
    }""")


def a_week_passes(phone):
    phone.page.evaluate("localStorage.clear()")
    phone.page.reload()


def test_the_dice_check_remembers_after_a_week_away_and_says_by_what(room):
    game = short_game(room)
    lines, phone = game.lines(), Phone(room, room.server.table(game.id), "/dice?at=3")
    without_cookies_from_scripts(phone.page)
    phone.page.reload()
    phone.check()
    a_week_passes(phone)
    proved, unproved = phone.check().split("Not proved")
    assert "Nothing up to entry #12 has changed" in unproved
    assert "The server sets that cookie, and could have changed it." in unproved
    assert "Nothing up to" not in proved
    assert "cookie" not in phone.check()

    a_week_passes(phone)
    phone.serve(forged(lines, lambda log: log[5].update(actor="Eve")))
    phone.check()
    expect(phone.alarm).to_contain_text("is not the one that this browser checked")
    a_week_passes(phone)
    expect(phone.alarm).to_contain_text("is not the one that this browser checked")


def test_a_cookie_never_overrules_what_the_browser_itself_remembers(room):
    game = short_game(room)
    backup = game.lines()
    game.note()
    phone = Phone(room, room.server.table(game.id), "/dice?at=3")
    browser = phone.page.context
    phone.serve(backup)
    phone.check()
    [earlier] = [each for each in browser.cookies() if each["name"] == "wardiary_checked"]
    assert earlier["path"] == f"/c/{game.id}"
    phone.serve(game.lines())
    phone.check()

    browser.add_cookies([earlier])
    phone.page.reload()
    phone.serve(backup)
    phone.check()
    assert "checked up to entry #13" in plain(phone.alarm.inner_text())


def test_the_chosen_language_outlasts_the_cookies_of_scripts(room):
    page = room.visit()
    without_cookies_from_scripts(page)
    page.goto("/sign-in")
    page.get_by_role("button", name="Русский").click()
    expect(page.locator("html")).to_have_attribute("lang", "ru")
