"""A live update never changes what someone has picked."""

import pytest
from playwright.sync_api import expect

from tests.api.web.company import PAGES, Neighbour, company
from tests.api.web.filling import caught_up, note_posts, options, press, submit, unfold, unfold_all

# In every form: picks Ada wherever she can be picked, or else picks around her. Gives the forms
# in which she was.
PICK = """(wanted) => {
  const withAda = new Set();
  for (const field of document.querySelectorAll("main form :is(input, select, textarea)")) {
    if (["hidden", "file"].includes(field.type)) continue;
    const hers = (text) => /\\bada\\b/.test(text);
    if (hers(field.name) && !wanted) continue;
    if (field.options) {
      const options = [...field.options];
      const option = options.findLast((o) => hers(o.value) === wanted) ?? options.at(-1);
      if (hers(option.value) && !wanted) continue;
      option.selected = true;
    } else if (field.type === "checkbox") field.checked = wanted || !hers(field.value);
    else if (field.type === "radio") field.checked = true;
    else field.value = "1";
    const inAlready = "changes" in field.form.dataset && field.defaultChecked;
    if (hers(field.name) || (hers(field.value) && field.checked !== false && !inAlready)) {
      withAda.add(field.form.getAttribute("id"));
    }
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return [...withAda];
}"""

# By form: what its fields show, and the bodies that its buttons send.
SEND = """async () => {
  const sent = {};
  const varying = /,?"(salt|previewed)":"?\\w+"?/g;
  for (const form of document.querySelectorAll("main form[data-touched][method=post]")) {
    posts.length = 0;
    form.noValidate = true;
    form.requestSubmit([...form.elements].find((each) => each.type === "submit" && !each.disabled));
    do await new Promise((done) => setTimeout(done));
    while (form.ariaBusy || form.querySelector("[aria-busy]"));
    sent[form.getAttribute("id")] = {
      bodies: posts.map(([, address, body]) => [address, body.replace(varying, "")]),
      asks: form.querySelector(".doubts")?.textContent ?? "",
      gone: !!form.closest("[data-gone]"),
    };
  }
  return sent;
}"""


@pytest.fixture
def table(room):
    return company(room.server)


@pytest.mark.timeout(300)
@pytest.mark.parametrize("picking_ada", [False, True])
def test_every_form_sends_what_was_picked_or_says_what_has_gone(room, table, picking_ada):
    page, noa = room.enter(table), Neighbour(room, table, unseen=True)
    same = waiting = 0
    for path in PAGES:
        page.goto(f"/c/{table.id}{path}")
        unfold_all(page)
        note_posts(page)
        with_ada = page.evaluate(PICK, picking_ada)
        before = page.evaluate(SEND)
        noa.retires("ada", page)
        after = page.evaluate(SEND)
        table.rule(table.head)

        assert after.keys() == before.keys(), path
        for form, sent in after.items():
            if sent["bodies"]:
                assert sent["bodies"] == before[form]["bodies"], (path, form)
                assert bool(sent["asks"]) == sent["gone"], (path, form)
                same += 1
            else:
                assert form in with_ada, (path, form)
                assert "Ada" in sent["asks"] or sent["gone"], (path, form)
                waiting += 1
    assert same > 50
    assert waiting > 8 if picking_ada else waiting == 0


def test_dice_are_thrown_for_the_hero_who_was_picked(room, table):
    page, noa = room.enter(table), Neighbour(room, table)
    unfold(page, "open-dice")
    options(page, "dice", character="cy")
    noa.retires("ada", page)
    submit(page, "dice", "Throw", expression="d6")
    assert table.get(f"/entries/{table.head}")["characters"] == ["cy"]

    unfold(page, "open-dice")
    options(page, "dice", character="cy")
    noa.retires("cy", page)
    head = table.head
    submit(page, "dice", "Throw", expression="d6")
    expect(page.get_by_role("alert")).to_contain_text("Cy\u2069” is no longer offered")
    assert table.head == head
    options(page, "dice", character="dov")
    submit(page, "dice", "Throw")
    assert table.get(f"/entries/{head + 1}")["characters"] == ["dov"]


def test_a_briefing_takes_nobody_who_was_not_ticked(room, table):
    page, noa = room.enter(table), Neighbour(room, table)
    unfold(page, "open-briefing")
    form = page.locator("#briefing")
    form.get_by_label("The goal").fill("Raid")
    form.get_by_role("checkbox", name="Ben").uncheck()
    table.post("/characters", name="Eve")
    noa.retires("ada", page)
    press(form, "Leave it out")
    submit(page, "briefing", "Send them out")
    assert table.get("/missions/raid")["heroes"] == ["cy", "dov"]


def test_a_form_that_play_has_left_behind_keeps_its_text_until_it_is_discarded(room, table):
    page = room.enter(table)
    unfold(page, "open-turn-played-cy")
    form = page.locator("#turn-played-cy")
    form.get_by_label("The story").fill("Cy creeps up.")
    table.post("/missions/played/rolls", character="cy", trait="notice")
    caught_up(page, table)
    expect(form.get_by_label("The story")).to_have_value("Cy creeps up.")
    press(form, "Discard it")
    expect(form).to_have_count(0)


@pytest.mark.parametrize("reason", ["", "A sandstorm"])
def test_a_touched_form_does_not_keep_a_finished_mission_on_the_table(room, table, reason):
    page = room.enter(table)
    unfold(page, "open-call_off-played")
    for text in ("A", reason):
        page.locator("#abort-played").get_by_role("textbox").fill(text)
    table.post("/missions/played/abort", reason="Recalled")
    caught_up(page, table)
    left = ["Abort the mission", "Discard it"] if reason else []
    expect(page.locator("#open-call_off-played form button")).to_have_text(left)
    expect(page.locator("#mission-played")).to_have_count(0)


def test_a_menu_stays_open_and_in_use_while_its_entry_sinks_out_of_the_latest(room, table):
    page, number = room.enter(table.member("player")), table.head
    unfold(page, f"menu-entry-{number}")
    page.get_by_label("What is wrong").fill("Cocked")
    for _ in range(15):
        table.post("/notes", text="Meanwhile.")
    caught_up(page, table)
    expect(page.get_by_label("What is wrong")).to_be_focused()
    expect(page.get_by_role("alert")).to_have_count(0)
    submit(page, f"dispute-entry-{number}", "Send")
    assert table.get(f"/entries/{number}")["disputes"][0]["reason"] == "Cocked"
