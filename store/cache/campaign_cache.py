"""The campaigns held open: the least recently used are let go when idle or too heavy together."""

from threading import Lock
from time import monotonic
from uuid import UUID

from store.cache.open_campaign import Volume
from store.db.event_store import Archive
from store.streams.entries import unreadable
from store.streams.ids import SPAN, keys_stream, members_stream, no_campaign

CAPACITY = 200 * 2**20  # bytes, by the volumes' own estimates
IDLE = 30 * 60  # seconds
TIDY_EVERY = 0.2


class Shelf:
    """A request may go on with a volume that was let go: the database orders all writes."""

    def __init__(self, archive: Archive, capacity: int = CAPACITY, idle: float = IDLE) -> None:
        self._archive, self._capacity, self._idle = archive, capacity, idle
        self._volumes: dict[UUID, Volume] = {}
        self._tidying = Lock()
        self._tidied = monotonic()

    def look_up(self, stream: UUID) -> tuple[Volume, int, int]:
        """A campaign's volume, and its stored head and members' version from one round trip."""
        held = self._volumes.get(stream)
        known = held.head if held else 0
        members = held.members_stream if held else members_stream(stream)
        tip, members_version = self._archive.tips(stream, members)
        head = tip // SPAN
        if head < known:  # An older copy of the database was put in its place.
            self.forget(stream)
        if head < 1:
            # A key is written with its entry, so one without a log means that the log is lost.
            tip, key = self._archive.tips(stream, keys_stream(stream))
            raise unreadable(1) if tip < SPAN and key >= 0 else no_campaign()
        return self.volume(stream), head, members_version

    def volume(self, stream: UUID) -> Volume:
        volume = self._volumes.get(stream)
        volume = volume or self._volumes.setdefault(stream, Volume(self._archive, stream))
        volume.used = now = monotonic()
        if now - self._tidied > TIDY_EVERY:
            self.tidy()
        return volume

    def forget(self, stream: UUID) -> None:
        self._volumes.pop(stream, None)

    def tidy(self) -> None:
        if not self._tidying.acquire(blocking=False):
            return
        try:
            self._tidied = monotonic()
            long_ago, weight = self._tidied - self._idle, 0
            latest_first = sorted(self._volumes.copy().values(), key=lambda one: -one.used)
            for volume in latest_first:
                volume.drop_indexes_unused_since(long_ago)
                weight += volume.weight
                in_use = volume is latest_first[0] or volume.pen.locked()
                if not in_use and (weight > self._capacity or volume.used < long_ago):
                    weight -= volume.weight
                    self.forget(volume.stream)
        finally:
            self._tidying.release()

    def __len__(self) -> int:
        return len(self._volumes)

    def __contains__(self, stream: UUID) -> bool:
        return stream in self._volumes
