"""What holds for every list: its CSV, a viewer's link to it, and a poll that costs nothing."""

import csv
import io
import json

import pytest

from api.http import lists
from api.http.etags import Validator
from domain.base.refusals import Unavailable
from domain.model.access import ADMIN
from domain.model.traits import STATS
from projections.roster import track_history
from store.admin import links
from store.cache.view import View
from store.webhooks import Target, Webhooks
from tests.api.route_list import ROUTES
from tests.projections.play import HEROIC, muster, patrol, set_out, turn
from tests.table import problem

LISTS = [route.path for route in ROUTES if lists.item_of(route.returns)]
SHEETS = {"characters": "gunner", "vehicles": "car", "units": "escort"}


def address(table, path):
    id = next((id for kind, id in SHEETS.items() if f"/{kind}/" in path), "")
    return path.format(campaign=table.id, id=id)


def fetch(table, path, headers=None, **params):
    headers = table.headers | (headers or {})
    return table.client.get(address(table, path), params=params, headers=headers)


def parsed(response):
    assert response.status_code == 200, response.text
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    assert response.content.startswith(b"\xef\xbb\xbf")
    assert response.content.endswith(b"\r\n")
    return csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline=""))


def sheet_rows(table, path, **params):
    return list(parsed(table.request("GET", path, params={"format": "csv", **params})))


@pytest.fixture
def played(table):
    """Something in every list."""
    muster(table)
    table.member("player"), links.settle(table.server.diary)
    nowhere = Target("http://127.0.0.1/hook", "standard", "en", "")
    Webhooks(table.server.diary).add(table.id, 1, nowhere, None, ADMIN)
    roll = patrol(table)
    table.post(f"/entries/{roll['number']}/disputes", reason='He had a "spanner";\nI saw it')
    table.rule(roll["number"], "amend", modifiers=[{"value": -1, "reason": "dusk"}], cascade=True)
    set_out(table, "raid", {"harold": "2H"})
    turn(table, "raid", "harold", HEROIC)
    table.post("/awards", character="harold", medal="Military Medal", mission="raid")
    table.post("/hits", target="car", wounds=1, reason="A mine")
    table.post("/engagements", title="The wells")
    table.post("/moves", move="act", character="lucas", stat="smart", dice={"move": [6, 6]})
    table.post("/secrets", roll={"character": "lucas", "trait": "notice"})
    table.post("/past-missions", title="Long ago", heroes=["lucas"], played_on="2024-05-01")
    table.post("/drafts", character={"name": "Raider", "side": "enemy"})
    table.another(sequel_of=table.id)
    table.member("viewer"), table.member("gm"), table.another(), table.another()
    for name in ("Clubhouse", "Newsletter", "Stream"):
        table.server.diary.readers.add(name)
    return table


def assert_same(row, item, prefix=""):
    """Every field of the JSON is in the row."""
    for name, value in item.items():
        column = prefix + name
        if column not in row:
            assert any(other.startswith(f"{column}.") for other in row), column
            assert_same(row, value or {}, f"{column}.")
        elif isinstance(value, list | dict):
            if row[column].startswith(("[", "{")):
                assert json.loads(row[column]) == value
            else:
                parts = (
                    value
                    if isinstance(value, list)
                    else map("{}: {}".format, value, value.values())
                )
                assert row[column] == "; ".join(map(str, parts))
        else:
            text = json.dumps(value) if isinstance(value, int) else value or ""
            assert row[column].removeprefix("'") == text


def test_every_list_is_whole_as_csv_and_documented(played, monkeypatch):
    monkeypatch.setattr(lists, "ROWS_AT_A_TIME", 2)
    document = played.client.get("/openapi.json").json()
    assert len(LISTS) >= 19
    for path in LISTS:
        as_json, as_csv = fetch(played, path), fetch(played, path, format="csv", limit=1)
        rows, items = parsed(as_csv), as_json.json()["items"]
        assert items, path
        for row, item in zip(rows, items, strict=True):
            assert_same(row, item)
        content = document["paths"][path]["get"]["responses"]["200"]["content"]
        assert content["text/csv"]["example"].strip().split(",") == rows.fieldnames
        assert as_csv.headers["etag"] != as_json.headers["etag"]
        assert as_csv.headers["content-disposition"].startswith('attachment; filename="wardiary-')


