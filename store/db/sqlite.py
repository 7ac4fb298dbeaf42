"""The archive's tables in one SQLite file: the library's recorders, with leaner statements."""

import shutil
import sqlite3
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import UUID

import orjson
from eventsourcing.persistence import IntegrityError, OperationalError, PersistenceError
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteApplicationRecorder,
    SQLiteDatastore,
    SQLiteFactory,
)

from domain.base.refusals import Invalid
from store.db.types import Contents, Record, Row

PATIENCE = 1.5  # seconds to wait for this process's other writers, then again for other processes
IDLE_READERS = 8
LITTLE_ROOM = 2**20  # bytes
FEW = 32  # up to this many records or streams are spelled out in one statement

_ROWS = "SELECT originator_version, topic, state FROM"
_SPAN = "originator_id = ? AND originator_version > ? AND originator_version <= ?"
_TIP = "SELECT coalesce(max(originator_version), -1) FROM stored_events WHERE originator_id ="
_READ = f"{_ROWS} stored_events WHERE {_SPAN} ORDER BY originator_version"


class Datastore(SQLiteDatastore):
    """One connection that writes, and as many as are needed to read.

    The archive keeps clear of the library's pool, in which a waiting writer holds up all readers.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.as_uri()}?mode=rw")
        self.path = path
        self._readers: deque[sqlite3.Connection] = deque()
        self._writer: sqlite3.Connection | None = None
        self._turn = Lock()

    def _connect(self) -> sqlite3.Connection:
        if self.pool.closed:
            raise OperationalError("the archive is closed")
        connection = sqlite3.connect(
            self.pool.db_name,
            uri=True,
            timeout=PATIENCE,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=256,
        )
        try:
            connection.executescript(
                "PRAGMA synchronous = FULL;"
                "PRAGMA fullfsync = ON;"  # on macOS a plain fsync stops at the drive's cache
                "PRAGMA cache_size = -2048;"
                "PRAGMA journal_size_limit = 16777216;"  # give back the space that an import took
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def fetch(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = self._connect()
            try:
                return reader.execute(statement, values).fetchall()
            finally:
                if len(self._readers) < IDLE_READERS and not self.pool.closed:
                    self._readers.append(reader)
                else:
                    reader.close()
        except sqlite3.Error as error:
            raise self._failure(error) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The writer, on which each statement commits by itself unless a transaction is begun."""
        if not self._turn.acquire(timeout=PATIENCE):
            raise OperationalError(f"{self.path}: another write is taking too long")
        try:
            self._writer = self._writer or self._connect()
            with self._writer:
                yield self._writer
        except sqlite3.Error as error:
            raise self._failure(error) from error
        finally:
            self._turn.release()

    def _failure(self, error: sqlite3.Error) -> PersistenceError:
        taken = isinstance(error, sqlite3.IntegrityError)
        return (IntegrityError if taken else OperationalError)(f"{self.path}: {error}")

    def close(self) -> None:
        super().close()
        with suppress(IndexError):
            while True:
                self._readers.pop().close()
        with self._turn:
            if self._writer:
                self._writer.close()
                self._writer = None


