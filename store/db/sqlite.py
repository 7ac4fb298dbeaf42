"""One SQLite file: how the library's recorders are set up for it, and its own spelling of SQL."""

import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder, SQLiteFactory

from store.db.database import (
    COLUMNS,
    FORMAT,
    Contents,
    Database,
    How,
    Run,
    cannot_read,
    tip_of,
    values_of,
)
from store.db.index_table import CREATE_INDEX, INDEX
from store.db.retries import retry_once
from store.db.sqlite_files import path_of, require_no_warning, uri_of
from store.db.sqlite_pool import Datastore
from store.db.webhook_table import CREATE_WEBHOOKS, WEBHOOKS, add_webhook_columns

LITTLE_ROOM = 2**20  # bytes
BYTES_A_SECOND_OF_LULL = 3 * 2**20  # The lull is some thirty times as long as the compacting.

_uuid = lru_cache(256)(UUID)  # The library parses the stream's id again for every row.


class SQLiteDatabase(Database, SQLiteFactory):
    EVENTS, SNAPSHOTS = "stored_events", "stored_snapshots"
    TIPS = f"SELECT ({tip_of(EVENTS, 'value')}) FROM json_each(?) ORDER BY key"
    # CROSS JOIN fixes the order of the loops: one seek for each range.
    RANGES = (
        f"SELECT {COLUMNS} FROM json_each(?) CROSS JOIN {EVENTS} WHERE originator_id = ?"
        " AND originator_version > json_extract(value, '$[0]')"
        " AND originator_version <= json_extract(value, '$[1]') ORDER BY 1"
    )

    PLACE, HOLDS = "rowid", "instr(state, ?) > 0"

    datastore: Datastore

    def __init__(self, place: str, topics: Sequence[str]) -> None:
        super().__init__(place, topics)
        self._path = path = path_of(place)
        self.datastore = Datastore(path)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Never open a file that exists: closing it would drop this process's SQLite locks on it.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)

    def application_recorder(self) -> SQLiteApplicationRecorder:
        recorder = SQLiteApplicationRecorder(self.datastore, self.EVENTS)
        recorder.convert_originator_id = _uuid  # type: ignore[method-assign]
        return recorder

    @staticmethod
    @contextmanager
    def contents(place: str) -> Iterator[Contents]:
        def rows(table: str, where: str = "", *values: str) -> Iterator[StoredEvent]:
            columns = "originator_id, originator_version, topic, CAST(state AS BLOB)"
            statement = f"SELECT {columns} FROM {table} {where} ORDER BY 1, 2"
            with _reading(path):  # Here too, or a database being written would take the blame.
                for stream, *row in reader.execute(statement, values):
                    yield StoredEvent(_uuid(stream), *row)

        def read(stream: UUID) -> list[StoredEvent]:
            return list(rows("stored_events", "WHERE originator_id = ?", stream.hex))

        path = path_of(place)
        require_no_warning(path)
        name = uri_of(path, "ro") if path.is_file() else ":memory:"
        with _reading(path), closing(sqlite3.connect(name, uri=True)) as reader:
            reader.execute("BEGIN")  # It sees no later write, and holds none up.
            found = _format_of(reader)
            yield Contents(found, rows("stored_events"), rows("stored_snapshots"), read)

    def lay_out(self) -> int:
        with self._writer() as cursor:
            if (found := _format_of(cursor)) > FORMAT:
                return found
        self._keep_private()
        self.datastore.use_wal()
        with self._writer() as cursor:
            if found and _topic_indexes(cursor) == [self.topic_index] and not _additions(cursor):
                return found
            cursor.execute("BEGIN IMMEDIATE")  # Workers that start together take turns.
            if (found := _format_of(cursor)) > FORMAT:
                return found
            for statement in (
                *self.application_recorder().create_table_statements,
                *SQLiteAggregateRecorder(self.datastore, self.SNAPSHOTS).create_table_statements,
                *(f'DROP INDEX "{i}"' for i in _topic_indexes(cursor) if i != self.topic_index),
                self.create_topic_index,
                *CREATE_WEBHOOKS,
                *_additions(cursor),
                f"PRAGMA user_version = {FORMAT}",
                "COMMIT",
            ):
                cursor.execute(statement)
            return FORMAT

    def insert_all(self, batches: Iterable[Sequence[StoredEvent]]) -> None:
        recorder = self.application_recorder()
        with self.datastore.transaction(commit=True) as cursor:
            for batch in batches:
                rows = [_bound(values_of(row)) for row in batch]
                cursor.executemany(recorder.insert_events_statement, rows)

    def fetch(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self.datastore.get_connection(commit=False) as connection:
            cursor = connection.cursor().sqlite_cursor
            return cursor.execute(statement, _bound(values)).fetchall()

    def change(self, statement: str, values: Sequence[object] = (), *, how: How = "quick") -> None:
        with self._writer() as cursor:
            cursor.execute(statement, _bound(values))

    @contextmanager
    def transaction(self, *, how: How = "quick") -> Iterator[Run]:
        def run(statement: str, rows: Sequence[Sequence[object]]) -> list[Any]:
            if len(rows) == 1:
                return cursor.execute(statement, _bound(rows[0])).fetchall()
            return cursor.executemany(statement, map(_bound, rows)).fetchall()

        with self._writer() as cursor, cursor.connection:
            cursor.execute("BEGIN IMMEDIATE")
            yield run

    def flush(self) -> bool:
        return retry_once(self.datastore.empty_wal)

    def compact(self) -> None:
        retry_once(self.datastore.vacuum)

    def lull_for_compacting(self) -> float:
        return self._path.stat().st_size / BYTES_A_SECOND_OF_LULL

    @contextmanager
    def lead(self) -> Iterator[Callable[[], bool]]:
        # An empty database beside this one, since SQLite's locks work alike on every system.
        def is_held() -> bool:
            with suppress(sqlite3.OperationalError):
                if not lock.in_transaction:
                    lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            return lock.in_transaction

        with closing(sqlite3.connect(f"{self._path.resolve()}-lead", 0)) as lock:
            yield is_held

    def trial_write(self, data: bytes) -> None:
        # Only a commit reaches the disk, so it goes where a leftover can do no harm.
        trial = UUID(int=0), 0, "Trial", data
        self.change(f"INSERT OR REPLACE INTO {self.SNAPSHOTS} VALUES (?, ?, ?, ?)", trial)
        self.change(f"DELETE FROM {self.SNAPSHOTS} WHERE originator_id = ?", trial[:1])

    def is_short_of_room(self) -> bool:
        try:
            return shutil.disk_usage(self._path).free < LITTLE_ROOM
        except OSError:
            return True

    @contextmanager
    def _writer(self) -> Iterator[sqlite3.Cursor]:
        """Each statement commits by itself, unless a transaction is begun."""
        with self.datastore.get_connection(commit=True) as writer, writer.cursor() as cursor:
            yield cursor

    def _keep_private(self) -> None:
        # The file holds the unrevealed dice keys, and a restored copy may have come in readable.
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError, PermissionError):
                file = Path(f"{self._path}{suffix}")
                file.chmod(file.stat().st_mode & 0o600)


