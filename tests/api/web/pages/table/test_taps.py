"""The commonest acts are the shortest. Each is counted in touches, on a small phone."""

import pytest
from playwright.sync_api import expect

from tests.api.web.conftest import SMALL_PHONE
from tests.domain.skirmish import MISS, attack, deal, shoot, take_the_field


class Thumb:
    """It taps only what is in sight, and never scrolls."""

    def __init__(self, room, seat):
        self.page, self._seat = room.enter(seat, "", SMALL_PHONE, has_touch=True), seat
        self.page.evaluate("window.taps = 0, addEventListener('touchend', () => taps++, true)")

    def place_of(self, name, within):
        control = self.page.locator(within).get_by_role("button", name=name).first
        expect(control).to_be_in_viewport(ratio=0.99)
        box = control.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, name, within="#action"):
        self.page.touchscreen.tap(*self.place_of(name, within))

    def faces(self, *faces):
        for face in faces:
            key = self.page.locator(f"#pad .keys [value='{face}']:visible").element_handle()
            self.tap(str(face), "#pad .keys")
            self.page.wait_for_function("key => !key.checkVisibility()", arg=key)

    def made(self, number):
        """The entry, once the page shows it, and the taps that it took."""
        expect(self.page.locator("body")).to_have_attribute("data-head", str(number))
        expect(self.page.locator("form[aria-busy], dialog[open]")).to_have_count(0)
        return self._seat.get(f"/entries/{number}"), self.page.evaluate("[taps, (taps = 0)][0]")

    def takes_up_real_dice(self):
        self.page.get_by_label("Real dice").first.tap()
        self.page.reload()  # The browser remembers it.
        self.page.evaluate("window.taps = 0, addEventListener('touchend', () => taps++, true)")


@pytest.fixture
def table(room):
    sure_to_hit = {"traits": {"shooting": "d12+4", "vigor": "d6"}}
    return take_the_field(room.server.found(table_dice="everyone"), ada=sure_to_hit)


@pytest.mark.parametrize(
    ("sheet", "track", "label"),
    [
        ("/characters/ada", "bennies", "Bennies"),
        ("/characters/ada", "wounds", "Wounds"),
        ("/characters/ada", "supplies", "Supplies"),
        ("/units/squad", "morale", "Morale"),
    ],
)
def test_a_track_is_moved_from_its_pips_in_two_with_no_reason(room, table, sheet, track, label):
    thumb, id, before = Thumb(room, table), sheet.rpartition("/")[2], table.get(sheet)[track]
    thumb.page.locator(f"#sheet-{id}").scroll_into_view_if_needed()  # A swipe along the party.
    for step, value in (("add one", before + 1), ("take one", before)):
        head = table.head
        thumb.tap(label, f"#sheet-{id}")
        thumb.tap(f"{label}: {step}", "dialog[open]")
        entry, taps = thumb.made(head + 1)
        assert (taps, table.get(sheet)[track], "(" in entry["summary"]) == (2, value, False)


@pytest.mark.parametrize("sheet", ["/characters/officer", "/units/squad"])
def test_in_a_round_a_condition_is_given_or_lifted_in_one(room, table, sheet):
    deal(table, "AS", "KS", "QS", "JS")
    thumb, place = Thumb(room, table), f"#order-{sheet.rpartition('/')[2]}"
    thumb.page.locator(place).scroll_into_view_if_needed()  # A swipe along the order.
    steps = (
        ("Distracted", ["distracted"]),
        ("Vulnerable", ["distracted", "vulnerable"]),
        ("Distracted", ["vulnerable"]),
        ("Stunned", ["vulnerable", "stunned"]),
    )
    for name, held in steps:
        head = table.head
        thumb.tap(name, place)
        _, taps = thumb.made(head + 1)
        assert (taps, table.get(sheet)["conditions"]) == (1, held)
    player = room.enter(table.member("player", ["ada"]))
    expect(player.locator(place)).to_contain_text("Stunned")
    expect(player.locator("#order .token")).to_have_count(0)


