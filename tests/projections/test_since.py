"""`changed_since` over HTTP. The random-play test holds it to every kind of ruling."""

import pytest

from api.demo import add_demo
from tests.table import problem


@pytest.fixture
def demo(table):
    return table.server.table(add_demo(table.server.diary).id)


def changed(table, path, since, *fields):
    return [tuple(map(row.get, fields)) for row in table.items(path, changed_since=since)]


def test_a_ruling_brings_the_old_rows_that_it_changed_and_no_others(demo):
    head = demo.get("/rolls", changed_since=0)["head"]
    assert demo.get("/rolls", changed_since=head) == {"items": [], "next": None, "head": head}
    award = demo.items("/awards")[0]
    turn, medal = award["deed"], award["entry"]
    demo.rule(turn, "amend", modifiers=[{"value": -4}], cascade=True)
    assert changed(demo, "/rolls", head, "entry", "outcome") == [(turn, "failure")]
    assert changed(demo, "/awards", head, "entry", "status") == [(medal, "struck")]
    assert changed(demo, "/missions", head, "id", "verdict") == [("raid", "failure")]
    assert changed(demo, "/entries", head, "number") == [
        (n,) for n in (turn, turn + 1, medal, head + 1)
    ]
    assert demo.items("/entries", changed_since=head, kind="award")[0]["number"] == medal


def test_a_mission_that_is_gone_comes_as_struck_and_again_when_it_is_back(demo):
    head, before = demo.head, demo.get("/missions/raid")
    struck = demo.rule(before["entry"], cascade=True)["number"]
    assert demo.items("/missions", changed_since=head) == [before | {"status": "struck"}]
    assert changed(demo, "/missions", 0, "id") == [("patrol",), ("rescue",)]
    demo.rule(struck)
    assert changed(demo, "/missions", struck, "id", "status") == [("raid", "concluded")]


def test_a_new_name_or_title_brings_every_row_that_shows_it(demo):
    copy, head = {entry["number"]: entry for entry in demo.items("/entries")}, demo.head
    demo.post("/characters/orderly/changes", name="Хаим")
    demo.post(
        f"/entries/{demo.get('/missions/rescue')['entry']}/corrections", field="title", text="X"
    )
    copy |= {entry["number"]: entry for entry in demo.items("/entries", changed_since=head)}
    assert list(copy.values()) == demo.items("/entries")
    assert changed(demo, "/rolls", head, "character_name") == [("Хаим",), ("Хаим",)]


def test_the_pages_of_one_call_are_of_one_moment(table):
    notes = [table.post("/notes", text="One")["number"] for _ in range(2)]
    first = table.get("/entries", changed_since=1, limit=1)
    table.rule(notes[1])
    second = table.get("/entries", changed_since=1, limit=1, cursor=first["next"])
    assert (second["head"], second["next"]) == (first["head"], None)
    assert second["items"][0]["status"] == "standing"
    assert changed(table, "/entries", second["head"], "number", "status")[0] == (3, "struck")
    assert table.request("GET", "/entries?changed_since=3&format=csv").text.count("\r\n") == 3


@pytest.mark.parametrize(
    "query", ["changed_since=2", "changed_since=-1", "changed_since=0&cursor=x"]
)
def test_a_place_outside_the_log_is_refused(table, query):
    problem(table.request("GET", f"/entries?{query}"), 422)
