"""PostgreSQL: how the library's recorders are set up for it, and its own spelling of SQL."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import (
    PostgresAggregateRecorder,
    PostgresApplicationRecorder,
    PostgresFactory,
)
from psycopg.rows import tuple_row
from psycopg.sql import SQL, Composed, Identifier

from store.db.database import COLUMNS, FORMAT, Contents, Database, How, Run, tip_of, values_of
from store.db.index_table import CREATE_INDEX, INDEX
from store.db.postgres_pool import PATIENCE, Datastore, connect_once
from store.db.postgres_schema import EVENTS, enter_schema, keep_to
from store.db.retries import retry_once, unavailable
from store.db.webhook_table import CREATE_WEBHOOKS, WEBHOOKS, add_webhook_columns

# Appends take turns, so that the notification log is in the order of commits. The library locks
# the table for this, which makes writers wait on autovacuum; its insert function takes no lock.
_APPEND_LOCK = "pg_advisory_xact_lock(x'7761726469617279'::bigint)"  # "wardiary"
_LAYOUT_LOCK = "pg_advisory_xact_lock(x'7761727461626c65'::bigint)"  # "wartable"
_LEAD = "SELECT pg_try_advisory_lock(x'6c656164'::int, hashtext(current_schema()))"  # "lead"

SLOW = 30.0  # Seconds of silence that a transaction with much to change is allowed.

_INSERT_FUNCTION = "wardiary_insert_events"
_CREATE_INSERT_FUNCTION = f"""
    CREATE FUNCTION {_INSERT_FUNCTION}(events stored_event_uuid[]) RETURNS SETOF bigint
    LANGUAGE plpgsql AS $$ BEGIN
        LOCK wardiary_events IN ROW EXCLUSIVE MODE;  -- first, so that no wait adds to another
        PERFORM {_APPEND_LOCK};
        NOTIFY wardiary_events;
        RETURN QUERY {{insert}};
    END $$
"""
_PRESENT = """
    SELECT name::text FROM pg_namespace n, LATERAL (
        SELECT relname FROM pg_class WHERE relnamespace = n.oid
        UNION SELECT proname FROM pg_proc WHERE pronamespace = n.oid
    ) AS found (name) WHERE nspname = current_schema()
