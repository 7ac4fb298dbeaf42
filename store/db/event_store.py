"""Numbered records in streams, on SQLite or PostgreSQL. It knows nothing of what they mean."""

from __future__ import annotations

import hashlib
import logging
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, ParamSpec, Self, TypeVar
from uuid import UUID, uuid4

from eventsourcing.application import Application
from eventsourcing.persistence import (
    InfrastructureFactory,
    IntegrityError,
    InterfaceError,
    PersistenceError,
)
from eventsourcing.utils import Environment, EnvType

from domain.base.refusals import Damaged, Invalid, Missing, Unavailable
from store.db.retries import database_away
from store.db.types import Contents, Record, Row

if TYPE_CHECKING:
    from store.db import postgres, sqlite


FORMAT = 1
_END = 2**63 - 1  # the largest version that both databases hold

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger("wardiary.archive")


class Taken(Exception):
    """A stream already has a record at one of these versions. Nothing was written."""


class Archive(Application[UUID]):
    """The one door to the database, safe to use from many threads.

    The recorders beneath it raise the library's errors: `IntegrityError` for a version that is
    taken, and `InterfaceError` for a connection lost with no word of what became of the request.
    """

    name = "wardiary"  # PostgreSQL's tables are named after it

    def __init__(self, url: str, indexed_topics: Sequence[str]) -> None:
        topics = sorted(set(indexed_topics))
        index = "wardiary_topics_" + hashlib.sha256("\n".join(topics).encode()).hexdigest()[:12]
        try:
            kind, place = _kind_of(url)
            self._database = kind(place, topics, index)
            try:
                _require_known(self._database.lay_out(FORMAT))
            except BaseException:
                self._database.close()
                raise
        except (PersistenceError, OSError) as error:
            raise Unavailable(
                "database-unavailable",
                "The database cannot be opened: {reason}. Check WARDIARY_DATABASE_URL.",
                reason=_first_line(error),
            ) from error
        self._events = self._database.events
        self._snapshots = self._database.snapshots
        self._write_failed = False
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library would let the process environment choose the store, a cipher and more.
        return Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y"})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        self._database.env = env
        return self._database

    def __enter__(self) -> Self:
        # The library would open its own pool of connections here, which the archive never uses.
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def append(self, records: Sequence[Record]) -> None:
        """Write the records in one durable transaction, or none of them."""
        if records:
            self._write(lambda: self._events.append(records), witnesses=records)

    def append_all(self, records: Iterable[Record]) -> None:
        """Like `append`, for any number of records in constant memory.

        They are set aside in a temporary file first, so that no lock is held while the iterable
        does its work, and the database never hears of one that raises.
        """
        source = iter(records)
        ends: list[Record] = []
        with _on_disk(lambda: TemporaryFile(buffering=0)) as spool:
            while batch := list(islice(source, 1000)):
                ends = [ends[0] if ends else batch[0], batch[-1]]
                _on_disk(_set_aside, batch, spool)
            if ends:
                self._write(lambda: self._events.append_all(_taken_up(spool)), witnesses=ends)

    def _write(self, insert: Callable[[], None], witnesses: Sequence[Record]) -> None:
        in_doubt = False
        try:
            try:
                insert()
            except InterfaceError:
                # Merely looking could miss a commit that is still under way. Writing again
                # settles it, because the primary key lets just one of the two attempts in.
                in_doubt = True
                insert()
        except IntegrityError:
            if not (in_doubt and all(map(self._holds, witnesses))):
                raise Taken from None
        except PersistenceError as error:
            self._write_failed = True
            raise _unavailable(error) from error

    def _holds(self, record: Record) -> bool:
        stream, version, topic, state = record
        return self.read(stream, gt=version - 1, lte=version) == [(version, topic, state)]

    def read(
        self,
        stream: UUID,
        *,
        gt: int = -1,
        lte: int | None = None,
        limit: int | None = None,
        desc: bool = False,
    ) -> list[Row]:
        """The rows with `gt < version <= lte`, oldest first unless `desc`."""
        return _ask(self._events.read, stream, _bound(gt), _bound(lte), _bound(limit), desc)

    def read_ranges(self, stream: UUID, ranges: Sequence[tuple[int, int]]) -> list[Row]:
        """The rows in sorted, disjoint `(gt, lte)` ranges, in order and in one round trip."""
        bounded = [(_bound(gt), _bound(lte)) for gt, lte in ranges]
        return _ask(self._events.read_ranges, stream, bounded) if bounded else []

    def read_topic(
        self, stream: UUID, topic: str, *, gt: int = -1, lte: int | None = None
    ) -> list[Row]:
        """The rows of one of the indexed topics, without passing over any others."""
        return _ask(self._events.read_topic, stream, topic, _bound(gt), _bound(lte))

    def tips(self, *streams: UUID) -> tuple[int, ...]:
        """The highest version of each stream at one moment, or -1 for an empty one."""
        return _ask(self._events.tips, streams) if streams else ()

    def erase(self, topic: str) -> None:
        """Empty every record of a topic, in one transaction. It passes over the whole table."""
        _ask(self._events.erase, topic)

    def put_snapshot(self, stream: UUID, version: int, topic: str, state: bytes) -> None:
        _ask(self._snapshots.put, stream, version, topic, state)

    def snapshot(self, stream: UUID, *, lte: int) -> Row | None:
        """The latest snapshot at or before a version."""
        rows = _ask(self._snapshots.latest, stream, _bound(lte))
        return rows[0] if rows else None

    def drop_snapshots(self, stream: UUID, version: int | None = None) -> None:
        """Throw away the snapshot at a version, or all of the stream's."""
        first, last = (0, _END) if version is None else (version, version)
        _ask(self._snapshots.drop, stream, first, last)

    def ping(self) -> None:
        """Raise `Unavailable` unless the database answers and would take a write."""
        _ask(self._events.ping)
        # A full disk shows only to one who writes, which is too much wear for every ping.
        if self._write_failed or self._events.is_short_of_room():
            # Far more than an entry, and random so that it cannot be compressed away.
            trial = [(uuid4(), 0, "Trial", os.urandom(1024)) for _ in range(64)]
            _ask(self._events.rehearse, trial)
            self._write_failed = False


