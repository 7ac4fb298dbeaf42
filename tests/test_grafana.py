"""The Grafana dashboard's queries, run the way that Infinity's backend parser runs them."""

import csv
import io
import json
import re
import time
from datetime import datetime
from pathlib import Path
from string import Template

import pytest

from api.demo import add_demo
from tests.table import Server

BOARD = json.loads((Path(__file__).parent.parent / "grafana/wardiary.json").read_text())
PANELS = {panel["title"]: panel for panel in BOARD["panels"]}
VARIABLES = {variable["name"]: variable for variable in BOARD["templating"]["list"]}
QUERIES = {title: query for title, panel in PANELS.items() for query in panel["targets"]}
QUERIES["Campaign"] = VARIABLES["campaign"]["query"]["infinityQuery"]

MOST_PAGES = 5  # Infinity's own limit, whatever a query asks for.
RFC_3339 = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"


@pytest.fixture(scope="module")
def viewer(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('grafana') / 'demo.sqlite'}") as server:
        gm = server.table(add_demo(server.diary).id)
        gm.post("/units", id="scouts", name='גששים, "Б"', morale=3)
        gm.post("/adjustments", target="scouts", track="morale", by=-1, reason="Thirst.")
        gm.post("/awards", character="lucas", rank="Captain", citation="For the pass.")
        gm.rule(gm.post("/rolls", character="lucas", trait="notice")["number"])
        yield gm.member("viewer")


def fetched(viewer, query, **instead):
    now = time.time_ns() // 10**6
    known = {"campaign": viewer.id, "__timeFrom": now - 3_600_000, "__timeTo": now}
    url = Template(query["url"]).substitute(known)
    params = {
        param["key"]: Template(param["value"]).substitute(known)
        for param in query["url_options"]["params"]
    }

    def get(**more):
        asked = params | instead | more
        return viewer.client.get(url, params=asked, headers=viewer.headers).raise_for_status()

    if query["type"] == "csv":
        return list(csv.DictReader(io.StringIO(get().content.decode("utf-8-sig"), newline="")))
    assert query["pagination_mode"] == "cursor"
    assert query["pagination_param_cursor_field_type"] == "query"
    items, paging = [], {}  # In this mode Infinity sends the cursor alone, and no page size.
    for _ in range(min(query["pagination_max_pages"], MOST_PAGES)):
        page = get(**paging).json()
        items += page[query["root_selector"]]
        if not (cursor := page[query["pagination_param_cursor_extraction_path"]]):
            break
        paging = {query["pagination_param_cursor_field_name"]: cursor}
    return items


def cell(item, column, format):
    value = item[column["selector"]]
    if column["type"] == "timestamp":
        assert re.fullmatch(RFC_3339, value)
        return datetime.fromisoformat(value)
    if column["type"] == "number":
        assert format == "csv" or type(value) is int
        return int(value)
    assert column["type"] == "string"
    assert isinstance(value, str | None)
    return value


def passes(row, expression):
    """A filter sees only the selected columns, by the names that they were given."""
    tests = (re.fullmatch(r"(\w+) (==|!=) '(\w*)'", test) for test in expression.split(" && "))
    return all((row[test[1]] == test[3]) == (test[2] == "==") for test in tests)


def frame(viewer, title, **instead):
    query = QUERIES[title]
    rows = [
        {column["text"]: cell(item, column, query["type"]) for column in query["columns"]}
        for item in fetched(viewer, query, **instead)
    ]
    expression = query.get("filterExpression")
    return [row for row in rows if not expression or passes(row, expression)]


@pytest.mark.parametrize("title", QUERIES)
def test_each_column_has_values_of_its_type(viewer, title):
    query, rows = QUERIES[title], frame(viewer, title)
    assert (query["parser"], query["source"]) == ("backend", "url")
    for column in query["columns"]:
        assert any(row[column["text"]] not in (None, "") for row in rows), column
    if query["format"] == "timeseries":  # Infinity makes a line for each name only if so.
        assert [row["Time"] for row in rows] == sorted(row["Time"] for row in rows)


@pytest.mark.parametrize("title", [t for t, query in QUERIES.items() if query["type"] == "json"])
def test_following_the_cursor_gives_the_whole_list(viewer, title):
    assert frame(viewer, title, limit=2) == frame(viewer, title)


@pytest.mark.parametrize("title", [t for t, query in QUERIES.items() if query["type"] == "csv"])
def test_a_panel_over_time_keeps_to_the_time_range(viewer, title):
    params = {param["key"]: param["value"] for param in QUERIES[title]["url_options"]["params"]}
    assert (params["from"], params["to"]) == ("${__timeFrom}", "${__timeTo}")
    assert frame(viewer, title, **{"from": 0, "to": 1000}) == []


@pytest.mark.parametrize("title", PANELS)
def test_a_panel_arranges_only_columns_that_it_has(title):
    panel = PANELS[title]
    named = set(re.findall(r"__field\.labels\.(\w+)", json.dumps(panel["fieldConfig"])))
    named |= {order["displayName"] for order in panel["options"].get("sortBy", ())}
    for step in panel["transformations"]:
        named |= set(step["options"].get("indexByName") or step["options"]["fields"])
    assert named
    assert named <= {column["text"] for column in QUERIES[title]["columns"]}


def test_the_panels_tell_the_campaigns_story(viewer):
    campaigns = frame(viewer, "Campaign")
    assert campaigns == [{"__text": "The Siwa Patrol (demo)", "__value": viewer.id}]
    assert "Captain Rifat" not in {row["Name"] for row in frame(viewer, "Wounds")}
    assert "wounded" not in {row["Outcome"] for row in frame(viewer, "Outcomes")}
    latest = frame(viewer, "Units' morale")[-1]
    assert (latest["Name"], latest["Morale"]) == ('גששים, "Б"', 2)
    awards = [(row["Hero"], row["Medal"]) for row in frame(viewer, "Medals and promotions")]
    assert ("gunner", "Military Medal") in awards
    rolls = viewer.items("/rolls", side="allied")
    standing = [roll["entry"] for roll in rolls if roll["status"] != "struck"]
    assert [row["Entry"] for row in frame(viewer, "Rolls")] == standing
