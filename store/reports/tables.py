"""Writing report tables on either database, with the follower's place in the same transaction."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar, Literal, NamedTuple

import orjson
from eventsourcing.persistence import PersistenceError

from domain.base.refusals import Invalid, Unavailable
from store.db.retries import first_line

Kind = Literal["text", "integer", "boolean", "time", "json"]
Fields = Mapping[str, Any]

FOLLOWER = "reports"  # Its name in the tracking table.
_ROWS_AT_A_TIME = 500


class ReportTable(NamedTuple):
    name: str
    columns: Mapping[str, Kind]
    indexed: tuple[str, ...]
    unique: bool = True


class Reports(ABC):
    """Making one connects. Any failure of the database is `Unavailable`."""

    PREFIX: ClassVar[str]
    TYPES: ClassVar[Mapping[Kind, str]]
    # The library's `TrackingRecorder`. Its own methods would each open a transaction, so its
    # statements are run here, in the one that writes the rows.
    tracker: Any
    create_tracking: Sequence[Any]

    def __init__(self, tables: Sequence[ReportTable]) -> None:
        self.tables = {table.name: table for table in tables}

    @abstractmethod
    def transaction(self, *, patient: bool) -> AbstractContextManager[Any]:
        """A cursor, for one writer at a time. One that is not `patient` soon gives up waiting."""

    @abstractmethod
    def execute(self, cursor: Any, statement: str, values: Sequence[object] = ()) -> list[Any]:
        """With `?` for each value."""

    @abstractmethod
    def insert(self, cursor: Any, table: ReportTable, rows: Sequence[Sequence[object]]) -> None: ...

    @abstractmethod
    def columns(self, cursor: Any, table: str) -> set[str]:
        """Empty if there is no such table."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def compact(self) -> None:
        """Give up the room of deleted rows, and whatever of them still lies there."""

    def flush(self) -> bool:
        """Try to leave no old page in a journal, and say whether none is left."""
        return True

    def is_there(self) -> bool:
        """False once a file has been deleted, which its open connections would never notice."""
        return True

    def named(self, table: str) -> str:
        return f'"{self.PREFIX}{table}"'

    @contextmanager
    def writing(self, *, patient: bool = False) -> Iterator["Writer"]:
        with failing_plainly(), self.transaction(patient=patient) as cursor:
            writer = Writer(self, cursor)
            yield writer
            writer.flush()

    def place(self) -> int:
        with failing_plainly():
            return int(self.tracker.max_tracking_id(FOLLOWER) or 0)

    def lay_out(self, *, patient: bool = False) -> None:
        """Add what is missing. Nothing is dropped, so grants and others' views last."""
        with self.writing(patient=patient) as writer:
            if not self.columns(writer.cursor, f"{self.PREFIX}tracking"):
                for statement in self.create_tracking:
                    writer.cursor.execute(statement)
            if [table for table in self.tables.values() if self._complete(writer.cursor, table)]:
                for table in self.tables:  # The rows lack something, and are written again.
                    writer.delete(table, {})

    def _complete(self, cursor: Any, table: ReportTable) -> bool:
        name, present = self.named(table.name), self.columns(cursor, self.PREFIX + table.name)
        lacking = [f'"{c}" {self.TYPES[k]}' for c, k in table.columns.items() if c not in present]
        if present:
            statements = [f"ALTER TABLE {name} ADD COLUMN {column}" for column in lacking]
        else:
            keys, index = quoted(table.indexed), self.named(f"{table.name}_index")
            key = [f"PRIMARY KEY ({keys})"] if table.unique else []
            statements = [f"CREATE TABLE {name} ({', '.join(lacking + key)})"]
            statements += [] if key else [f"CREATE INDEX {index} ON {name} ({keys})"]
        for statement in statements:
            self.execute(cursor, statement)
        return bool(statements)


class Writer:
    """Rows are inserted some time later, so nothing may read or change one that it has added."""

    def __init__(self, reports: Reports, cursor: Any) -> None:
        self._reports, self.cursor = reports, cursor
        self._waiting: dict[str, list[list[object]]] = {}

    def select(self, table: str, columns: Sequence[str], where: Fields) -> list[Any]:
        statement = f"SELECT {quoted(columns)} FROM {self._reports.named(table)}"
        return self._where(statement, (), where)

    def delete(self, table: str, where: Fields) -> None:
        self._where(f"DELETE FROM {self._reports.named(table)}", (), where)

    def update(self, table: str, values: Fields, where: Fields) -> None:
        assigned = ", ".join(f'"{column}" = ?' for column in values)
        self._where(f"UPDATE {self._reports.named(table)} SET {assigned}", values.values(), where)

    def add(self, table: str, row: Fields) -> None:
        columns, rows = self._reports.tables[table].columns, self._waiting.setdefault(table, [])
        rows.append([_json(row[c]) if kind == "json" else row[c] for c, kind in columns.items()])
        if len(rows) >= _ROWS_AT_A_TIME:
            self.flush()

    def flush(self) -> None:
        while self._waiting:
            table, rows = self._waiting.popitem()
            self._reports.insert(self.cursor, self._reports.tables[table], rows)

    def track(self, place: int) -> None:
        own = {"application_name": FOLLOWER}
        if self.select("tracking", ["notification_id"], own) >= [(place,)]:
            self.delete("tracking", own)  # The library moves it only on; a restore, back.
        statement = self._reports.tracker.insert_tracking_statement
        self.cursor.execute(statement, own | {"notification_id": place})
        self.cursor.fetchall()  # SQLite cannot commit while a statement has rows left to give.

    def _where(self, statement: str, values: Any, where: Fields) -> list[Any]:
        tests = " AND ".join(f'"{column}" = ?' for column in where) or "true"
        values = [*values, *where.values()]
        return self._reports.execute(self.cursor, f"{statement} WHERE {tests}", values)


def quoted(columns: Any) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _json(value: object) -> str | None:
    return None if value is None else orjson.dumps(value).decode()


@contextmanager
def failing_plainly() -> Iterator[None]:
    try:
        yield
    except (PersistenceError, OSError, Invalid) as error:
        raise Unavailable(
            "database-unavailable",
            "The reports cannot be written: {reason}. Delete their file if it is damaged, or name "
            "another place in WARDIARY_REPORTS_URL.",
            reason=first_line(error),
        ) from error
