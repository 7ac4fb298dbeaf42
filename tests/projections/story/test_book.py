"""The book and the recaps: what is told, where, and that what was typed stays text."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from api.demo import add_demo
from projections.story.markdown import escaped
from tests.projections import play
from tests.table import problem

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FAIL, PASS = {"trait": [2], "wild": [1]}, {"trait": [7], "wild": [1]}


def text_of(table, path="/book", **params):
    response = table.request("GET", path, params=params)
    assert response.headers["content-type"] == "text/markdown; charset=utf-8"
    return response.text


def chapters(text):
    """The paragraphs under each heading, without the addresses of links."""
    found = []
    for block in re.sub(r"\]\(http[^)]*\)", "]", text).strip().split("\n\n"):
        if block.startswith("#"):
            found.append((block.lstrip("# "), []))
        else:
            found[-1][1].append(block)
    return found


def page_of(table, path):
    page = table.client.get(f"/c/{table.id}{path}", headers=table.headers)
    assert page.status_code == 200
    return re.sub("[\u2068\u2069]", "", page.text)


@pytest.fixture
def demo(table):
    return table.server.table(add_demo(table.server.diary).id)


@pytest.fixture
def raid(table):
    table.post("/characters", name="Ada", traits={"notice": "d8"})
    table.post("/characters", name="Ben")
    table.post("/game-nights", title="First")
    table.post("/missions", id="raid", title="Raid", heroes=["ada"])
    table.post("/missions/raid/deal", cards=["KS"])
    table.post("/missions/raid/assignment", cards={"ada": "KS"})
    return table


def turn(table, dice):
    return table.post("/missions/raid/rolls", character="ada", trait="notice", dice=dice)["number"]


def test_the_demos_last_mission_is_told_whole_and_in_order(demo):
    book = dict(chapters(text_of(demo)))
    assert book["Find the sailors' camp"] == [
        "The mission “Find the sailors' camp” is given to Pryce and Ames, with 3 Extras.",
        "> The camp lies a hundred miles out. There is petrol for one attempt.",
        (
            "The cards are handed out: Pryce takes the Q♠, the Extras take the 8♦ and Ames takes "
            "the 6♣."
        ),
        "> The guide has lost the track. Pryce climbs a cairn to look for the fig tree.",
        "Pryce fails Notice on the Q♠ (3 against 4).",
        "Pryce spends a benny to reroll Notice (success, 7 against 4).",
        "The 8♦ costs the Extras 2 casualties out of 3. Killed: Cole. Wounded: Dunn.",
        "> Ames lies out in the open, to keep the guards' heads down while the sailors run.",
        (
            "Ames fails Shooting on the 6♣ (3 against 4) and takes a wound. ([amended in #54]: The "
            "sun was in his eyes.)"
        ),
        "Ames takes 3 wounds (A rifleman on the well-head).",
        "Ames spends a benny to soak (failure, 2 against 4) and takes the whole hit.",
        "Ames rolls Vigor to stay alive (failure, 0 against 4); Ames dies.",
        "> They bury him under the fig tree. Every sailor gets away.  \n> — Admin",
        "The mission “Find the sailors' camp” ends in a narrow success; the party is resupplied.",
        "Ames is awarded the Distinguished Conduct Medal. ([words corrected])",
        "> He drew the guards' fire until the last prisoner was safe.",
    ]
    assert f"[amended in #54](http://testserver/c/{demo.id}/entries/54)" in text_of(demo)
    ending = ["Roll of honour", "Second Lieutenant Pryce", "Lance Corporal Ames", "Private Gunner"]
    assert list(book)[-6:-1] == [*ending, "The fallen"]
    assert book["The fallen"] == [
        "- Lance Corporal Ames, in “Find the sailors' camp”, game night 4 ([\\#57])"
    ]
    assert book["Despatch riders"] == ["- Cole"]
    assert "- Game night 3: The wells\n  - The fight at the wells\n" in book["Contents"][0]


@pytest.mark.parametrize("language", ["en", "he", "ru"])
def test_the_page_has_all_that_the_markdown_has(demo, language):
    def words(markup):
        text = html.unescape(re.sub("<[^>]*>", " ", re.sub("[\u2068\u2069]", "", markup)))
        return iter(re.findall(r"\w+", text))

    for path in ("/book", "/game-nights/5/recap"):
        written = GITHUB.render(text_of(demo, path, lang=language))
        assert ("Game night" in written) == (language == "en")
        page = words(page_of(demo, f"{path}?lang={language}"))
        assert [word for word in words(written) if word not in page] == []


def test_a_late_note_or_award_goes_with_its_mission_in_the_book_and_its_night_in_a_recap(raid):
    rolled = turn(raid, PASS)
    raid.post("/missions/raid/conclusion")
    raid.post("/notes", text="In camp")
    raid.post("/game-nights")
    raid.post("/notes", text="Looking back", because=rolled)
    raid.post("/awards", character="ben", medal="MM", citation="For the map", occasion="raid")
    book = chapters(text_of(raid))
    assert [block[:14] for block in dict(book)["Raid"][2:]] == [
        "Ada succeeds a", "> Looking back", "The mission “R", "Ben is awarded", "> For the map",
    ]  # fmt: skip
    assert book[6] == ("Between missions", ["> In camp  \n> — Admin"])
    assert "Looking back" not in text_of(raid, "/game-nights/1/recap")
    assert dict(chapters(text_of(raid, "/game-nights/2/recap")))["Raid"] == [
        f"> Looking back  \n> — Admin ([follows from #{rolled}])",
        "Ben is awarded the Military Medal.",
        "> For the map",
    ]


def test_what_a_reroll_took_back_is_not_told_until_the_reroll_is_struck(raid):
    reroll = raid.post(f"/entries/{turn(raid, FAIL)}/reroll", dice=PASS)["number"]
    assert "wound" not in text_of(raid)
    assert "takes a wound" in text_of(raid, at=reroll - 1)
    raid.rule(reroll)
    assert "takes a wound" in text_of(raid)
    assert dict(chapters(text_of(raid)))["Raid"][-1] == (
        f"Something was struck from the record here. ([struck in #{reroll + 1}]: The GM says so.)"
    )
    slip = raid.post("/notes", text="A slip")["number"]
    raid.post(f"/entries/{slip}/rulings", ruling="undo")
    assert text_of(raid).count("was struck") == 1


def test_a_death_after_the_conclusion_is_told_with_the_blow_and_others_affairs_are_not(raid):
    raid.post("/hits", target="ben", wounds=1, reason="A mule")
    turn(raid, PASS)
    raid.post("/hits", target="ada", wounds=4, reason="A mine")
    raid.post("/missions/raid/conclusion")
    raid.post("/characters/ada/incapacitation", dice=FAIL)
    *_, told, between = (c for c in chapters(text_of(raid, "/game-nights/1/recap"))[:3])
    assert [block.split()[1] for block in told[1][2:]] == ["succeeds", "takes", "rolls", "mission"]
    assert between == ("Between missions", ["Ben takes a wound (A mule)."])
    assert "Ada dies" in page_of(raid, "/missions/raid").split("every-entry")[0]


def test_a_late_ruling_marks_the_story_and_is_read_out_on_its_own_night(raid):
    rolled = turn(raid, PASS)
    raid.post("/missions/raid/conclusion")
    raid.post("/game-nights")
    ruling = raid.rule(rolled, "amend", reason="Fog", modifiers=[{"value": -4}])["number"]
    *_, failed, verdict = dict(chapters(text_of(raid, "/game-nights/1/recap")))["Raid"]
    assert failed.startswith("Ada fails")
    assert failed.endswith(f"([amended in #{ruling}]: Fog)")
    assert "in failure" in verdict
    assert verdict.endswith(f"([decided again in #{ruling}])")
    recap = dict(chapters(text_of(raid, "/game-nights/2/recap")))
    assert recap["Rulings on earlier nights"][0].startswith(f"- Entry #{rolled} is amended (Fog)")
    assert recap["As the night ended"] == ["- Ada has a wound."]
    raid.rule(ruling)
    assert f"#{ruling}" not in text_of(raid)


def test_a_firefight_names_its_casualties_and_takes_in_what_was_played_while_wrongly_closed(table):
    table.post("/units", name="Escort", extras=["Ali", "Bert", "Col"])
    table.post("/engagements", id="wadi", title="Wadi")
    first = table.post("/hits", target="escort", wounds=1, reason="A shell")["number"]
    closed = table.post("/engagements/wadi/conclusion")["number"]
    table.post("/hits", target="escort", wounds=1, reason="Another " * 40 + "one")
    table.rule(closed)
    _, one, _, two = dict(chapters(text_of(table)))["Wadi"]
    assert one == "Escort has 1 Extra wounded (A shell). Wounded: Ali."
    assert two.endswith("Another one). Wounded: Bert.")
    table.rule(first)
    assert dict(chapters(text_of(table)))["Wadi"][3].endswith("Wounded: Ali.")


def test_game_nights_are_numbered_as_they_stand(table):
    first = table.post("/game-nights", title="One")["number"]
    table.post("/notes", text="x")
    second = table.post("/game-nights", title="Two", date_in_game="May")["number"]

    def listed(**params):
        fields = ("night", "title", "date_in_game", "first", "last")
        return [tuple(map(n.get, fields)) for n in table.items("/game-nights", limit=1, **params)]

    nights = [(0, None, None, 1, 1), (1, "One", None, 2, 3), (2, "Two", "May", 4, 4)]
    assert listed() == nights
    table.rule(first)
    assert listed() == [(0, None, None, 1, 3), (1, "Two", "May", 4, 5)]
    assert listed(at=second) == nights
    for night in ("2", "-1", "x"):
        problem(table.request("GET", f"/game-nights/{night}/recap"), 404)
    problem(table.request("GET", "/book?format=pdf"), 422)


def test_the_diary_pages_through_every_mission_and_a_long_chapter_reads_on(table):
    table.post("/characters", name="Ada")
    for number in range(30):
        if number % 4 == 0:
            table.post("/game-nights")
        table.post("/missions", id=f"m{number}", title="Patrol", heroes=["ada"])
        table.post(f"/missions/m{number}/abort", reason="Rain")
        table.post("/notes", text="Rest")
    told, path = [], "/diary"
    while path:
        page = page_of(table, path)
        told += map(int, re.findall(r'id="passage-(\d+)"', page))
        path = next(iter(re.findall(r'(/diary\?cursor=\d+)">Earlier', page)), None)
    whole = [int(n) for n in re.findall(r'id="passage-(\d+)"', page_of(table, "/book"))]
    assert sorted(told) == whole
    assert len(whole) == 91

    table.post("/engagements", id="long", title="Long")
    notes = [table.post("/notes", text="Fire")["number"] for _ in range(61)]
    [rest] = re.findall(r'(/engagements/long\?cursor=\d+)">Read on', page_of(table, "/diary"))
    assert re.findall(r'id="passage-(\d+)"', page_of(table, rest)) == [str(n) for n in notes[-2:]]


HOSTILE = """# Title
<script>alert(1)</script> <b onclick="x">&amp; &#60; **bold** _it_ `code` ~~gone~~ \\*
- item
1. first
2) second
> quote
===
---
    indented
