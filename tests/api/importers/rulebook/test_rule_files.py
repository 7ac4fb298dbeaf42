"""Files of rules. The Foundry documents are made up, in the shapes of its systems' own packs."""

import io
import json
from datetime import date

import pytest
from openpyxl import Workbook

from tests.rulebooks import AIR_WAR, haunt, scramble, send
from tests.table import answered


def table_in(table, content, **query):
    found = send(table, content, 200, preview="true", **query)
    [rule] = found["tables"]
    return rule["name"], rule["dice"], [(row.get("from"), row["text"]) for row in rule["rows"]]


def test_a_rulebook_downloads_and_imports_into_another_campaign(table):
    haunt(table).post("/rulebook", **AIR_WAR)
    table.post("/rulebook", moves=[{"id": m, "retired": True} for m in ("strike", "limp_home")])
    other, file = table.another(), table.request("GET", "/rulebook?lang=ru").content
    assert len(send(other, file, 200, preview="true")["tracks"]) == 8
    assert other.head == 1
    send(other, file)
    ours = table.get("/rulebook")
    ours["moves"] = [move for move in ours["moves"] if move["id"] != "limp_home"]
    assert other.get("/rulebook") == ours
    assert send(other, file, 409)["type"].endswith("no-change")
    send(table.member("player"), file, 403)


@pytest.mark.parametrize(
    "text",
    [
        "Fright (d20)\n1-4 You hold, just.\n5–16: You run.\n17+ You faint.",
        "d20\tFright\r\n01 - 04\tYou hold, just.\r\n05 - 16\tYou run.\r\n17 - 20\tYou faint.\r\n",
        'Fright,\nRoll,Result\n1 to 4,"You hold, just."\n\n5..16,You run.\n17 or more,You faint.',
        "Fright\nFrom;To;Result\n17;20;You faint.\n1;4;You hold, just.\n5;16;You run.",
        "Fright\n1-4. You hold,\njust.\n5-16 — You run.\n≥17 You faint.",
    ],
)
def test_a_table_as_people_type_or_keep_one(table, text):
    rows = [(1, "You hold, just."), (5, "You run."), (17, "You faint.")]
    assert table_in(table, text) == ("Fright", "1d20", rows)


@pytest.mark.parametrize(
    ("text", "dice", "starts"),
    [
        ("01-50 a\n51-99 b\n00 c", "1d100", [1, 51, 100]),
        ("1-95 a\n96-00 b", "1d100", [1, 96]),
        ("2-6 a\n7 b\n8-12 c", "2d6", [2, 7, 8]),
        ("11-36 a\n41-66 b", "d66", [11, 41]),
        ("6- a\n7, 8, 9 b\n10+ c", "1d10", [None, 7, 10]),
        ("Rain\nFog\nSun", "1d3", [1, 2, 3]),
    ],
)
def test_its_dice_follow_from_its_ranges(table, text, dice, starts):
    _, found, rows = table_in(table, text, name="T")
    assert (found, [least for least, _ in rows]) == (dice, starts)


def test_a_guess_at_the_dice_is_warned_of_and_cards_are_read(table):
    typed = {"name": "T", "preview": "true"}
    assert "taken to be 1d8" in send(table, "6- a\n7+ b", 200, **typed)["warnings"][0]
    assert send(table, "6- a\n7+ b", 200, dice="2d6", **typed)["warnings"] == []
    [cards] = send(table, "2-10 Quiet\nJ-K Patrol\nAce, Joker Tank", 200, **typed)["tables"]
    assert [row["ranks"] for row in cards["rows"][1:]] == [["J", "Q", "K"], ["A", "joker"]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("T\n1-4 a\n6-8 b", "Row 3"),
        ("T\n1-4 a\n4-8 b", "no overlap"),
        ("T,\n04-Jan,a\n08-May,b", "made a date"),
        ("1-4 a\n5-6 b", "Give the table a name"),
        ("", "No rule was found"),
        ('{"name": "Ada"}', "neither a rulebook"),
        ('{"tracks": 3}', "tracks"),
        ('{"tracks": [', "cannot be read"),
        ("a: &a [1]\nb: *a\ntype: move", "YAML cannot be read"),
    ],
)
def test_what_cannot_be_read_names_its_cause(table, text, words):
    assert words in send(table, text, 422)["detail"]
    assert table.head == 1


def test_each_sheet_of_a_workbook_is_a_table_and_a_range_that_became_a_date_is_named(table):
    def saved(first):
        book, file = Workbook(), io.BytesIO()
        book.active.title = "Loot"
        for sheet, rows in (
            (book.active, [("d100", "Find"), (first, "Tin"), (0, "Gold")]),
            (book.create_sheet("Wind"), [(1, "North"), (2, "South")]),
        ):
            for row in rows:
                sheet.append(row)
        book.save(file)
        return file.getvalue()

    loot, wind = send(table, saved("1-99"), 200, preview="true")["tables"]
    assert (loot["name"], loot["rows"][1]["from"], wind["dice"]) == ("Loot", 100, "1d2")
    assert "has made a date" in send(table, saved(date(2027, 1, 4)), 422)["detail"]


@pytest.mark.parametrize("field", ["text", "description"])  # Before Foundry 13, and since.
def test_a_foundry_table_with_overlaps_and_gaps(table, field):
    results = [
        ([2, 5], "<p>Mud &amp; rain</p>"),
        ([5, 6], "@UUID[Actor.x]{A sniper}"),
        ([8, 12], "Sun"),
    ]
    document = {
        "name": "Road",
        "formula": "2d6",
        "results": [{"type": 0, field: text, "range": ends, "weight": 1} for ends, text in results],
    }
    rows = [(2, "Mud & rain"), (5, "Mud & rain\nA sniper"), (6, "A sniper"), (7, "—"), (8, "Sun")]
    assert table_in(table, document) == ("Road", "2d6", rows)


