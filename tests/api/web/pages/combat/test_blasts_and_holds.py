"""A grenade, a held action and a condition, played in the browser."""

from playwright.sync_api import expect

from tests.api.web.conftest import SMALL_PHONE
from tests.api.web.filling import caught_up, close, press, roll, submit, unfold
from tests.api.web.pages.combat.test_combat import (
    deal_real_cards,
    dispute_and_begin_to_amend,
    latest,
    pick,
    reads,
)
from tests.domain.skirmish import GRENADE, RIFLE, SOLDIER, attack, deal, fit, harmed, take_the_field

GRENADIER = {"weapons": [RIFLE, GRENADE], "traits": SOLDIER | {"athletics": "d8"}}


def field(room):
    table = room.server.found(table_dice="everyone")
    return take_the_field(
        table, ada=GRENADIER, bo={"weapons": [RIFLE]}, officer={"edges": ["Hardy"]}
    )


def catch(page, *names):
    """Tick them in Ada's blast, and leave its dialog open."""
    unfold(page, "action-ada-options", "action-ada-blast")
    for name in names:
        page.locator("#action-ada-blast").get_by_label(name).check()


def test_a_grenade_a_held_shot_and_a_dispute_against_a_hardy_officer(room):
    table = field(room)
    gm = room.enter(table.member("gm"))
    ada = room.enter(table.member("player", ["ada"], "Dana"), "", SMALL_PHONE)
    bo = room.enter(table.member("player", ["bo"], "Noa"), "", SMALL_PHONE)

    deal_real_cards(gm, bo="AS", ada="KH", officer="9D", squad="5C")
    press(bo.locator("#action"), "Hold")
    for page in (gm, ada, bo):
        expect(page.locator("#order-bo")).to_contain_text("Holding")

    pick(ada, "action-ada", weapon="Grenade", target="squad")
    catch(ada, "Squad 1", "Squad 2", "Officer")
    expect(ada.locator("#action-ada-blast :checked")).to_have_count(3)
    close(ada)
    roll(ada, "Roll to hit", 5, 2)
    assert latest(table)["events"][0]["caught"] == ["officer", "squad", "squad"]
    reads(ada.get_by_role("button", name="Let this hit go"), "on Squad")

    press(ada.locator("#action"), "Roll all the damage")
    hits = (("Squad", 4), ("Officer", 2), ("Squad", 1), ("Squad", 5))
    for number, (name, face) in enumerate(hits, 1):
        for thrown in range(3):
            reads(ada.locator("#pad h2"), f"Hit {number} on {name}")
            expect(ada.locator("#pad .die")).to_have_count(thrown)
            ada.locator("#pad").get_by_role("button", name=str(face), exact=True).press("Enter")
    reads(bo.locator("#order-squad"), "4 fit Extras")
    assert (fit(table), harmed(table)) == (4, (0, True))

    caught_up(gm, table)
    unfold(gm, "tracks-officer")
    submit(gm, "conditions-officer", "Vulnerable")
    expect(gm.locator("#hamper-officer [aria-pressed=true]")).to_have_text(["Vulnerable"])
    for mark in ("Shaken", "Vulnerable"):
        expect(bo.locator("#order-officer")).to_contain_text(mark)

    # A 2 hits only because he is Vulnerable, and being Shaken again does not wound the Hardy.
    unfold(bo, "open-action-bo")
    pick(bo, "action-bo", target="officer")
    roll(bo, "Roll to hit", 2, 1, within="#action-bo")
    expect(ada.locator("#order-bo")).not_to_contain_text("Holding")
    roll(bo, "Roll damage", 3, 3)
    shot = table.head
    assert (latest(table)["roll"]["total"], harmed(table)) == (6, (0, True))

    dispute_and_begin_to_amend(table, bo, gm, shot, "One die was a 7")
    submit(gm, f"amend-{shot}", "Preview", reason="So it was", **{"dice.damage": "7 3"})
    press(gm, "Amend it")
    gm.wait_for_url("**/log")
    expect(ada.locator("#order-officer").get_by_label("Wounds")).to_have_accessible_name(
        "Wounds: 1"
    )
    officer = table.get("/characters/officer")
    assert (officer["wounds"], set(officer["conditions"])) == (1, {"shaken", "vulnerable"})
    assert (fit(table), harmed(table, "ada"), harmed(table, "bo")) == (4, (0, False), (0, False))


