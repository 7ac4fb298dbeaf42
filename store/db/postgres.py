"""The archive's tables in PostgreSQL: the library's recorders, at one round trip a request."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, cached_property
from threading import BoundedSemaphore
from time import monotonic
from typing import Any, TypeVar
from uuid import UUID

import psycopg
from eventsourcing.persistence import IntegrityError, InterfaceError, OperationalError, StoredEvent
from eventsourcing.postgres import (
    PostgresAggregateRecorder,
    PostgresApplicationRecorder,
    PostgresDatastore,
    PostgresFactory,
)
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import DictRow, TupleRow, dict_row, tuple_row
from psycopg.sql import Identifier, quote
from psycopg.types.numeric import Int8BinaryDumper

from domain.base.refusals import Invalid
from store.db.types import Contents, Record, Row

CONNECTIONS = 10  # for each process; PostgreSQL allows 100 in all unless told otherwise
PATIENCE = 2.0  # seconds of silence from the server, or of waiting for a free connection
HASTE = 0.25  # the wait for a free connection while the server seems to be gone
FEW = 16  # up to this many records or streams are spelled out in one statement

_SESSION = """
    SET lock_timeout = '1500ms';
    SET idle_in_transaction_session_timeout = '10s';
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
    -- Every statement is a walk along an index: plan it once, even while the table is tiny.
    SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET jit = off;
"""
# Appends take turns, so that the notification log is in the order of commits. The library locks
# the table for this, which costs a round trip and makes writers wait on autovacuum.
_TURN = "SELECT pg_advisory_xact_lock(x'7761726469617279'::bigint)"  # "wardiary"
_LAYING_OUT = "SELECT pg_advisory_xact_lock(x'7761727461626c65'::bigint)"  # "wartable"
_READING_ALL = """
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL idle_in_transaction_session_timeout = 0;  -- the copy's disk sets the pace
    SET LOCAL enable_seqscan = on;