@pytest.mark.parametrize("real", [False, True])
def test_a_trait_takes_two_and_a_reroll_and_a_soak_one_and_one_for_each_real_face(
    room, table, real
):
    deal(table, "2S", "KS", "AS", "JS")
    thumb = Thumb(room, table.member("player", ["ada"]))
    if real:
        thumb.takes_up_real_dice()

    def takes(taps, faces, *buttons):
        head = table.head
        for button in buttons:
            thumb.tap(*button)
        thumb.faces(*faces * real)
        entry, counted = thumb.made(head + 1)
        assert counted == taps + len(faces) * real
        assert entry["source"] == ("table" if real else "server")
        return entry

    rolled = takes(2, (6, 6, 2, 3), ("Roll", "#sheet-ada"), ("Vigor", "dialog[open]"))
    assert not real or rolled["roll"]["dice"] == {"trait": [6, 6, 2], "wild": [3]}
    assert takes(1, (2, 3), ("Reroll",))["kind"] == "reroll"
    thumb.made(shoot(table, 9, "officer", "ada")["number"])
    assert takes(1, (5, 3), ("Soak",))["kind"] == "soak"


@pytest.mark.parametrize("real", [False, True])
def test_attacking_the_last_target_and_rolling_damage_take_two(room, table, real):
    table.post("/characters/ada/changes", wild_card=False)  # She cannot fumble.
    attack(table, {"trait": [1]}, target="squad", against=30)
    deal(table, "AS", "KS", "QS", "JS")
    thumb, head = Thumb(room, table.member("player", ["ada"])), table.head
    if real:
        thumb.takes_up_real_dice()
    thumb.tap("Roll to hit")
    thumb.faces(*(3,) * real)
    _, to_hit = thumb.made(head + 1)
    thumb.tap("Roll damage")
    thumb.faces(*(8, 1, 4) * real)
    dealt, for_damage = thumb.made(head + 2)
    assert (to_hit + for_damage, dealt["events"][0]["target"]) == (2 + 4 * real, "squad")


def test_the_last_entry_is_undone_in_one(room, table):
    thumb = Thumb(room, table)
    miss = attack(table, MISS)["number"]
    thumb.made(miss)
    thumb.tap("Undo", "#just-now")
    assert (thumb.made(miss + 1)[1], table.get(f"/entries/{miss}")["status"]) == (1, "struck")


def test_a_double_tap_acts_once_and_two_like_faces_are_both_taken(room, table):
    room.unhurried = False
    deal(table, "AS", "KS", "QS", "JS")
    thumb, head = Thumb(room, table.member("player", ["ada"])), table.head
    page = thumb.page
    page.evaluate("Object.defineProperty(MouseEvent.prototype, 'timeStamp', { get: () => now })")

    def double_tap(name, when, between, within="#action"):
        """However slow the machine, the page takes the two touches for one moment."""
        page.evaluate(f"window.now = {when}")
        place = thumb.place_of(name, within)
        page.touchscreen.tap(*place)
        between()
        page.touchscreen.tap(*place)

    double_tap("Roll to hit", 1000, lambda: thumb.made(head + 1))  # Damage comes under the thumb.
    page.wait_for_timeout(300)
    assert table.head == head + 1

    page.evaluate("window.now = 2000")
    page.get_by_label("Real dice").first.tap()
    attack(table, against=8, dice={"trait": [4], "wild": [1]})
    thumb.made(head + 2)
    page.wait_for_timeout(1300)
    double_tap("Roll damage", 3000, lambda: expect(page.locator("#pad")).to_be_visible())
    expect(page.locator("#pad .die")).to_have_count(0)
    double_tap("3", 4000, lambda: expect(page.locator("#pad .die")).to_have_count(1), "#pad .keys")
    assert thumb.made(head + 3)[0]["roll"]["dice"] == {"damage": [3, 3]}
