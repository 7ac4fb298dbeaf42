"""The sweeps of deep rulings that are under way, kept from one attempt to the next."""

from collections import deque
from collections.abc import Sequence
from threading import Lock
from time import monotonic

from domain.engine.revisions import Past, current
from domain.engine.sweeps import Sweep, Unfinished
from store.streams.stored_sweeps import StoredSweeps

STRIDE = 500  # entries
MOST_SWEEPS = 16
# A ruling that lands meanwhile sets a sweep back to before its entry, which is seldom far. So
# spares are kept of its last two strides.
_SPARES_A_STRIDE = 8


class _UnderWay:
    def __init__(self, stages: Sequence[Sweep], head: int, stride: int) -> None:
        self.sweep, self._head = stages[-1], head  # The rulings up to that head are in it.
        self._spares = deque(stages[:-1], maxlen=2 * _SPARES_A_STRIDE)
        self._stride = stride
        self.unstored = 0  # The entries that it has taken since it was last stored.

    @property
    def stages(self) -> list[Sweep]:
        """The sweep, after one spare from a little way back."""
        return [*list(self._spares)[-3:-2], self.sweep]

    def fit(self, past: Past, fresh: Sweep) -> None:
        """Go back, if need be, to before all that reads otherwise at this head."""
        earlier, later = sorted((self._head, past.head))
        sound = min(past.docket.reach(earlier, later) - 1, past.head)
        self._head = past.head
        while self._spares and self._spares[-1].reached > sound:
            self._spares.pop()
        if self.sweep.reached > sound or sound < fresh.first:
            self.sweep = self._spares[-1].copy() if self._spares else fresh

    def took(self, number: int) -> None:
        self.sweep.reached = number
        self.unstored += 1
        if (
            not number % (self._stride // _SPARES_A_STRIDE)
            and self._head - number < 2 * self._stride
        ):
            self._spares.append(self.sweep.copy())


class KeptWorkings:
    """No thread works for them: a sweep that nobody asks for any more goes no further."""

    def __init__(self, stored: StoredSweeps, stride: int = STRIDE) -> None:
        self._stored = stored
        self._stride, self._lock, self._used = stride, Lock(), 0.0
        self._under_way: list[_UnderWay] = []  # The latest asked for comes last.

    def is_deep(self, first: int, head: int) -> bool:
        return head - first >= self._stride

    def finished(self, past: Past, sweeps: Sequence[Sweep]) -> list[Sweep]:
        with self._lock:
            self._used = monotonic()
            wanted = [self._find(past, sweep) for sweep in sweeps]
            try:
                reached = self._stride_on(past, wanted)
            except BaseException:  # They may hold half of an entry.
                self._under_way = [each for each in self._under_way if each not in wanted]
                raise
            if reached < past.head:
                first = min(sweep.first for sweep in sweeps)
                raise Unfinished((reached - first) / (past.head - first))
            for each in wanted:
                if each.unstored > self._stride:
                    self._stored.keep(each.stages, past.head)
                    each.unstored = 0
            return [each.sweep.copy() for each in wanted]

    def _find(self, past: Past, fresh: Sweep) -> _UnderWay:
        found = next((each for each in self._under_way if each.sweep.aim == fresh.aim), None)
        if not found:
            stages, head = self._stored.find(fresh, past.head) or ([fresh], past.head)
            found = _UnderWay(stages, head, self._stride)
        found.fit(past, fresh)
        others = [each for each in self._under_way if each is not found]
        self._under_way = [*others, found][-MOST_SWEEPS:]
        return found

    def _stride_on(self, past: Past, wanted: list[_UnderWay]) -> int:
        """Take the hindmost a stride further. Those that are level share the reading."""
        start = min(each.sweep.reached for each in wanted)
        last = min(start + self._stride, past.head)
        for entry in past.entries(start + 1, last):
            version = current(past, entry)
            for each in wanted:
                if each.sweep.reached < entry.number:
                    each.sweep.take(past, version)
                    each.took(entry.number)
        return last

    def drop(self) -> None:
        """Let go of all, here and in the database, as when a deep ruling has landed."""
        self._stored.drop()
        self._under_way = []

    def drop_if_unused_since(self, moment: float) -> None:
        if self._used < moment:
            self._under_way = []

    @property
    def weight(self) -> int:
        return 2**20 * len(self._under_way)
