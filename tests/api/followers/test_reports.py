"""The report tables of a running server."""

import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest

from api.demo import add_demo
from api.followers.report_schema import TABLES
from store.reports.connect import beside
from tests.api.followers.tables import listed, query, reported, reported_head
from tests.faults.servers import until
from tests.faults.test_damage import sql
from tests.table import Server, answered

FIXTURES = Path(__file__).parents[2] / "fixtures"
ON = {"followers": True}


def assert_caught_up(table, log_url=None):
    url = log_url or table.server.database_url
    until(lambda: reported_head(url, table.id) == table.head)
    assert reported(beside(url), table.id) == listed(table.get(""), table.items)


def lag(table):
    lines = table.client.get("/metrics", headers=table.headers).text.splitlines()
    [line] = (each for each in lines if 'follower="reports"' in each)
    return float(line.split()[-1])


def imported(table, name):
    content = (FIXTURES / f"{name}.jsonl").read_bytes()
    answer = table.client.post("/api/v1/imports", content=content, headers=table.headers)
    return table.server.table(answered(answer, 201)["id"])


@pytest.fixture
def followed(database_url):
    with Server(database_url, settings=ON) as server:
        yield server.table(add_demo(server.diary).id)


def test_they_follow_play_rulings_corrections_new_names_and_imports(followed):
    table, hostile = followed, "Ада'); DROP TABLE rolls; --\\N %s"
    assert_caught_up(table)
    [raid] = (mission for mission in table.items("/missions") if mission["id"] == "raid")
    table.post("/characters/gunner/changes", name=hostile)
    table.post(f"/entries/{raid['entry']}/corrections", field="briefing", text="A\ttab\\\nline")
    assert_caught_up(table)
    struck = table.rule(raid["entry"], cascade=True)["number"]
    assert_caught_up(table)
    table.rule(struck)
    assert_caught_up(table)
    assert_caught_up(imported(table, "format-1-every-event"))
    until(lambda: lag(table) == 0)


def test_enemies_have_tables_of_their_own_which_an_older_database_gains(database_url):
    def ids(table):
        return [row["id"] for row in query(beside(database_url), f"SELECT id FROM {{}}{table}")]

    with Server(database_url, settings=ON) as server:
        table = server.found()
        for kind, ours, theirs in (("characters", "Ada", "Kurt"), ("vehicles", "Jeep", "Tank")):
            table.post(f"/{kind}", name=ours)
            table.post(f"/{kind}", name=theirs, side="enemy")
        assert_caught_up(table)
    for name in ("enemy_characters", "enemy_vehicles"):
        query(beside(database_url), f"DROP TABLE {{}}{name}")
    with Server(database_url, settings=ON) as server:
        table = server.table(table.id)
        until(lambda: has_enemies(database_url))
        names = ("characters", "vehicles", "enemy_characters", "enemy_vehicles")
        assert list(map(ids, names)) == [["ada"], ["jeep"], ["kurt"], ["tank"]]
        table.post("/characters/kurt/changes", side="allied")
        assert_caught_up(table)
        assert (sorted(ids("characters")), ids("enemy_characters")) == (["ada", "kurt"], [])


def has_enemies(url):
    with suppress(sqlite3.Error, psycopg.Error):  # The table is not there yet.
        return query(beside(url), "SELECT id FROM {}enemy_characters")


def test_they_hold_no_key_or_token(followed):
    member = followed.member("player")
    assert_caught_up(followed)
    followed.post("/dice/reveal")
    open_key = followed.items("/dice/keys")[-2]["key"]
    assert_caught_up(followed)
    url = beside(followed.server.database_url)
    everything = str([query(url, f"SELECT * FROM {{}}{table.name}") for table in TABLES])
    assert "Gunner" in everything
    assert not [secret for secret in (open_key, member.token[33:]) if secret in everything]


def test_a_database_that_had_none_gets_them_at_its_first_start(database_url):
    with Server(database_url) as server:
        table = imported(server.found(), "format-1")
        table.post("/notes", text="Unreported")
        assert lag(table) > 0
    with Server(database_url, settings=ON) as server:
        assert_caught_up(server.table(table.id))


def test_one_command_rebuilds_them_beside_the_server(followed, run):
    url = followed.server.database_url
    assert_caught_up(followed)
    for arguments in (["rebuild"], ["rebuild", "--reports"]):
        query(beside(url), "UPDATE {}rolls SET total = 99")
        query(beside(url), "INSERT INTO {}campaigns (campaign, head) VALUES ('of another log', 7)")
        assert run(*arguments, database=url).code == 0
        assert reported_head(url, "of another log") == 0
        assert_caught_up(followed)
    followed.post("/rolls", expression="2d6")
    assert_caught_up(followed)


