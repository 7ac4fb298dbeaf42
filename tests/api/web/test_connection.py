"""A phone on bad Wi-Fi."""

from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import press, preview, roll, unfold


def test_a_phone_says_that_it_is_offline_and_catches_up_by_itself(room):
    table = room.server.found()
    phone = room.enter(table.member("player"), viewport=PHONE)
    unfold(phone, "open-dice")
    banner, dice = phone.get_by_text("Offline."), phone.get_by_role("textbox", name="Any dice")
    dice.fill("3d")
    expect(banner).to_be_hidden()

    phone.context.set_offline(True)
    expect(banner).to_be_in_viewport()
    table.post("/notes", text="While it was away")
    phone.context.set_offline(False)
    expect(phone.locator("#latest")).to_contain_text("While it was away")
    expect(banner).to_be_hidden()

    table.post("/notes", text="Live again")
    expect(phone.locator("#latest")).to_contain_text("Live again")
    expect(dice).to_have_value("3d")
    expect(dice).to_be_focused()


def test_a_second_press_after_a_lost_answer_rolls_nothing_more(room):
    table = room.server.found()
    phone, head = room.enter(table.member("player"), viewport=PHONE), table.head
    unfold(phone, "open-dice")
    form, dice = phone.locator("#dice"), phone.get_by_role("textbox", name="Any dice")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.route("**/rolls", lose_the_answer, times=1)
    dice.fill("2d6")
    press(form, "Throw")
    expect(form.get_by_role("alert")).to_contain_text("nothing will be done twice")
    expect(phone.locator(f"#entry-{head + 1}")).to_be_visible()

    press(form, "Throw")
    expect(form).to_be_hidden()
    assert table.head == head + 1

    unfold(phone, "open-dice")
    dice.fill("2d6")  # The same words, once answered, are a new roll.
    press(form, "Throw")
    expect(phone.locator(f"#entry-{head + 2}")).to_be_visible()


def test_real_dice_whose_answer_was_lost_are_not_asked_for_again(room):
    table = room.server.found()
    phone = room.enter(table, viewport=PHONE)
    phone.route("**/rolls", lambda route: (route.fetch(), route.abort()), times=1)
    unfold(phone, "open-dice")
    phone.get_by_role("textbox", name="Any dice").fill("2d6")
    roll(phone, "Throw", 3, 3, within="#dice")
    expect(phone.get_by_role("alert")).to_contain_text("nothing will be done twice")
    roll(phone, "Throw", within="#dice")
    expect(phone.locator("#dice")).to_be_hidden()
    assert [entry["roll"]["total"] for entry in table.items("/entries", kind="roll")] == [6]


def test_a_file_can_be_imported_as_soon_as_its_preview_is_shown(room):
    table = room.server.found()
    phone = room.enter(table, "/roster", PHONE)
    phone.route("**/c/*/roster", lambda route: None)  # The page itself is slow to come again.
    preview(phone, "Character file", "Name\nAda\n")
    with phone.expect_response("**/campaigns/*/roster*", timeout=5000):
        phone.get_by_role("button", name="Add them to the roster").press("Enter")
    assert [hero["name"] for hero in table.items("/characters")] == ["Ada"]
