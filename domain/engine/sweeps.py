"""A ruling's passes over later play, which can stop after any entry and go on from there.

A ruling on an old entry takes seconds. So it is attempted again and again, a stride further each
time, and the table plays on in between. What a preview has worked out serves the ruling itself.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol, Self

from domain.engine.revisions import Past, Version, current

# Stands for a ruling's own number while it is worked out, since other entries may come first.
PENDING = 2**40


class Unfinished(Exception):
    """The attempt has gone its stride. Nothing is decided yet: make it again."""

    def __init__(self, share: float) -> None:
        self.share = share  # Of the work that is done, from 0 to 1.


class Sweep(ABC):
    """Two sweeps with equal `aim` come to the same result on the same log."""

    def __init__(self, first: int, aim: object) -> None:
        self.first, self.reached, self.aim = first, first - 1, aim

    @abstractmethod
    def take(self, past: Past, version: Version) -> None:
        """Take in the next entry, as the rulings so far have left it."""

    @abstractmethod
    def copy(self) -> Self:
        """One that goes on from here by itself."""

    def run(self, past: Past) -> Self:
        """Go to the end of the log at once."""
        for entry in past.entries(self.reached + 1, past.head):
            self.take(past, current(past, entry))
            self.reached = entry.number
        return self


class Workings(Protocol):
    """The sweeps that are under way in one campaign."""

    def is_deep(self, first: int, head: int) -> bool:
        """Whether a sweep from that entry takes more than one stride."""

    def finished(self, past: Past, sweeps: Sequence[Sweep]) -> list[Sweep]:
        """Copies of these that have come to the head. Until they have, it raises `Unfinished`."""
