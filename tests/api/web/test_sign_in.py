"""Signing in by link, cookies, and requests from other sites."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.web.conftest import OWN_PAGE
from tests.api.web.filling import submit, unfold
from tests.table import ADMIN_TOKEN, answered, problem


def sign_in(seat, token=None):
    return seat.client.post("/sign-in", json={"token": token or seat.token}, headers=OWN_PAGE)


def test_a_link_leaves_its_token_only_in_a_cookie_that_scripts_cannot_read(room):
    page, asked = room.visit(), []
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    page.goto(f"/sign-in#{ADMIN_TOKEN}")
    expect(page.get_by_role("heading", name="Campaigns")).to_be_visible()
    expect(page.get_by_text("wardiary serve --host 0.0.0.0")).to_be_visible()
    assert ADMIN_TOKEN not in "".join([*asked, page.url, page.evaluate("document.cookie")])
    [cookie] = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.context.cookies() == []


def test_a_bad_link_says_what_to_do(room):
    page = room.visit()
    page.goto("/sign-in#nonsense")
    expect(page.get_by_role("alert")).to_contain_text("Ask the GM for a new link")
    assert "nonsense" not in page.url


@pytest.mark.parametrize(
    "headers",
    [{}, OWN_PAGE | {"Sec-Fetch-Site": "cross-site"}, OWN_PAGE | {"Sec-Fetch-Site": "same-site"}],
)
def test_a_cookie_writes_nothing_for_another_site(table, headers):
    answered(sign_in(table), 200)
    for path, body in ((f"{table.url}/notes", {"text": "Hi"}), ("/sign-in", {"token": "x"})):
        refusal = problem(table.client.post(path, json=body, headers=headers), 403)
        assert refusal["type"].endswith("cross-site")
    assert table.head == 1
    answered(table.client.post(f"{table.url}/notes", json={"text": "Hi"}, headers=OWN_PAGE), 201)


def test_one_browser_holds_a_seat_in_each_of_two_campaigns(table):
    seats = [table.member("player", name="Dana"), table.another(name="Kursk").member("viewer")]
    for seat in seats:
        assert answered(sign_in(seat), 200) == {"page": f"/c/{seat.id}"}
    front = table.client.get("/")
    assert all(f"/c/{seat.id}" in front.text for seat in seats)
    assert "default-src 'none'" in front.headers["content-security-policy"]
    statuses = [
        table.client.post(f"{seat.url}/notes", json={"text": "Hi"}, headers=OWN_PAGE).status_code
        for seat in seats
    ]
    assert statuses == [201, 403]


def test_a_revoked_cookie_gets_the_sign_in_page(table):
    player = table.member("player")
    sign_in(player)
    table.request("DELETE", f"/members/{player.member_id}")
    page = table.client.get(f"/c/{table.id}/log")
    assert (page.status_code, "<h1>Sign in</h1>" in page.text) == (401, True)


def test_one_browser_is_admin_gm_and_player_in_two_campaigns_and_loses_none_unasked(room):
    siwa, kursk = room.server.found(), room.server.found(name="Kursk")
    page = room.visit()

    def who(table):
        page.goto(f"/c/{table.id}")
        return re.sub("[\u2068\u2069]", "", page.locator("#who").inner_text())

    def follow(token):
        page.goto("/healthz")
        page.goto(f"/sign-in#{token}")
        page.wait_for_url(lambda url: "sign-in" not in url)

    def held():
        page.goto("/")
        return page.locator("#sign-ins form")

    def choose(button, name):
        row = held().filter(has_text=name)
        with page.expect_navigation():
            row.get_by_role("button", name=button).press("Enter")

    for seat in (siwa.member("gm", name="Gil"), siwa.member("player", name="Dana")):
        follow(seat.token)
    follow(kursk.member("player", name="Omer").token)
    assert (who(siwa), who(kursk)) == ("Dana · Player", "Omer · Player")
    follow(ADMIN_TOKEN)
    assert who(siwa) == who(kursk) == "The server's admin"

    choose("Switch", "Gil")
    assert (who(siwa), who(kursk)) == ("Gil · GM", "The server's admin")
    who(kursk)
    unfold(page, "menu")
    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    assert (who(siwa), who(kursk)) == ("Gil · GM", "Omer · Player")
    choose("Sign out", "Gil")
    assert (who(siwa), held().count()) == ("Dana · Player", 2)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Sign out of all").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.context.cookies() == []


def test_a_page_does_not_act_for_someone_whom_it_does_not_show(room):
    table = room.server.found()
    page = room.enter(table.member("gm", name="Gil"))
    token = table.member("player", name="Dana").token
    unfold(page, "open-dice")
    page.get_by_role("textbox", name="Any dice").fill("d6")
    assert page.request.post("/sign-in", data={"token": token}, headers=OWN_PAGE).ok
    page.get_by_role("button", name="Throw").click()
    expect(page.locator("#dice").get_by_role("alert")).to_contain_text("Dana")
    expect(page.locator("#who")).to_contain_text("Dana")
    assert table.head == 1


def test_an_edit_is_not_saved_for_someone_who_did_not_begin_it(room):
    table = room.server.found()
    page = room.enter(table.member("gm", name="Gil"), "/settings")
    token = table.member("gm", name="Noa").token
    page.locator("#settings").get_by_label("Name").fill("Gaza")
    assert page.request.post("/sign-in", data={"token": token}, headers=OWN_PAGE).ok
    submit(page, "settings", "Save")
    expect(page.locator("#settings").get_by_role("alert")).to_contain_text("Noa")
    submit(page, "settings", "Save")
    assert (table.head, table.get("/entries/2")["actor"]) == (2, "Noa")


def test_a_revoked_sign_in_does_not_lock_the_admin_out(table):
    player = table.member("player")
    for seat in (table, player):
        sign_in(seat)
    table.request("DELETE", f"/members/{player.member_id}")
    pages = (f"/c/{table.id}", "/", f"/c/{table.id}/settings")
    assert [table.client.get(page).status_code for page in pages] == [401, 200, 200]


def test_a_revoked_sign_in_hides_no_other(table):
    gm, player = table.member("gm", name="Gil"), table.member("player", name="Dana")
    for seat in (gm, player):
        sign_in(seat)
    table.request("DELETE", f"/members/{player.member_id}")
    front = table.client.get("/").text
    assert ("Gil" in front, "Dana" in front) == (True, False)

    def switch(seat):
        body = {"campaign": table.id, "member": seat.member_id}
        return table.client.post("/sign-in/switch", json=body, headers=OWN_PAGE).status_code

    assert [switch(seat) for seat in (player, table.member("gm"), gm)] == [401, 401, 200]
    assert table.client.get(f"/c/{table.id}/settings").status_code == 200