"""
_FORMAT = "SELECT coalesce(max(version), 0) FROM wardiary_format"


class PostgresDatabase(Database, PostgresFactory):
    EVENTS, SNAPSHOTS = EVENTS, "wardiary_snapshots"
    TIPS = (
        f"SELECT ({tip_of(EVENTS, 'id::uuid')})"
        " FROM jsonb_array_elements_text(?::jsonb) WITH ORDINALITY AS stream (id, n) ORDER BY n"
    )
    # OFFSET 0 keeps the subquery from being flattened: one seek for each range.
    RANGES = (
        f"SELECT {COLUMNS} FROM jsonb_array_elements(?::jsonb) AS span, LATERAL ("
        f"SELECT {COLUMNS} FROM {EVENTS} WHERE originator_id = ?"
        " AND originator_version > (span->0)::bigint AND originator_version <= (span->1)::bigint"
        " OFFSET 0) AS found ORDER BY 1"
    )

    PLACE, HOLDS = "notification_id", "position(? IN state) > 0"

    datastore: Datastore

    def __init__(self, place: str, topics: Sequence[str]) -> None:
        super().__init__(place, topics)
        self._place, self.datastore = place, Datastore(place, [EVENTS])

    def application_recorder(self) -> PostgresApplicationRecorder:
        recorder = PostgresApplicationRecorder(self.datastore, events_table_name=self.EVENTS)
        recorder.lock_table_statements = [f"SELECT {_APPEND_LOCK}"]
        recorder.pg_function_name_insert_events = _INSERT_FUNCTION
        # %b sends the rows as bytes. As text, each is escaped three times over in Python.
        insert = recorder.insert_events_statement.as_string().replace("%s", "%b")
        recorder.insert_events_statement = Composed([SQL(insert)])
        call = SQL("SELECT * FROM {}(%b)").format(Identifier(_INSERT_FUNCTION))
        recorder.sql_invoke_pg_function_insert_events = call
        return recorder

    @staticmethod
    @contextmanager
    def contents(place: str) -> Iterator[Contents]:
        def rows(table: str) -> Iterator[StoredEvent]:
            everything = f"SELECT originator_id, {COLUMNS} FROM {table} ORDER BY 1, 2"
            reader.execute(f"DECLARE {table} NO SCROLL CURSOR FOR {everything}")
            while page := reader.execute(f"FETCH 200 FROM {table}", prepare=False).fetchall():
                yield from (StoredEvent(*row) for row in page)

        def read(stream: UUID) -> list[StoredEvent]:
            statement = f"SELECT {COLUMNS} FROM wardiary_events WHERE originator_id = %s ORDER BY 1"
            return [StoredEvent(stream, *row) for row in reader.execute(statement, [stream])]

        with connect_once(place, patience=60) as reader:
            enter_schema(reader, [EVENTS])  # In any encoding: a backup is the way out of one.
            reader.execute("SET idle_in_transaction_session_timeout = 0")  # The copy sets the pace.
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            found = _format_of(reader) if "wardiary_format" in _present(reader) else 0
            yield Contents(found, rows("wardiary_events"), rows("wardiary_snapshots"), read)

    def lay_out(self) -> int:
        events = self.application_recorder()
        snapshots = PostgresAggregateRecorder(self.datastore, events_table_name=self.SNAPSHOTS)
        create = [s.as_string() for r in (events, snapshots) for s in r.sql_create_statements]
        insert = events.insert_events_statement.as_string().replace("%b", "events")
        needed = {
            "wardiary_format": [
                *(statement for statement in create if "IF NOT EXISTS" in statement),
                # The library all but turns vacuuming off, since it never deletes a snapshot.
                f"ALTER TABLE {self.SNAPSHOTS} RESET (autovacuum_vacuum_threshold)",
                f"CREATE TABLE wardiary_format AS SELECT {FORMAT} AS version",
            ],
            events.stored_event_type_name: [next(s for s in create if "CREATE TYPE" in s)],
            _INSERT_FUNCTION: [_CREATE_INSERT_FUNCTION.format(insert=insert)],
            self.topic_index: [self.create_topic_index],  # Years of play take a while to index.
            WEBHOOKS: [*CREATE_WEBHOOKS],
            INDEX: [CREATE_INDEX],
        }
        with self.datastore.get_connection(math.inf) as connection, connection.transaction():
            connection.execute(f"SELECT {_LAYOUT_LOCK}")  # Workers that start together take turns.
            present = _present(connection)
            found = _format_of(connection) if "wardiary_format" in present else FORMAT
            if found > FORMAT:
                return found
            for name, statements in needed.items():
                for statement in () if name in present else statements:
                    connection.execute(statement)
            columns = connection.execute(f"SELECT * FROM {WEBHOOKS} LIMIT 0", prepare=False)
            for statement in add_webhook_columns([c.name for c in columns.description or ()]):
                connection.execute(statement)
            for name in present - {self.topic_index}:
                if name.startswith("wardiary_topics_"):
                    connection.execute(SQL("DROP INDEX {}").format(Identifier(name)))
        self.datastore.register_type_adapters()
        return found

    def insert_all(self, batches: Iterable[Sequence[StoredEvent]]) -> None:
        recorder = self.application_recorder()
        with self.datastore.get_connection(patience=30) as connection, connection.transaction():
            for batch in batches:
                rows = [recorder.construct_pg_stored_event(*values_of(row)) for row in batch]
                connection.execute(recorder.insert_events_statement, [rows])

    def fetch(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self.datastore.get_connection() as connection:
            cursor = connection.cursor(row_factory=tuple_row)
            return [*cursor.execute(statement.replace("?", "%s"), values, prepare=True).fetchall()]

    def change(self, statement: str, values: Sequence[object] = (), *, how: How = "quick") -> None:
        patience = math.inf if how == "slow" else PATIENCE
        with self.datastore.get_connection(patience) as connection, connection.transaction():
            if how == "between appends":
                connection.execute(f"SELECT {_APPEND_LOCK}")
            connection.execute(statement.replace("?", "%s"), values)

    @contextmanager
    def transaction(self, *, how: How = "quick") -> Iterator[Run]:
        def run(statement: str, rows: Sequence[Sequence[object]]) -> list[Any]:
            cursor.executemany(statement.replace("?", "%s"), rows, returning=len(rows) == 1)
            return cursor.fetchall() if len(rows) == 1 and cursor.description else []

        patience = SLOW if how == "slow" else PATIENCE
        with self.datastore.get_connection(patience) as connection, connection.transaction():
            cursor = connection.cursor(row_factory=tuple_row)
            yield run

    def hold_appends(self, run: Run) -> None:
        run(f"SELECT {_APPEND_LOCK}", [()])

    def compact(self) -> None:
        retry_once(lambda: self.datastore.vacuum([self.EVENTS, self.SNAPSHOTS, INDEX, WEBHOOKS]))

    @contextmanager
    def lead(self) -> Iterator[Callable[[], bool]]:
        def is_held() -> bool:  # A session may take its own lock again, and so asks the same.
            return bool(session.execute(_LEAD).fetchall()[0][0])

        try:
            with connect_once(self._place) as session:
                keep_to(session, self.datastore.home)
                # The lock of a machine that has vanished is let go after that long.
                session.execute(
                    "SELECT set_config(name, '30s', false) FROM pg_settings"
                    " WHERE name = 'idle_session_timeout'"  # From PostgreSQL 14 on.
                )
                yield is_held
        except PersistenceError as error:
            raise unavailable(error) from error

    def trial_write(self, data: bytes) -> None:
        # In rows short enough to lie in the table itself, as most events do.
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(
                f"INSERT INTO {self.EVENTS} SELECT %s, n, 'Trial', substr(%s, n, 1024)"
                " FROM generate_series(1, %s::int, 1024) AS n",
                (uuid4(), data, len(data)),
            )


def _present(connection: psycopg.Connection[Any]) -> set[str]:
    """The names of the schema's tables, indexes, composite types and functions."""
    return {name for (name,) in connection.cursor(row_factory=tuple_row).execute(_PRESENT)}


def _format_of(connection: psycopg.Connection[Any]) -> int:
    return int(connection.cursor(row_factory=tuple_row).execute(_FORMAT).fetchall()[0][0])
