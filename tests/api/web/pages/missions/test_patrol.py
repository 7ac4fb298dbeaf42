"""A narrative mission played in the browser, by a GM on a laptop and a player on a phone."""

from playwright.sync_api import expect

from api.demo import ROSTER, add_demo
from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, close, options, press, roll, submit, throw, unfold
from tests.api.web.reading import plain

HANDS = {"lucas": "7S", "harold": "QH", "gunner": "9D", "extras": "JH"}


def enlisted(room):
    table = room.server.found(table_dice="everyone")
    for path, body in ROSTER:
        table.post(path, **body)
    return table


def at_harolds_turn(room):
    table = enlisted(room)
    table.post("/missions", id="patrol", title="Patrol", heroes=["harold"])
    table.post("/missions/patrol/deal", cards=["2H"])
    table.post("/missions/patrol/assignment", cards={"harold": "2H"})
    return table, room.enter(table.member("player", ["harold"]), viewport=PHONE)


def test_the_example_patrol(room):
    table = enlisted(room)
    gm = room.enter(table.member("gm"))
    player = room.enter(table.member("player", ["lucas", "harold"]), viewport=PHONE)

    unfold(gm, "open-briefing")
    gm.locator("#briefing").get_by_label("Light Car Patrol").check()
    submit(gm, "briefing", "Send them out", title="Patrol")
    submit(gm, "deal-patrol", "Deal the cards", cards="QH, JH, 9D, 7S")

    press(player, "Go ahead")
    # Notice d8 at -2, from the rules' table of chances.
    expect(player.locator("#offers-patrol-lucas .offer").last).to_contain_text("48%")
    player.locator("#offers-patrol-gunner [value=QH]").check()  # Harold then takes it from him.
    for holder in ("lucas", "harold", "extras"):
        player.locator(f"#offers-patrol-{holder} [value='{HANDS[holder]}']").check()
    press(player, "Give the rest in order")
    press(player, "Hand them out")

    player.get_by_label("The story").fill("He barters for water.")
    assert table.get("/missions/patrol")["assignment"] == HANDS
    roll(player, "Persuasion", 5, 3)
    expect(gm.locator("#place-patrol-harold")).to_contain_text("Success")
    submit(player, f"came_of-{table.head}", "Write it down", text="They get two skins of it.")
    expect(player.locator("#idle h2")).to_contain_text("Gunner")

    caught_up(gm, table)
    unfold(gm, "open-casualties-patrol")
    roll(gm, "Roll the casualties", 4, within="#casualties-patrol")
    unfold(gm, "turn-patrol-gunner-options", "turn-patrol-gunner-other")
    roll(gm, "Repair", 3, 2)
    expect(gm.locator("#place-patrol-gunner .card.back")).to_be_visible()
    expect(gm.locator("#mission-patrol .card.back")).to_have_count(1)
    expect(gm.get_by_role("button", name="Soak")).to_be_visible()

    options(player, "turn-patrol-lucas", **{"opposed.die": "d6"})
    roll(player, "Notice", 7, 4, 3)

    submit(gm, "conclude-patrol", "Conclude the mission")
    expect(player.locator("#mission-patrol")).to_have_count(0)
    player.get_by_role("link", name="Diary", exact=True).click()
    player.get_by_role("link", name="Patrol", exact=True).click()
    expect(player.locator("h1")).to_have_text("Patrol Success")
    expect(player.locator(".story .prose")).to_have_text(
        ["He barters for water.", "They get two skins of it."]
    )
    assert table.get("/characters/gunner")["wounds"] == 1
    assert table.get("/vehicles/car")["wounds"] == 0
    assert table.get("/units/escort")["extras"]["wounded"] == 1


def test_a_half_written_turn_outlasts_a_refusal_a_live_update_and_a_more_pressing_task(room):
    table, player = at_harolds_turn(room)
    form = player.locator("#turn-patrol-harold")
    form.get_by_label("The story").fill("He talks them round.")
    options(player, "turn-patrol-harold", **{"opposed.die": "d7"})
    press(form, "Persuasion")
    expect(form.get_by_role("alert")).to_contain_text("d7")
    form.get_by_label("Opposed by").clear()
    close(player)

    table.post("/moves", move="strike", character="harold", dice={"move": [4, 4]})
    expect(player.locator("#in-reach")).to_contain_text("to choose")
    expect(form.get_by_label("The story")).to_have_value("He talks them round.")
    expect(form.locator(".doubts")).to_have_count(0)

    roll(player, "Persuasion", 6, 5, 1)
    expect(player.locator("#latest .prose")).to_have_text("He talks them round.")

    gm = room.enter(table)
    unfold(gm, f"open-deed-{table.head}")
    submit(gm, f"deed-{table.head}", "Military Medal")
    assert table.get("/characters/harold")["medals"] == ["Military Medal"]


def test_a_half_written_turn_is_told_that_its_mission_was_aborted(room):
    table, player = at_harolds_turn(room)
    form = player.locator("#turn-patrol-harold")
    form.get_by_label("The story").fill("He talks them round.")
    player.context.set_offline(True)
    aborted = table.post("/missions/patrol/abort", reason="A sandstorm")
    head = table.post("/notes", text="They wait it out.")["number"]
    player.context.set_offline(False)
    expect(form.get_by_role("alert")).to_be_in_viewport()
    assert aborted["summary"] in plain(form.get_by_role("alert").inner_text())
    expect(form.get_by_label("The story")).to_have_value("He talks them round.")
    press(form, "Discard it")
    expect(form).to_have_count(0)
    assert table.head == head


