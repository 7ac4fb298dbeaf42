"""Coming back to a campaign: what is new, and what waits."""

import re

from playwright.sync_api import expect

from api.web.last_seen import COOKIE, MOST_MARKS
from tests.api.web.conftest import OWN_PAGE, PHONE
from tests.api.web.reading import html_of, to_do
from tests.domain.company import Company

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def sign_in(seat):
    assert seat.client.post("/sign-in", json={"token": seat.token}, headers=OWN_PAGE).is_success


def look(seat, entry):
    return seat.client.post(f"/c/{seat.id}/seen", json={"entry": entry}, headers=OWN_PAGE)


def listed(seat, path=""):
    page = seat.client.get(f"/c/{seat.id}{path}").text
    return [int(number) for number in re.findall(r'id="new-(\d+)"', page)]


def test_the_mark_is_by_campaign_and_member_and_no_get_moves_it(table):
    c, other = Company(table), table.another()
    ada, bo = table.member("player", ["ada"]), table.member("player", ["bo"])
    for seat in (bo, ada, elsewhere := other.member("viewer")):
        sign_in(seat)
    assert listed(ada) == []
    assert look(ada, 3).status_code == look(elsewhere, 1).status_code == 204
    c.set_out(ada="KS", bo="5H")
    last = [c.note() for _ in range(7)][-1]
    other.post("/notes", text="Rain.")

    assert listed(ada, "?at=8") == []
    assert listed(ada) == listed(ada) == list(range(4, 12))
    assert listed(ada, "/since?after=11") == [12, last]
    front = re.sub("[\u2068\u2069]", "", table.client.get("/").text)
    assert re.findall(r"(\d+) new entr", front) == ["1", "10"]
    assert front.count("turn in “Patrol”") == 1
    sign_in(bo)
    assert listed(bo) == []
    assert "Patrol" not in table.client.get("/").text


def test_the_cookie_is_bounded_and_a_mangled_one_is_no_mark(table):
    sign_in(table)
    jar = table.client.cookies
    jar.set(COOKIE, "junk|" + "|".join(f"{n:010x}.1" for n in range(100)), "testserver.local")
    assert listed(table) == []
    marks = look(table, 99).cookies[COOKIE].split("|")
    assert (len(marks), marks[0][-2:]) == (MOST_MARKS, ".1")
    assert table.client.post(f"/c/{table.id}/seen", json={"entry": 1}).status_code == 403


def test_what_is_new_stays_until_it_is_read_or_played_on_and_a_hidden_tab_gathers_more(room):
    table = room.server.found(turn_order="free")
    c = Company(table)
    page = room.enter(table.member("player", ["bo"]), "/roster", PHONE)
    with page.expect_response("**/seen"):
        page.goto(f"/c/{table.id}")
    page.goto("/")
    c.set_out(ada="KS", bo="5H")
    page.reload()
    new = page.locator("#since .entry")
    page.locator(".unread", has_text="3").click()
    new.first.locator(".cite").click()
    page.wait_for_url("**/entries/*")
    page.go_back()
    expect(new).to_have_count(3)
    with page.expect_response("**/seen"):
        page.get_by_role("button", name="I have caught up").click()
    expect(new).to_have_count(0)
    with page.expect_response("**/seen"):
        c.note()  # It is watched as it comes.
    expect(new).to_have_count(0)

    page.evaluate(SET_HIDDEN, True)
    c.note()
    page.evaluate("live.refresh()")
    assert "1 new entry" in re.sub("[\u2068\u2069]", "", page.request.get("/").text())
    page.evaluate(SET_HIDDEN, False)
    page.reload()
    expect(new).to_have_count(1)
    with page.expect_response("**/seen"):
        page.locator("#turn-patrol-bo .trait").first.click()
    page.reload()
    expect(new).to_have_count(0)


def test_a_crowd_in_free_order_has_one_form_on_the_page(table):
    table.post("/settings", turn_order="free")
    hands = {f"hero{n}": f"{n}S" for n in range(2, 11)}
    for hero in hands:
        table.post("/characters", name=hero)
    Company(table).set_out(**hands)
    assert html_of(table).count('<form id="turn-patrol-') == 1
    assert to_do(table.member("player", ["hero2"])) == ("turn-patrol-hero2", [])
