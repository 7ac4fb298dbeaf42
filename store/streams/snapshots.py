"""States kept in the database to shorten a fold. Any of them can be lost without harm."""

import logging
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple, cast
from uuid import UUID

from eventsourcing.persistence import Mapper, StoredEvent
from pydantic import TypeAdapter

from domain.base.refusals import Unavailable
from domain.campaign import SPAN, Campaign
from domain.engine.entries import GENESIS, Entry, canonical
from domain.engine.revisions import Docket, Ruled
from domain.model.state import State
from store.db.database import Statement
from store.db.event_store import CheckedEventStore
from store.streams.entries import EntryLog
from store.streams.rewrites import Generation

FOLD = 2  # Raise it when an event's `evolve` changes. A change to State's shape shows by itself.
SPACING = 100

UNREADABLE = (zlib.error, TypeError, ValueError)
_STATE = TypeAdapter(State)

logger = logging.getLogger("wardiary.snapshots")


def changes_the_past(entry: Entry) -> bool:
    first = entry.events[0]
    return type(first) is Ruled and bool(first.revisions)


def is_due(entry: Entry) -> bool:
    return entry.number % SPACING == 0 or changes_the_past(entry)


class Snapshot(NamedTuple):
    """The state as the table saw it just after an entry, at the version of that entry's header."""

    originator_id: UUID
    originator_version: int
    hash: str  # The entry's.
    state: State


class SnapshotMapper(Mapper[UUID]):
    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        stream, version, hash, state = domain_event
        packed = zlib.compress(hash.encode() + _STATE.dump_json(state), 1)
        return StoredEvent(stream, version, _topic(), packed)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        stream: Any = stored_event.originator_id
        version = stored_event.originator_version
        if stored_event.topic != _topic():
            raise ValueError("a snapshot of another fold")
        data, cut = zlib.decompress(stored_event.state), len(GENESIS)
        return Snapshot(stream, version, data[:cut].decode(), _STATE.validate_json(data[cut:]))


def storing(store: CheckedEventStore, snapshots: Iterable[Snapshot]) -> Statement:
    """In place of the library's `put`, which cannot be made to depend on a generation."""
    rows = list(map(store.mapper.to_stored_event, snapshots))
    statement, values = store.database.inserting(rows, store.database.SNAPSHOTS)
    return f"{statement} ON CONFLICT DO NOTHING", values


def latest_readable(
    store: CheckedEventStore, stream: UUID, first: int, before: int, most: int
) -> Iterator[Snapshot]:
    """Of the snapshots from entry `first` on, and before entry `before`."""
    bounds = {"gt": first * SPAN - 1, "lte": before * SPAN - 1}
    for row in store.select(stream, **bounds, desc=True, limit=most):
        with suppress(*UNREADABLE):
            yield cast(Snapshot, store.mapper.to_domain_event(row))


class Snapshots:
    """Those of one campaign."""

    def __init__(self, store: CheckedEventStore, log: EntryLog, generation: Generation) -> None:
        self._store, self._log, self._stream = store, log, log.stream
        self._generation = generation

    def keep(self, entry: Entry, state: State) -> bool:
        """Try to write one. Whatever goes wrong is no reason to fail the work in hand."""
        snapshot = Snapshot(self._stream, entry.number * SPAN, entry.header["hash"], state)
        try:
            # If one is there it is the same, or will be dropped when it is next read.
            return self._generation.write(storing(self._store, [snapshot]))
        except (Unavailable, ValueError) as error:
            logger.warning("No snapshot was kept at entry %d: %r", entry.number, error)
            return False

    def drop(self, number: int) -> None:
        with suppress(Unavailable):
            self._store.database.drop_snapshots(self._stream, number * SPAN)

    def nearest(self, last: int, docket: Docket, head: int, after: int = 0) -> Campaign | None:
        """The latest, past `after` and up to entry `last`, that no ruling up to `head` undercut."""
        while last > after and (row := self.latest(last)):
            number = row.originator_version // SPAN
            reach = docket.reach(number, head)
            if reach > number > after and (campaign := self._checked(row, docket)):
                return campaign
            last = min(reach, number) - 1
        return None

    def latest(self, number: int) -> StoredEvent | None:
        rows = self._store.select(self._stream, lte=number * SPAN, desc=True, limit=1)
        return rows[0] if rows else None

    def _checked(self, row: StoredEvent, docket: Docket) -> Campaign | None:
        """Unless the snapshot is damaged, or of another fold or entry: then it is dropped."""
        with suppress(*UNREADABLE):
            snapshot: Any = self._store.mapper.to_domain_event(row)
            header = self._log.header(row.originator_version // SPAN)
            if snapshot.hash == header["hash"] and not row.originator_version % SPAN:
                version = row.originator_version + header["count"]
                return Campaign(self._stream, version, snapshot.state, docket)
        with suppress(Unavailable):
            self._store.database.drop_snapshots(self._stream, row.originator_version)
        return None


@cache
def _topic() -> str:
    shape = sha256(canonical(_STATE.json_schema())).hexdigest()[:8]
    return f"State.v{FOLD}.{shape}"