def move(name, where="system", **fields):
    results = {key: {"value": f"<p>{key}</p>"} for key in ("success", "partial", "failure")}
    fields = {"description": "<p>When you <b>try</b></p>", "moveResults": results, **fields}
    return {"_id": name, "name": name, "type": "move", where: fields}


def test_foundry_moves_come_with_their_dice_stats_outcomes_and_text(table):
    critical = {"critical": {"label": "Wow (13+)", "value": "wow"}}
    pack = [
        move("Shoot", "data", rollType="DEX", rollMod=1),
        move("Help", rollType="ask"),
        move("Scheme", rollType="formula", rollFormula="2d10 + @stats.cool", moveResults=critical,),
        move("Bargain", "data", rollType="BOND"),
        move("Rest", rollType=""),
        move("Odd", rollType="formula", rollFormula="(@level)d6"),
    ]  # fmt: skip
    lines = "\n".join(map(json.dumps, pack))
    found = send(table, lines, 200, preview="true")
    assert [(m["id"], m["dice"], m["stats"], m["any_stat"]) for m in found["moves"]] == [
        ("shoot", "2d6+1", ["dex"], False), ("help", "2d6", [], True),
        ("scheme", "2d10", ["cool"], False), ("bargain", "2d6", [], False),
    ]  # fmt: skip
    assert [o.get("from") for o in found["moves"][2]["outcomes"]] == [None, 7, 10, 13]
    assert [warning.rpartition(" ")[2] for warning in found["warnings"][1:]] == ["Rest.", "Odd."]
    send(table, {"name": "Ada", "type": "character", "items": pack})
    send(table, lines, 409)
    table.post("/characters", name="Ada", stats={"Dex": 2})
    entry = table.post("/moves", move="Shoot", character="ada", dice={"move": [2, 2]})
    assert entry["summary"] == "Ada makes the move “Shoot” (partial, 7 with Dex): “partial”."


def test_a_packs_source_is_read_as_yaml(table):
    text = "name: Dash\ntype: move\n"
    text += "data:\n  description: >-\n    <p>Run\n    far</p>\n  rollType: STR\n"
    [found] = send(table, text, 200, preview="true")["moves"]
    assert (found["text"], found["stats"]) == ("Run far", ["str"])


def test_a_rosters_column_fills_an_own_track_and_an_unknown_one_is_offered(table):
    def roster(seat, content, status, **query):
        return answered(seat.request("POST", "/roster", content=content, params=query), status)

    scramble(table)
    file = "No,Name,KILLS,Stress,Nerve,Hours\n1,Cy,7,2/4,+1,40\n2,Di,,,,\n3,Ed,0,0,0,9"
    assert roster(table, file, 200, preview="true")["could_be_tracks"] == ["Hours"]
    assert "from 0 to 4" in roster(table, "Name,Stress\nCy,5", 422)["detail"]
    roster(table, file, 201)
    cy = table.get("/characters/cy")
    assert (cy["tracks"], cy["stats"]["nerve"]) == ({"stress": 2, "kills": 7}, 1)

    saved, other, bare = (
        table.request("GET", "/characters?format=csv").content,
        *(table.another() for _ in "12"),
    )
    other.post("/rulebook", **AIR_WAR)
    roster(other, saved, 201)
    assert [other.get("/characters/cy")[field] for field in ("tracks", "stats")] == [
        cy["tracks"],
        cy["stats"],
    ]
    assert {"kills", "nerve"} <= set(roster(bare, saved, 200, preview="true")["unused"])


@pytest.mark.parametrize(
    ("text", "dice", "rows"),
    [
        ("Loot (d100)\n00-09 x\n10-99 y", "1d100-1", [(0, "x"), (10, "y")]),
        ("Loot (d8+d12)\n2-10 x\n11-20 y", "1d8+1d12", [(2, "x"), (11, "y")]),
        ("Loot\n1-3 You see\na shadow\n4-6 y", "1d6", [(1, "You see a shadow"), (4, "y")]),
        ("Loot,Roll\nx,1-3\ny,4-6", "1d6", [(1, "x"), (4, "y")]),
        ("Roll,Men,Loot\n1,2,x\n2,4,y", "1d2", [(1, "2 — x"), (2, "4 — y")]),
        ("| d6 | Loot |\n|---|---|\n| 1-3 | x |\n| 4-6 | y |", "1d6", [(1, "x"), (4, "y")]),
    ],
)
def test_a_table_by_dice_that_could_be_misread(table, text, dice, rows):
    [found] = send(table, text, 200, preview="true")["tables"]
    assert (found["name"], found["dice"]) == ("Loot", dice)
    assert [(row["from"], row["text"]) for row in found["rows"]] == rows


def test_one_card_and_a_low_ace(table):
    text = "Omens\nAce of Spades Death\nAce-3 Rain\n4-K Sun"
    [found] = send(table, text, 200, preview="true")["tables"]
    assert [(row["ranks"], row["suits"], row["text"]) for row in found["rows"][:2]] == [
        (["A"], ["S"], "Death"),
        (["A", "2", "3"], [], "Rain"),
    ]


def test_results_that_overlap_cannot_swell_a_small_file(table):
    results = [{"range": [n, n], "text": "x"} for n in range(1, 300)]
    results += [{"range": [1, 299], "text": "word " * 400}] * 150
    assert "500 kB" in send(table, {"name": "Loot", "results": results}, 413)["detail"]
