from playwright.sync_api import expect

from api.web.ribbons import PURPLE, WHITE, ribbon
from tests.api.web.conftest import PHONE
from tests.api.web.filling import go_to


def test_a_medal_opens_its_evidence_and_falls_with_it(room):
    table = room.demo()
    viewer = room.enter(table.member("viewer"), "/honours", PHONE)

    viewer.get_by_role("link", name="Military Medal").click()
    evidence = viewer.locator("#evidence .entry")
    expect(evidence).to_have_count(3)  # The deal, the assignment and the roll.
    expect(evidence.last.get_by_role("img")).to_have_count(3)
    expect(evidence.last).to_contain_text("Drawn by the server")

    deed = table.items("/awards")[0]["deed"]
    table.rule(deed, reason="Nobody saw that throw.", cascade=True)
    expect(viewer.locator("#citation")).to_contain_text("Nobody saw that throw.")
    go_to(viewer, "Honours")
    expect(viewer.locator("#struck-awards del")).to_contain_text("Military Medal")
    expect(viewer.locator("#honours-gunner")).to_have_count(0)


def test_the_roll_is_in_order_of_distinction_with_bars(room):
    table = room.demo()
    for _ in range(2):
        table.post("/awards", character="lucas", medal="MC", citation="For coolness.")
    page = room.enter(table, "/honours")

    expect(page.locator(".honoured h2")).to_have_text(["Lucas", "Pryce", "Ames Dead", "Gunner"])
    expect(page.locator("#honours-lucas .rack li")).to_have_count(1)
    expect(page.locator("#honours-lucas .ribbon circle")).to_have_count(1)


def test_the_gm_reveals_a_key_on_the_dice_page(room):
    table = room.demo()
    gm = room.enter(table, "/dice")
    expect(gm.locator("#server-dice").get_by_role("row", name="Gunner")).to_be_visible()
    key = gm.locator(f"#key-{table.items('/dice/keys')[-1]['number']}")
    expect(key).to_contain_text("In use")

    gm.once("dialog", lambda dialog: dialog.accept())
    gm.get_by_role("button", name="Reveal the key").click()
    expect(key).to_contain_text("Revealed")
    expect(key).to_contain_text(table.items("/dice/keys")[-2]["key"])


def test_a_ribbon_is_the_real_one_or_follows_from_the_name():
    assert ribbon("Military Cross") == [(WHITE, 0, 100), (PURPLE, 33.3, 33.3)]
    assert ribbon("Order of the Camel") != ribbon("Order of the Mule")
