"""The manual's SQL, run as it is written: the ten questions, and the read-only role."""

import re
from contextlib import ExitStack

import psycopg
import pytest
from typer.testing import CliRunner

from api.cli import cli
from api.followers.report_schema import TABLES
from tests.readers import (
    GRANTS,
    RECIPES,
    VIEWS,
    following_the_demo,
    new_database,
    play_a_contested_campaign,
    postgres_reader,
    sqlite_reader,
    wait_for_reports,
)

QUESTION = re.compile(
    r"^### (.*?)\n.*?```sql\n(.*?)```\n```text\n(.*?)```", re.MULTILINE | re.DOTALL
)
QUESTIONS = {title: (sql, said.splitlines()) for title, sql, said in QUESTION.findall(RECIPES)}

SUITS = "Which suit kills?"  # The one answer that adds campaigns together.
CONTESTED = {
    "Who is wounded most?": ["Nasir | wounded | 1 | 1"],
    "Who is owed a medal?": ["Auda | raid | 2S | owed"],
    "Who holds which medals?": ["Zaal | Military Medal | 1"],
    "Whose rolls succeed?": ["Auda | 1 | 1", "Zaal | 2 | 1", "Nasir | 1 | 0"],
    "What did the rerolls buy?": [
        "Auda | notice | failure | success",
        "Zaal | notice | success | critical_failure",
    ],
    "How did each mission go?": ["raid | success | 3 | 2", "patrol | open | 0 | 0"],
    "Which of our units has bled most?": ["Camel Corps | 0 | 0 | 4"],
    "How did the fallen come by their wounds?": [],
    "Who has waited longest for the dice?": ["Nasir | 22", "Auda | 18", "Zaal | 10"],
}


def answers(reader):
    def lines(sql):
        cursor = reader.execute(sql)
        rows = [[column[0] for column in cursor.description], *cursor]
        return [" | ".join(map(str, row)) for row in rows]

    return {title: lines(sql) for title, (sql, _) in QUESTIONS.items()}


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def asked(request, tmp_path_factory):
    """The answers on the demo alone, and with another campaign beside it."""
    with ExitStack() as stack:
        if request.param == "sqlite":
            url = f"sqlite:///{tmp_path_factory.mktemp('recipes') / 'demo.sqlite'}"
            reading = sqlite_reader
        else:
            url = stack.enter_context(new_database(request.getfixturevalue("postgres")))
            reading = lambda url: postgres_reader(url, GRANTS, VIEWS)  # noqa: E731
        gm = stack.enter_context(following_the_demo(url))
        reader = stack.enter_context(reading(url))
        alone = answers(reader)
        play_a_contested_campaign(gm)
        return alone, answers(reader)


def test_there_are_ten_questions():
    assert len(QUESTIONS) == 10
    assert set(QUESTIONS) == {*CONTESTED, SUITS}


@pytest.mark.parametrize("title", QUESTIONS)
def test_the_demo_answers_as_the_manual_says(asked, title):
    assert asked[0][title] == QUESTIONS[title][1]


@pytest.mark.parametrize("title", CONTESTED)
def test_an_answer_minds_rulings_rerolls_and_other_campaigns(asked, title):
    alone, together = (each[title] for each in asked)
    theirs = [line for line in together if line.startswith("Aqaba | ")]
    assert [line.removeprefix("Aqaba | ") for line in theirs] == CONTESTED[title]
    assert [line for line in together if line not in theirs] == alone


def test_the_suits_are_counted_over_all_campaigns(asked):
    assert asked[1][SUITS][1:] == [
        "clubs | 2 | 1 | 1",
        "diamonds | 2 | 2 | 0",
        "hearts | 2 | 1 | 0",
        "jokers | 1 | 0 | 0",
        "spades | 5 | 0 | 0",
    ]


def every_report(reader):
    tables = [prefix + table.name for prefix in ("report_", "") for table in TABLES]
    return {t: sorted(map(repr, reader.execute(f"SELECT * FROM {t}"))) for t in tables}


def test_the_role_reads_every_report_through_rebuilds_and_play(postgresql_url):
    url = postgresql_url
    with following_the_demo(url) as gm, postgres_reader(url, GRANTS, VIEWS, VIEWS) as reader:
        gm.post("/characters", name="Sentry", side="enemy")
        gm.post("/vehicles", name="Panzer", side="enemy")
        wait_for_reports(gm)
        before = every_report(reader)
        assert all(before.values())
        for options in ([], ["--reports"]):
            run = CliRunner().invoke(cli, ["rebuild", *options], env={"WARDIARY_DATABASE_URL": url})
            assert (run.exit_code, "Rebuilt The Siwa Patrol" in run.output) == (0, True)
            assert every_report(reader) == before
        number = gm.post("/rolls", character="lucas", trait="notice")["number"]
        wait_for_reports(gm)
        assert reader.execute("SELECT max(entry) FROM rolls").fetchall() == [(number,)]


def test_the_role_can_do_nothing_else(postgresql_url):
    url = postgresql_url
    with (
        following_the_demo(url),
        postgres_reader(url, GRANTS, VIEWS) as reader,
        psycopg.connect(url, autocommit=True) as owner,
    ):
        columns = dict(
            owner.execute(
                "SELECT table_name::text, column_name::text FROM information_schema.columns"
                " WHERE table_schema IN ('public', 'reports') AND ordinal_position = 1"
            ).fetchall()
        )
        private = columns.keys() - every_report(reader).keys()
        assert {"wardiary_events", "wardiary_snapshots"} <= private
        event = "(gen_random_uuid(), 1, 'topic', '')::stored_event_uuid"
        append = f"SELECT * FROM wardiary_insert_events(ARRAY[{event}])"
        refused = [append, *(f"SELECT * FROM {table}" for table in private)]
        refused += ["CREATE TABLE reports.mine ()", "TRUNCATE report_rolls", "DROP VIEW rolls"]
        for table, column in columns.items():
            refused += [
                f"INSERT INTO {table} DEFAULT VALUES",
                f"UPDATE {table} SET {column} = DEFAULT",
                f"DELETE FROM {table}",
            ]

        def events():
            return owner.execute("SELECT count(*) FROM wardiary_events").fetchone()[0]

        logged = events()
        for statement in refused:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                reader.execute(statement)
        assert events() == logged
        with owner.transaction(force_rollback=True):  # The same call works for one who may.
            owner.execute(append)
            assert events() == logged + 1
