"""Snapshots of earlier states as a later ruling left them. Any of them can be lost without harm.

An ordinary snapshot is of what the table saw, so a ruling on an old entry undercuts all those
since. Without these, the state before a recent entry would be a fold from that old one.
"""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from domain.base.refusals import Unavailable
from domain.engine.revisions import Docket
from domain.model.state import State
from store.db.event_store import CheckedEventStore
from store.streams.entries import EntryLog
from store.streams.ids import refolds_stream
from store.streams.rewrites import Generation
from store.streams.snapshots import UNREADABLE, Snapshot, storing

_RULING = 2**31  # version = the ruling's number * this + the entry's

logger = logging.getLogger("wardiary.snapshots")


class Refolds:
    """Each is filed under the last ruling that reaches back to its entry, with that one's hash."""

    def __init__(
        self, store: CheckedEventStore, log: EntryLog, docket: Docket, generation: Generation
    ) -> None:
        self._generation = generation
        self._store, self._log, self._docket = store, log, docket
        self._stream = refolds_stream(log.stream)

    def keep(self, ruling: int, states: Mapping[int, State]) -> None:
        """Try to write these, by their entries. Failing is no reason to fail the work in hand."""
        try:
            hash, base = self._log.header(ruling)["hash"], ruling * _RULING
            snapshots = (Snapshot(self._stream, base + n, hash, s) for n, s in states.items())
            self._generation.write(storing(self._store, snapshots))
        except (Unavailable, ValueError) as error:
            logger.warning("No snapshot was kept for ruling %d: %r", ruling, error)

    def drop_those_undercut_by(self, ruling: int) -> None:
        reach = self._docket.reach(ruling - 1, ruling)
        with suppress(Unavailable):
            self._store.database.drop_snapshots_by_remainder(self._stream, _RULING, reach)

    def nearest(self, last: int, head: int, after: int) -> tuple[int, State] | None:
        """The latest, past `after` and up to entry `last`, that holds good at `head`."""
        while last > after and (ruling := self._docket.last_reaching(last, head)):
            base = ruling * _RULING
            for row in self._store.select(
                self._stream, gt=base + after, lte=base + last, desc=True, limit=1
            ):
                with suppress(*UNREADABLE):
                    snapshot: Any = self._store.mapper.to_domain_event(row)
                    if snapshot.hash == self._log.header(ruling)["hash"]:
                        return row.originator_version - base, snapshot.state
                with suppress(Unavailable):
                    self._store.database.drop_snapshots(self._stream, row.originator_version)
            last = self._docket.reach(ruling - 1, ruling) - 1
        return None
