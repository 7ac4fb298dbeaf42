import re

from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import submit, unfold
from tests.table import ADMIN_TOKEN, problem


def test_from_an_empty_server_to_a_player_with_only_their_own_controls(room):
    owner = room.visit()
    owner.goto(f"/sign-in#{ADMIN_TOKEN}")
    submit(owner, "found", "Start the campaign", name="Siwa")
    owner.get_by_role("link", name="Enlist the heroes").click()
    unfold(owner, "open-enlist", "enlist-traits")
    submit(owner, "enlist", "Enlist", name="Lucas", rank="Lieutenant", **{"traits.notice": "d8"})
    unfold(owner, "open-enlist")
    submit(owner, "enlist", "Enlist", name="Harold")
    unfold(owner, "open-add-vehicle", "add-vehicle-more")
    submit(owner, "add-vehicle", "Add the vehicle", name="Car", **{"crew.harold": "driver"})
    unfold(owner, "open-form-unit")
    submit(owner, "form-unit", "Form the unit", name="Escort", extras="6")
    expect(owner.locator(".dossier h3")).to_have_text(["Lucas", "Harold", "Car", "Escort"])

    gm = room.server.table(re.search("/c/([^/]+)", owner.url)[1])
    lucas = gm.get("/characters/lucas")
    assert (lucas["rank"], lucas["traits"]) == ("Lieutenant", {"notice": "d8"})
    assert gm.get("/vehicles/car")["crew"] == {"harold": "driver"}
    assert gm.get("/units/escort")["extras"]["fit"] == 6

    owner.get_by_role("link", name="Play", exact=True).click()
    owner.get_by_role("link", name="Invite the players").click()
    expect(owner.get_by_text("listens only on this machine")).to_be_visible()
    owner.get_by_label("Lucas").check()
    submit(owner, "invite", "Make their link", name="Dana")
    expect(owner.get_by_role("img", name="QR code").locator("svg")).to_be_visible()
    expect(owner.locator("#members")).to_contain_text("Dana")
    expect(owner.locator("#invite").get_by_label("Lucas")).not_to_be_checked()

    dana = room.visit(PHONE)
    dana.goto(owner.get_by_label("Link for").input_value())
    dana.wait_for_url(f"**/c/{gm.id}")
    expect(dana.locator("#idle h2")).to_have_text(re.compile("You play .?Lucas"))
    dana.goto(f"/c/{gm.id}/roster")
    expect(dana.locator(".dossier")).to_have_count(4)
    expect(dana.locator("main form")).to_have_count(0)
    expect(dana.locator("a[href$='/settings']")).to_have_count(0)
    dana.get_by_role("link", name="Lucas").click()
    unfold(dana, "tracks-lucas")
    expect(dana.locator("#step-lucas button:visible")).to_have_text(["−", "−"])
    expect(dana.locator("#edit-fate, #edit-honours")).to_have_count(0)
    dana.goto(f"/c/{gm.id}/characters/harold")
    expect(dana.locator("main form, .pencil")).to_have_count(0)


def test_the_gm_changes_a_member_renews_their_link_and_removes_them(room):
    gm = room.server.found()
    gm.post("/characters", name="Lucas")
    dana = gm.member("player", ["lucas"], "Dana")
    page, row = room.enter(gm, "/settings"), f"member-{dana.member_id}"
    page.on("dialog", lambda dialog: dialog.accept())
    unfold(page, f"{row}-fold")

    page.locator(f"#{row}").get_by_label("Lucas").uncheck()
    submit(page, f"{row}-change", "Save", role="viewer")
    assert [(m["role"], m["characters"]) for m in gm.items("/members")] == [("viewer", [])]

    submit(page, f"{row}-link", "New link")
    token = page.get_by_label("Link for").input_value().partition("#")[2]
    problem(dana.request("GET", ""), 401)
    dana.headers = {"Authorization": f"Bearer {token}"}
    assert dana.get()["name"] == "Siwa"

    submit(page, f"{row}-link", "Remove")
    expect(page.locator("#members")).not_to_contain_text("Dana")
    problem(dana.request("GET", ""), 401)


def test_a_player_with_no_hero_is_told_so_and_sees_theirs_come(room):
    gm = room.server.found()
    gm.post("/characters", name="Lucas")
    dana = gm.member("player")
    page = room.enter(dana, "", PHONE)
    expect(page.locator("#idle h2")).to_have_text("You have no hero yet.")
    change = {"characters": ["lucas"]}
    gm.request("PATCH", f"/members/{dana.member_id}", json=change).raise_for_status()
    expect(page.locator("#idle h2")).to_have_text(re.compile("You play .?Lucas"))
    expect(page.get_by_role("link", name="Hero", exact=True)).to_be_visible()


def test_a_repeated_invitation_adds_nobody_and_only_a_gm_invites(table):
    def invite(seat):
        headers = seat.headers | {"Idempotency-Key": "once"}
        body = {"name": "Dana", "role": "gm"}
        return seat.client.post(f"/c/{seat.id}/invitations", json=body, headers=headers)

    first, again = invite(table), invite(table)
    assert (first.status_code, first.headers["cache-control"]) == (200, "no-store")
    assert again.status_code == 409
    assert invite(table.member("player", name="Omer")).status_code == 403
    assert [member["name"] for member in table.items("/members")] == ["Dana", "Omer"]


def test_the_gm_writes_an_army_and_adds_to_it_in_the_middle(room):
    gm = room.server.found()
    page = room.enter(gm, "/settings")
    unfold(page, "other-army-fold", "add-rank-fold", "add-medal-fold")
    submit(page, "own-army", "Use these lists", **{"army.ranks": "Trooper\nChief"})
    submit(page, "add-rank", "Add the rank", after="Trooper", name="Scout")
    submit(page, "add-medal", "Add the medal", name="Sand Star", lowest="Scout")
    submit(page, "settings", "Save", edition="adventure")

    campaign = gm.get()
    assert (campaign["name"], campaign["edition"]) == ("Siwa", "adventure")
    assert [rank["name"] for rank in campaign["army"]["ranks"]] == ["Trooper", "Scout", "Chief"]
    assert [(m["name"], m["lowest"]) for m in campaign["army"]["medals"]] == [
        ("Sand Star", "Scout")
    ]
