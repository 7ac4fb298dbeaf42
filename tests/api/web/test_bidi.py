import pytest

from tests.api.web.filling import unfold_all
from tests.api.web.reading import unfolding

LATIN, HEBREW = "The <b>wind</b> rises over the dunes", "הרוח מתחזקת מעל הדיונות לפנות ערב"


@pytest.mark.parametrize(
    ("language", "text", "direction"),
    [("he", LATIN, "ltr"), ("ru", HEBREW, "rtl"), ("en", LATIN, None), ("he", "Wind", None)],
)
def test_a_long_quotation_that_runs_the_other_way_is_set_apart(table, language, text, direction):
    table.post("/notes", text=text)
    page = table.client.get(f"/c/{table.id}/log?lang={language}", headers=table.headers).text
    assert page.count('class="quotation"') == (1 if direction else 0)
    assert page.count(f'class="quotation" dir="{direction}"') == (1 if direction else 0)
    assert "<b>wind" not in page


# Each Latin name that nothing isolates, and each pair that a list shows backwards.
ASTRAY = """() => {
  const astray = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const leftOf = (node, at) => {
    const range = new Range();
    range.setStart(node, at), range.setEnd(node, at + 1);
    return range.getBoundingClientRect();
  };
  for (let node; (node = texts.nextNode()); ) {
    if (node.parentElement.closest("textarea, noscript")) continue;
    const before = (at) => node.data.slice(0, at);
    for (const { index } of node.data.matchAll(/Al\\b|Zed/g)) {
      if (before(index).split("\\u2068").length === before(index).split("\\u2069").length) astray.push(node.data);
    }
    const pair = /Al.{1,3}, .{1,2}Zed/.exec(node.data);
    if (pair && node.parentElement.checkVisibility()) {
      const [al, zed] = [leftOf(node, pair.index), leftOf(node, node.data.indexOf("Zed", pair.index))];
      if (al.top === zed.top && al.left < zed.left) astray.push(`backwards: ${node.data}`);
    }
  }
  return astray;
}"""  # noqa: E501


def test_on_every_hebrew_page_a_latin_name_is_isolated_and_lists_run_from_the_right(room):
    table = room.server.found(name="Al (1)", army={"ranks": ["Al", "Zed"], "medals": ["Al 1"]})
    names, post = ["Al", "Zed", "משה"], table.post
    post("/units", id="u", name="Al 2", extras=names, tags=names)
    for id, name in zip("xyz", names, strict=True):
        post("/characters", id=id, name=name, edges=names, injuries=names, traits={"Al": "d8"})
    post("/vehicles", id="v", name="Zed!", crew={"x": "driver", "y": "crew"})
    post("/game-nights", title="Al.", date_in_game="Zed 1916")
    post("/missions", id="m", title="Al?", heroes=list("xyz"), extras=["u"])
    post("/missions/m/deal")
    award = post("/awards", character="x", medal="Al 1", citation="Zed.")["number"]
    post("/moves", move="strike", character="x", target="Zed 3", dice={"move": [4, 4]})
    page = room.enter(table.member("gm", ["x"], "Zed"), locale="he")
    for path in (
        "", "/log", "/roster", "/characters/x", "/vehicles/v", "/units/u", "/diary",
        "/missions/m", "/honours", f"/awards/{award}", "/dice", "/past", "/settings",
        "/entries/3?ruling=undo",
    ):  # fmt: skip
        page.goto(f"/c/{table.id}{path}")
        unfold_all(page)
        assert page.evaluate(ASTRAY) == [], path

    page.goto(f"/c/{table.id}/units/u")
    count, named = (page.locator(f"#extras-row {part}").first for part in ("b", ".names"))
    assert named.bounding_box()["y"] >= count.bounding_box()["y"] + count.bounding_box()["height"]
    page.evaluate("document.querySelector('main').append('Al, Zed')")
    assert page.evaluate(ASTRAY)  # It does find what is there to find.


def test_a_field_holds_its_value_with_no_marks_around_it(table):
    table.post("/units", id="u", name="Al", extras=["Zed"])
    table.post("/adjustments", target="u", track="extras.fit", by=1, reason="A straggler")
    page = table.client.get(
        f"/c/{table.id}/units/u?lang=he",
        headers=table.headers | unfolding("edit-name", "edit-extras"),
    ).text
    assert 'value="Al"' in page
    assert ">Zed</textarea>" in page