[link](javascript:alert(1)) ![img](x.png) <http://a.example> [ref]: /x
a | b
--|--
```
<!-- end \\"""


def plain(markdown):
    """The text, and the kinds of all else that a reader of Markdown finds in it."""
    tokens = [each for token in GITHUB.parse(markdown) for each in token.children or [token]]
    text = "".join(t.content if t.type == "text" else " " for t in tokens)
    return " ".join(text.split()), [token.type for token in tokens if token.type != "text"]


def test_a_note_full_of_markdown_and_html_stays_text(table):
    def played(name, note):
        seat = table.another(name=name).member("gm", name=name)
        seat.post("/game-nights", title=name, date_in_game=name)
        seat.post("/characters", id="x", name=name)
        seat.post("/missions", title=name, heroes=["x"], briefing=note)
        seat.post("/notes", text=note)
        seat.post("/awards", character="x", medal="VC", citation=note)
        return seat

    name = "1. *A* <i> [b](c) #"
    hostile, tame = played(name, HOSTILE), played("A", re.sub(".+", "line", HOSTILE))
    for path in ("/book", "/game-nights/1/recap"):
        text, structure = plain(text_of(hostile, path))
        assert structure == plain(text_of(tame, path))[1]
        assert text.count(" ".join(HOSTILE.split())) == 3
        page = page_of(hostile, path)
        assert "<script>alert" not in page
        assert html.unescape(page).count(HOSTILE) == 3


@given(st.text("#*_-+=>`~[]()<!&;|\\:/.w1 a\t", min_size=1).filter(str.strip))
def test_any_line_is_read_back_as_it_was_typed(line):
    for before in ("", "## ", "> ", "- ", "a\n"):
        text, structure = plain(before + escaped(line))
        assert text == " ".join([*before[:1].strip("#>-"), *line.split()])
        assert structure == plain(before + "x")[1]