@contextmanager
def contents_of(url: str) -> Iterator[Contents]:
    """Read a database beside its writers. Unlike an `Archive`, this creates and changes nothing."""
    kind, place = _kind_of(url)
    try:
        with kind.contents(place) as contents:
            if not contents.format:
                raise Missing(
                    "no-database",
                    "No Wardiary database is at {place}. Check the name.",
                    place=place if url.startswith("sqlite:") else "WARDIARY_DATABASE_URL",
                )
            _require_known(contents.format)
            yield contents
    except PersistenceError as error:
        raise Unavailable(
            "database-unavailable",
            "The database cannot be read: {reason}. Nothing was copied or changed.",
            reason=_first_line(error),
        ) from error


def _require_known(found: int) -> None:
    if found > FORMAT:
        raise Damaged(
            "newer-format",
            "The database is in format {found}, and this Wardiary reads up to format {known}. "
            "Upgrade Wardiary; nothing was changed.",
            found=found,
            known=FORMAT,
        )


def _kind_of(url: str) -> tuple[type[sqlite.Database | postgres.Database], str]:
    # Imported on demand: psycopg costs a SQLite server start-up time and memory for nothing.
    if url.startswith("sqlite:///"):
        from store.db import sqlite

        return sqlite.Database, url.removeprefix("sqlite:///")
    if url.startswith(("postgresql://", "postgres://")):
        from store.db import postgres

        return postgres.Database, url
    raise Invalid("bad-setting", "The database URL must start with sqlite:/// or postgresql://.")


def _ask(request: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Make a request that is safe to repeat: a pooled connection may have outlived its server."""
    try:
        try:
            return request(*args, **kwargs)
        except InterfaceError:
            return request(*args, **kwargs)
    except PersistenceError as error:
        raise _unavailable(error) from error


def _on_disk(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    try:
        return work(*args, **kwargs)
    except OSError as error:
        raise _unavailable(error) from error


def _set_aside(batch: list[Record], spool: IO[bytes]) -> None:
    # Unbuffered, so that a full disk shows here and not when the file is closed.
    rest = pickle.dumps(batch)
    while rest:
        rest = rest[spool.write(rest) :]


def _taken_up(spool: IO[bytes]) -> Iterator[Record]:
    end = spool.seek(0, 2)
    spool.seek(0)
    while spool.tell() < end:
        yield from pickle.load(spool)


def _bound(number: int | None) -> int:
    return _END if number is None or number > _END else max(number, -1)


def _unavailable(error: Exception) -> Unavailable:
    # The cause names hosts and files: that is for the operator's log, not for the caller.
    log.warning("The database is unavailable: %s", _first_line(error))
    return database_away()


def _first_line(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
