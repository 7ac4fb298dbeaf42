"""A firefight played in the browser."""

from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import press, roll, submit, unfold
from tests.api.web.pages.missions.test_patrol import enlisted


def make_move(page, move, *faces):
    unfold(page, f"open-moves-gunner-{move}")
    roll(page, "Roll 2d6", *faces)


def test_a_firefight(room):
    table = enlisted(room)
    table.post("/units", id="raiders", name="Raiders", side="enemy", extras=8)
    gm = room.enter(table.member("gm"))
    player = room.enter(table.member("player", ["gunner"]), viewport=PHONE)

    unfold(gm, "open-engage")
    submit(gm, "engage", "Open fire", title="Ambush")
    expect(player.locator(".campaign-name")).to_have_text("Ambush")

    make_move(player, "strike", 3, 3, 6, 5, 1, 1)
    press(player, "Choose")
    player.get_by_label("Pinned").check()
    roll(player, "Choose", within="dialog[open]")
    expect(gm.locator("#sheet-raiders .gauges")).to_contain_text("Wounded Extras2")
    roll(player, "Sit a turn out")
    expect(player.get_by_role("button", name="Sit a turn out")).to_have_count(0)

    make_move(player, "escape", 1, 2)
    expect(gm.locator("#action")).to_contain_text("The GM makes a hard move.")
    debt = f"debt-{(miss := table.head)}"
    unfold(gm, f"open-{debt}", f"open-{debt}-gunner", f"hit-fold-{debt}-gunner")
    submit(gm, f"hit-{debt}-gunner", "Deal the hit", reason="A sniper")
    expect(player.get_by_role("button", name="Soak")).to_be_visible()
    expect(gm.locator(f"#open-{debt}")).to_have_count(0)
    assert table.get(f"/entries/{miss + 1}")["events"][0]["because"] == miss

    unfold(gm, "open-disengage")
    submit(gm, "disengage", "Close the engagement")
    expect(player.locator("#fight")).to_have_count(0)
    player.get_by_role("link", name="Diary", exact=True).click()
    player.get_by_role("link", name="Ambush").click()
    expect(player.locator(".story")).to_contain_text("A sniper")