def test_a_death_is_told_with_the_hurt_that_stands(raid):
    raid.post("/hits", target="ada", wounds=3, reason="An old wound")
    raid.post("/missions/raid/abort", reason="Rain")
    raid.post("/missions", id="next", title="Next", heroes=["ada"])
    raid.post("/missions/next/deal", cards=["KS"])
    raid.post("/missions/next/assignment", cards={"ada": "KS"})
    rolled = raid.post("/missions/next/rolls", character="ada", trait="notice", dice=PASS)["number"]
    raid.rule(rolled, "amend", modifiers=[{"value": -1}])
    raid.post("/missions/next/conclusion")
    raid.rule(raid.post("/adjustments", target="ada", track="fatigue", by=1, reason="No")["number"])
    raid.post("/characters/ada/incapacitation", dice=FAIL)
    assert "Ada dies" in dict(chapters(text_of(raid)))["Next"][-2]


def test_a_revealed_vehicle_is_told_where_one_added_in_the_open_is(party):
    party.post("/missions", id="patrol", title="Patrol", heroes=["lucas"])
    crew = {"crew": {"lucas": "driver"}, "force": True}
    seal = party.post("/secrets", vehicle={"name": "Tender", **crew})["number"]
    party.post(f"/entries/{seal}/reveal")
    [heading] = (heading for heading, told in chapters(text_of(party)) if "Tender" in str(told))
    assert heading == "Between missions"


