"""The library's factory of recorders, plus the queries that the library has no call for."""

import hashlib
import json
import os
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Literal, NamedTuple
from uuid import UUID

from eventsourcing.persistence import InfrastructureFactory, IntegrityError, StoredEvent
from eventsourcing.utils import Environment

from domain.base.refusals import Unavailable
from store.db.retries import first_line, retry_once

FORMAT = 1
LAST_VERSION = 2**63 - 1  # the largest that both databases hold
FEW = 16  # up to this many streams are spelled out in one statement

COLUMNS = "originator_version, topic, state"
SCANNED = 10_000  # rows that one query of a scan passes over
_SPAN = "originator_id = ? AND originator_version BETWEEN ? AND ?"

How = Literal["quick", "slow", "between appends"]  # Only on PostgreSQL do writes overlap.
# Runs a statement once for each row of values. With just one, it gives the statement's rows.
Run = Callable[[str, Sequence[Sequence[object]]], list[Any]]
Statement = tuple[str, Sequence[Sequence[object]]]  # With the rows of values to run it for.


class Contents(NamedTuple):
    """All that a database held at one moment, a stream at a time and each stream in order."""

    format: int  # 0 if Wardiary has never used this database
    events: Iterator[StoredEvent]
    snapshots: Iterator[StoredEvent]
    read: Callable[[UUID], list[StoredEvent]]  # The events of one stream.


