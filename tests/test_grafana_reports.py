"""The board on Grafana's PostgreSQL data source: its queries, run as the manual's role."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from tests.readers import (
    GRANTS,
    following_the_demo,
    new_database,
    play_a_contested_campaign,
    postgres_reader,
    wait_for_reports,
)

BOARD = json.loads((Path(__file__).parent.parent / "grafana/reports.json").read_text())
PANELS = {panel["title"]: panel for panel in BOARD["panels"]}
VARIABLES = {variable["name"]: variable for variable in BOARD["templating"]["list"]}
QUERIES = {title: query for title, panel in PANELS.items() for query in panel["targets"]}
TIMELY = ("Units' morale", "Wounds", "Rolls", "Outcomes")

MACRO = re.compile(r"\$(\w+)\(([^)]*)\)")  # As in Grafana, the arguments end at the first bracket.


class Club(NamedTuple):
    reader: Any
    demo: Any
    contested: Any

    def rows(self, title, gm, ago=timedelta()):
        """With the last hour as the time range, or an hour that ended a while ago."""
        end = datetime.now(UTC) - ago
        cursor = self.reader.execute(expanded(QUERIES[title]["rawSql"], gm.id, end))
        names = [column.name for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def cells(self, title, gm, *columns):
        return [tuple(row[column] for column in columns) for row in self.rows(title, gm)]


def expanded(sql, campaign, end):
    """The browser fills in a variable of one value, unquoted. Then the server expands macros."""
    times = (f"'{time:%Y-%m-%dT%H:%M:%S.%fZ}'" for time in (end - timedelta(hours=1), end))
    macros = {"__time": '{} AS "time"', "__timeFilter": "{} BETWEEN " + " AND ".join(times)}
    sql = sql.replace("$campaign", campaign)
    return MACRO.sub(lambda call: macros[call[1]].format(call[2].split(",")[0].strip()), sql)


@pytest.fixture(scope="module")
def club(postgres):
    with (
        new_database(postgres) as url,
        following_the_demo(url) as demo,
        postgres_reader(url, GRANTS) as reader,
    ):
        contested = play_a_contested_campaign(demo)
        contested.post("/vehicles", id="car", name="Talbot")
        contested.post("/adjustments", target="escort", track="morale", by=-1, reason="Thirst.")
        wait_for_reports(contested)
        yield Club(reader, demo, contested)


def test_everything_asks_the_chosen_source_in_plain_sql():
    assert VARIABLES["source"]["query"] == "grafana-postgresql-datasource"
    source = {"type": VARIABLES["source"]["query"], "uid": "${source}"}
    for part in (VARIABLES["campaign"], *PANELS.values(), *QUERIES.values()):
        assert part["datasource"] == source
    assert {query["editorMode"] for query in QUERIES.values()} == {"code"}


def test_the_variable_offers_each_campaign_under_a_name_of_its_own(club):
    variable = VARIABLES["campaign"]
    assert (variable["multi"], variable["includeAll"]) == (False, False)  # Or Grafana quotes it.
    cursor = club.reader.execute(variable["query"])
    assert [column.name for column in cursor.description] == ["__text", "__value"]
    assert cursor.fetchall() == [
        (f"{gm.get()['name']} ({gm.id[:8]})", gm.id) for gm in (club.contested, club.demo)
    ]


@pytest.mark.parametrize("title", QUERIES)
def test_a_panel_fills_each_column_and_keeps_to_its_campaign(club, title):
    ours, theirs = (club.rows(title, gm) for gm in (club.demo, club.contested))
    assert ours != theirs
    for column in (ours + theirs)[0]:
        kinds = {type(row[column]) for row in ours + theirs if row[column] is not None}
        assert kinds in ({str}, {int}, {datetime}), column


@pytest.mark.parametrize("title", QUERIES)
def test_only_a_panel_over_time_keeps_to_the_time_range(club, title):
    now, then = (club.rows(title, club.contested, timedelta(days=days)) for days in (0, 1))
    assert now
    assert then == ([] if title in TIMELY else now)


@pytest.mark.parametrize("title", [t for t, p in PANELS.items() if p["type"] == "timeseries"])
def test_a_time_series_is_sorted_and_has_its_label(club, title):
    rows = club.rows(title, club.demo)
    assert QUERIES[title]["format"] == "time_series"
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)
    [label] = re.findall(r"__field\.labels\.(\w+)", json.dumps(PANELS[title]["fieldConfig"]))
    assert [name for name, value in rows[0].items() if isinstance(value, str)] == [label]


def test_the_panels_agree_with_the_server(club):
    for gm in (club.demo, club.contested):
        standing = [
            roll for roll in gm.items("/rolls", side="allied") if roll["status"] != "struck"
        ]
        assert club.cells("Rolls", gm, "Entry") == [(roll["entry"],) for roll in standing[::-1]]
        outcomes = [
            roll["outcome"] for roll in standing if roll["outcome"] and roll["kind"] != "damage"
        ]
        counted = dict(club.cells("Outcomes", gm, "Outcome", "Rolls"))
        assert counted == {outcome: outcomes.count(outcome) for outcome in outcomes}
        assert club.cells("Missions", gm, "Mission", "Turns", "Successes", "Casualties") == [
            (total["title"], total["turns"], total["successes"], total["casualties"])
            for total in gm.items("/totals/missions")[::-1]
        ]
        owed = [(deed["entry"],) for deed in gm.items("/deeds") if not deed["award"]]
        assert club.cells("Deeds owed a reward", gm, "Entry") == owed
    for title in ("Heroes", "Wounds"):
        assert ("Captain Rifat",) not in club.cells(title, club.demo, "Name")
    assert club.cells("Units' morale", club.demo, "Name", "Morale")[-1] == ("Yeomanry troop", 0)
    assert club.cells("Medals and promotions", club.contested, "Hero", "Award") == [
        ("Zaal", "Lance Corporal"),
        ("Zaal", "Military Medal"),
        ("Zaal", "Military Medal"),
    ]
