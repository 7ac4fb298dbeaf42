"""How the library's pool of PostgreSQL connections is set up, and bounded in its waits."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any, Self, TypeVar

import psycopg
from eventsourcing.persistence import DatabaseError, IntegrityError, PersistenceError
from eventsourcing.postgres import PostgresDatastore
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier
from psycopg.types.numeric import Int8BinaryDumper

from domain.base.refusals import Invalid
from store.db.postgres_schema import enter_schema, keep_to, wrong_encoding
from store.db.retries import ConnectionLost, first_line, logger

CONNECTIONS = 10  # for each process; PostgreSQL allows 100 in all unless told otherwise
PATIENCE = 2.0  # seconds of silence from the server, or of waiting for a connection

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

T = TypeVar("T")


class Connection(psycopg.Connection[DictRow]):
    """Gives up on a silent server, which no timeout on the server's side can do."""

    patience = PATIENCE

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        try:
            return super().connect(*args, **kwargs)
        except psycopg.Error as error:  # The pool tells a request only that it waited too long.
            logger.warning("No connection to the database: %s", first_line(error))
            raise

    def cursor(self, *args: Any, binary: bool = True, **kwargs: Any) -> Any:
        """Rows come as bytes: the library's would come as hexadecimal text, twice as long."""
        return super().cursor(*args, binary=binary, **kwargs)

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


class Datastore(PostgresDatastore):
    def __init__(self, url: str, tables: Sequence[str]) -> None:
        """All its connections keep to the schema that `enter_schema` finds for those tables."""
        with connect_once(url) as connection:
            if refusal := wrong_encoding(connection):
                raise refusal
            self.home = enter_schema(connection, tables)
        super().__init__(
            *[""] * 5,  # Only the whole URL carries all of libpq's options.
            schema=self.home,
            pool_size=0,
            max_overflow=CONNECTIONS,
            connect_timeout=PATIENCE,
            enable_db_functions=True,  # An append is then one round trip.
        )
        self.pool.conninfo, self.pool.kwargs = _conninfo(url), {"row_factory": dict_row}
        self.pool.connection_class = Connection
        self.pool.reconnect_timeout = 1  # Or it backs off, and stays away long after an outage.

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        return partial(_configure, schema=self.home)

    def register_type_adapters(self) -> None:
        # The library looks its type up without quoting the schema's name.
        plain, self.schema = self.schema, Identifier(self.schema).as_string()
        try:
            super().register_type_adapters()
        finally:
            self.schema = plain

    def vacuum(self, tables: Sequence[str]) -> None:
        """Free the dead rows of these tables. It holds up no reader or writer."""
        with self.get_connection(math.inf) as connection:
            names = SQL(", ").join(map(Identifier, tables))
            connection.execute(SQL("VACUUM (TRUNCATE false) {}").format(names), prepare=False)

    @contextmanager
    def get_connection(self, patience: float = PATIENCE) -> Iterator[Connection]:
        """Raises none of the errors on which the library's recorders would try ten times."""
        connection: Any = None
        try:
            with super().get_connection() as connection:
                connection.patience = patience
                yield connection
        except IntegrityError:
            raise
        except PersistenceError as error:
            if connection is None or not connection.closed:
                raise DatabaseError(str(error)) from error
            self.pool.drain()  # Whatever cut this one has probably cut them all.
            raise ConnectionLost(str(error)) from error


@contextmanager
def connect_once(url: str, patience: float = PATIENCE) -> Iterator[psycopg.Connection[Any]]:
    """A connection outside the pool, whose failure names its cause."""
    try:
        with closing(Connection.connect(_conninfo(url))) as connection:
            _configure(connection)
            connection.patience = patience
            yield connection
    except psycopg.Error as error:
        raise DatabaseError(str(error)) from error


def _configure(connection: psycopg.Connection[Any], schema: str = "") -> None:
    connection.autocommit = True
    # One type for every int, or each size of number would prepare a statement of its own.
    connection.adapters.register_dumper(int, Int8BinaryDumper)
    connection.cursor(binary=False).execute(_SESSION)
    keep_to(connection, schema)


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