def test_an_empty_list_has_the_same_columns(played):
    for path in ("/characters", "/missions", "/rolls", "/changes", "/awards", "/totals/missions"):
        empty = parsed(played.request("GET", f"{path}?format=csv&at=1"))
        assert list(empty) == []
        assert empty.fieldnames == list(sheet_rows(played, path)[0])


def test_a_poll_with_a_matching_tag_builds_no_answer(played, monkeypatch):
    polls = [(path, format) for path in LISTS for format in ("json", "csv")]
    tags = [fetch(played, path, format=format).headers["etag"] for path, format in polls]
    built = []
    unless_held = Validator.tag

    def watched(cache, *tag):
        unless_held(cache, *tag)
        built.append(tag)

    def poll():
        return {
            fetch(played, path, {"If-None-Match": tag}, format=format).status_code
            for (path, format), tag in zip(polls, tags, strict=True)
        }

    with monkeypatch.context() as patch:
        patch.setattr(Validator, "tag", watched)
        for reader in ("index", "pick", "entries"):
            patch.delattr(View, reader)
        assert (poll(), built) == ({304}, [])
    played.post("/notes", text="Dawn")
    played.server.diary.readers.add("Another")  # No entry changes their list.
    assert poll() == {200}


def test_a_csv_is_of_one_moment_whatever_is_recorded_meanwhile(table, monkeypatch):
    muster(table)
    rows = lists.csv_cells.rows

    def interrupted(*arguments):
        table.post("/notes", text="Meanwhile")
        return rows(*arguments)

    monkeypatch.setattr(lists, "ROWS_AT_A_TIME", 2)
    monkeypatch.setattr(lists.csv_cells, "rows", interrupted)
    assert [row["number"] for row in sheet_rows(table, "/entries")] == list("123456")
    assert table.head == 9


@pytest.mark.parametrize("name", ["=1+1", "+7", "-2", "@SUM(A1)", "'Arry", "=שלום", "-Иван"])
def test_text_like_a_formula_is_guarded_and_numbers_are_not(table, name):
    table.post("/characters", id="a", name=name, stats={"brutal": -2}, edges=[name, 'a;"b"'])
    [row] = sheet_rows(table, "/characters")
    assert (row["name"], row["stats.brutal"], row["unit"]) == (f"'{name}", "-2", "")
    assert row["edges"] == f'\'{name}; "a;""b"""'
    assert [name for name in row if "." in name] == [f"stats.{stat}" for stat in STATS.names]


def test_no_separator_of_any_spreadsheet_lets_a_formula_out_of_its_cell(table):
    table.post("/characters", id="a", name="x;=1+1")
    assert ',"x;=1+1",' in table.request("GET", "/characters?format=csv").text


def test_a_viewers_link_needs_no_header_and_answers_head(table):
    table.post("/characters", name="דנה")
    link = f"{table.url}/characters/דנה/history?format=csv&token={table.member('viewer').token}"
    got, head = table.client.get(link), table.client.head(link)
    assert parsed(got).fieldnames == list(track_history.TrackChange.__annotations__)
    assert (head.status_code, head.content) == (200, b"")
    assert head.headers["etag"] == got.headers["etag"]
    assert got.headers["content-disposition"].endswith("-%D7%93%D7%A0%D7%94-history.csv")


def test_a_refusal_comes_before_the_first_byte(table, monkeypatch):
    def away(*_):
        raise Unavailable("database-unavailable", "The database is away.")

    problem(table.request("GET", "/characters/nobody/history?format=csv"), 404)
    problem(table.request("GET", "/rolls?format=csv&at=9"), 422)
    problem(table.request("GET", "/rolls?format=xlsx"), 422)
    problem(table.member("viewer").request("GET", "/members?format=csv"), 403)
    monkeypatch.setattr(View, "pick", away)
    problem(table.request("GET", "/entries?format=csv"), 503)
