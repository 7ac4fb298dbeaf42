"""A GM keeps an enemy's secrets in its biography, so an import keeps that out of the log."""

import json

import pytest

from tests.api.importers.character_files import actor, savaged
from tests.api.importers.spreadsheet.test_rosters import workbook
from tests.api.importers.test_roster_import import send
from tests.table import answered

SECRET = "He is the colonel's brother."
PROSE = dict.fromkeys(("notes", "appearance", "goals", "description"), SECRET)


def kurt(**fields):
    sheet = actor(name="Kurt", details={"biography": {"value": f"<p>{SECRET}</p>"}, **PROSE})
    for item in sheet["items"]:
        item["system"] |= PROSE
    return sheet | {"type": "npc"} | fields


def rows(side):
    return [
        ["Name", "Side", "Bio", "Backstory", "Notes", "Description"],
        ["Kurt", side, SECRET, SECRET, SECRET, SECRET],
    ]


def csv(side):
    return "\n".join(map(",".join, rows(side)))


UNSURE = {
    "hostile token": kurt(prototypeToken={"disposition": -1}),
    "secret token": kurt(prototypeToken={"disposition": -2}),
    "older token": kurt(token={"disposition": -1}),
    "bestiary": savaged(name="Kurt", background=SECRET, playerCharacter=False),
    "an army's name": csv("Axis"),
}
ENEMIES = {
    "csv": (csv("foe"), ""),
    "xlsx": (workbook(rows("enemy")), ""),
    "csv overruled": (csv("allied"), "side=enemy"),
    "savaged.us": (savaged(name="Kurt", background=SECRET, **PROSE), "side=enemy"),
    "foundry": (kurt(), "side=enemy"),
    "compendium": ({"items": [kurt()]}, "side=enemy"),
    "pack": (f"{json.dumps(kurt())}\n{json.dumps(actor())}", "side=enemy"),
} | {name: (file, "") for name, file in UNSURE.items()}


@pytest.mark.parametrize(("file", "query"), ENEMIES.values(), ids=ENEMIES)
def test_no_prose_of_an_enemy_reaches_the_log_and_the_preview_says_so(table, file, query):
    found = answered(send(table, file, f"?preview=true&{query}"), 200)
    assert found["characters"][0]["biography"] is None
    assert "biography" in found["warnings"][-1]
    assert "the GM's notes: Kurt." in found["warnings"][-1]
    answered(send(table, file, f"?{query}"), 201)
    export = table.member("player").request("GET", "/export").text
    assert ("Kurt" in export, "brother" in export) == (True, False)


@pytest.mark.parametrize("file", UNSURE.values(), ids=UNSURE)
def test_one_whom_the_gm_calls_allied_keeps_it(table, file):
    found = answered(send(table, file, "?preview=true&side=allied"), 200)
    assert (SECRET in found["characters"][0]["biography"], found["warnings"]) == (True, [])


def test_only_the_enemies_who_have_one_are_named(table):
    file = "Name,Side,Bio\nAda,,A nurse.\nKurt,enemy,A spy.\nGuard,enemy,\n"
    found = answered(send(table, file, "?preview=true"), 200)
    assert [hero["biography"] for hero in found["characters"]] == ["A nurse.", None, None]
    [warning] = found["warnings"]
    assert "the GM's notes: Kurt." in warning


@pytest.mark.parametrize(("side", "kept"), [("", None), ("allied", SECRET)])
@pytest.mark.parametrize("unit", ["the garrison", "g1", "Raiders"])
def test_an_enemy_unit_hints_at_an_enemy(table, unit, side, kept):
    table.post("/units", id="g1", name="The Garrison", side="enemy")
    file = (
        f"Name,Unit,Side,Bio\nBey,Raiders,enemy,\nKurt,{unit},{side},{SECRET}\nAda,Ours,,A nurse."
    )
    found = answered(send(table, file, "?preview=true"), 200)
    assert [hero["biography"] for hero in found["characters"]] == [None, kept, "A nurse."]
    assert any("the GM's notes: Kurt." in each for each in found["warnings"]) == (kept is None)