def test_a_revealed_note_is_whole_beside_the_turn_that_it_answers(party):
    play.set_out(party, "patrol", {"harold": "QH"})
    roll = play.turn(party, "patrol", "harold", play.SUCCEEDS)["number"]
    note = {"text": "Sand. " * 50 + "A spy.", "because": roll}
    seal = party.post("/secrets", note=note)["number"]
    party.post(f"/entries/{seal}/reveal")
    for path in ("", "/missions/patrol"):
        assert note["text"] in page_of(party, path)
    assert f"Sealed in #{seal}" in page_of(party, "")


@pytest.fixture
def patrol(table):
    table.post("/characters", name="Ada")
    table.post("/characters", name="Bo")
    play.set_out(table, "patrol", {"ada": "QH", "bo": "JH"})
    return table


def test_a_mission_that_runs_into_a_second_night_keeps_what_befalls_its_party(patrol):
    patrol.post("/game-nights")
    patrol.post("/characters/bo/changes", status="dead")
    assert "Bo dies" in page_of(patrol, "/missions/patrol")
    told = dict(chapters(text_of(patrol, "/game-nights/1/recap")))
    assert ("Between missions" in told, told["Patrol"]) == (False, ["Bo dies."])


def test_a_mission_is_in_play_for_just_as_long_as_the_rulings_leave_it_open(patrol):
    def told_in_it(text):
        patrol.post("/notes", text=text)
        return text in "".join(dict(chapters(text_of(patrol))).get("Patrol", []))

    aborted = patrol.post("/missions/patrol/abort", reason="Fog")["number"]
    assert not told_in_it("They drive home")
    undone = patrol.rule(aborted)["number"]
    assert told_in_it("The fog lifts")
    patrol.rule(undone)
    assert not told_in_it("Tea")


def test_a_firefight_inside_a_mission_is_linked_from_it(patrol):
    opening = patrol.post("/engagements", id="wadi", title="The wadi")["number"]
    patrol.post("/moves", move="escape", character="ada")
    assert f'href="/c/{patrol.id}/engagements/wadi"' in page_of(patrol, "/missions/patrol")
    assert "[with the firefight “The wadi”]" in dict(chapters(text_of(patrol)))["Patrol"][0]
    patrol.rule(opening)
    assert "firefight “" not in text_of(patrol)


def test_a_firefight_that_none_of_the_party_was_in_is_not_linked(patrol):
    patrol.post("/characters", name="Zed")
    patrol.post("/engagements", title="Elsewhere")
    patrol.post("/rolls", character="zed", trait="agility")
    patrol.post("/notes", text="Dusk falls")
    patrol.post("/game-nights")
    assert "firefight “" not in text_of(patrol)