def make_one_file(path: Path) -> None:
    """Fold in the write-ahead log of a closed database, so that a read-only disk can hold it."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("PRAGMA fullfsync = ON; PRAGMA journal_mode = DELETE")
    except sqlite3.Error as error:
        raise OSError(str(error)) from error


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ValueError) as error:  # The latter, for a stream that is no UUID.
        raise cannot_read(f"{path}: {error}") from error


def _bound(values: Sequence[object]) -> list[object]:
    return [value.hex if type(value) is UUID else value for value in values]


def _format_of(connection: sqlite3.Connection | sqlite3.Cursor) -> int:
    return int(connection.execute("PRAGMA user_version").fetchall()[0][0])


def _additions(cursor: sqlite3.Cursor) -> list[str]:
    columns = cursor.execute("SELECT name FROM pragma_table_info(?)", [WEBHOOKS])
    statements = add_webhook_columns([name for (name,) in columns])
    indexed = cursor.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [INDEX]).fetchall()
    return statements if indexed else [*statements, CREATE_INDEX]


def _topic_indexes(cursor: sqlite3.Cursor) -> list[str]:
    statement = "SELECT name FROM sqlite_master WHERE name GLOB 'wardiary_topics_*'"
    return [name for (name,) in cursor.execute(statement)]
