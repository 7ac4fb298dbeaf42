"""A tap lands where it was aimed."""

import pytest
from playwright.sync_api import expect

from tests.api.web.company import PAGES, Neighbour, company, kind_of
from tests.api.web.conftest import PHONE
from tests.api.web.filling import caught_up, note_posts, submit, unfold, unfold_all
from tests.domain.skirmish import deal, take_the_field

TOUCH = {"viewport": PHONE, "has_touch": True}
BUTTON = "button:not([type=button], [disabled])"
# Many dialogs have their button in one place, and this walk presses them within half a second.
NO_DOUBLE_TAP = """() => {
  let now = 0;
  Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => (now += 1000) });
}"""
POSTS = """async () => {
  while (document.querySelector("[aria-busy]")) await new Promise((done) => setTimeout(done));
  return posts.splice(0).map(([, address, body]) => [address, body.replace(/,?"salt":"\\w+"/, "")]);
}"""


@pytest.fixture
def table(room):
    room.unhurried = False
    return company(room.server)


def middle(control, block="center"):
    control.evaluate("(control, block) => control.scrollIntoView({ block })", block)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


# Shows the dialogs that a form is in, and no other.
SHOW = """(button) => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const around = [];
  for (let node = button; (node = node.parentElement.closest("dialog")); ) around.unshift(node);
  around.forEach(dialogs.show);
}"""


@pytest.mark.timeout(300)
def test_every_kind_of_button_stays_under_the_mouse_and_does_what_it_showed(room, table):
    page, noa = room.enter(table), Neighbour(room, table, unseen=True)
    tried = {"undo", "last-undo", "filter", "import-roster"}
    for path in PAGES:
        page.goto(f"/c/{table.id}{path}")
        unfold_all(page)
        note_posts(page)
        page.evaluate(NO_DOUBLE_TAP)
        forms = page.locator("main form").evaluate_all(
            "all => all.map((f) => f.getAttribute('id'))"
        )
        # A begun form is kept on the page while its dialog is closed.
        page.evaluate("document.querySelectorAll('main dialog form').forEach(picks.touch)")
        for id in forms:
            kind = "move" if "moves-" in id else kind_of(id)
            button = page.locator(f"[id='{id}'] {BUTTON}:not([form])").last
            if kind in tried or not button.count():
                continue
            button.evaluate(SHOW)
            if not button.is_visible() or page.locator(f"[data-gone] [id='{id}']").count():
                continue
            tried.add(kind)
            button.evaluate("button => (button.form.noValidate = true)")
            button.evaluate("button => button.form.requestSubmit(button)")
            meant = page.evaluate(POSTS)
            page.mouse.move(*middle(button))
            noa.throws(page)
            button.evaluate("button => (button.form.noValidate = true)")
            page.mouse.down()
            page.mouse.up()
            assert (page.evaluate(POSTS), len(meant)) == (meant, 1), (path, id)
    assert len(tried) > 40


@pytest.mark.parametrize("path", ["", "/log", "/characters/dov"])
def test_an_undo_that_a_newer_entry_overtakes_does_nothing_and_says_so(room, table, path):
    page, last = room.enter(table, path), table.head

    def after_a_note(route):
        table.post("/notes", text="Meanwhile.")
        route.continue_()

    page.route("**/rulings", after_a_note)
    page.locator(f"#last-undo-{last} button").click()
    expect(page.locator("#toast")).to_contain_text("Something has happened")
    assert table.head == last + 1


@pytest.mark.parametrize("path", ["", "/log"])
def test_new_rows_do_not_move_those_that_are_being_read_on_a_phone(room, table, path):
    page, noa, read = room.enter(table, path, **TOUCH), Neighbour(room, table), table.head - 1
    menu = page.locator(f"#entry-{read} .menu")
    x, y = middle(menu)
    for _ in range(2):
        noa.throws(page)
    page.touchscreen.tap(x, y)
    expect(page.locator(f"#menu-entry-{read}")).to_be_visible()


