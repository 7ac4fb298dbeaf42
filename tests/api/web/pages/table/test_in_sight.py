"""On a small phone, each kind of offer is in sight, and the parts of the Play page never move."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from domain.offers import Step
from tests.api.web.conftest import SMALL_PHONE
from tests.api.web.filling import caught_up, close, unfold
from tests.domain.skirmish import MISS, attack, damage, deal, fall_in, shoot, take_the_field

# These have no moment of their own. They are a tap away, behind a fighter's buttons or on a sheet.
AT_ANY_TIME = {
    "healing", "natural_healing", "repair", "spending", "raising", "lowering", "edit", "fate",
    "decoration", "return_of_extras", "newcomers",
}  # fmt: skip
PARTS = (".masthead", "#party", "#just-now", "#action", ".tabs")
# Whether a finger reaches each corner of the control, with no scrolling.
IN_SIGHT = """(control) => {
  const { left, right, top, bottom, height } = control.getBoundingClientRect();
  const corners = [left + 6, right - 6].flatMap((x) => [top + 6, bottom - 6].map((y) => [x, y]));
  return height >= 30 && corners.every((at) => control.contains(document.elementFromPoint(...at)));
}"""


def a_night(table):
    """Plays on. At each stop it gives the steps on offer, whose they are, and their control."""
    post, mission = table.post, "/missions/bridge"
    yield {"briefing"}, "gm", "[data-opens=open-briefing]"
    yield {"roll"}, "ada", "[data-opens=act-ada]"
    title = "Hold the bridge at Arnhem until the armour comes up"
    post("/missions", id="bridge", title=title, heroes=["ada", "bo"], extras=["escort"])
    yield {"deal"}, "gm", "#deal-bridge .primary"
    post(f"{mission}/deal", cards=["2S", "RJ", "9H"])
    yield {"assignment"}, "ada", "[data-opens^=open-assign]"
    post(f"{mission}/assignment", cards={"ada": "2S", "bo": "RJ", "extras": "9H"})
    yield {"turn"}, "gm", "#turn-bridge-bo :is(textarea:not(dialog *), .trait)"
    fall = post("/hits", target="bo", wounds=4, reason="A shell")["number"]
    post(f"/entries/{fall}/soak", dice=MISS)
    yield {"turn"}, "ada", "#turn-bridge-ada :is(textarea:not(dialog *), .trait)"
    post(f"{mission}/rolls", character="ada", trait="shooting", dice={"trait": [8, 7], "wild": [1]})
    yield {"reroll"}, "ada", ".reaction button, .task .primary"
    post("/characters/bo/incapacitation", dice={"trait": [6, 5], "wild": [1]})
    yield {"withdrawal"}, "gm", "[data-opens=open-call_off-bridge]"
    post(f"{mission}/withdrawals", character="bo", reason="Down")
    yield (
        {"casualties"},
        "gm",
        "#casualties-bridge :is(textarea:not(dialog *), .go > button):not(dialog *)",
    )
    post(f"{mission}/casualties", count=0)
    yield {"conclusion"}, "gm", "#conclude-bridge > .go > button"
    post(f"{mission}/conclusion")
    yield {"award", "promotion"}, "gm", "[data-opens^=open-deed]"
    post("/awards", character="ada", medal="MM", mission="bridge")
    post("/adjustments", target="bo", track="wounds", to=0)

    post("/engagements", id="raid", title="The raid")
    yield {"deal_in"}, "gm", "[data-opens=open-deal_in]"
    yield {"move"}, "ada", ".task > .traits > .trait"
    strike = post("/moves", move="strike", character="ada", dice={"move": [4, 4]})["number"]
    yield {"choice"}, "ada", "[data-opens^=open-choice]"
    post(f"/entries/{strike}/choices", choices=["pinned"])
    yield {"sit_out"}, "ada", "[id^=sit_out] button"
    post("/characters/ada/sit-out")
    deal(table, "AS", "KS", "QS", "JS")
    yield {"attack", "pass", "hold"}, "ada", "#action-ada :is(select, .go > button):not(dialog *)"
    post("/engagements/raid/passes", character="ada", hold=True)
    yield {"release"}, "ada", "[data-opens=open-action-ada]"
    hit = attack(table, {"trait": [5, 5], "wild": [2]}, shots=2)
    yield {"damage", "spread", "forgo"}, "ada", ".task :is(select, .go > button):not(dialog *)"
    damage(table, hit, 1, 1), damage(table, hit, 1, 1)
    post("/engagements/raid/passes"), post("/engagements/raid/passes")
    shot = attack(table, {"trait": [5]}, "squad", "ada")
    yield {"free_reroll"}, "gm", "[id^=free_reroll] button"
    damage(table, shot, 5, 4)
    yield {"soak", "shake_off"}, "ada", ".task .primary:not(dialog *), [id^=shake_off] button"
    yield {"round"}, "gm", "#round .primary"
    deal(table, "AS", "KS", "QS", "JS")
    yield {"recovery"}, "ada", ".task .go > button:not(dialog *), [id^=soak] button"
    post("/adjustments", target="ada", track="bennies", to=0)
    shoot(table, 30, "officer", "ada", force=True)
    yield {"incapacitation"}, "gm", "#fall-ada .danger"
    post("/characters/ada/incapacitation", dice={"trait": [5], "wild": [1]})
    deal(table)
    yield {"bleeding"}, "ada", "#bleed-ada .danger"


@pytest.mark.timeout(300)
@pytest.mark.parametrize("language", ["en", "he", "ru"])
def test_every_kind_of_offer_is_in_sight_with_the_hero_and_the_latest_roll(room, language):
    ada = {"id": "ada", "name": "Ada Lovelace"}
    table = fall_in(room.server.found(table_dice="everyone"), ada=ada)
    table.post("/units", name="Escort", extras=4)
    table.post("/rolls", character="ada", trait="notice")
    seats = {"gm": table.member("gm"), "ada": table.member("player", ["ada"])}
    pages = {who: room.enter(seats[who], "", SMALL_PHONE, locale=language) for who in seats}
    places, seen = [pages["ada"].locator(part).bounding_box() for part in PARTS], set()
    assert places[0]["height"] <= 48

    for steps, who, selector in a_night(table):
        caught_up(page := pages[who], table)
        controls = page.locator("#action").locator(selector).all()
        controls += page.locator("#party .own > button, #just-now .rolled").all()
        assert len(controls) > (3 if who == "ada" and "roll" in steps else 1), steps
        assert [
            each.evaluate("c => c.outerHTML") for each in controls if not each.evaluate(IN_SIGHT)
        ] == [], steps
        assert [page.locator(part).bounding_box() for part in PARTS] == places, steps
        assert page.evaluate("document.documentElement.scrollHeight") == SMALL_PHONE["height"]
        expect(page.locator(".tabs > *")).to_have_count(5)
        seen |= steps
    assert seen == set(get_args(Step)) - AT_ANY_TIME


def test_a_turn_whose_form_was_begun_in_its_dialog_comes_under_the_thumb(room):
    table = take_the_field(room.server.found())
    page = room.enter(table.member("player", ["ada"]), "", SMALL_PHONE)
    unfold(page, "open-action-ada")
    page.locator("#action-ada [name=target]").select_option("squad")
    close(page)
    deal(table, "AS", "KS", "QS", "JS")
    caught_up(page, table)
    expect(page.locator(".task h2")).to_contain_text("To act")
    page.locator(".task .primary").press("Enter")
    expect(page.locator("#action-ada [name=target]")).to_have_value("squad")


def test_those_who_wait_are_told_whose_turn_it_is_and_their_own_chances(room):
    table = room.demo()
    viewer = room.enter(table.member("viewer"), "", SMALL_PHONE)
    expect(viewer.locator(".stage .cue")).to_have_text(re.compile("It is .?Harold.?'s turn"))
    waiting = room.enter(table.member("player", ["gunner"]), "", SMALL_PHONE)
    expect(waiting.locator("#idle")).to_contain_text("6♣ · Shooting 38%")


def test_a_turn_that_is_half_typed_on_a_sheet_is_told_of_an_abort(room):
    table = room.demo()
    page = room.enter(table.member("player", ["harold"]), "/characters/harold", SMALL_PHONE)
    unfold(page, "open-of-turn-oasis-harold")
    page.locator("#of-turn-oasis-harold textarea").first.fill("He creeps")
    table.post("/missions/oasis/abort", reason="A sandstorm")
    expect(page.locator("#of-turn-oasis-harold .slot")).to_contain_text("A sandstorm")


def test_a_turn_that_is_left_behind_shows_why_and_covers_nothing(room):
    table = room.demo()
    page = room.enter(table.member("player", ["harold"]), "", SMALL_PHONE)
    page.get_by_label("The story").fill("He creeps")
    table.post("/missions/oasis/abort", reason="A sandstorm")
    caught_up(page, table)
    for control in page.locator(".doubts button, [data-gone] textarea, #idle .go > button").all():
        assert control.evaluate(IN_SIGHT)
    expect(page.locator(".doubts")).to_contain_text("A sandstorm")
    expect(page.locator("[data-gone] .trait:visible")).to_have_count(0)


def test_ending_a_turn_leaves_no_attack_behind(room):
    table = take_the_field(room.server.found())
    deal(table, "AS", "KS", "QS", "JS")
    page = room.enter(table.member("player", ["ada"]), "", SMALL_PHONE)
    page.locator("#action-ada [name=target]").select_option("bo")
    page.get_by_role("button", name="End the turn").press("Enter")
    expect(page.locator("#idle")).to_be_visible()
    expect(page.locator("#action")).not_to_contain_text(re.compile("attack|to hit"))


def test_a_player_is_told_of_a_fall_and_of_a_turn_that_comes_on_another_page(room):
    table = take_the_field(room.server.found())
    ada, bo = (
        room.enter(table.member("player", [id]), path, SMALL_PHONE)
        for id, path in (("ada", "/characters/ada"), ("bo", ""))
    )
    expect(ada.locator(".tabs .due")).to_have_count(0)
    deal(table, "AS", "KS", "QS", "JS")
    expect(ada.locator(".tabs .due")).to_be_visible()
    table.post("/adjustments", target="bo", track="bennies", to=0)
    table.post("/hits", target="bo", wounds=5, reason="A shell")
    expect(bo.locator("#idle")).to_contain_text("The GM is to roll for")
    table.post("/characters/bo/incapacitation", dice={"trait": [5], "wild": [1]})
    expect(bo.locator("#action")).to_contain_text(re.compile("bleeding", re.IGNORECASE))


def test_what_one_has_done_on_another_page_is_no_news(room):
    table = take_the_field(room.server.found())
    page = room.enter(table, "", SMALL_PHONE)
    page.get_by_role("link", name="Log", exact=True).click()
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator(".entry.struck")).to_have_count(1)
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.locator("#latest")).to_be_visible()
    expect(page.locator("#since")).to_have_count(0)