class Database(InfrastructureFactory[Any]):
    """SQL that is the same on both databases is here, with `?` for each value."""

    EVENTS: ClassVar[str]
    SNAPSHOTS: ClassVar[str]
    TIPS: ClassVar[str]  # From a JSON array of streams.
    RANGES: ClassVar[str]  # From a JSON array of `(gt, lte)` pairs, and a stream.
    PLACE: ClassVar[str]  # The column of a row's place in the notification log.
    HOLDS: ClassVar[str]  # Whether a row's state has the bytes that are given.

    def __init__(self, place: str, topics: Sequence[str]) -> None:
        # Not the process's environment, from which the library would take a cipher and more.
        settings = {"IS_SNAPSHOTTING_ENABLED": "y", "CREATE_TABLE": "n"}
        self.env = Environment("wardiary", settings)  # PostgreSQL's tables are named after it.
        topics = sorted(set(topics))
        digest = hashlib.sha256("\n".join(topics).encode()).hexdigest()
        self.topic_index = f"wardiary_topics_{digest[:12]}"
        self.create_topic_index = (
            f"CREATE INDEX IF NOT EXISTS {self.topic_index}"
            f" ON {self.EVENTS} (originator_id, topic, originator_version)"
            f" WHERE {' OR '.join(map(_is, topics)) or 'false'}"
        )
        self.write_failed = False

    @staticmethod
    @abstractmethod
    def contents(place: str) -> AbstractContextManager[Contents]:
        """Read all of a database beside its writers, creating and changing nothing."""

    @abstractmethod
    def lay_out(self) -> int:
        """Create what is missing, unless the stored format is newer. Return the stored format."""

    @abstractmethod
    def insert_all(self, batches: Iterable[Sequence[StoredEvent]]) -> None:
        """Insert batch after batch in one transaction, while writers wait."""

    @abstractmethod
    def fetch(self, statement: str, values: Sequence[object] = ()) -> list[Any]: ...

    @abstractmethod
    def change(self, statement: str, values: Sequence[object] = (), *, how: How = "quick") -> None:
        """Run a statement that writes."""

    @abstractmethod
    def transaction(self, *, how: How = "quick") -> AbstractContextManager[Run]:
        """Statements that write all or nothing."""

    def hold_appends(self, run: Run) -> None:
        """Make all appends wait until the transaction ends, if they do not already."""

    def flush(self) -> bool:
        """Try to leave no old page in a journal, and say whether none is left."""
        return True

    @abstractmethod
    def compact(self) -> None:
        """Give up the room of deleted rows, and whatever of them still lies there."""

    def lull_for_compacting(self) -> float:
        """The seconds for which nobody should have written, before `compact` makes them wait."""
        return 0

    @abstractmethod
    def lead(self) -> AbstractContextManager[Callable[[], bool]]:
        """A lock that one process holds until it leaves or dies. A call tries for it."""

    @abstractmethod
    def trial_write(self, data: bytes) -> None:
        """Take up room for the data, and give it back."""

    def is_short_of_room(self) -> bool:
        return False

    def tips(self, *streams: UUID) -> tuple[int, ...]:
        """The highest version of each stream at one moment, or -1 for an empty one."""
        if not 0 < len(streams) <= FEW:
            ids = json.dumps([stream.hex for stream in streams])
            return tuple(tip for (tip,) in self._query(self.TIPS, ids))
        each = f"({tip_of(self.EVENTS, '?')})"
        return tuple(self._query("SELECT " + ", ".join([each] * len(streams)), *streams)[0])

    def versions(self, stream: UUID) -> list[int]:
        """The versions that a stream has, in order, without their rows."""
        statement = f"SELECT originator_version FROM {self.EVENTS} WHERE originator_id = ?"
        return [version for (version,) in self._query(f"{statement} ORDER BY 1", stream)]

    def versions_containing(
        self, stream: UUID, fragment: bytes, first: int, last: int
    ) -> list[int]:
        where = f"{_SPAN} AND {self.HOLDS}"
        statement = f"SELECT originator_version FROM {self.EVENTS} WHERE {where} ORDER BY 1"
        return [version for (version,) in self._query(statement, stream, first, last, fragment)]

    def scan(self, topic: str, start: bytes) -> Iterator[list[StoredEvent]]:
        """All the rows of a topic whose state starts so, by many short queries."""
        statement = (
            f"SELECT originator_id, {COLUMNS} FROM {self.EVENTS} WHERE {self.PLACE} > ?"
            f" AND {self.PLACE} <= ? AND topic = ? AND state > ? AND state < ?"
        )
        [(end,)] = self._query(f"SELECT coalesce(max({self.PLACE}), 0) FROM {self.EVENTS}")
        for place in range(0, end, SCANNED):
            if rows := self._query(
                statement, place, place + SCANNED, topic, start, start + b"\xff"
            ):
                yield [StoredEvent(UUID(str(stream)), *row) for stream, *row in rows]

    def inserting(self, rows: Iterable[StoredEvent], table: str = "") -> Statement:
        statement = f"INSERT INTO {table or self.EVENTS} (originator_id, {COLUMNS})"
        return f"{statement} VALUES (?, ?, ?, ?)", list(map(values_of, rows))

    def updating(self, rows: Sequence[Sequence[object]]) -> Statement:
        """Each row is a new state, with the stream and version that it is for."""
        where = "originator_id = ? AND originator_version = ?"
        return f"UPDATE {self.EVENTS} SET state = ? WHERE {where}", rows

    def deleting(self, spans: Iterable[tuple[UUID, int, int | None]], table: str = "") -> Statement:
        """Each span is a stream, its first version to go, and its last or None for all the rest."""
        rows = [(id, first, LAST_VERSION if last is None else last) for id, first, last in spans]
        return f"DELETE FROM {table or self.EVENTS} WHERE {_SPAN}", rows

    def change_if(self, tip: tuple[UUID, int], statements: Iterable[Statement]) -> bool:
        """Run these in one transaction if a stream's tip is as given, and say whether it was."""
        with self.transaction() as run:
            self.hold_appends(run)
            if holds := self._tip_within(run, tip[0]) == tip[1]:
                for statement in statements:
                    run(*statement)
            return holds

    def rewrite(
        self, rows: Sequence[StoredEvent], updates: Statement, then: Iterable[Statement]
    ) -> None:
        """Change old rows and append new ones, all or nothing. A rival's row is an IntegrityError.

        Deleting comes last, or SQLite could give a new row a deleted one's notification id.
        """
        with self.transaction(how="slow") as run:
            run(*updates)  # On PostgreSQL other campaigns go on meanwhile.
            self.hold_appends(run)
            if any(
                row.originator_version <= self._tip_within(run, row.originator_id) for row in rows
            ):
                raise IntegrityError("another writer was first")
            for statement in (self.inserting(rows), *then):
                run(*statement)

    def _tip_within(self, run: Run, stream: UUID | str) -> int:
        return int(run(tip_of(self.EVENTS, "?"), [(stream,)])[0][0])

    def read_ranges(self, stream: UUID, ranges: Sequence[tuple[int, int]]) -> list[StoredEvent]:
        """The rows in sorted, disjoint `(gt, lte)` ranges, in order and in one round trip."""
        bounded = json.dumps([(gt, min(lte, LAST_VERSION)) for gt, lte in ranges])
        return [StoredEvent(stream, *row) for row in self._query(self.RANGES, bounded, stream)]

    def read_topic(self, stream: UUID, topic: str, lte: int = LAST_VERSION) -> list[StoredEvent]:
        """The rows of one of the indexed topics, without passing over any others."""
        return [StoredEvent(stream, *row) for row in self._query(self.by_topic(topic), stream, lte)]

    def by_topic(self, topic: str) -> str:
        # The planner takes a partial index only for a topic that it can see in the statement.
        return (
            f"SELECT {COLUMNS} FROM {self.EVENTS} WHERE {_is(topic)}"
            " AND originator_id = ? AND originator_version <= ? ORDER BY 1"
        )

    def drop_snapshots(self, stream: UUID, version: int | None = None) -> None:
        """Throw away the snapshot at a version, or all of the stream's."""
        statement, [values] = self.deleting([(stream, version or 0, version)], self.SNAPSHOTS)
        retry_once(lambda: self.change(statement, values))

    def drop_snapshots_by_remainder(self, stream: UUID, divisor: int, least: int) -> None:
        """Throw away the snapshots with `version % divisor >= least`, for a power of two."""
        where = "originator_id = ? AND (originator_version & ?) >= ?"
        statement = f"DELETE FROM {self.SNAPSHOTS} WHERE {where}"
        retry_once(lambda: self.change(statement, (stream, divisor - 1, least)))

    def truncate(self, stream: UUID, gt: int, *, only_if: tuple[UUID, int]) -> None:
        """Delete a stream's rows past a version, if another stream's tip is still as given."""
        statement = (
            f"DELETE FROM {self.EVENTS} WHERE originator_id = ? AND originator_version > ?"
            f" AND ({tip_of(self.EVENTS, '?')}) = ?"
        )
        retry_once(lambda: self.change(statement, (stream, gt, *only_if), how="between appends"))

    def erase(self, topic: str) -> None:
        """Empty every row of a topic, in one transaction. It passes over the whole table."""
        statement = f"UPDATE {self.EVENTS} SET state = ? WHERE topic = ?"
        retry_once(lambda: self.change(statement, (b"", topic), how="slow"))

    def ping(self) -> None:
        """Raise `Unavailable` unless the database answers and would take a write."""
        # It writes nothing, but fails on a locked table or a read-only server as an append would.
        retry_once(lambda: self.change(f"INSERT INTO {self.EVENTS} (topic) SELECT '' WHERE false"))
        # A full disk shows only to one who writes, which is too much wear for every ping.
        if self.write_failed or self.is_short_of_room():
            # Far more than an entry, and random so that it cannot be compressed away.
            retry_once(lambda: self.trial_write(os.urandom(2**16)))
            self.write_failed = False

    def _query(self, statement: str, *values: object) -> list[Any]:
        return retry_once(lambda: self.fetch(statement, values))


def cannot_read(cause: object) -> Unavailable:
    return Unavailable(
        "database-unavailable",
        "The database cannot be read: {reason}. Nothing was copied or changed.",
        reason=first_line(cause),
    )


def values_of(row: StoredEvent) -> tuple[UUID | str, int, str, bytes]:
    """A row's values, in the order of the table's columns."""
    return row.originator_id, row.originator_version, row.topic, row.state


def tip_of(table: str, stream: str) -> str:
    return (
        f"SELECT coalesce(max(originator_version), -1) FROM {table} WHERE originator_id = {stream}"
    )


def _is(topic: str) -> str:
    return "topic = '{}'".format(topic.replace("'", "''"))
