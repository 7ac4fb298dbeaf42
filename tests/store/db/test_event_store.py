import socket
import sqlite3
import stat
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Barrier, Thread
from uuid import UUID

import psycopg
import pytest
from eventsourcing.persistence import IntegrityError, StoredEvent

from domain.base.refusals import Damaged, Invalid, Unavailable
from store.application import Diary
from tests.store.db.tables import Tables, put_snapshot, snapshot

A, B, EMPTY = UUID(int=1), UUID(int=2), UUID(int=3)
TOPICS = ["ruling", "gm's note"]


def records(stream, versions, topic="roll"):
    return [(stream, version, topic, b"\0\xff%d" % version) for version in versions]


def versions(rows):
    return [version for version, _, _ in rows]


def connect(url):
    if url.startswith("sqlite"):
        return closing(sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None))
    return psycopg.connect(url, autocommit=True)


def opened(url, topics=TOPICS):
    return Tables(url, topics)


def topic_indexes(url):
    names = "name FROM sqlite_master" if url.startswith("sqlite") else "indexname FROM pg_indexes"
    with connect(url) as connection:
        return [name for (name,) in connection.execute(f"SELECT {names}") if "_topics_" in name]


@contextmanager
def unavailable():
    started = time.monotonic()
    with pytest.raises(Unavailable) as refusal:
        yield refusal
    assert time.monotonic() - started < 10


@pytest.fixture
def tables(database_url):
    with opened(database_url) as tables:
        yield tables


def test_records_are_read_back_in_every_way(tables):
    tables.append(records(A, range(4)) + records(B, [2**40]))
    tables.append(records(A, [4, 6], "gm's note") + records(A, range(7, 100)))
    assert tables.read(A, lte=1) == [(0, "roll", b"\0\xff0"), (1, "roll", b"\0\xff1")]
    assert versions(tables.read(A, gt=2, limit=3)) == [3, 4, 6]
    assert versions(tables.read(A, lte=5, limit=2, desc=True)) == [4, 3]
    assert tables.read(A, gt=2**63 - 1) == tables.read(EMPTY, lte=2**63 - 1) == []
    assert versions(tables.read_ranges(A, [(-1, 0), (3, 6), (98, 10**30)])) == [0, 4, 6, 99]
    assert tables.read_ranges(A, [(n - 1, n) for n in range(1000)]) == tables.read(A)
    assert versions(tables.read_topic(A, "gm's note")) == [4, 6]
    assert versions(tables.read_topic(A, "gm's note", lte=5)) == [4]
    assert tables.read_topic(A, "ruling") == []
    assert tables.tips(B, EMPTY, A) == (2**40, -1, 99)
    assert tables.tips(*[B, EMPTY, A] * 1000) == (2**40, -1, 99) * 1000
    logged = tables.recorder.select_notifications(start=1, limit=5)
    assert [record.originator_id for record in logged] == [A, A, A, A, B]


@pytest.mark.parametrize(("write", "size"), [("append", 2), ("append", 99), ("append_all", 2500)])
def test_a_taken_version_writes_nothing(tables, write, size):
    tables.append(records(A, [0]))
    with pytest.raises(IntegrityError):
        getattr(tables, write)(records(B, range(size)) + records(A, [0]))
    with pytest.raises(IntegrityError):
        tables.append(records(A, [0]))
    assert tables.tips(A, B) == (0, -1)