class Events(SQLiteApplicationRecorder):
    datastore: Datastore

    def __init__(self, datastore: Datastore, topics: Sequence[str]) -> None:
        super().__init__(datastore)
        # The planner takes a partial index only for a topic that it can see in the statement.
        self.by_topic = {
            topic: f"{_ROWS} stored_events WHERE {_is(topic)} AND {_SPAN} ORDER BY 1"
            for topic in topics
        }

    def append(self, records: Sequence[Record]) -> None:
        if len(records) > FEW:
            self.append_all(records)
            return
        values: list[object] = []
        for stream, version, topic, state in records:
            values += (stream.hex, version, topic, state)
        with self.datastore.writing() as writer:
            writer.execute(_insert(len(records)), values)

    def append_all(self, records: Iterable[Record]) -> None:
        rows = ((stream.hex, version, topic, state) for stream, version, topic, state in records)
        with self.datastore.writing() as writer:
            writer.execute("BEGIN IMMEDIATE")
            writer.executemany(self.insert_events_statement, rows)

    def read(self, stream: UUID, gt: int, lte: int, limit: int, desc: bool) -> list[Row]:
        statement = f"{_READ} DESC LIMIT ?" if desc else f"{_READ} LIMIT ?"
        return self.datastore.fetch(statement, (stream.hex, gt, lte, limit))

    def read_ranges(self, stream: UUID, ranges: Sequence[tuple[int, int]]) -> list[Row]:
        # CROSS JOIN fixes the order of the loops: one seek for each range.
        return self.datastore.fetch(
            f"{_ROWS} json_each(?) CROSS JOIN stored_events WHERE originator_id = ?"
            " AND originator_version > json_extract(value, '$[0]')"
            " AND originator_version <= json_extract(value, '$[1]') ORDER BY 1",
            (orjson.dumps(ranges).decode(), stream.hex),
        )

    def read_topic(self, stream: UUID, topic: str, gt: int, lte: int) -> list[Row]:
        return self.datastore.fetch(self.by_topic[topic], (stream.hex, gt, lte))

    def tips(self, streams: Sequence[UUID]) -> tuple[int, ...]:
        ids = [stream.hex for stream in streams]
        if len(ids) <= FEW:
            return tuple(self.datastore.fetch(_tips(len(ids)), ids)[0])
        statement = f"SELECT ({_TIP} value) FROM json_each(?) ORDER BY key"
        return tuple(
            tip for (tip,) in self.datastore.fetch(statement, [orjson.dumps(ids).decode()])
        )

    def erase(self, topic: str) -> None:
        with self.datastore.writing() as writer:
            writer.execute("UPDATE stored_events SET state = x'' WHERE topic = ?", [topic])

    def ping(self) -> None:
        with self.datastore.writing() as writer:
            writer.execute("DELETE FROM stored_snapshots WHERE 0")  # takes the lock, writes nothing

    def is_short_of_room(self) -> bool:
        try:
            return shutil.disk_usage(self.datastore.path).free < LITTLE_ROOM
        except OSError:
            return True

    def rehearse(self, records: Sequence[Record]) -> None:
        """Take up as much room as these would, and give it back."""
        # Only a commit reaches the disk, so they go where a leftover can do no harm.
        trial = (UUID(int=0).hex, 0, "Trial", b"".join(state for *_, state in records))
        with self.datastore.writing() as writer:
            writer.execute("INSERT OR REPLACE INTO stored_snapshots VALUES (?, ?, ?, ?)", trial)
            writer.execute("DELETE FROM stored_snapshots WHERE originator_id = ?", trial[:1])


class Snapshots(SQLiteAggregateRecorder):
    datastore: Datastore

    def put(self, stream: UUID, version: int, topic: str, state: bytes) -> None:
        with self.datastore.writing() as writer:
            writer.execute(
                "INSERT OR REPLACE INTO stored_snapshots VALUES (?, ?, ?, ?)",
                (stream.hex, version, topic, state),
            )

    def latest(self, stream: UUID, lte: int) -> list[Row]:
        statement = f"{_ROWS} stored_snapshots WHERE {_SPAN} ORDER BY 1 DESC LIMIT 1"
        return self.datastore.fetch(statement, (stream.hex, -1, lte))

    def drop(self, stream: UUID, first: int, last: int) -> None:
        with self.datastore.writing() as writer:
            writer.execute(
                f"DELETE FROM stored_snapshots WHERE {_SPAN}", (stream.hex, first - 1, last)
            )


