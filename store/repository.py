"""Loading a `Campaign`: its rulings first, then the nearest sound snapshot, then its entries."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any
from uuid import UUID

from eventsourcing.application import AggregateNotFoundError, Repository

from domain.campaign import SPAN, Campaign, Projector, as_ruled, project_campaign, unreadable
from domain.engine.entries import Entry
from store.db.event_store import CheckedEventStore
from store.streams.entries import EntryLog
from store.streams.event_index import read_docket
from store.streams.ids import end_of, head_at, import_stream, is_unfinished, keys_stream
from store.streams.rewrites import Generation
from store.streams.snapshots import Snapshots, is_due

RULINGS = 32  # rulings kept in memory, for the replacement events that they hold


class CampaignRepository(Repository[UUID]):
    """`get` returns a `Campaign`. An entry counts whole: any `version` within it takes it in.

    The library folds forward from the latest snapshot. Here a later ruling may have undercut that
    snapshot, or changed an entry on the way, so the rulings are read first, through their index.
    """

    event_store: CheckedEventStore
    snapshot_store: CheckedEventStore | None

    def at(self, id: UUID, head: int) -> Campaign:
        """The campaign just after an entry."""
        campaign: Campaign = self.get(id, version=end_of(head))
        return campaign

    def head(self, id: UUID) -> int:
        """The number of a campaign's latest entry, or 0 if it is not there, or not there yet."""
        streams = id, keys_stream(id), import_stream(id)
        tip, key, step = self.event_store.database.tips(*streams)
        if id.version != 4 or is_unfinished(step):
            return 0
        if tip < SPAN and key >= 0:  # A key is written with its entry, so the log is lost.
            raise unreadable(1)
        return head_at(tip)

    def get(
        self,
        aggregate_id: UUID,
        *,
        version: int | None = None,
        projector_func: Any = project_campaign,
        **_cache_options: bool,
    ) -> Any:
        id = UUID(str(aggregate_id))
        head = self.head(id) if version is None else min(self.head(id), version // SPAN)
        if head < 1:
            raise AggregateNotFoundError(f"Campaign {id} version {version} not found.")
        log = EntryLog(self.event_store, id)
        store = self.snapshot_store
        snapshots = Snapshots(store, log, Generation(store.database, id)) if store else None
        docket = read_docket(log, head)
        start = (snapshots and snapshots.nearest(head, docket, head)) or Campaign(id, docket=docket)
        entries = log.entries(start.head + 1, head)
        ruling = lru_cache(RULINGS)(log.entry)
        return catch_up(start, entries, head, ruling, snapshots, projector_func)


def catch_up(
    campaign: Campaign,
    entries: Iterable[Entry],
    head: int,
    ruling: Callable[[int], Entry],
    snapshots: Snapshots | None,
    project: Projector = project_campaign,
) -> Campaign:
    """Fold in entries as the rulings up to `head` left them, and keep the snapshots that lack."""
    docket, rest = campaign.docket, iter(entries)
    due: list[Entry] = []

    def until_a_snapshot_is_due() -> Iterator[Entry]:
        for entry in rest:
            yield entry
            # Only where no later ruling reaches back is this what the table saw at the time.
            if snapshots and is_due(entry) and docket.reach(entry.number, head) > entry.number:
                due.append(entry)
                return

    while True:
        campaign = project(campaign, as_ruled(until_a_snapshot_is_due(), docket, head, ruling))
        if not (snapshots and due):
            return campaign
        if not snapshots.keep(due.pop(), campaign.state):
            snapshots = None