def test_a_restore_is_whole_or_absent_in_constant_memory(tables):
    def torn():
        yield from records(A, range(2500))
        raise OSError("the upload broke off")

    tables.append(records(B, [0]))
    with pytest.raises(OSError, match="broke off"):
        tables.append_all(torn())
    assert tables.tips(A, B) == (-1, 0)

    tracemalloc.start()
    tables.append_all((A, version, "roll", bytes(1000)) for version in range(20_000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert tables.tips(A) == (19_999,)
    assert peak < 10_000_000


def test_racing_writers_leave_one_gapless_stream(tables):
    def write(writer):
        for _ in range(10):
            while True:
                with suppress(IntegrityError):
                    tables.append([(A, tables.tips(A)[0] + 1, "roll", bytes([writer]))])
                    break

    with ThreadPoolExecutor(16) as threads:
        list(threads.map(write, range(16)))
    rows = tables.read(A)
    assert versions(rows) == list(range(160))
    assert sorted(state[0] for _, _, state in rows) == sorted(list(range(16)) * 10)


def test_a_stream_is_truncated_only_while_the_other_has_not_moved(tables):
    tables.append(records(A, range(5)) + records(B, [0, 1]))
    tables.database.truncate(A, 2, only_if=(B, 0))
    assert tables.tips(A) == (4,)
    tables.database.truncate(A, 2, only_if=(B, 1))
    assert tables.tips(A, B) == (2, 1)


def test_snapshots_are_replaced_and_dropped(tables):
    for stream, version, state in [(A, 5, b"old"), (A, 5, b"new"), (A, 9, b"late"), (B, 1, b"b")]:
        put_snapshot(tables, stream, version, "fold", state)
    assert snapshot(tables, A, lte=4) is None
    assert snapshot(tables, A, lte=9) == (9, "fold", b"late")
    tables.database.drop_snapshots(A, 9)
    assert snapshot(tables, A, lte=9) == (5, "fold", b"new")
    tables.database.drop_snapshots(A)
    assert snapshot(tables, A, lte=9) is None
    assert snapshot(tables, B, lte=9) == (1, "fold", b"b")


@pytest.mark.parametrize("size", [0, 3000])
def test_a_topic_is_read_through_the_one_partial_index(database_url, size):
    with opened(database_url, ["roll"]) as earlier:
        earlier.append(records(A, range(size)))
    with opened(database_url) as tables:
        statement = tables.database.by_topic("ruling")
        if database_url.startswith("sqlite"):
            rows = tables.database.fetch(f"EXPLAIN QUERY PLAN {statement}", ("", 9))
            plan = [tuple(row) for row in rows]
        else:
            numbered = statement.replace("?", "$1", 1).replace("?", "$2")
            with tables.datastore.get_connection() as connection:
                connection.execute(f"PREPARE topic AS {numbered}")
                plan = connection.execute(f"EXPLAIN EXECUTE topic('{A}', 9)").fetchall()
    [index] = topic_indexes(database_url)
    assert index in str(plan)


def test_workers_that_start_together_share_one_database(database_url):
    together = Barrier(6)

    def start(number):
        together.wait()
        with opened(database_url) as tables:
            tables.append(records(A, [number]))

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(start, range(6)))
    with opened(database_url) as tables:
        assert versions(tables.read(A)) == list(range(6))


def test_a_newer_format_is_refused_untouched(database_url):
    Tables(database_url, TOPICS).close()
    on_sqlite = database_url.startswith("sqlite")
    with connect(database_url) as connection:
        connection.execute(
            "PRAGMA user_version = 2" if on_sqlite else "UPDATE wardiary_format SET version = 2"
        )

    def contents():
        file = Path(database_url.removeprefix("sqlite:///"))
        return file.read_bytes() if on_sqlite else topic_indexes(database_url)

    before = contents()
    with pytest.raises(Damaged, match="format 2"):
        Tables(database_url, ["other"])
    assert contents() == before


def test_the_librarys_environment_is_ignored(database_url, monkeypatch):
    for name in ("PERSISTENCE_MODULE", "CIPHER_TOPIC", "WARDIARY_MAPPER_TOPIC", "POSTGRES_SCHEMA"):
        monkeypatch.setenv(name, "nonsense")
    with Diary(database_url) as diary:
        diary.events.insert([StoredEvent(*row) for row in records(A, [0])])
    monkeypatch.undo()
    with opened(database_url) as tables:
        assert tables.tips(A) == (0,)


def test_a_locked_database_is_unavailable_until_it_is_let_go(tables, database_url):
    lock = ["BEGIN", "LOCK wardiary_events IN EXCLUSIVE MODE"]
    with connect(database_url) as other, ThreadPoolExecutor() as threads:
        for statement in ["BEGIN IMMEDIATE"] if database_url.startswith("sqlite") else lock:
            other.execute(statement)
        ping = threads.submit(tables.ping)
        with unavailable():
            tables.append(records(A, [0]))
        assert isinstance(ping.exception(), Unavailable)
        assert tables.tips(A) == (-1,)
    tables.append(records(A, [0]))
    tables.ping()


def test_a_full_sqlite_file_loses_nothing(sqlite_url):
    with opened(sqlite_url) as tables:
        tables.database.fetch("PRAGMA max_page_count = 20")  # The pool has one connection.
        for size in (4, 100):
            with unavailable():
                tables.append([(A, n, "roll", bytes(50_000)) for n in range(size)])
        tables.append(records(A, [0]))
        assert versions(tables.read(A)) == [0]


@pytest.mark.parametrize("name", ["a b/?mode=memory#%41.sqlite", "יומן/:memory:"])
def test_an_sqlite_file_is_private_and_durable_under_any_name(tmp_path, name):
    with opened(f"sqlite:///{tmp_path / name}") as tables:
        tables.append(records(A, [0]))
        for suffix in ("", "-wal"):
            assert stat.S_IMODE((tmp_path / f"{name}{suffix}").stat().st_mode) == 0o600
        assert [tuple(row) for row in tables.database.fetch("PRAGMA synchronous")] == [(2,)]


def test_an_acknowledged_append_outlives_its_process(database_url):
    script = (
        "import os, sys, uuid; from tests.store.db.tables import Tables;"
        "Tables(sys.argv[1], []).append([(uuid.UUID(int=1), 0, 'roll', b'13')]); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, database_url], check=True)
    with opened(database_url) as tables:
        assert tables.read(A) == [(0, "roll", b"13")]


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The patrol set out at dawn. " * 20)
    for path in (notes, notes / "below", tmp_path):
        with pytest.raises(Unavailable, match="cannot be opened"):
            Tables(f"sqlite:///{path}", TOPICS)
    assert notes.read_text() == "The patrol set out at dawn. " * 20


@pytest.mark.parametrize(
    "url",
    [
        "",
        "mysql://gm:secret@127.0.0.1/diary",
        "sqlite:///",
        "sqlite:///:memory:",
        "postgresql://gm:secret%zz@127.0.0.1/diary",
        "postgresql://gm:a@secret@127.0.0.1/diary",
        "postgresql://gm:secret/a@127.0.0.1/diary",
        "postgresql://gm:secret@127.0.0.1/diary?colour=red",
    ],
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(Invalid) as refusal:
        Tables(url, TOPICS)
    assert refusal.value.problem == "bad-setting"
    assert "secret" not in str(refusal.value)


def test_url_options_reach_postgresql_but_cannot_weaken_commits(postgresql_url):
    with connect(postgresql_url) as connection:
        connection.execute("CREATE SCHEMA club")
        options = "sslmode=disable&options=-csearch_path%3Dclub%20-csynchronous_commit%3Doff"
        with opened(f"{postgresql_url.replace('postgresql', 'postgres')}?{options}") as tables:
            tables.append(records(A, [0]))
            assert tables.database.fetch("SHOW synchronous_commit") == [("on",)]
        assert connection.execute("SELECT count(*) FROM club.wardiary_events").fetchone() == (1,)


def test_a_schema_may_have_any_name(postgresql_url):
    with connect(postgresql_url) as connection:
        connection.execute('CREATE SCHEMA "The-Club"')
    with opened(f"{postgresql_url}?options=-csearch_path%3D%22The-Club%22") as tables:
        tables.append(records(A, [0]))
        assert versions(tables.read(A)) == [0]


def test_a_database_without_the_librarys_type_gets_it_and_keeps_its_rows(postgresql_url):
    with opened(postgresql_url) as tables:
        tables.append(records(A, [0]))
    with connect(postgresql_url) as connection:
        connection.execute("DROP TYPE stored_event_uuid CASCADE")
    with opened(postgresql_url) as tables:
        tables.append(records(A, [1]))
        assert versions(tables.read(A)) == [0, 1]


def test_an_append_does_not_wait_for_vacuum(postgresql_url):
    with opened(postgresql_url) as tables, psycopg.connect(postgresql_url) as vacuum:
        vacuum.execute("LOCK wardiary_events IN SHARE UPDATE EXCLUSIVE MODE")
        tables.append(records(A, [0]))


def test_a_reader_does_not_queue_behind_writers(sqlite_url):
    with opened(sqlite_url) as tables, ThreadPoolExecutor(1) as thread:
        with tables.datastore.transaction(commit=True):
            waiting = thread.submit(tables.append, records(A, [0]))
            time.sleep(0.05)
            assert tables.read(A) == []
        waiting.result()


@pytest.mark.fault
def test_postgresql_may_go_away_and_come_back(postgres, postgresql_url):
    with opened(postgresql_url) as tables:
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(tables.tips, [A] * 40))
        postgres.restart()
        tables.append(records(A, [0]))
        postgres.stop()
        for request in (tables.ping, lambda: tables.append(records(A, [1]))):
            with unavailable():
                request()
        with unavailable() as refusal:
            Tables(postgresql_url.replace("@", ":secret@"), TOPICS)
        assert "refused" in str(refusal.value)
        assert not any(text in str(refusal.value) for text in ("secret", "\n"))
        postgres.start()
        assert tables.tips(A) == (0,)


class Wire:
    """A relay to the test's PostgreSQL that can lose one message, either way."""

    def __init__(self, port):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.lose = None
        self.hang_up = True
        Thread(target=self._accept, args=[port], daemon=True).start()

    def _accept(self, port):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", port))
                for way in ((near, far, "request"), (far, near, "answer")):
                    Thread(target=self._relay, args=way, daemon=True).start()

    def _relay(self, source, sink, way):
        with source, suppress(OSError):
            while data := source.recv(65536):
                if self.lose != way:
                    sink.sendall(data)
                    continue
                self.lose = None
                if self.hang_up:
                    break
            sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def wired(postgres, postgresql_url):
    wire = Wire(postgres.port)
    url = postgresql_url.replace(f":{postgres.port}/", f":{wire.port}/")
    with wire.listener, opened(url) as tables:
        tables.append(records(A, [0, 1]))  # prepared, so the next message is the commit itself
        yield wire, tables


@pytest.mark.parametrize(
    ("lose", "hang_up"), [("request", True), ("answer", True), ("answer", False)]
)
def test_a_commit_in_doubt_lands_once(wired, lose, hang_up):
    wire, tables = wired
    wire.lose, wire.hang_up = lose, hang_up
    tables.append(records(A, [2, 3]))
    assert wire.lose is None
    assert versions(tables.read(A)) == [0, 1, 2, 3]


def test_anothers_write_is_not_mistaken_for_one_in_doubt(wired):
    wire, tables = wired
    wire.lose = "answer"
    with pytest.raises(IntegrityError):
        tables.append([*records(A, [0]), (A, 1, "roll", b"other dice")])
