"""A line runs the way of its own words, whatever name it starts with."""

import json
import re

import pytest
from babel.messages.pofile import read_po
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from api.followers.webhooks import messages
from api.http.language import CATALOGUES
from domain.model.access import ADMIN
from projections.base.direction import direction_of
from store.webhooks import Target, Webhooks
from tests.api.web.filling import caught_up, unfold, unfold_all

HEBREW, ENGLISH, RUSSIAN = "Smith ירה על Hans", "משה shot at דוד", "משה ранил דוד"
# On an English page, and on a Hebrew one.
LINES = {
    HEBREW: "rtl rtl",
    "Smith הרג Hans": "rtl rtl",
    "John Smith ירה ב-Hans Gruber עם MG42": "rtl rtl",
    "O'Brien זרק grenade על Hans": "rtl rtl",
    "משה קרא את The Art of War בלילה": "rtl rtl",
    "הוא לקח bazooka": "rtl rtl",
    "Smith גלגל 2d6 ו־d8": "rtl rtl",
    "Смит ירה על Ганс": "rtl rtl",
    ENGLISH: "ltr ltr",
    RUSSIAN: "ltr ltr",
    "משה כהן shot at דוד לוי": "ltr ltr",
    "The Battle of תל חי": "ltr ltr",
    'סמ"ר משה выстрелил в דוד': "ltr ltr",
    "דוד זרק smoke grenade": "rtl rtl",
    "הוא צעק fire in the hole": "rtl rtl",
    "Smith met משה בן דוד": "ltr ltr",
    "Meet משה at dawn": "ltr ltr",
    "Ambush Near חיפה": "ltr rtl",
    "John Smith נפצע": "ltr rtl",
    "Smith זרק hand grenade": "ltr rtl",
    "Smith נפל": "ltr rtl",
    "משה fell": "ltr rtl",
    "\u200eSmith ירה על Hans": "ltr ltr",
    "Smith": "ltr ltr",
    "משה, 1916": "rtl rtl",
    "1916": "ltr rtl",
}
# Wherever the two words are in sight on one line, the way from the first to the second.
WAYS = """([first, second]) => {
  const ways = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let from = null;
  for (let node; (node = texts.nextNode()); ) {
    if (!node.parentElement.checkVisibility() || node.parentElement.closest(".unseen")) continue;
    for (const { 0: word, index } of node.data.matchAll(`${first}|${second}`)) {
      const range = new Range();
      range.setStart(node, index), range.setEnd(node, index + word.length);
      const box = range.getBoundingClientRect();
      if (word === second && from?.width && Math.abs(from.top - box.top) < 8) {
        ways.push(from.left < box.left ? "ltr" : "rtl");
      }
      from = word === first ? box : null;
    }
  }
  return ways;
}"""


def ways(page, line):
    first, *_, last = line.split()
    return set(page.evaluate(WAYS, [first, last]))


def test_the_server_and_the_script_judge_alike(room):
    pages = {usual: room.visit(locale=lang) for usual, lang in (("ltr", "en"), ("rtl", "he"))}
    for place, (usual, page) in enumerate(pages.items()):
        page.goto("/sign-in")
        right = {line: both.split()[place] for line, both in LINES.items()}
        assert {line: direction_of(line, usual) for line in LINES} == right
        assert {line: page.evaluate("l => direction.of(l)", line) for line in LINES} == right


def test_each_hebrew_sentence_of_ours_runs_right_to_left_whatever_is_in_its_gaps():
    with (CATALOGUES / "he.po").open("rb") as source:
        forms = [m.string if m.pluralizable else [m.string] for m in read_po(source)]
    gap = re.compile(r"\{\w+\}|`.*?`")
    filled = (gap.sub("\u2068the Smith\u2069", form) for each in forms for form in each)
    hebrew = [sentence for sentence in filled if re.search("[א-ת]", sentence)]
    assert len(hebrew) > 2000
    assert [sentence for sentence in hebrew if direction_of(sentence, "rtl") != "rtl"] == []


