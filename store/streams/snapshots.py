"""States kept in the database to shorten a fold. Any of them can be lost without harm."""

import logging
import zlib
from contextlib import suppress
from functools import cache
from hashlib import sha256

from pydantic import TypeAdapter

from domain.base.refusals import Unavailable
from domain.engine.entries import Entry, canonical
from domain.engine.revisions import Ruled
from domain.model.state import State
from store.db.event_store import Archive
from store.db.types import Row
from store.streams.entries import Log
from store.streams.ids import SPAN

FOLD = 1  # Raise it when an event's `evolve` changes. A change to State's shape shows by itself.
SPACING = 100

_STATE = TypeAdapter(State)

logger = logging.getLogger("wardiary.snapshots")


def is_turning_point(entry: Entry) -> bool:
    """Whether the entry is a ruling that changed the past."""
    first = entry.events[0]
    return type(first) is Ruled and bool(first.revisions)


def is_due(entry: Entry) -> bool:
    return entry.number % SPACING == 0 or is_turning_point(entry)


class Snapshots:
    """Each is the state as the table saw it just after an entry, and names that entry's hash."""

    def __init__(self, archive: Archive, log: Log) -> None:
        self._archive, self._log = archive, log

    def keep(self, entry: Entry, state: State) -> bool:
        """Try to write one. Whatever goes wrong is no reason to fail the work in hand."""
        try:
            packed = zlib.compress(entry.header["hash"].encode() + _STATE.dump_json(state), 1)
            self._archive.put_snapshot(self._log.stream, entry.number * SPAN, _topic(), packed)
        except (Unavailable, ValueError) as error:
            logger.warning("No snapshot was kept at entry %d: %r", entry.number, error)
            return False
        return True

    def latest(self, number: int) -> Row | None:
        return self._archive.snapshot(self._log.stream, lte=number * SPAN)

    def unpack(self, row: Row) -> State | None:
        """The state, unless the snapshot is damaged or of another fold: then it is dropped."""
        version, topic, packed = row
        if topic == _topic() and version >= SPAN and version % SPAN == 0:
            with suppress(zlib.error, TypeError, ValueError):
                data = zlib.decompress(packed)
                hash = self._log.header(version // SPAN)["hash"].encode()
                if data.startswith(hash):
                    return _STATE.validate_json(data.removeprefix(hash))
        with suppress(Unavailable):
            self._archive.drop_snapshots(self._log.stream, version)
        return None

    def copy_from(self, other: "Snapshots", head: int) -> None:
        """Take over those made for the same log in another archive, as far as can be."""
        with suppress(Unavailable):
            while row := other.latest(head):
                self._archive.put_snapshot(self._log.stream, *row)
                head = row[0] // SPAN - 1

    def drop_all(self) -> None:
        self._archive.drop_snapshots(self._log.stream)


@cache
def _topic() -> str:
    shape = sha256(canonical(_STATE.json_schema())).hexdigest()[:8]
    return f"State.v{FOLD}.{shape}"
