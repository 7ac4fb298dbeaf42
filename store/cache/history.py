"""What all the views of one campaign share: its docket, recent entries and checkpoints."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from domain.campaign import Campaign
from domain.engine.entries import GENESIS, Entry
from domain.engine.erasable import play_after
from domain.engine.revisions import Docket
from domain.model.state import State
from store.cache.growing_index import GrowingIndex
from store.cache.workings import KeptWorkings
from store.repository import RULINGS, CampaignRepository
from store.streams.entries import EntryLog
from store.streams.event_index import EventIndex, read_docket
from store.streams.ids import end_of
from store.streams.refolds import Refolds
from store.streams.rewrites import Generation
from store.streams.snapshots import SPACING, Snapshots
from store.streams.stored_sweeps import StoredSweeps

RECENT = 128  # entries kept in memory, each with the state after it
CHECKPOINTS = 16
LONG_FOLD = 300  # entries


class EntryAndState(NamedTuple):
    """An entry, and the state as the table saw it just after."""

    entry: Entry
    state: State


class Checkpoint(NamedTuple):
    """The fold of the entries up to `number`, as the rulings up to entry `ruling` left them."""

    number: int
    ruling: int
    state: State


class History:
    """It only grows, by one writer at a time; readers bound themselves by their own head."""

    def __init__(
        self,
        repository: CampaignRepository,
        stream: UUID,
        head: int,
        docket: Docket | None = None,
        generation: Generation | None = None,
    ) -> None:
        assert repository.snapshot_store
        database = repository.event_store.database
        self.generation = generation = generation or Generation(database, stream)
        self.id, self.repository = str(stream), repository
        self.log = log = EntryLog(repository.event_store, stream)
        self.snapshots = Snapshots(repository.snapshot_store, log, generation)
        self.without_snapshots = CampaignRepository(repository.event_store)
        self.docket = docket or read_docket(log, head)
        self.refolds = Refolds(repository.snapshot_store, log, self.docket, generation)
        self.workings = KeptWorkings(StoredSweeps(database, log, generation))
        self.event_index = EventIndex(log, head)
        self.index = GrowingIndex(database, log)
        self.recent: dict[int, EntryAndState] = {}
        self.checkpoints: deque[Checkpoint] = deque(maxlen=CHECKPOINTS)
        self._ruling = lru_cache(RULINGS)(log.entry)
        self._recent_weight = 0
        self.header = lru_cache(RULINGS)(log.header)
        self._play = 0, GENESIS  # The hash of play up to an entry of format 1, which has none.

    def entry(self, number: int) -> Entry:
        if known := self.recent.get(number):
            return known.entry
        return self._ruling(number) if number in self.docket.rulings else self.log.entry(number)

    def play_up_to(self, number: int) -> str:
        """The hash of play, from the whole log. Only the first command after format 1 needs it."""
        reached, play = self._play if self._play[0] <= number else (0, GENESIS)
        for header, events in self.log.written(reached + 1, number):
            play = play_after(play, header, events)
        self._play = number, play
        return play

    def remember(self, entry: Entry, state: State) -> None:
        self.recent[entry.number] = EntryAndState(entry, state)
        self._recent_weight += _weight(entry, state)
        if oldest := self.recent.pop(entry.number - RECENT, None):
            self._recent_weight -= _weight(*oldest)

    def nearest(self, last: int, head: int) -> Campaign:
        """The latest known fold, up to entry `last`, that no ruling up to `head` undercut."""
        number, state = self._checkpoint(last, head)
        place = last if last in self.recent else last - 1  # A new entry is not yet remembered.
        while place > number and (known := self.recent.get(place)):
            if (reach := self.docket.reach(place, head)) > place:
                return Campaign(self.log.stream, end_of(place), known.state, self.docket)
            place = reach - 1
        if stored := self.snapshots.nearest(last, self.docket, head, after=number):
            number, state = stored.head, stored.state
        if last - number > SPACING:
            number, state = self.refolds.nearest(last, head, after=number) or (number, state)
        return Campaign(self.log.stream, end_of(number), state, self.docket)

    def note_fold(self, start: int, last: int, head: int, state: State) -> None:
        """Keep what a fold has come to, if it lies behind a ruling and was a long one."""
        if last - start > LONG_FOLD and (ruling := self.docket.last_reaching(last, head)):
            self.refolds.keep(ruling, {last: state})

    def _checkpoint(self, last: int, head: int) -> tuple[int, State]:
        for number, ruling, state in sorted(self.checkpoints.copy(), key=lambda c: -c.number):
            if number <= last and ruling <= head and self.docket.reach(ruling, head) > number:
                return number, state
        return 0, State()

    @property
    def weight(self) -> int:
        """About the bytes that it holds."""
        docket = 2500 * len(self.docket.rulings)
        docket += 1000 * len(self.docket.disputes) + 2000 * len(self.docket.corrections)
        docket += sum(300 * len(each.remains) for each in self.docket.erasures.values())
        rulings = 10_000 * self._ruling.cache_info().currsize
        indexes = self.event_index.weight + self.index.weight + self.workings.weight
        return docket + rulings + self._recent_weight + indexes


def _weight(entry: Entry, state: State) -> int:
    # States share their sheets, so each costs little more than its dictionaries.
    return 3000 + 1000 * len(entry.events) + 50 * things_in(state)


def things_in(state: State) -> int:
    sheets = len(state.characters) + len(state.vehicles) + len(state.units)
    return sheets + len(state.missions) + len(state.rolls) + len(state.deeds) + len(state.attacks)
