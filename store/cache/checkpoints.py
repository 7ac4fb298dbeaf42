"""What all the views of one campaign share: its docket, recent entries and checkpoints."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from domain.engine.entries import Entry
from domain.engine.revisions import Docket
from domain.model.state import State
from store.cache.indexes import Indexes
from store.db.event_store import Archive
from store.streams.entries import Log
from store.streams.event_index import Landmarks, read_indexed
from store.streams.ids import DOCKETED, SPAN
from store.streams.snapshots import Snapshots

RECENT = 128  # entries kept in memory, each with the state after it
WAYMARKS = 16
RULINGS = 32  # older rulings kept in memory, for the replacement events that they hold


class Moment(NamedTuple):
    """An entry, and the state as the table saw it just after."""

    entry: Entry
    state: State


class Waymark(NamedTuple):
    """The fold of the entries up to `number` as they stood after the later entry `viewpoint`."""

    number: int
    viewpoint: int
    state: State


class Timeline:
    """It only grows, by one writer at a time; readers bound themselves by their own head."""

    def __init__(self, archive: Archive, stream: UUID, head: int) -> None:
        self.id = str(stream)
        self.log = log = Log(archive, stream)
        self.snapshots = Snapshots(archive, log)
        self.landmarks = Landmarks(log, head)
        self.indexes = Indexes()
        self.recent: dict[int, Moment] = {}
        self.waymarks: deque[Waymark] = deque(maxlen=WAYMARKS)
        self.docket = Docket()
        for number, event in read_indexed(log, DOCKETED, head):
            self.docket.file(number, event)
        self._ruling = lru_cache(RULINGS)(lambda number: next(log.entries(number, number)))
        self._recent_weight = 0

    def entry(self, number: int) -> Entry:
        if moment := self.recent.get(number):
            return moment.entry
        if number in self.docket.rulings:
            return self._ruling(number)
        return next(self.log.entries(number, number))

    def remember(self, moment: Moment) -> None:
        self.recent[moment.entry.number] = moment
        self._recent_weight += _weight(moment)
        if oldest := self.recent.pop(moment.entry.number - RECENT, None):
            self._recent_weight -= _weight(oldest)

    def checkpoint(self, last: int, viewpoint: int) -> tuple[int, State]:
        """The latest known state, up to entry `last`, that no ruling up to `viewpoint` undercut."""
        fallback = self._waymark(last, viewpoint)
        while last > fallback[0]:
            if moment := self.recent.get(last):
                if (reach := self.docket.reach(last, viewpoint)) > last:
                    return last, moment.state
            elif row := self.snapshots.latest(last):
                last = row[0] // SPAN
                reach = self.docket.reach(last, viewpoint)
                if reach > last >= fallback[0] and (state := self.snapshots.unpack(row)):
                    return last, state
            else:
                break
            last = min(reach, last) - 1
        return fallback

    def _waymark(self, last: int, viewpoint: int) -> tuple[int, State]:
        for number, seen, state in sorted(self.waymarks.copy(), key=lambda mark: -mark.number):
            if number <= last and seen <= viewpoint and self.docket.reach(seen, viewpoint) > number:
                return number, state
        return 0, State()

    @property
    def weight(self) -> int:
        """About the bytes that it holds."""
        docket = 2500 * len(self.docket.rulings) + 1000 * len(self.docket.disputes)
        rulings = 10_000 * self._ruling.cache_info().currsize
        return docket + rulings + self._recent_weight + self.landmarks.weight + self.indexes.weight


def _weight(moment: Moment) -> int:
    # States share their sheets, so each costs little more than its dictionaries.
    return 3000 + 1000 * len(moment.entry.events) + 50 * things_in(moment.state)


def things_in(state: State) -> int:
    sheets = len(state.characters) + len(state.vehicles) + len(state.units)
    return sheets + len(state.missions) + len(state.rolls) + len(state.deeds)
