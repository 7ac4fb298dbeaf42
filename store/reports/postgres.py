"""Reports in PostgreSQL, as tables that can be granted apart from the log's."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from eventsourcing.persistence import PersistenceError
from eventsourcing.postgres import PostgresTrackingRecorder

from domain.base.refusals import Invalid
from store.db.postgres_pool import Datastore, connect_once
from store.db.postgres_schema import EVENTS, wrong_encoding
from store.reports.tables import Kind, Reports, ReportTable, failing_plainly, quoted

_PATIENCE = 30  # seconds of silence from the server
_ONE_WRITER = "SELECT pg_advisory_xact_lock(x'72657073'::int, hashtext(current_schema()))"  # "reps"
_COLUMNS = (
    "SELECT column_name::text FROM information_schema.columns"
    " WHERE table_schema = current_schema() AND table_name::text = ?"
)


class PostgresReports(Reports):
    PREFIX = "report_"
    TYPES: ClassVar[Mapping[Kind, str]] = {
        "text": "text", "integer": "bigint", "boolean": "boolean", "time": "timestamptz",
        "json": "jsonb",
    }  # fmt: skip

    def __init__(self, place: str, tables: Sequence[ReportTable]) -> None:
        super().__init__(tables)
        # Its own, so that commands never wait for a connection. New tables go beside a log's.
        self._datastore = Datastore(place, [f"{self.PREFIX}campaigns", EVENTS])
        self.tracker = PostgresTrackingRecorder(
            self._datastore, tracking_table_name=f"{self.PREFIX}tracking"
        )
        self.create_tracking = self.tracker.sql_create_statements

    @contextmanager
    def transaction(self, *, patient: bool) -> Iterator[Any]:
        connecting = self._datastore.get_connection(math.inf if patient else _PATIENCE)
        with connecting as connection, connection.transaction(), connection.cursor() as cursor:
            settings = [
                "SET LOCAL synchronous_commit = off",  # They can be rebuilt.
                "SET LOCAL idle_in_transaction_session_timeout = '10min'",  # A fold may be long.
                *(["SET LOCAL lock_timeout = 0"] if patient else []),
            ]
            cursor.execute("; ".join([*settings, _ONE_WRITER]), binary=False, prepare=False)
            yield cursor

    def execute(self, cursor: Any, statement: str, values: Sequence[object] = ()) -> list[Any]:
        cursor.execute(statement.replace("?", "%s"), values)
        return [tuple(row.values()) for row in cursor] if cursor.description else []

    def insert(self, cursor: Any, table: ReportTable, rows: Sequence[Sequence[object]]) -> None:
        into = f"{self.named(table.name)} ({quoted(table.columns)})"
        with cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def columns(self, cursor: Any, table: str) -> set[str]:
        return {name for (name,) in self.execute(cursor, _COLUMNS, [table])}

    def compact(self) -> None:
        with failing_plainly():
            self._datastore.vacuum([self.PREFIX + table for table in self.tables])

    def close(self) -> None:
        self._datastore.close()


def encoding_refusal(url: str) -> Invalid | None:
    """None also if the database cannot be asked, which the follower will say."""
    with suppress(PersistenceError, Invalid), connect_once(url) as connection:
        return wrong_encoding(connection)
    return None