@pytest.mark.parametrize(
    ("language", "line", "way"),
    [("he", HEBREW, "rtl"), ("en", HEBREW, "rtl"), ("he", ENGLISH, "ltr"), ("ru", RUSSIAN, "ltr")],
)
def test_what_was_typed_runs_its_own_way_on_every_page(room, language, line, way):
    table = room.server.found()
    table.post("/characters", id="x", name="Ada", biography=line)
    table.post("/game-nights", title=line)
    table.post("/missions", id="m", title=line, heroes=["x"], briefing=line)
    table.post("/notes", text=f"Dawn.\n{line}\nשחר.")
    roll = table.post("/rolls", character="x", trait="notice", story=line)["number"]
    table.post(f"/entries/{roll}/disputes", reason=line)
    award = table.post("/awards", character="x", medal="VC", citation=line)["number"]
    page = room.enter(table, locale=language)
    for path in (
        "", "/log", f"/log?q={line.split()[1]}", "/diary", "/missions/m", "/characters/x",
        "/characters/x/record", "/honours", f"/awards/{award}", "/board", "/book",
    ):  # fmt: skip
        page.goto(f"/c/{table.id}{path}")
        assert ways(page, line) == {way}, path
    page.emulate_media(media="print")
    assert ways(page, line) == {way}


def test_a_field_turns_as_it_is_typed_in_and_stays_so_through_an_update(room):
    table = room.server.found()
    number = table.post("/notes", text=HEBREW)["number"]
    page = room.enter(table, f"/entries/{number}", locale="he")
    unfold_all(page)
    field = page.locator("textarea", has_text="Smith")
    expect(field).to_have_css("direction", "rtl")
    expect(field).to_have_css("unicode-bidi", "isolate")  # Or each line's first letter decides.
    for line, way in ((ENGLISH, "ltr"), ("שחר", "rtl"), ("Dawn", "ltr"), (HEBREW, "rtl")):
        field.fill(line)
        expect(field).to_have_css("direction", way)
    table.post("/notes", text="Meanwhile.")
    caught_up(page, table)
    expect(field).to_have_css("direction", "rtl")
    expect(field).to_have_value(HEBREW)


@pytest.mark.parametrize(
    ("language", "names", "way"), [("he", ("Ada", "Bo"), "rtl"), ("en", ("אדה", "בו"), "ltr")]
)
def test_markdown_and_discord_run_the_right_way_wherever_they_are_shown(room, language, names, way):
    """Some programs take a paragraph's direction from its first letter, and some have only one."""
    table, page = room.server.found(), room.visit()
    for id, name in zip("xy", names, strict=True):
        table.post("/characters", id=id, name=name)
    table.post("/game-nights")
    note = table.post("/notes", text=HEBREW)["number"]
    move = {"move": "strike", "character": "x", "target": names[1], "dice": {"move": [6, 6]}}
    strike = table.post("/moves", **move)["number"]
    table.post(f"/entries/{strike}/rulings", ruling="uphold", reason=HEBREW)

    diary = room.server.diary
    view = diary.open(table.id)
    target = Target("http://127.0.0.1/", "discord", language, "")
    hook = Webhooks(diary).add(view.id, view.head, target, None, ADMIN)
    sent = (messages.of_entry(hook, view.at(n), None) for n in range(note, view.head + 1))
    discord = "\n\n".join(json.loads(each.body)["content"] for each in sent)
    for text in (discord, table.request("GET", f"/book?lang={language}").text):
        for given in ("auto", "ltr", "rtl"):
            html = MarkdownIt("commonmark", {"breaks": True}).render(text)
            page.set_content(html.replace("<p>", f"<p dir={given}>"))
            assert ways(page, HEBREW) == {"rtl"}, given
            assert ways(page, " ".join(names)) == {way}, given


def test_a_question_that_opens_with_a_name_runs_the_pages_way_in_the_browsers_dialog(room):
    table = room.server.found()
    table.post("/characters", id="x", name="Smith")
    page, asked = room.enter(table, "/characters/x", locale="he"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    unfold(page, "edit-fate")
    page.locator("button[data-confirm*=Smith]").first.click()
    assert asked[0].startswith("\u2068\u200f")