def test_a_dropped_table_or_column_comes_back_whole(followed):
    url = beside(followed.server.database_url)
    for damage in ("DROP TABLE {}rolls", "ALTER TABLE {}rolls DROP COLUMN total"):
        assert_caught_up(followed)
        query(url, damage)
        followed.post("/rolls", expression="2d6")
    assert_caught_up(followed)


def test_a_deleted_file_comes_back_and_is_its_owners_alone(sqlite_url, tmp_path):
    with Server(sqlite_url, settings=ON) as server:
        table = server.found()
        assert_caught_up(table)
        for file in tmp_path.glob("*.reports.sqlite*"):
            assert stat.S_IMODE(file.stat().st_mode) == 0o600
            file.unlink()
        until((tmp_path / "wardiary.reports.sqlite").exists)
        assert_caught_up(table)


def test_they_follow_a_restored_log_back_and_on_another_way(sqlite_url, tmp_path, run):
    restored = f"sqlite:///{tmp_path / 'restored.sqlite'}"
    with Server(sqlite_url, settings=ON) as server:
        table = server.found()
        table.post("/characters", name="Ada")
        assert run("backup", tmp_path / "backup", database=sqlite_url).code == 0
        table.post("/hits", target="ada", wounds=1, reason="Lost with the disk")
        later = table.another()
        assert_caught_up(table)
        assert_caught_up(later)
    assert run("restore", tmp_path / "backup", database=restored).code == 0
    with Server(restored, settings=ON | {"reports_url": beside(sqlite_url)}) as server:
        until(lambda: reported_head(sqlite_url, later.id) == 0)
        table = server.table(table.id)
        table.post("/rolls", expression="2d6")
        assert_caught_up(table, sqlite_url)


def test_they_can_be_in_the_other_kind_of_database(sqlite_url, postgresql_url):
    with Server(sqlite_url, settings=ON | {"reports_url": postgresql_url}) as server:
        assert_caught_up(server.table(add_demo(server.diary).id), postgresql_url)


def test_reports_that_cannot_be_written_fail_no_command_and_harm_no_file(sqlite_url, caplog, run):
    with Server(sqlite_url, settings=ON | {"reports_url": sqlite_url}) as server:
        table = server.found()
        until(lambda: "holds something other than reports" in caplog.text)
        table.post("/notes", text="Play goes on.")
        assert lag(table) > 0
    tables = query(sqlite_url, "SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {row["name"] for row in tables} == {
        "stored_events",
        "stored_snapshots",
        "wardiary_index",
        "wardiary_webhooks",
    }


def test_a_locked_file_is_caught_up_once_it_is_free(sqlite_url):
    with Server(sqlite_url, settings=ON) as server:
        table = server.found()
        assert_caught_up(table)
        with closing(sqlite3.connect(beside(sqlite_url).removeprefix("sqlite:///"))) as other:
            other.execute("BEGIN IMMEDIATE")
            table.post("/notes", text="Play goes on.")
            assert lag(table) > 0
        assert_caught_up(table)


def test_a_damaged_campaign_holds_up_no_other(sqlite_url):
    with Server(sqlite_url) as server:
        damaged = server.found()
        damaged.post("/characters", name="Ada")
        sound = damaged.another()
    sql(sqlite_url, "UPDATE {events} SET state = ? WHERE topic = 'CharacterEnlisted.v1'", b"{")
    with Server(sqlite_url, settings=ON) as server:
        assert_caught_up(server.table(sound.id))
        assert reported_head(sqlite_url, damaged.id) == 0
        assert lag(server.table(sound.id)) > 0


def test_a_damaged_file_does_not_keep_the_snapshots_from_being_rebuilt(table, tmp_path, run):
    (tmp_path / "wardiary.reports.sqlite").write_text("Not a database at all. " * 10)
    ran = run("rebuild", database=table.server.database_url)
    assert "Rebuilt Siwa" in ran.out
    assert "Delete their file" in ran.refusal


def test_a_url_that_cannot_be_used_leaves_the_metrics_standing(sqlite_url):
    with Server(sqlite_url, settings={"reports_url": "sqlite:///:memory:"}) as server:
        assert lag(server.found()) > 0


def test_a_url_that_names_no_database_is_refused(run, monkeypatch):
    monkeypatch.setenv("WARDIARY_REPORTS_URL", "reports.sqlite")
    assert "WARDIARY_REPORTS_URL" in run("rebuild").refusal