def test_a_page_that_shrinks_is_not_left_scrolled_past_its_end(room, table):
    for _ in range(12):
        table.post("/notes", text="Word. " * 100)
    page = room.enter(table, "/log?status=standing&kind=note", **TOUCH)
    middle(page.locator(".entry .menu").last)
    for number in range(table.head, table.head - 11, -1):
        table.rule(number)
    caught_up(page, table)
    expect(page.locator(".entry")).to_be_in_viewport()


def test_a_screen_left_alone_follows_the_log_and_a_tap_at_what_has_moved_does_nothing(room, table):
    noa = Neighbour(room, table)
    noa.throws()
    page = room.enter(table, "/log", **TOUCH)
    place = page.locator(f"#last-undo-{table.head} button").bounding_box()
    # Minutes pass with no touch, and then none between the update and the tap.
    page.evaluate("performance.now = () => 600_000")
    noa.throws(page)
    page.evaluate("live.refresh()")  # As when a phone wakes: it brings nothing more.
    newest = table.head
    assert page.locator(f"#last-undo-{newest} button").bounding_box() == pytest.approx(place, abs=1)

    page.touchscreen.tap(place["x"] + 9, place["y"] + 9)
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    assert table.head == newest
    page.touchscreen.tap(place["x"] + 9, place["y"] + 9)
    expect(page.locator(f"#entry-{newest}.struck")).to_be_visible()


@pytest.mark.parametrize(("seconds", "asks"), [(3, True), (6, False)])
def test_an_undo_that_has_taken_anothers_place_asks_for_a_while(room, table, seconds, asks):
    page, noa, asked = room.enter(table, "/log", **TOUCH), Neighbour(room, table), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.evaluate("performance.now = () => 600_000")
    for _ in range(2):
        noa.throws(page)
    page.evaluate(f"performance.now = () => {600 + seconds}_000")
    newest = table.head
    page.locator(f"#last-undo-{newest} button").tap()
    expect(page.locator(f"#entry-{newest}.struck")).to_be_visible()
    assert ["2d6" in question for question in asked] == [True] * asks


def test_a_tap_at_the_dock_as_its_task_changes_does_nothing(room):
    room.unhurried = False
    table = take_the_field(room.server.found())
    deal(table, "AS", "KS", "QS", "JS")
    page = room.enter(table, **TOUCH)
    place = middle(page.get_by_role("button", name="Roll to hit"))
    page.evaluate("performance.now = () => 600_000")
    head = table.post("/engagements/raid/passes")["number"]
    caught_up(page, table)
    page.touchscreen.tap(*place)
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    assert table.head == head


def test_ones_own_result_is_told_where_its_entry_is_not_in_sight(room, table):
    page = room.enter(table, "/roster", **TOUCH)
    unfold(page, "open-enlist")
    submit(page, "enlist", "Enlist", name="Eve")
    expect(page.locator("#toast")).to_contain_text("joins the roster")


def test_a_preview_that_comes_after_another_edit_is_asked_for_again(room, table):
    page, held = room.enter(table, f"/entries/{table.head}?ruling=amend"), []
    page.route("**/preview", lambda route: held.insert(0, route), times=1)
    wild = page.get_by_label("Wild Die")
    wild.fill("3")
    with page.expect_request("**/preview"):
        page.get_by_role("button", name="Preview").click()
    wild.fill("6 6 5")
    held[0].continue_()
    expect(page.locator(".slot .becomes .stamp")).to_have_text("Raise")


def test_a_ruling_is_not_confirmed_by_a_tap_meant_for_an_earlier_preview(room, table):
    hit = table.post("/hits", target="ben", wounds=1, reason="A shell")["number"]
    page = room.enter(table, f"/entries/{hit}?ruling=undo")
    page.get_by_label("Reason").fill("It missed.")
    confirm = page.get_by_role("button", name="Undo it")
    page.mouse.move(*middle(confirm))
    page.evaluate("performance.now = () => 600_000; undefined")
    roll = table.post("/rolls", character="ben", trait="notice")["number"]
    expect(page.locator(".decision")).to_contain_text("other modifiers")
    confirm.press("Enter")
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    assert table.head == roll
