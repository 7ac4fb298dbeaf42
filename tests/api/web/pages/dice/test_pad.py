"""The pad asks for just the dice that a command needs, and records nothing."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.web.conftest import PHONE
from tests.api.web.filling import press, throw, unfold
from tests.api.web.reading import plain
from tests.domain.skirmish import RAISE, attack, take_the_field
from tests.table import answered, problem


def pad(seat, path, *faces, **command):
    body = {"address": seat.url + path, "command": command, "faces": faces}
    return seat.client.post(f"/c/{seat.id}/pad", json=body, headers=seat.headers)


def asks(seat, path, faces, **command):
    """The die that is asked for before each face, with ! after an ace; and the dice in the end."""
    asked = []
    for given in range(len(faces) + 1):
        answer = answered(pad(seat, path, *faces[:given], **command), 200)
        if html := answer["html"] and plain(answer["html"]):
            asked.append(re.search(r"<h2>.*· (d\d+)", html)[1] + "!" * ("An ace" in html))
    return " ".join(asked), answer["dice"]


def test_it_follows_the_commands_own_rules_and_its_dice_are_taken_as_they_are(table):
    hit = attack(take_the_field(table), RAISE, weapon="Bayonet", against=4)["number"]
    table.post("/missions", id="m", title="The bridge", heroes=["bo"])
    table.post("/missions/m/deal", cards=["KS"])
    table.post("/missions/m/assignment", cards={"bo": "KS"})
    shooting = {"character": "bo", "trait": "shooting"}
    for path, command, faces, asked in [
        (f"/entries/{hit}/damage", {}, (8, 1, 4, 4, 2, 6, 1), "d8 d8! d4 d4! d4! d6 d6!"),
        ("/missions/m/rolls", shooting, (1, 1, 2), "d8 d6 d3"),  # A fumble has a wounds die.
        ("/rolls", shooting | {"opposed": {"die": "d4"}}, (3, 6, 2, 1), "d8 d6 d6! d4"),
        ("/moves", {"move": "escape", "character": "ada"}, (6, 6), "d6 d6"),  # A move's do not ace.
        ("/rolls", {"expression": "d4+d100"}, (4, 57), "d4 d100"),
        ("/notes", {"text": "No dice."}, (), ""),
    ]:
        head = table.head
        said, dice = asks(table, path, faces, **command)
        assert (said, table.head) == (asked, head)
        entry = table.post(path, **command, **({"dice": dice} if dice else {}))
        assert entry["draws"] == []


def test_it_refuses_what_the_command_would_be_refused(table):
    ada = take_the_field(table).member("player", ["ada"])
    vigor = {"character": "ada", "trait": "vigor"}
    assert problem(pad(ada, "/rolls", **vigor), 403)["type"].endswith("table-dice")
    table.post("/settings", table_dice="everyone")
    assert "cannot show 7" in problem(pad(ada, "/rolls", 7, **vigor), 422)["detail"]
    assert problem(pad(ada, "/rolls", against=-1, **vigor), 422)["errors"][0]["field"] == "against"
    problem(pad(ada, "/rolls", character="bo", trait="vigor"), 403)
    problem(pad(ada, "/rolls", force=True, **vigor), 403)
    problem(pad(ada, "/characters/ada/incapacitation"), 403)
    problem(pad(ada, "/entries/99/soak"), 404)
    for path in ("/nowhere", "/entries/x/soak", f"/entries/{'9' * 30}/soak"):
        problem(pad(ada, path), 404)


@pytest.fixture
def page(room):
    page = room.enter(table := take_the_field(room.server.found()), "", PHONE)
    page.table, page.latest = table, lambda: table.items("/entries")[-1]
    return page


def test_a_face_is_taken_back_and_the_rest_are_left_to_the_server(page):
    unfold(page, "act-ada")
    page.locator("#real-dice").evaluate("box => box.click()")
    press(page.locator("#roll-ada"), "Shooting")
    page.locator("#pad [value='8']").click()
    expect(page.get_by_role("button", name="Roll the rest here")).to_be_disabled()
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#pad .die")).to_have_count(0)
    page.locator("#pad [value='7']").click()
    page.get_by_role("button", name="Roll the rest here").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    rolled = page.latest()["roll"]
    assert (rolled["dice"]["trait"], rolled["table_pools"]) == ([7], ["trait"])


def test_a_closed_pad_sends_nothing_and_a_great_die_is_typed(page):
    unfold(page, "open-dice")
    page.get_by_role("textbox", name="Any dice").fill("d100+d4")
    page.locator("#real-dice").evaluate("box => box.click()")
    press(page, "Throw")
    press(page.locator("#pad"), "Close")
    form = page.locator("#dice")
    expect(form).not_to_have_attribute("aria-busy", "true")
    assert page.latest()["kind"] == "engagement"

    press(page, "Throw")
    for typed in ("101", "57"):
        page.locator("#pad").get_by_label("Face").fill(typed)
        page.keyboard.press("Enter")
    throw(page, 4)
    assert page.latest()["roll"]["total"] == 61


def begin(page, expression):
    unfold(page, "open-dice")
    page.get_by_role("textbox", name="Any dice").fill(expression)
    page.locator("#real-dice").evaluate("box => box.click()")
    press(page, "Throw")
    expect(page.locator("#pad .keys")).to_be_visible()


def test_faces_that_are_tapped_faster_than_the_server_answers_all_count(page):
    begin(page, "3d6")
    page.evaluate("[3, 5, 2].forEach((n) => document.querySelector(`#pad [value='${n}']`).click())")
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert page.latest()["roll"]["dice"]["expression"] == [3, 5, 2]


def test_the_faces_outlast_a_lost_request(page):
    begin(page, "3d6")
    page.route("**/pad", lambda route: route.abort(), times=1)
    throw(page, 3, 5, 2)
    assert page.latest()["roll"]["dice"]["expression"] == [3, 5, 2]


def test_the_pad_starts_again_if_the_die_changes_meanwhile(page):
    unfold(page, "act-ada")
    page.locator("#real-dice").evaluate("box => box.click()")
    press(page.locator("#roll-ada"), "Shooting")
    page.locator("#pad [value='5']").click()
    expect(page.locator("#pad .die")).to_have_count(1)
    page.table.post("/characters/ada/changes", traits={"shooting": "d6"})
    page.locator("#pad [value='2']").click()
    expect(page.locator("#pad h2")).to_have_text(re.compile("Trait die.*d6"))
    throw(page, 4, 1)
    assert page.latest()["roll"]["dice"] == {"trait": [4], "wild": [1]}
