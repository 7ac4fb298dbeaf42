"""A campaign's projections in memory: built on first use, and let go when idle."""

from collections.abc import Callable, Iterable
from threading import Lock
from time import monotonic
from typing import Any, TypeVar

T = TypeVar("T")

# From an entry's number, the arguments of an index's `add` for it and each one after.
Feed = Callable[[int], Iterable[tuple[Any, ...]]]


class _Growing:
    def __init__(self, kind: type[Any]) -> None:
        self._kind = kind
        self._lock = Lock()
        self.reached: tuple[Any, int] = (kind(), 0)
        self.used = monotonic()

    def up_to(self, head: int, feed: Feed) -> Any:
        self.used = monotonic()
        index, number = self.reached
        if number >= head:
            return index
        with self._lock:
            index, number = self.reached
            for step in feed(number + 1):
                try:
                    index.add(*step)
                except BaseException:
                    self.reached = (self._kind(), 0)  # It may hold half of an entry.
                    raise
                number += 1
                self.reached = (index, number)
        return index


class Indexes:
    def __init__(self) -> None:
        self._kinds: dict[type[Any], _Growing] = {}

    def up_to(self, kind: type[T], head: int, feed: Feed) -> T:
        growing = self._kinds.get(kind) or self._kinds.setdefault(kind, _Growing(kind))
        index: T = growing.up_to(head, feed)
        return index

    def drop_unused_since(self, moment: float) -> None:
        for kind, growing in self._kinds.copy().items():
            if growing.used < moment:
                self._kinds.pop(kind, None)

    @property
    def weight(self) -> int:
        return sum(getattr(each.reached[0], "weight", 0) for each in self._kinds.copy().values())
