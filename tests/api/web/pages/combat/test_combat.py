"""A fight in rounds, played in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import (
    caught_up,
    close,
    fill,
    options,
    press,
    roll,
    submit,
    throw,
    unfold,
)
from tests.domain.skirmish import FIGHTERS, MISS, attack, deal, harmed, shoot, take_the_field

ISOLATES = re.compile("[\u2068\u2069]")


@pytest.fixture
def table(room):
    return take_the_field(room.server.found(table_dice="everyone"))


def reads(part, text):
    """Whatever marks of direction are in it."""
    expect(part).to_contain_text(re.compile(r"[\u2068\u2069]*".join(map(re.escape, text))))


def latest(table):
    return table.get(f"/entries/{table.head}")


def pick(page, form, *chips, **lists):
    """A weapon or a target from its list, and the usual modifiers by their names."""
    fill(page.locator(f"#{form}"), **lists)
    if chips:
        unfold(page, f"{form}-options")
        for name in chips:
            page.locator(f"#{form}").get_by_label(name).check()
        close(page)


def dispute_and_begin_to_amend(table, player, gm, entry, reason):
    unfold(player, f"menu-entry-{entry}", f"dispute-fold-entry-{entry}")
    submit(player, f"dispute-entry-{entry}", "Send to the GM", reason=reason)
    caught_up(gm, table)
    unfold(gm, f"open-dispute-{entry}")
    gm.get_by_role("link", name="Rule on it").click()
    gm.get_by_role("link", name="Amend").click()


def deal_real_cards(gm, **cards):
    unfold(gm, "open-deal_in")
    for fighter, card in cards.items():
        gm.locator(f"#card-of-{fighter}").fill(card)
    submit(gm, "deal_in", "Deal round")


@pytest.mark.parametrize(
    ("edition", "offered"),
    [
        ("deluxe", {"range": [-2, -4], "cover": [-1, -2, -4, -6], "light": [-1, -2, -4]}),
        ("adventure", {"range": [-2, -4, -8], "cover": [-2, -4, -6, -8], "light": [-2, -4, -6]}),
    ],
)
def test_range_cover_and_light_are_offered_at_the_editions_values(room, edition, offered):
    table = take_the_field(room.server.found(edition=edition))
    deal(table, "AS")
    page = room.enter(table)
    unfold(page, "action-ada-options")
    for group, values in offered.items():
        boxes = page.locator(f"#action-ada [name='modifiers.#{group}']")
        assert boxes.evaluate_all("all => all.map((box) => JSON.parse(box.value).value)") == values


def test_three_rounds_against_an_officer_and_a_squad_with_a_dispute(room, table):
    gm = room.enter(table.member("gm"))
    ada = room.enter(table.member("player", ["ada"], "Dana"), "", PHONE)
    bo = room.enter(table.member("player", ["bo"], "Noa"), "", PHONE)

    for page in (gm, ada, bo):
        page.on("dialog", lambda dialog: dialog.accept())
    deal_real_cards(gm, ada="AS", bo="KH", officer="9D", squad="5C")
    expect(bo.locator("#order b")).to_have_text(["Ada", "Bo", "Officer", "Squad"])
    expect(bo.locator("#action form")).to_have_count(0)
    pick(ada, "action-ada", weapon="Bayonet", target="officer")
    roll(ada, "Roll to hit", 8, 2, 3)
    stab = table.head
    roll(ada, "Roll damage", 5, 4, 1, 3)
    assert (latest(table)["roll"]["total"], harmed(table)) == (13, (2, True))
    roll(gm, "Soak", 4, 1)
    assert harmed(table) == (1, True)

    pick(bo, "action-bo", "Autofire", target="squad")
    roll(bo, "Roll to hit", 7, 6, 1, 2)
    roll(bo, "Roll damage", 5, 5)
    reads(gm.locator("#order-squad"), "5 fit Extras")

    # Noa has picked whom her second hit falls on, and keeps it through all of the dispute.
    bo.get_by_label("This hit falls on").select_option("officer")
    dispute_and_begin_to_amend(table, ada, gm, stab, "I misread the die")
    submit(gm, f"amend-{stab}", "Preview", reason="A 3, not an 8", **{"dice.trait": "3"})
    reads(gm.locator(".slot .becomes"), "a miss, 3 against 6")
    expect(gm.locator(".slot .falls .cite")).to_have_text([f"#{stab + 1}", f"#{stab + 2}"])
    press(gm, "Amend, and let")
    gm.wait_for_url("**/log")
    expect(gm.locator(".entry.struck")).to_have_count(2)
    assert (harmed(table), table.get("/characters/officer")["bennies"]) == ((0, False), 3)
    gm.get_by_role("link", name="Play", exact=True).click()
    caught_up(bo, table)
    roll(bo, "Roll damage", 3, 3)
    assert harmed(table) == (0, True)

    roll(gm, "Roll Spirit", 6, 1)
    pick(gm, "action-officer", target="bo")
    roll(gm, "Roll to hit", 5, 1)
    roll(gm, "Roll damage", 2, 3)
    options(gm, "action-squad", shots="2")
    roll(gm, "Roll to hit", 1, 2)
    reads(ada.locator("#fight .cue"), "Everyone has acted.")
    expect(ada.locator("#order-bo")).to_contain_text("Shaken")

    deal_real_cards(gm, ada="QS", bo="3H", officer="KD", squad="2C")
    caught_up(bo, table)
    roll(bo, "Shake it off")
    roll(gm, "Roll to hit", 5, 1)  # At Bo again.
    roll(gm, "Roll damage", 8, 7, 7)
    expect(bo.get_by_role("button", name="Soak")).to_be_visible()
    unfold(gm, "open-fall-bo")
    roll(gm, "Roll for incapacitation", 5, 1, within="#fall-bo")
    expect(ada.locator("#order-bo")).to_contain_text("Bleeding")
    expect(bo.locator("#bleed-bo")).to_have_count(0)
    pick(ada, "action-ada", weapon="Rifle")
    roll(ada, "Roll to hit", 2, 1)
    roll(ada, "Reroll", 6, 1)
    roll(ada, "Roll damage", 6, 4)
    assert harmed(table) == (1, True)
    caught_up(gm, table)
    roll(gm, "End the turn")

    unfold(gm, "open-round")
    submit(gm, "round", "Deal round")
    reads(bo.locator(".masthead"), "Round 3")
    expect(bo.locator("#order > li")).to_have_count(3)
    roll(bo, "Roll against bleeding out", 6, 6, 3, 1)
    assert "stable" in table.get("/characters/bo")["conditions"]

    unfold(gm, "open-disengage")
    submit(gm, "disengage", "Close the engagement")
    expect(ada.locator("#fight")).to_have_count(0)
    ada.goto(f"/c/{table.id}/engagements/raid")
    for told in ("Round 3:", "Bo attacks Squad with Lewis gun", "Shaken and takes a wound"):
        reads(ada.locator(".story"), told)
    assert "takes 2 wounds" not in ISOLATES.sub("", ada.locator(".story").inner_text())


def test_a_burst_warns_before_it_takes_a_soak_from_whoever_is_picked(room, table):
    wound = shoot(table, 9)["number"]
    deal(table, "KS", "AS", "QS", "JS")
    burst = attack(table, {"trait": [5, 5, 5], "wild": [2]}, "bo", "squad")["number"]
    page, asked = room.enter(table.member("player", ["bo"]), "", PHONE), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    submit(page, f"damage-{burst}-0", "Roll damage")
    page.get_by_label("This hit falls on").select_option("officer")
    reads(page.locator("#action").get_by_role("note"), f"Officer can still soak #{wound}")
    submit(page, f"damage-{burst}-1", "Roll damage")
    assert (asked, table.head) == ([], burst + 2)


def test_a_turn_can_be_a_trait_roll_or_healing(room, table):
    table.post("/hits", target="bo", wounds=1, reason="A splinter")
    deal(table, "AS", "KS", "QS", "JS")
    page = room.enter(table.member("player", ["ada"]), "", PHONE)
    unfold(page, "act-ada", "roll-ada-options", "roll-ada-other")
    submit(page, "roll-ada", "Notice")
    unfold(page, "act-ada", "open-of-heal-ada")
    submit(page, "of-heal-ada", "Roll to heal")
    rolls = [table.get(f"/entries/{table.head - back}")["events"][0] for back in (1, 0)]
    assert [(e["character"], e["trait"]) for e in rolls] == [("ada", "notice"), ("ada", "healing")]
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_the_odds_follow_the_form_and_the_fight_and_the_picks_stay(room, table):
    deal(table, "AS", "KS", "QS", "JS")
    page = room.enter(table.member("player", ["ada"]), "", PHONE)
    form = page.locator("#action-ada")

    def shows(**asked):
        exact = table.get("/odds", character="ada", target="officer", **asked)["success"]["exact"]
        expect(form.locator(".chief .odds")).to_have_attribute("title", exact)

    shows()
    pick(page, "action-ada", "Medium range", "Light cover", "Long range")
    options(page, "action-ada", shots="2", against="3")
    shows(modifier=-5, shots=2, against=3)
    expect(form.locator(".options")).to_have_attribute("data-set", "")
    table.post("/hits", target="ada", wounds=1, reason="A splinter")
    named = ["−1 wounds", "−4 Long range", "−1 Light cover"]
    expect(form.locator(".reckoning .modifier")).to_have_text(named)
    shows(modifier=-5, shots=2, against=3)

    submit(page, "action-ada", "Roll to hit")
    rolled = latest(table)["roll"]
    assert [line["reason"] for line in rolled["modifiers"]] == [each[3:] for each in named]
    assert (len(rolled["shots"]), rolled["against"]) == (2, 3)


def test_a_target_who_falls_meanwhile_is_asked_about_and_not_exchanged_for_another(room, table):
    deal(table, "AS", "KS", "QS", "JS")
    page, asked = room.enter(table.member("player", ["ada"])), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    pick(page, "action-ada", "Light cover")
    fallen = table.post("/hits", target="officer", wounds=4, reason="A shell")["number"]
    caught_up(page, table)
    form = page.locator("#action-ada")
    expect(form.get_by_role("alert")).to_have_count(0)  # He can still be finished off.
    submit(page, "action-ada", "Roll to hit")
    assert (table.head, ["is down already" in each for each in asked]) == (fallen, [True])

    table.post("/characters/officer/changes", status="dead")
    reads(form.get_by_role("alert"), "is no longer offered under “Target”")
    submit(page, "action-ada", "Roll to hit", target="squad")
    assert latest(table)["events"][0]["target"] == "squad"


def test_the_gm_forces_an_attack_out_of_turn_and_gives_its_reroll_free(room, table):
    deal(table, "AS", "KS", "QS", "JS")
    page = room.enter(table)
    unfold(page, "act-squad", "open-of-action-squad")
    roll(
        page, "Roll to hit", within="#of-action-squad"
    )  # It is refused before any die is asked for.
    press(page, "Do it anyway")
    throw(page, 1)
    assert latest(table)["forced"]
    roll(page, "Throw again", 5)
    assert (latest(table)["events"][0]["free"], latest(table)["roll"]["total"]) == (True, 5)


def test_a_move_and_a_second_attack_can_follow_in_the_same_turn(room, table):
    deal(table, "AS", "KS", "QS", "JS")
    attack(table, MISS, target="squad", weapon="Bayonet")
    page = room.enter(table.member("player", ["ada"]), "", PHONE)
    unfold(page, "open-action-ada")
    expect(page.get_by_label("Target", exact=False).first).to_have_value("squad")
    submit(page, "action-ada", "Roll to hit", target="bo")
    second = latest(table)["events"][0]
    assert (second["weapon"]["name"], second["target"]) == ("Bayonet", "bo")

    unfold(page, "act-ada", "open-of-moves-ada", "open-of-moves-ada-escape")
    submit(page, "of-moves-ada-escape", "Roll 2d6")
    assert latest(table)["kind"] == "move"


def test_a_trait_roll_takes_a_target_number_and_a_reroll_its_modifiers(room, table):
    page = room.enter(table.member("player", ["ada"]))
    unfold(page, "act-ada")
    options(page, "roll-ada", against="9")
    chance = table.get("/odds", character="ada", trait="shooting", against=9)["success"]
    shooting = page.locator("#roll-ada").get_by_role("button", name="Shooting")
    expect(shooting).to_contain_text(f"{chance['probability']:.0%}")
    submit(page, "roll-ada", "Shooting")
    assert latest(table)["roll"]["against"] == 9

    form = f"of-reroll-ada-{attack(table, MISS)['number']}"
    unfold(page, "act-ada")
    options(page, form, **{"modifiers.#0.value": "2"})
    roll(page, "Reroll", 2, 2, within=f"#{form}")
    assert latest(table)["roll"]["outcome"] == "success"


def test_a_missing_card_is_asked_of_the_fighter_who_lacks_it(room, table):
    gm = room.enter(table)
    deal_real_cards(gm, ada="AS", officer="9D", squad="5C")
    reads(gm.get_by_role("alert"), "Fill in Card: Bo")
    expect(gm.locator("#card-of-bo")).to_be_focused()
    gm.get_by_role("checkbox", name="Bo").uncheck()
    gm.get_by_role("checkbox", name="Officer").uncheck()  # His card goes with him.
    submit(gm, "deal_in", "Deal round")
    assert [(p["fighter"], p["card"]) for p in latest(table)["order"]] == [
        ("ada", "AS"),
        ("squad", "5C"),
    ]


def test_amends_take_a_rounds_cards_by_fighter_and_an_attacks_target_and_number(room, table):
    dealt = deal(table, "2S", "KS", "QS", "AS")["number"]
    page = room.enter(table, f"/entries/{dealt}?ruling=amend")

    def amend(number, **fields):
        page.goto(f"/c/{table.id}/entries/{number}?ruling=amend")
        submit(page, f"amend-{number}", "Preview", reason="A slip", **fields)
        press(page, "Amend it")
        page.wait_for_url("**/log")
        return table.get(f"/entries/{number}")

    order = amend(dealt, **{"cards.#0": "RJ"})["order"]
    cards = {place["fighter"]: place["card"] for place in order}
    assert [cards[fighter] for fighter in FIGHTERS] == ["RJ", "KS", "QS", "AS"]
    expect(page.locator(f"#entry-{dealt} .dealt small")).to_have_text(
        ["Ada", "Squad", "Bo", "Officer"]
    )

    shot = amend(attack(table, MISS)["number"], target="Squad", against="5")
    assert (shot["events"][0]["target"], shot["roll"]["outcome"]) == ("squad", "success")