class Database(SQLiteFactory):
    datastore: Datastore

    def __init__(self, name: str, topics: Sequence[str], index: str) -> None:
        path = _path(name)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Never open a file that exists: closing it would drop this process's SQLite locks on it.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        self.datastore = Datastore(path)
        self.events = Events(self.datastore, topics)
        self.snapshots = Snapshots(self.datastore, "stored_snapshots")
        self._topics, self._index = topics, index

    @staticmethod
    @contextmanager
    def contents(name: str) -> Iterator[Contents]:
        path = _path(name)
        if not path.is_file():
            yield Contents(0, iter(()), iter(()))
            return
        with _reading(path) as reader:
            yield Contents(
                _format_of(reader),
                _whole(reader, "stored_events"),
                _whole(reader, "stored_snapshots"),
            )

    def application_recorder(self) -> Events:
        return self.events

    def aggregate_recorder(self, purpose: str = "events") -> Events | Snapshots:
        return self.snapshots if purpose == "snapshots" else self.events

    def lay_out(self, format_: int) -> int:
        """Create what is missing, unless the file's format is newer. Return the file's format."""
        with self.datastore.writing() as writer:
            if (found := _format_of(writer)) > format_:
                return found
            self._keep_private()
            _switch_to_wal(writer)
            if found and _topic_indexes(writer) == [self._index]:
                return found
            writer.execute("BEGIN IMMEDIATE")
            if (found := _format_of(writer)) > format_:
                return found
            for recorder in (self.events, self.snapshots):
                for statement in recorder.create_table_statements:
                    writer.execute(statement)
            for stale in set(_topic_indexes(writer)) - {self._index}:
                writer.execute(f'DROP INDEX "{stale}"')
            writer.execute(
                f"CREATE INDEX IF NOT EXISTS {self._index}"
                " ON stored_events (originator_id, topic, originator_version)"
                f" WHERE {' OR '.join(map(_is, self._topics)) or '0'}"
            )
            writer.execute(f"PRAGMA user_version = {format_}")
            return format_

    def _keep_private(self) -> None:
        # The file holds the unrevealed dice keys, and a restored copy may have come in readable.
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError, PermissionError):
                file = Path(f"{self.datastore.path}{suffix}")
                file.chmod(file.stat().st_mode & 0o600)


def make_one_file(path: Path) -> None:
    """Fold in the write-ahead log of a closed archive, so that a read-only disk can hold it."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("PRAGMA fullfsync = ON; PRAGMA journal_mode = DELETE")
    except sqlite3.Error as error:
        raise OSError(str(error)) from error


def _path(name: str) -> Path:
    if name in ("", ":memory:") or "\0" in name:
        raise Invalid(
            "bad-setting", "The database URL must name a file, as in sqlite:///diary.sqlite."
        )
    return (Path.home() / name[2:] if name.startswith("~/") else Path(name)).absolute()


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which sees no later write and holds none up."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as reader:
            reader.execute("BEGIN")
            yield reader
    except (sqlite3.Error, ValueError) as error:  # The latter, for a stream that is no UUID.
        raise OperationalError(f"{path}: {error}") from error


def _whole(reader: sqlite3.Connection, table: str) -> Iterator[Record]:
    statement = f"SELECT originator_id, originator_version, topic, CAST(state AS BLOB) FROM {table}"
    for stream, version, topic, state in reader.execute(statement):
        yield UUID(stream), version, topic, state


def _switch_to_wal(writer: sqlite3.Connection) -> None:
    # SQLite does not wait for this lock by itself, and workers that start together all want it.
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            writer.execute("PRAGMA journal_mode = WAL").fetchall()
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchall()[0][0])


def _topic_indexes(connection: sqlite3.Connection) -> list[str]:
    statement = "SELECT name FROM sqlite_master WHERE name GLOB 'wardiary_topics_*'"
    return [name for (name,) in connection.execute(statement)]


def _is(topic: str) -> str:
    return "topic = '{}'".format(topic.replace("'", "''"))


@cache
def _insert(count: int) -> str:
    return "INSERT INTO stored_events VALUES " + ", ".join(["(?, ?, ?, ?)"] * count)


@cache
def _tips(count: int) -> str:
    return "SELECT " + ", ".join([f"({_TIP} ?)"] * count)
