"""A campaign as the table saw it just after one entry, and the folds that find its state."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from domain.base.refusals import Invalid
from domain.engine.context import no_entry
from domain.engine.entries import Entry, Header, StoredEvents
from domain.engine.events import Event
from domain.engine.revisions import Docket
from domain.engine.sweeps import Workings
from domain.model.state import State
from store.cache.growing_index import Kind
from store.cache.history import Checkpoint, History
from store.cache.retracing import retrace
from store.repository import catch_up
from store.streams.rewrites import Generation

E = TypeVar("E", bound=Event)


class View:
    """An immutable handle: whatever is recorded after `head`, its answers stay the same."""

    __slots__ = ("_header", "_history", "_state", "head")

    def __init__(self, history: History, head: int) -> None:
        self._history = history
        self.head = head
        known = history.recent.get(head)
        self._header = known.entry.header if known else None
        self._state = known.state if known else None

    @property
    def id(self) -> str:
        return self._history.id

    @property
    def docket(self) -> Docket:
        return self._history.docket

    @property
    def workings(self) -> Workings:
        return self._history.workings

    @property
    def header(self) -> Header:
        if self._header is None:
            self._header = self._history.log.header(self.head)
        return self._header

    @property
    def etag(self) -> str:
        """An earlier moment reads otherwise after each later erasure, so its tag names the last."""
        erasure = self.docket.last_erasure
        return f'"{self.head}-{self.header["hash"][:16]}{f"-{erasure}" * (erasure > self.head)}"'

    @property
    def generation(self) -> Generation:
        return self._history.generation

    def play(self) -> str:
        return (self.head and self.header.get("play")) or self._history.play_up_to(self.head)

    def header_of_erasure(self, number: int) -> Header:
        """It may be later than this moment, whose entries it has blanked all the same."""
        return self._history.header(number)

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
        return self if number == self.head else View(self._history, number)

    def before(self, number: int) -> View:
        """The view just before an entry. Before the first, it has no header."""
        return View(self._history, number - 1)

    def apart(self, head: int) -> View:
        """The campaign at any stored entry, opened anew so that it shares nothing with this."""
        return View(History(self._history.repository, self._history.log.stream, head), head)

    def entry(self, number: int) -> Entry:
        if not 1 <= number <= self.head:
            raise no_entry(number, self.head)
        return self._history.entry(number)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        first, last = max(first, 1), min(last, self.head)
        remembered: list[Entry] = []
        while last >= first and (known := self._history.recent.get(last)):
            remembered.append(known.entry)
            last -= 1
        yield from self._history.log.entries(first, last)
        yield from reversed(remembered)

    def pick(self, numbers: Iterable[int]) -> list[Entry]:
        """These entries as first written, in the order asked."""
        wanted = list(numbers)
        found: dict[int, Entry] = {}
        for number in wanted:
            if not 1 <= number <= self.head:
                raise no_entry(number, self.head)
            if known := self._history.recent.get(number):
                found[number] = known.entry
        for entry in self._history.log.pick(sorted(set(wanted) - found.keys())):
            found[entry.number] = entry
        return [found[number] for number in wanted]

    def written(self, first: int = 1) -> Iterator[tuple[Header, StoredEvents]]:
        """Each entry from `first` on, with its events as the bytes first written."""
        return self._history.log.written(first, self.head)

    def as_written(self, numbers: Sequence[int]) -> Iterator[tuple[Header, StoredEvents]]:
        return self._history.log.as_written(numbers)

    def containing(self, fragment: bytes, first: int) -> list[int]:
        return self._history.log.containing(fragment, first, self.head)

    def is_taken(self, id: str) -> bool:
        return self._history.event_index.is_taken(id, self.head)

    def landmarks(self, kind: type[E]) -> list[tuple[int, E]]:
        return self._history.event_index.of(kind, self.head)

    def state_before(self, number: int) -> State:
        """The fold of the entries before `number` that stand at `head`."""
        if number > self.head:
            return self.state
        state = self._fold_to(number - 1)
        if all(state is not each.state for each in self._history.checkpoints.copy()):
            self._history.checkpoints.append(Checkpoint(number - 1, self.head, state))
        return state

    def walk(self, first: int, last: int) -> Iterator[tuple[Entry, State]]:
        """Each of these entries, with a state after it whose tracks are what the table saw.

        Where deep rulings have no snapshots, nothing else in those states is sure.
        """
        return retrace(View(self._history, last), self._history, first)

    def index(self, kind: Kind, between: Callable[[], None] | None = None) -> Any:
        """The campaign's one index, caught up to this head and to the last erasure, or further."""
        erasure = self.docket.last_erasure
        view = View(self._history, erasure) if erasure > self.head else self
        return self._history.index.up_to(view, kind, between)

    @property
    def has_its_index(self) -> bool:
        """Whether the index is known to be at hand."""
        return self._history.index.is_near(self.head)

    def replay(self) -> State:
        """The state from the stored events alone, with no snapshot used or left."""
        return self._history.without_snapshots.at(self._history.log.stream, self.head).state

    def _fold_to(self, last: int) -> State:
        history = self._history
        start = history.nearest(last, self.head)
        if start.head == last:
            return start.state
        entries = self.entries(start.head + 1, last)
        state = catch_up(start, entries, self.head, history.entry, history.snapshots).state
        history.note_fold(start.head, last, self.head, state)
        return state


def make_snapshots(history: History, head: int) -> Iterator[Entry]:
    """Go through a log that has no snapshots, and leave those of play that are not too costly."""
    return (entry for entry, _ in retrace(View(history, head), history, 1, keeping=True))
