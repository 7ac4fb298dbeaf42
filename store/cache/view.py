"""A campaign as the table saw it just after one entry, and the folds that find its state."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import TypeVar

from domain.base.refusals import Invalid, Refusal
from domain.engine.context import no_entry
from domain.engine.entries import Entry, Header, StoredEvents
from domain.engine.events import Event
from domain.engine.revisions import Docket, current, fold
from domain.model.state import State
from store.cache.checkpoints import Moment, Timeline
from store.streams.entries import unreadable
from store.streams.snapshots import SPACING, is_due, is_turning_point

E = TypeVar("E", bound=Event)
T = TypeVar("T")


class View:
    """An immutable handle: whatever is recorded after `head`, its answers stay the same."""

    __slots__ = ("_header", "_state", "_timeline", "head")

    def __init__(self, timeline: Timeline, head: int) -> None:
        self._timeline = timeline
        self.head = head
        moment = timeline.recent.get(head)
        self._header = moment.entry.header if moment else None
        self._state = moment.state if moment else None

    @property
    def id(self) -> str:
        return self._timeline.id

    @property
    def docket(self) -> Docket:
        return self._timeline.docket

    @property
    def header(self) -> Header:
        if self._header is None:
            self._header = self._timeline.log.header(self.head)
        return self._header

    @property
    def etag(self) -> str:
        return f'"{self.head}-{self.header["hash"][:16]}"'

    @property
    def state(self) -> State:
        if self._state is None:
            self._state = self._fold_to(self.head)
        return self._state

    def at(self, number: int) -> View:
        if not 1 <= number <= self.head:
            raise Invalid(
                "outside-log",
                "The log runs from entry #1 to #{head}. Ask for a moment within it.",
                head=self.head,
            )
        return self if number == self.head else View(self._timeline, number)

    def at_time(self, time: datetime) -> View:
        """The view after the last entry recorded by that time, taken as UTC if it has no zone."""

        def time_of(number: int) -> datetime:
            return datetime.fromisoformat(self.at(number).header["time"])

        time = time if time.tzinfo else time.replace(tzinfo=UTC)
        if number := bisect_right(range(1, self.head + 1), time, key=time_of):
            return self.at(number)
        raise Invalid(
            "outside-log",
            "The campaign began at {time}. Ask for a moment since then.",
            time=self.at(1).header["time"],
        )

    def entry(self, number: int) -> Entry:
        if not 1 <= number <= self.head:
            raise no_entry(number, self.head)
        return self._timeline.entry(number)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        first, last = max(first, 1), min(last, self.head)
        remembered: list[Entry] = []
        while last >= first and (moment := self._timeline.recent.get(last)):
            remembered.append(moment.entry)
            last -= 1
        yield from self._timeline.log.entries(first, last)
        yield from reversed(remembered)

    def pick(self, numbers: Iterable[int]) -> list[Entry]:
        """These entries as first written, in the order asked."""
        wanted = list(numbers)
        found: dict[int, Entry] = {}
        for number in wanted:
            if not 1 <= number <= self.head:
                raise no_entry(number, self.head)
            if moment := self._timeline.recent.get(number):
                found[number] = moment.entry
        for entry in self._timeline.log.pick(sorted(set(wanted) - found.keys())):
            found[entry.number] = entry
        return [found[number] for number in wanted]

    def written(self) -> Iterator[tuple[Header, StoredEvents]]:
        """Every entry with its events as the bytes first written."""
        return self._timeline.log.written(1, self.head)

    def is_taken(self, id: str) -> bool:
        return self._timeline.landmarks.is_taken(id, self.head)

    def landmarks(self, kind: type[E]) -> list[tuple[int, E]]:
        return self._timeline.landmarks.of(kind, self.head)

    def state_before(self, number: int) -> State:
        """The fold of the entries before `number` that stand at `head`."""
        return self.state if number > self.head else self._fold_to(number - 1)

    def walk(self, first: int) -> Iterator[tuple[Entry, State, State]]:
        """Each entry from `first` on, with the state as the table saw it just before and after."""
        if first > self.head:
            return
        before = self.at(first - 1).state if first > 1 else State()
        for entry in self.entries(first, self.head):
            moment = self._timeline.recent.get(entry.number)
            if moment:
                after = moment.state
            elif is_turning_point(entry):
                after = self.at(entry.number).state
            else:
                after = following(before, entry)
            yield entry, before, after
            before = after

    def index(self, kind: type[T]) -> T:
        """The campaign's one instance of a projection, caught up to this head or further."""

        def entries_alone(first: int) -> Iterator[tuple[Entry]]:
            return zip(self.entries(first, self.head), strict=True)

        feed = self.walk if getattr(kind, "needs_states", True) else entries_alone
        return self._timeline.indexes.up_to(kind, self.head, feed)

    def replay(self) -> State:
        """The state from the stored events alone, with no checkpoint used or left."""
        state = State()
        for entry in self._timeline.log.entries(1, self.head):
            self._fold(entry, state)
        return state

    def _fold_to(self, last: int) -> State:
        start, state = self._timeline.checkpoint(last, self.head)
        if start == last:
            return state
        state, keeping = state.copy(), True
        for entry in self.entries(start + 1, last):
            self._fold(entry, state)
            number = entry.number
            # Only where no later ruling reaches back is this what the table saw at the time.
            if keeping and is_due(entry) and self.docket.reach(number, self.head) > number:
                keeping = self._timeline.snapshots.keep(entry, state)
        return state

    def _fold(self, entry: Entry, state: State) -> None:
        try:
            if entry.number in self._timeline.docket.revisions:
                current(self, entry).fold(state)
            else:  # Nearly every entry: making a Version of each would slow every long fold.
                fold(entry.events, state, entry.number)
        except Refusal:
            raise
        except Exception as error:
            raise unreadable(entry.number) from error


def following(state: State, entry: Entry) -> State:
    """The state just after a new entry that leaves the past as it is."""
    after = state.copy()
    try:
        for event in entry.events:
            event.evolve(after, entry.number)
    except Exception as error:
        raise unreadable(entry.number) from error
    return after


def retrace(timeline: Timeline, head: int) -> Iterator[Moment]:
    """Live through a log that has no snapshots, and leave them where play would have."""
    for entry, _, after in View(timeline, head).walk(1):
        if entry.number % SPACING == 0:  # The fold at each turning point leaves its own.
            timeline.snapshots.keep(entry, after)
        yield Moment(entry, after)