def test_a_mission_that_goes_badly(room):
    table = enlisted(room)
    table.post("/missions", id="patrol", title="Patrol", heroes=["lucas", "harold"])
    table.post("/missions/patrol/deal", cards=["2S", "9H"])
    table.post("/missions/patrol/assignment", cards={"lucas": "2S", "harold": "9H"})
    gm, head = room.enter(table), table.head

    unfold(gm, "act-lucas", "open-of-turn-patrol-lucas")
    roll(gm, "Notice", within="#of-turn-patrol-lucas")
    expect(gm.get_by_role("alert")).to_contain_text("goes first")
    press(gm, "Do it anyway")
    throw(gm, 2, 3)
    expect(gm.locator(f"#entry-{head + 1}")).to_contain_text("forced by the GM")

    roll(gm, "Reroll", 3, 2)
    roll(gm, "Soak", 5, 2)
    expect(gm.locator("#sheet-lucas").get_by_role("img", name="Bennies: 1")).to_be_visible()
    assert [table.get(f"/entries/{head + n}")["kind"] for n in (2, 3)] == ["reroll", "soak"]

    unfold(gm, "open-call_off-patrol")
    submit(gm, "withdraw-patrol", "Withdraw", character="harold", reason="Sunstroke")
    unfold(gm, "conclude-patrol-options")
    gm.get_by_label("The party is resupplied at base").uncheck()
    gm.locator("[name='spent.lucas.supplies']").fill("2")
    press(gm, "Done")
    submit(gm, "conclude-patrol", "Conclude the mission")
    assert table.get("/missions/patrol")["verdict"] == "failure"
    assert table.get("/characters/lucas")["supplies"] == 1


def test_a_briefing_changes_seats_and_takes_only_the_units_that_are_ticked(room):
    table = enlisted(room)
    table.post("/units", name="Sappers", extras=4)
    gm = room.enter(table)
    unfold(gm, "open-briefing")
    for unit in ("escort", "sappers"):
        gm.locator(f"#escort-{unit}").get_by_role("checkbox").check()
        gm.locator(f"#escort-{unit}").get_by_label("How many").fill("2")
    gm.locator("#escort-escort").get_by_role("checkbox").uncheck()
    table.post("/units", name="Signallers", extras=2)
    unfold(gm, "briefing-options", "seat-harold", "seat-gunner")
    gm.locator("[name='seats.harold']").select_option(label="On foot")
    gm.locator("[name='seats.gunner']").select_option(index=2)
    close(gm)
    submit(gm, "briefing", "Send them out", title="Patrol")
    mission = table.get("/missions/patrol")
    assert [(each["unit"], each["count"]) for each in mission["extras"]] == [("sappers", 2)]
    assert {hero: berth["seat"] for hero, berth in mission["seats"].items()} == {
        "lucas": "commander",
        "gunner": "driver",
    }


def test_a_ticked_unit_is_not_said_to_be_gone_when_the_one_above_it_goes(room):
    table = enlisted(room)
    table.post("/units", name="Sappers", extras=4)
    gm = room.enter(table)
    unfold(gm, "open-briefing")
    gm.locator("#escort-sappers").get_by_role("checkbox").check()
    table.post("/units/escort/changes", extras=0)
    caught_up(gm, table)
    submit(gm, "briefing", "Send them out", title="Patrol")
    assert [each["unit"] for each in table.get("/missions/patrol")["extras"]] == ["sappers"]


def test_the_pages_of_play_show_every_moment_of_the_past_without_controls(table):
    table = table.server.table(add_demo(table.server.diary).id)
    born = {
        f"/{kind}/{action['id']}": action["entry"]
        for kind in ("missions", "engagements")
        for action in table.items(f"/{kind}")
    }
    for at in range(1, table.head):
        for path in ("", "/diary", *(p for p in born if born[p] <= at)):
            page = table.client.get(f"/c/{table.id}{path}?at={at}", headers=table.headers)
            assert page.status_code == 200, (path, at)
            assert 'action="/api/' not in page.text, (path, at)


def test_a_company_is_dealt_its_cards_from_lists(room):
    table, heroes = room.server.found(), [f"h{n}" for n in range(16)]
    for id in heroes:
        table.post("/characters", id=id, name=id, traits={"notice": "d8"})
    table.post("/missions", id="push", title="The big push", heroes=heroes)
    table.post("/missions/push/deal", cards=[face + suit for face in "AK92" for suit in "SHDC"])
    gm = room.enter(table, viewport=PHONE)
    press(gm, "Go ahead")
    gm.locator("[name='cards.h1']").select_option("AS")  # It is then taken from him.
    gm.locator("[name='cards.h9']").select_option(label="A♠ · Notice 81%")
    expect(gm.locator("[name='cards.h1']")).to_have_value("")
    gm.get_by_role("button", name="Give the rest in order").click()
    gm.get_by_role("button", name="Hand them out").click()
    expect(gm.locator("#turn-push-h9")).to_be_in_viewport()
    hands = table.get("/missions/push")["assignment"]
    assert (hands["h9"], hands["h0"], hands["h15"]) == ("AS", "AH", "2C")
