"""No form overwrites a change that its user never saw."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.web.company import Neighbour, company
from tests.api.web.filling import caught_up, close, edit, press, submit, unfold, unfold_all

PAGES = ("/characters/dov", "/vehicles/car", "/units/escort", "/settings")
OVERWRITES = re.compile(r"/(changes|settings|members/\w+|ranks|medals)$")
CHANGES = "[data-changes]"
FIELDS = ":is(input:not([type=hidden], [type=checkbox], [name$='[]']), select, textarea)"
# Two values that the field does not have, and that the server will take.
OTHER_VALUES = """(field) => {
  if (field.options) return [...field.options].filter((o) => !o.selected).map((o) => o.value).slice(-2);
  if (field.name === "strength") return ["d8", "d12+4"];
  return field.type === "number" ? [1, 2].map((by) => `${+field.value + by}`) : ["Aleph", "Beth"];
}"""  # noqa: E501
SHOWN = "field => field.selectedOptions?.[0].text ?? field.value"


@pytest.fixture
def table(room):
    return company(room.server)


def out_of_touch(room, table, path):
    """A page whose stream brings nothing, so that it learns of a change only when it saves."""
    page = room.enter(table, "/past")
    page.add_init_script("window.EventSource = class extends EventTarget { close() {} }")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/c/{table.id}{path}")
    return page


def enter(field, value):
    is_list = field.evaluate("field => !!field.options")
    field.select_option(value) if is_list else field.fill(value)


def save(form):
    form.locator("button:not([type=button])").first.press("Enter")
    expect(form).not_to_have_attribute("aria-busy", "true")


@pytest.mark.timeout(300)
@pytest.mark.parametrize("path", PAGES)
def test_every_form_that_overwrites_keeps_the_other_change_or_asks(room, table, path):
    table.post("/vehicles/car/changes", weapons=[{"name": "Lewis gun", "damage": "2d8"}])
    mine, theirs = out_of_touch(room, table, path), room.enter(table.member("gm"), path)
    theirs.on("dialog", lambda dialog: dialog.accept())
    for page in (mine, theirs):
        unfold_all(page)
    forms = mine.locator("main form").evaluate_all(
        "all => all.map((form) => ['id', 'action', 'data-edits'].map((a) => form.getAttribute(a)))"
    )
    overwriting = [(id, edits) for id, action, edits in forms if OVERWRITES.search(action)]
    # Adding a rank or a medal is worked out by the server, against the army as it then is.
    assert {id for id, edits in overwriting if edits is None} <= {"add-rank", "add-medal"}

    clashes, kinds = 0, {"add-weapon", "add-bonus"}  # They only add to a list.
    for id, _ in overwriting:
        forms = my_form, their_form = mine.locator(f"#{id}"), theirs.locator(f"#{id}")
        kind = id.partition("-")[0] if re.search(r"\d", id) else id
        # A rank's or a medal's form goes with its name, so the last field is the one to try.
        contested = [form.and_(form.page.locator(CHANGES)).locator(FIELDS).last for form in forms]
        if kind in kinds or not contested[0].count():
            continue
        kinds.add(kind)
        if len(values := contested[0].evaluate(OTHER_VALUES)) < 2:
            contested = [form.locator(FIELDS).first for form in forms]
            values = contested[0].evaluate(OTHER_VALUES)
        for field, value in zip(contested, values, strict=True):
            enter(field, value)
        save(their_form)
        head = table.head
        save(my_form)
        asked = my_form.get_by_role("alert")
        expect(asked).to_contain_text("Someone else has changed")
        shown = [field.evaluate(SHOWN) for field in contested]
        assert all(value in asked.inner_text() for value in shown), id
        assert table.head == head
        press(my_form, "Keep mine")
        save(my_form)
        theirs.evaluate("live.refresh()")
        expect(contested[1]).to_have_value(values[0])
        clashes += 1
    assert clashes


def test_a_change_of_seat_keeps_what_another_did_to_the_vehicle_and_its_crew(room, table):
    page, noa = out_of_touch(room, table, "/vehicles/car"), Neighbour(room, table)
    unfold(page, "edit-crew")
    page.locator("#crew").get_by_label("Dov").select_option("commander")
    noa.retires("ben")
    table.post("/vehicles/car/changes", name="Lorry", crew={"cy": "crew", "ada": "driver"})
    submit(page, "crew", "Save")
    car = table.get("/vehicles/car")
    assert car["name"] == "Lorry"
    assert car["crew"] == {"ada": "driver", "cy": "crew", "dov": "commander"}

    with page.expect_request("**/changes") as sent:
        edit(page, "name", "edit", "Save", name="Truck")
    assert sent.value.post_data_json == {"name": "Truck"}


def test_a_hero_is_not_taken_from_a_seat_that_was_never_seen(room, table):
    page = out_of_touch(room, table, "/vehicles/car")
    unfold(page, "edit-crew")
    table.post("/vehicles", name="Lorry", crew={"ada": "driver"})
    submit(page, "crew", "Save", **{"crew.ada": "commander"})
    expect(page.locator("#crew").get_by_role("alert")).to_contain_text("Lorry")
    assert table.get("/characters/ada")["vehicle"] == "lorry"


def test_the_extras_are_cut_down_to_the_names_that_the_form_came_with(room, table):
    table.post("/units/escort/changes", extras=4)
    page = out_of_touch(room, table, "/units/escort")
    unfold(page, "edit-extras")
    submit(page, "naming", "Name the Extras")
    assert table.get("/units/escort")["extras"]["fit"] == 2


def test_a_field_that_was_typed_in_and_put_back_follows_the_other_change(room, table):
    page = room.enter(table, "/characters/dov")
    unfold(page, "edit-name")
    name = page.locator("#edit").get_by_label("Name")
    for text in ("Dovi", "Dov"):
        name.fill(text)
    table.post("/characters/dov/changes", name="Dovale")
    submit(page, "edit", "Save", full_supplies="5")
    dov = table.get("/characters/dov")
    assert (dov["name"], dov["full_supplies"]) == ("Dovale", 5)

    unfold(page, "edit-name")
    name.fill("Mine")
    table.post("/characters/dov/changes", name="Theirs")
    press(page, "Take theirs")
    expect(name).to_have_value("Theirs")


def test_a_list_gains_and_loses_only_the_item_that_was_meant(room, table):
    page = out_of_touch(room, table, "/characters/dov")
    unfold(page, "edit-edges")
    table.post("/characters/dov/changes", edges=["Luck", "Ace"])
    submit(page, "add-edges", "Add", **{"edges[]": "Brave"})
    table.post("/characters/dov/changes", edges=["Luck", "Ace", "Brave", "Quick"])
    submit(page, "drop-edges", "Luck")
    assert table.get("/characters/dov")["edges"] == ["Ace", "Brave", "Quick"]


def test_a_form_with_no_field_for_what_it_overwrites_asks_too(room, table):
    page = out_of_touch(room, table, "/characters/dov")
    unfold(page, "tracks-dov", "adjust-fold-dov")
    amount = {"$way": "2", "reason": "Counted", "track": "bennies"}
    table.post("/adjustments", target="dov", track="bennies", by=2, reason="Valour")
    submit(page, "adjust-dov", "Save", _way="to", **amount)
    expect(page.locator("#adjust-dov").get_by_role("alert")).to_contain_text(re.compile("3.*5"))
    submit(page, "adjust-dov", "Save", _way="by")
    assert table.get("/characters/dov")["bennies"] == 7

    unfold(page, "edit-honours", "promote-fold")
    table.post("/awards", character="dov", rank="Major", citation="A field commission")
    submit(page, "promote", "Change the rank", citation="Steady")
    expect(page.locator("#promote").get_by_role("alert")).to_contain_text("Major")

    close(page)
    unfold(page, "edit-fate")
    table.post("/characters/dov/changes", status="dead")
    page.locator("#fate").get_by_role("button", name="Retire").press("Enter")
    expect(page.locator("#fate").get_by_role("alert")).to_contain_text("nothing was done")
    caught_up(page, table)
    dov = table.get("/characters/dov")
    assert (dov["rank"], dov["status"]) == ("Major", "dead")
