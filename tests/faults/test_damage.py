"""What a server makes of stored data that is damaged, or newer than itself."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import UUID

import psycopg

from domain.campaign import SPAN
from tests.faults.load import CAMPAIGNS, Campaign, health


def sql(url, statement, *values):
    """Run a statement in SQLite's spelling, with {events} and {snapshots} for the tables."""
    if url.startswith("sqlite"):
        statement = statement.format(events="stored_events", snapshots="stored_snapshots")
        values = [value.hex if isinstance(value, UUID) else value for value in values]
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database, database:
            return database.execute(statement, values).fetchall()
    statement = statement.format(events="wardiary_events", snapshots="wardiary_snapshots")
    with psycopg.connect(url) as database:
        cursor = database.execute(statement.replace("?", "%s"), values)
        return cursor.fetchall() if cursor.description else []


def rows(url):
    return [sql(url, f"SELECT * FROM {{{name}}} ORDER BY 1, 2") for name in ("events", "snapshots")]


def test_a_damaged_snapshot_is_made_again(server):
    campaign = Campaign(server)
    while len(campaign.answers) < 105:
        campaign.send(server, campaign.roll())
    sheets = server.get(f"{campaign.path}/characters").body
    [(sound,)] = sql(server.url, "SELECT state FROM {snapshots}")
    middle = len(sound) // 2
    flipped = sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]
    for damaged in (flipped, sound[:middle], b""):
        server.kill()
        sql(server.url, "UPDATE {snapshots} SET state = ?", damaged)
        server.start()
        assert server.get(f"{campaign.path}/characters").body == sheets
        assert sql(server.url, "SELECT state FROM {snapshots}") == [(sound,)]
    campaign.check(server)


def test_a_newer_database_is_refused_untouched(server):
    Campaign(server)
    server.kill()
    if server.url.startswith("sqlite"):
        sql(server.url, "PRAGMA user_version = 99")
        contents = Path(server.url.removeprefix("sqlite:///")).read_bytes
    else:
        sql(server.url, "UPDATE wardiary_format SET version = 99")

        def contents():
            # Any change to a row, even one that is put back, gives it another xmin.
            tables = ("wardiary_events", "wardiary_snapshots", "wardiary_format")
            held = [sql(server.url, f"SELECT xmin::text, * FROM {table}") for table in tables]
            return held, sql(server.url, "SELECT relname, xmin::text FROM pg_class ORDER BY 1")

    before = contents()
    server.launch()
    assert server.exit_code() == 1
    [line] = server.log.splitlines()
    assert "format 99" in line
    assert contents() == before


def test_a_newer_export_is_refused_and_nothing_is_written(server):
    export = server.get(f"{Campaign(server).path}/export").body
    before = rows(server.url)
    for newer in range(export.count(b"\n")):
        lines = [json.loads(line) for line in export.splitlines()]
        lines[newer] |= {"format": 99, "novelty": True}
        file = "".join(json.dumps(line) + "\n" for line in lines).encode()
        assert server.post("/api/v1/imports", file).problem == (422, "newer-format")
    assert rows(server.url) == before


AT = "WHERE originator_id = ? AND originator_version = ?"
HARMS = {
    "a lost event": (f"DELETE FROM {{events}} {AT}", 2 * SPAN + 1),
    "a lost header": (f"DELETE FROM {{events}} {AT}", 2 * SPAN),
    "a torn event": (f"UPDATE {{events}} SET state = substr(state, 1, 9) {AT}", 2 * SPAN + 1),
    "a torn last header": (f"UPDATE {{events}} SET state = substr(state, 1, 9) {AT}", 3 * SPAN),
    "a lost log": ("DELETE FROM {events} WHERE originator_id = ? AND originator_version > ?", 0),
}


def test_damaged_campaigns_leave_the_others_in_play(server):
    harmed = {name: Campaign(server) for name in HARMS}
    sound = Campaign(server)
    for name, campaign in harmed.items():
        campaign.send(server, campaign.roll())
        statement, version = HARMS[name]
        sql(server.url, statement, UUID(campaign.id), version)
    server.restart()

    listed = {item["id"]: item for item in server.get(CAMPAIGNS).json()["items"]}
    assert "damaged" not in listed[sound.id]
    for name, campaign in harmed.items():
        assert "damaged" in listed[campaign.id], name
        for answer in (
            server.get(f"{campaign.path}/characters"),
            server.post(f"{campaign.path}/notes", {"text": "Is anyone there?"}),
        ):
            assert answer.problem == (500, "damaged-log"), name
    assert server.get("/").status == health(server) == 200
    sound.check(server)