"""

_COLUMNS = "originator_id, originator_version, topic, state"
_ROWS = "SELECT originator_version, topic, state FROM"
_SPAN = "originator_id = $1 AND originator_version > $2 AND originator_version <= $3"
_TIP = "SELECT coalesce(max(originator_version), -1) FROM wardiary_events WHERE originator_id ="
_READ = f"{_ROWS} wardiary_events WHERE {_SPAN} ORDER BY originator_version"

T = TypeVar("T")


class Connection(psycopg.Connection[DictRow]):
    """Gives up on a silent server, which no timeout on the server's side can do."""

    patience = PATIENCE

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._impatiently(gen), *args, **kwargs)

    def _impatiently(self, exchange: PQGen[T]) -> PQGen[T]:
        try:
            wanted, heard = next(exchange), monotonic()
            while True:
                if ready := (yield wanted):
                    heard = monotonic()
                elif monotonic() - heard > self.patience:
                    self.close()
                    raise psycopg.OperationalError("the server does not answer")
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result

    @cached_property
    def _cursor(self) -> psycopg.RawCursor[TupleRow]:
        return psycopg.RawCursor(self, row_factory=tuple_row)

    def fetch(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        cursor = self._cursor.execute(statement, values, prepare=True, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []


class Datastore(PostgresDatastore):
    """Connects on demand. The library's pool backs off, and so stays away after an outage."""

    def __init__(self, conninfo: str) -> None:
        self._conninfo = conninfo
        self._idle: deque[Connection] = deque()
        self._free = BoundedSemaphore(CONNECTIONS)
        self._closed = self._cut_off = False
        super().__init__(dbname="", host="", port="", user="", password="")

    def register_type_adapters(self) -> None:
        """Records travel as plain values, so the library's composite type is not needed."""

    def _connect(self) -> Connection:
        if self._closed:
            raise OperationalError("the archive is closed")
        connection = Connection.connect(self._conninfo, autocommit=True, row_factory=dict_row)
        try:
            # One type for every int, or each size of number would prepare a statement of its own.
            connection.adapters.register_dumper(int, Int8BinaryDumper)
            connection.execute(_SESSION)
        except psycopg.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def get_connection(self, patience: float = PATIENCE) -> Iterator[Connection]:
        if not self._free.acquire(timeout=HASTE if self._cut_off else PATIENCE):
            raise OperationalError("every connection is busy")
        connection = None
        try:
            with suppress(IndexError):
                connection = self._idle.pop()
            connection = connection or self._connect()
            connection.patience = patience
            yield connection
            self._cut_off = False
        except psycopg.errors.UniqueViolation as error:
            raise IntegrityError(str(error)) from error
        except psycopg.Error as error:
            self._cut_off = connection is None or connection.closed
            if connection and connection.closed:
                self._drop_idle()  # whatever cut this one has probably cut them all
                raise InterfaceError(str(error)) from error
            raise OperationalError(str(error)) from error
        finally:
            if connection:
                self._take_back(connection)
            self._free.release()

    def _take_back(self, connection: Connection) -> None:
        idle = connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE
        if idle and not self._closed:
            self._idle.append(connection)
        else:
            connection.close()

    def fetch(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self.get_connection() as connection:
            return connection.fetch(statement, values)

    def _drop_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def close(self) -> None:
        self._closed = True
        self._drop_idle()
        super().close()


class Events(PostgresApplicationRecorder):
    datastore: Datastore

    def __init__(self, datastore: Datastore, topics: Sequence[str]) -> None:
        super().__init__(datastore, events_table_name="wardiary_events")
        # The planner takes a partial index only for a topic that it can see in the statement.
        self.by_topic = {
            topic: f"{_ROWS} wardiary_events WHERE topic = {quote(topic)} AND {_SPAN} ORDER BY 1"
            for topic in topics
        }

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        """The library's way in, without its blind retries."""
        records = [
            (UUID(str(event.originator_id)), event.originator_version, event.topic, event.state)
            for event in stored_events
        ]
        if records:
            self.append(records)

    def append(self, records: Sequence[Record]) -> None:
        if len(records) <= FEW:
            self.datastore.fetch(_insert(len(records)), [part for one in records for part in one])
            return
        with self.datastore.get_connection() as connection, connection.transaction():
            connection.fetch(_TURN)
            _copy(connection, records)

    def append_all(self, records: Iterable[Record]) -> None:
        # An import does not take the turn, so play goes on meanwhile. Its notification ids are
        # therefore out of commit order: follow streams by their tips, never by that log.
        with self.datastore.get_connection(patience=30) as connection, connection.transaction():
            _copy(connection, records)

    def read(self, stream: UUID, gt: int, lte: int, limit: int, desc: bool) -> list[Row]:
        statement = f"{_READ} DESC LIMIT $4" if desc else f"{_READ} LIMIT $4"
        return self.datastore.fetch(statement, (stream, gt, lte, limit))

    def read_ranges(self, stream: UUID, ranges: Sequence[tuple[int, int]]) -> list[Row]:
        # OFFSET 0 keeps the subquery from being flattened: one seek for each range.
        return self.datastore.fetch(
            f"{_ROWS} unnest($2::bigint[], $3::bigint[]) AS span (gt, lte), LATERAL ("
            f"{_ROWS} wardiary_events WHERE originator_id = $1"
            " AND originator_version > gt AND originator_version <= lte OFFSET 0"
            ") AS found ORDER BY 1",
            (stream, _array(gt for gt, _ in ranges), _array(lte for _, lte in ranges)),
        )

    def read_topic(self, stream: UUID, topic: str, gt: int, lte: int) -> list[Row]:
        return self.datastore.fetch(self.by_topic[topic], (stream, gt, lte))

    def tips(self, streams: Sequence[UUID]) -> tuple[int, ...]:
        if len(streams) <= FEW:
            return tuple(self.datastore.fetch(_tips(len(streams)), streams)[0])
        statement = (
            f"SELECT ({_TIP} id) FROM unnest($1::uuid[]) WITH ORDINALITY AS s (id, n) ORDER BY n"
        )
        return tuple(tip for (tip,) in self.datastore.fetch(statement, [_array(streams)]))

    def erase(self, topic: str) -> None:
        with self.datastore.get_connection(patience=math.inf) as connection:
            connection.fetch("UPDATE wardiary_events SET state = '' WHERE topic = $1", [topic])

    def ping(self) -> None:
        # Writes nothing, but fails on a locked table or a read-only server as an append would.
        self.datastore.fetch("INSERT INTO wardiary_events (topic) SELECT '' WHERE false")

    def is_short_of_room(self) -> bool:
        """Not as far as is known: PostgreSQL tells no client about its disk."""
        return False

    def rehearse(self, records: Sequence[Record]) -> None:
        """Take up as much room as these would, and give it back."""
        with (
            self.datastore.get_connection() as connection,
            connection.transaction(force_rollback=True),
        ):
            _copy(connection, records)


class Snapshots(PostgresAggregateRecorder):
    datastore: Datastore

    def put(self, stream: UUID, version: int, topic: str, state: bytes) -> None:
        self.datastore.fetch(
            "INSERT INTO wardiary_snapshots VALUES ($1, $2, $3, $4)"
            " ON CONFLICT (originator_id, originator_version) DO UPDATE SET topic = $3, state = $4",
            (stream, version, topic, state),
        )

    def latest(self, stream: UUID, lte: int) -> list[Row]:
        statement = f"{_ROWS} wardiary_snapshots WHERE {_SPAN} ORDER BY 1 DESC LIMIT 1"
        return self.datastore.fetch(statement, (stream, -1, lte))

    def drop(self, stream: UUID, first: int, last: int) -> None:
        statement = f"DELETE FROM wardiary_snapshots WHERE {_SPAN}"
        self.datastore.fetch(statement, (stream, first - 1, last))


class Database(PostgresFactory):
    datastore: Datastore

    def __init__(self, url: str, topics: Sequence[str], index: str) -> None:
        self.datastore = Datastore(_conninfo(url))
        self.datastore.schema = self.datastore.fetch("SELECT current_schema()")[0][0] or "public"
        self.events = Events(self.datastore, topics)
        self.snapshots = Snapshots(self.datastore, events_table_name="wardiary_snapshots")
        self._topics, self._index = topics, index

    @staticmethod
    @contextmanager
    def contents(url: str) -> Iterator[Contents]:
        with (
            closing(Datastore(_conninfo(url))) as datastore,
            datastore.get_connection(patience=60) as connection,
        ):
            connection.execute(_READING_ALL)
            found = 0
            if connection.fetch("SELECT to_regclass('wardiary_format') IS NOT NULL")[0][0]:
                [(found,)] = connection.fetch("SELECT max(version) FROM wardiary_format")
            events = _whole(connection, "wardiary_events")
            yield Contents(found, events, _whole(connection, "wardiary_snapshots"))

    def application_recorder(self) -> Events:
        return self.events

    def aggregate_recorder(self, purpose: str = "events") -> Events | Snapshots:
        return self.snapshots if purpose == "snapshots" else self.events

    def lay_out(self, format_: int) -> int:
        """Create what is missing, unless the stored format is newer. Return the stored format."""
        with self.datastore.get_connection() as connection, connection.transaction():
            connection.fetch(_LAYING_OUT)
            rows = connection.fetch(
                "SELECT relname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace"
                " WHERE nspname = current_schema() AND starts_with(relname, 'wardiary_')"
            )
            present = {name for (name,) in rows}
            if "wardiary_format" not in present:
                self._create_tables(connection, format_)
            [(found,)] = connection.fetch("SELECT coalesce(max(version), 0) FROM wardiary_format")
            if found <= format_ and self._index not in present:
                self._index_topics(connection, present)
            return int(found)

    def _create_tables(self, connection: Connection, format_: int) -> None:
        for statement in self.events.sql_create_statements + self.snapshots.sql_create_statements:
            if "IF NOT EXISTS" in statement.as_string():  # not the type and function we do without
                connection.execute(statement)
        connection.execute(
            # The library all but turns vacuuming off, since it never deletes a snapshot.
            "ALTER TABLE wardiary_snapshots RESET (autovacuum_vacuum_threshold);"
            f"CREATE TABLE wardiary_format AS SELECT {format_} AS version"
        )

    def _index_topics(self, connection: Connection, present: set[str]) -> None:
        connection.patience = math.inf  # years of play take a while to index
        wanted = " OR ".join(f"topic = {quote(topic)}" for topic in self._topics) or "false"
        connection.execute(
            f"CREATE INDEX {self._index}"
            f" ON wardiary_events (originator_id, topic, originator_version) WHERE {wanted}"
        )
        for name in present:
            if name.startswith("wardiary_topics_"):
                connection.execute(f"DROP INDEX {Identifier(name).as_string()}")


def _conninfo(url: str) -> str:
    # A password with a bare @ or / spills into the host, port or name, which errors would show.
    with suppress(psycopg.Error, UnicodeError):
        given = conninfo_to_dict(url)
        spilled = re.match(r"\w+://[^?]*[@/][^?]*@", url) or "\0" in url
        if not spilled and re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
            defaults = {"connect_timeout": "2", "fallback_application_name": "wardiary"}
            return make_conninfo("", **{**defaults, **given, "client_encoding": "UTF8"})
    raise Invalid(
        "bad-setting",
        "The database URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/NAME, and "
        "percent-encode any special characters or give the password in PGPASSWORD.",
    )


def _copy(connection: Connection, records: Iterable[Record]) -> None:
    statement = f"COPY wardiary_events ({_COLUMNS}) FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(["uuid", "int8", "text", "bytea"])
        for record in records:
            copy.write_row(record)


def _whole(connection: Connection, table: str) -> Iterator[Record]:
    connection.execute(f"DECLARE {table} NO SCROLL CURSOR FOR SELECT {_COLUMNS} FROM {table}")
    cursor = connection.cursor(row_factory=tuple_row, binary=True)
    while page := cursor.execute(f"FETCH 200 FROM {table}", prepare=False).fetchall():
        yield from page


def _array(items: Iterable[int | UUID]) -> str:
    return "{" + ",".join(map(str, items)) + "}"


@cache
def _insert(count: int) -> str:
    rows = ", ".join(f"(${n}, ${n + 1}, ${n + 2}, ${n + 3})" for n in range(1, 4 * count, 4))
    return (
        f"WITH turn AS MATERIALIZED ({_TURN}) INSERT INTO wardiary_events ({_COLUMNS})"
        f" SELECT record.* FROM turn, (VALUES {rows}) AS record"
    )


@cache
def _tips(count: int) -> str:
    return "SELECT " + ", ".join(f"({_TIP} ${n + 1})" for n in range(count))
