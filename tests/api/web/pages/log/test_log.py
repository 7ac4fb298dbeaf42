import re

from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import go_to, unfold
from tests.projections.play import FAILS, HEROIC, SUCCEEDS, muster, set_out, turn


def on_patrol(room, card="9D"):
    table = room.server.found()
    muster(table)
    set_out(table, "patrol", {"gunner": card})
    return table


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_a_dispute_and_its_replay_are_seen_live_by_both(room):
    table = on_patrol(room)
    number = turn(table, "patrol", "gunner", FAILS, story="He changes a tyre.")["number"]
    player = room.enter(table.member("player", ["gunner"], name="Dana"), "/log", PHONE)
    gm = room.enter(table.member("gm"), "/log")
    roll = player.locator(f"#entry-{number}")
    expect(roll).to_contain_text("He changes a tyre.")
    unfold(player, f"menu-entry-{number}")
    expect(roll.get_by_role("link", name="Replay")).to_have_count(0)

    roll.get_by_label("What is wrong with it?").fill("The die was cocked.")
    button(roll, "Send to the GM").click()
    expect(gm.locator("#open-disputes")).to_contain_text("The die was cocked.")

    # The reason is typed where the page has put the cursor, and goes along to another ruling.
    unfold(gm, f"menu-entry-{number}")
    gm.locator(f"#entry-{number}").get_by_role("link", name="Undo").click()
    expect(gm.get_by_label("Reason")).to_be_focused()
    gm.keyboard.type("So it was.")
    gm.get_by_role("link", name="Replay").click()
    expect(gm.locator(".decision")).to_contain_text("No later entry falls.")
    button(gm, "Replay it").click()

    for page in (gm, player):
        expect(page.locator(f"#entry-{number}.replayed")).to_contain_text("So it was.")
        expect(page.locator("#open-disputes")).to_have_count(0)
    assert table.get(f"/entries/{number}")["source"] == "server"


def test_the_latest_entry_is_undone_in_one_tap_and_stays_in_sight(room):
    table = on_patrol(room)
    number = turn(table, "patrol", "gunner", FAILS)["number"]
    gm = room.enter(table, "/log")

    button(gm, "Undo").click()
    expect(gm.locator(f"#entry-{number} del")).to_contain_text("fails")
    assert table.get("/characters/gunner")["wounds"] == 0

    gm.get_by_text("Filter", exact=True).click()
    gm.get_by_label("Status").select_option("struck")
    button(gm, "Show").click()
    expect(gm.locator(".entry")).to_have_count(1)
    expect(gm.locator(f"#entry-{number}")).to_be_visible()


def test_an_amend_is_previewed_with_what_falls_before_it_is_confirmed(room):
    table = on_patrol(room, "2C")
    dice = {"trait": [6, 3], "wild": [2]}
    roll = turn(table, "patrol", "gunner", dice, modifiers=[{"value": 1, "reason": "tools"}])
    medal = table.post("/awards", character="gunner", medal="MM", mission="patrol")
    gm = room.enter(table, f"/entries/{roll['number']}?ruling=amend")

    gm.get_by_label("Reason").fill("He had no tools.")
    gm.get_by_label("Modifier").first.clear()
    gm.get_by_label("What for").first.clear()
    button(gm, "Preview").click()
    preview = gm.locator(".slot .decision")
    expect(preview.locator(".falls")).to_contain_text("Military Medal")
    expect(preview.get_by_role("row", name="Wounds").get_by_role("cell")).to_have_text(["0", "1"])
    assert table.head == medal["number"]

    preview.locator("button.danger").click()
    expect(gm.locator(f"#entry-{medal['number']}.struck")).to_contain_text("He had no tools.")


def test_the_campaign_is_seen_as_of_a_game_night_or_an_entry(room):
    gm = room.enter(room.demo(), "/past")
    night = gm.get_by_role("listitem").filter(has_text="The railway")
    night.get_by_role("link", name="At its end").click()
    gm.get_by_role("link", name="Log", exact=True).click()
    expect(gm.locator(".entry").first).to_have_id("entry-15")
    expect(gm.locator(".entry :is(button, .button)")).to_have_count(0)
    go_to(gm, "Honours")
    expect(gm.locator("main")).to_contain_text("No one has been decorated")

    go_to(gm, "As of an earlier time")
    gm.get_by_label("After entry").fill("3")
    button(gm, "Look back").click()
    gm.get_by_role("link", name="Log", exact=True).click()
    expect(gm.locator(".entry")).to_have_count(3)


def page(table, path, **params):
    response = table.client.get(f"/c/{table.id}{path}", params=params, headers=table.headers)
    assert response.status_code == 200, response.text
    return response.text


def test_a_dispute_is_on_top_just_while_it_is_open(table):
    muster(table)
    dispute = table.post("/entries/6/disputes", reason="There were five.")["number"]
    upheld = table.rule(6, "uphold")["number"]
    reopened = table.rule(upheld)["number"]
    closed = table.rule(reopened)["number"]

    def is_on_top(at):
        return f'id="open-dispute-{dispute}"' in page(table, "/log", at=at)

    moments = (closed, reopened, upheld, dispute, dispute - 1)
    assert [at for at in moments if is_on_top(at)] == [reopened, dispute]
    table.rule(closed)
    assert is_on_top(table.head)


def test_every_kind_of_entry_has_its_page_under_every_ruling(table):
    muster(table)
    set_out(table, "patrol", {"gunner": "2C", "lucas": "KS", "extras": "3H"})
    roll = turn(table, "patrol", "lucas", FAILS)["number"]
    table.post(f"/entries/{roll}/reroll", dice=SUCCEEDS)
    table.post("/missions/patrol/casualties")
    turn(table, "patrol", "gunner", HEROIC)
    table.post("/moves", move="strike", character="lucas", target="raiders", dice={"move": [6, 6]})
    table.post("/moves", move="act", stat="agile", character="harold", dice={"move": [1, 1]})
    table.rule(table.post("/rolls", expression="d4+d20")["number"], "replay")

    for number in range(1, table.head + 1):
        for ruling in ("replay", "amend", "undo"):
            assert f'id="entry-{number}"' in page(table, f"/entries/{number}", ruling=ruling)


def test_each_die_of_an_expression_is_drawn_in_its_own_size(table):
    table.post("/rolls", expression="d4+d20", dice={"expression": [3, 17]})
    shown = re.sub("[\u2068\u2069]", "", page(table, "/log"))
    assert re.findall(r"\d+ on a d\d+", shown) == ["3 on a d4", "17 on a d20"]


def test_a_cascade_with_corrections_that_were_not_previewed_shows_them_first(room):
    table = room.demo()
    [deed] = table.items("/deeds")
    page, head = room.enter(table, f"/entries/{deed['entry']}?ruling=replay"), table.head
    page.get_by_label("Reason").fill("It was dark.")
    page.get_by_text("With corrections").click()
    page.get_by_label("Modifier").first.fill("-2")
    expect(page.locator(".decision")).to_be_hidden()
    page.get_by_label("Reason").press("Enter")
    confirm = page.locator(".slot").get_by_role("button", name="Replay, and let")
    expect(confirm).to_be_visible()
    assert table.head == head
    confirm.press("Enter")
    page.wait_for_url("**/log")
    assert table.get(f"/entries/{deed['entry']}")["status"] == "replayed"
