"""A campaign's index in memory: made on first use, caught up when read, and let go when idle."""

from collections.abc import Callable, Iterator
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple, Protocol, Self

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.model.state import State


class _View(Protocol):
    head: int

    def before(self, number: int) -> Self: ...
    def walk(self, first: int) -> Iterator[tuple[Entry, State]]: ...


class _Reached(NamedTuple):
    index: Any
    shelf: Shelf
    head: int


class GrowingIndex:
    def __init__(self) -> None:
        self._lock = Lock()
        self._reached: _Reached | None = None
        self._used = monotonic()

    def up_to(self, view: _View, kind: Callable[[Shelf, Any], Any]) -> Any:
        self._used = monotonic()
        if (reached := self._reached) and reached.head >= view.head:
            return reached.index
        with self._lock:
            shelf = Shelf()
            index, shelf, head = self._reached or (kind(shelf, view.before(1)), shelf, 0)
            for entry, state in view.walk(head + 1):
                try:
                    index.add(entry, state)
                except BaseException:
                    self._reached = None  # It may hold half of an entry.
                    raise
                self._reached = _Reached(index, shelf, entry.number)
        return index

    def drop_if_unused_since(self, moment: float) -> None:
        if self._used < moment:
            self._reached = None

    @property
    def weight(self) -> int:
        return reached.shelf.weight if (reached := self._reached) else 0
