"""Reports in a SQLite file of their own."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from eventsourcing.persistence import OperationalError
from eventsourcing.sqlite import SQLiteTrackingRecorder

from store.db.sqlite_files import path_of
from store.db.sqlite_pool import Datastore
from store.reports.tables import Kind, Reports, ReportTable, failing_plainly, quoted

_OURS = 0x57645270  # The file's `application_id`.
_FOR_EVER = 2**31 - 1  # milliseconds


class SQLiteReports(Reports):
    PREFIX = ""
    TYPES: ClassVar[Mapping[Kind, str]] = {
        "text": "TEXT", "integer": "INTEGER", "boolean": "BOOLEAN", "time": "TEXT", "json": "TEXT",
    }  # fmt: skip

    def __init__(self, place: str, tables: Sequence[ReportTable]) -> None:
        super().__init__(tables)
        self._path = path_of(place)
        self._datastore = Datastore(self._path)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):  # Like the log, until its owner lets others read it.
            self._path.touch(mode=0o600, exist_ok=False)
        with _library_errors(self._path):
            self._claim()
        self._datastore.use_wal()
        self.tracker = SQLiteTrackingRecorder(self._datastore)
        self.create_tracking = self.tracker.create_table_statements

    def _claim(self) -> None:
        """Never write among another program's tables, or the log's."""
        with closing(sqlite3.connect(self._path)) as connection:
            statement = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
            [(owner, tables)] = connection.execute(statement)
            if owner != _OURS and tables:
                raise sqlite3.OperationalError("the file holds something other than reports")
            if owner != _OURS:
                connection.execute(f"PRAGMA application_id = {_OURS}")

    def is_there(self) -> bool:
        return not self._datastore.missing_file()

    @contextmanager
    def transaction(self, *, patient: bool) -> Iterator[Any]:
        with self._datastore.get_connection(commit=True) as connection:
            cursor = connection.cursor()
            # They can be rebuilt, so a commit need not wait for the disk. It is still whole.
            cursor.execute("PRAGMA synchronous = NORMAL")
            cursor.execute(f"PRAGMA busy_timeout = {_FOR_EVER if patient else 2000}")
            cursor.execute("BEGIN IMMEDIATE")
            yield cursor
            connection.commit()

    def execute(self, cursor: Any, statement: str, values: Sequence[object] = ()) -> list[Any]:
        return list(map(tuple, cursor.sqlite_cursor.execute(statement, values)))

    def insert(self, cursor: Any, table: ReportTable, rows: Sequence[Sequence[object]]) -> None:
        into, marks = f"{self.named(table.name)} ({quoted(table.columns)})", "?" * len(rows[0])
        cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(marks)})", rows)

    def columns(self, cursor: Any, table: str) -> set[str]:
        found = self.execute(cursor, "SELECT name FROM pragma_table_info(?)", [table])
        return {name for (name,) in found}

    def compact(self) -> None:
        with failing_plainly():
            self._datastore.vacuum()

    def flush(self) -> bool:
        with failing_plainly():
            return self._datastore.empty_wal()

    def close(self) -> None:
        self._datastore.close()


@contextmanager
def _library_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise OperationalError(f"{path}: {error}") from error