def test_a_blast_goes_on_past_a_unit_of_which_nothing_is_left(room):
    table = field(room)
    attack(table, weapon="Grenade", target="squad", caught=["squad", "officer"])
    table.post("/hits", target="squad", wounds=5, reason="A shell")
    page = room.enter(table.member("player", ["ada"]))
    page.locator("#real-dice").check()
    press(page.locator("#action"), "Roll all the damage")
    for hit in ("Hit 1 on Squad", "Hit 3 on Officer"):
        for thrown in range(3):
            reads(page.locator("#pad h2"), hit)
            expect(page.locator("#pad .die")).to_have_count(thrown)
            page.locator("#pad").get_by_role("button", name="3", exact=True).press("Enter")
    reads(page.locator("#just-now"), "Officer is Shaken")
    expect(page.locator("form[aria-busy], .refusal")).to_have_count(0)
    assert (fit(table), harmed(table)) == (0, (1, True))


def test_conditions_that_are_tapped_faster_than_they_are_answered_all_count(room):
    table = field(room)
    deal(table, "AS", "KS", "QS", "JS")
    gm = room.enter(table)
    gm.locator("#hamper-officer .token").evaluate_all("all => all.forEach((each) => each.click())")
    expect(gm.locator("#hamper-officer [aria-pressed=true]")).to_have_count(3, timeout=15000)
    held = table.get("/characters/officer")["conditions"]
    assert sorted(held) == ["distracted", "stunned", "vulnerable"]


def test_a_stunned_unit_is_offered_its_vigor_and_the_order_says_what_is_about_to_end(room):
    table = field(room)
    table.post("/units/squad/changes", conditions=["stunned", "vulnerable"])
    deal(table, "JS", "QS", "KS", "AS")
    gm, ending = room.enter(table), "Over once another acts: vulnerable"
    expect(gm.get_by_role("button", name="Roll to hit")).to_have_count(0)
    roll(gm, "Roll Vigor to come round", 6, 1)
    expect(gm.locator("#order")).not_to_contain_text("Over once")
    roll(gm, "Roll to hit", 2)
    reads(gm.locator("#order-squad"), ending)

    table.post("/engagements/raid/passes", character="officer", hold=True)
    table.post("/characters/officer/changes", conditions=["stunned"])
    caught_up(gm, table)
    expect(gm.locator("#order")).not_to_contain_text("Over once")
    expect(gm.locator("#action")).not_to_contain_text("Another attack")


def test_a_newcomer_is_dealt_in_and_a_hold_is_let_go(room):
    table = field(room)
    deal(table, "AS", "KS", "QS", "JS")
    table.post("/engagements/raid/passes", character="ada", hold=True)
    table.post("/characters", name="Sniper", side="enemy", conditions=["shaken", "stunned"])
    gm, ada = room.enter(table), room.enter(table.member("player", ["ada"]), "", SMALL_PHONE)

    unfold(gm, "open-newcomers")
    gm.locator("#new-card-of-sniper").fill("KH")
    submit(gm, "newcomers", "Deal them in")
    expect(ada.locator("#order b")).to_have_text(["Ada", "Bo", "Sniper", "Officer", "Squad"])
    expect(ada.locator("#order-sniper .stamp")).to_have_text(["Shaken", "Stunned"])
    table.post("/characters/bo/changes", conditions=["shaken", "distracted", "vulnerable"])
    board = room.enter(table, "/board")
    for place in (board.locator("#hero-bo"), board.locator("#order-bo"), ada.locator("#order-bo")):
        expect(place.locator(".stamp")).to_have_text(["Shaken", "Distracted", "Vulnerable"])

    unfold(ada, "open-action-ada")
    press(ada.locator("#action-ada"), "End the turn")
    expect(gm.locator("#order-ada")).to_contain_text("Turn taken")


def test_a_blast_neither_offers_nor_sends_its_own_target(room):
    table = field(room)
    deal(table, "AS", "KS", "QS", "JS")
    page = room.enter(table.member("player", ["ada"]), "", SMALL_PHONE)
    boxes = page.locator("#action-ada-blast .chip:visible")
    extras = [f"Squad {number}" for number in range(1, 7)]

    pick(page, "action-ada", weapon="Grenade", target="squad")
    catch(page, "Officer", "Squad 2", "Squad 5")
    table.post("/notes", text="The pin is out.")
    caught_up(page, table)
    expect(boxes).to_have_text(["Officer", *extras[:-1], "Bo"])
    close(page)
    pick(page, "action-ada", target="officer")
    unfold(page, "action-ada-options")
    expect(boxes).to_have_text([*extras, "Bo"])
    close(page)
    submit(page, "action-ada", "Roll to hit")
    assert latest(table)["events"][0]["caught"] == ["squad", "squad"]
