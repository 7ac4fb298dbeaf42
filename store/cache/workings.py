"""The sweeps of deep rulings that are under way, kept from one attempt to the next."""

from collections import deque
from collections.abc import Sequence
from operator import attrgetter
from threading import Lock
from time import monotonic

from domain.base.refusals import Unavailable
from domain.engine.dice import Key
from domain.engine.revisions import Past, current
from domain.engine.sweeps import Sweep, Unfinished
from store.streams.stored_sweeps import StoredSweeps

STRIDE = 500  # entries
MOST_SWEEPS = 16
ABANDONED_AFTER = 10.0  # Seconds since an unfinished sweep was last asked for.
# A ruling that lands meanwhile sets a sweep back to before its entry, which is seldom far. So
# copies are kept of its earlier stages, over its last two strides.
_STAGES_A_STRIDE = 8


class _UnderWay:
    """One sweep with its earlier stages, all as the rulings up to `head` have left the log."""

    def __init__(self, stages: Sequence[Sweep], head: int, stride: int) -> None:
        self.sweep, self.head, self._stride = stages[-1].copy(), head, stride
        self.earlier = deque(stages[:-1], maxlen=2 * _STAGES_A_STRIDE)
        self.unstored = 0  # The entries that it has taken since it was last stored.
        self.asked = 0.0

    def move_to(self, past: Past, fresh: Sweep) -> None:
        """Take it to another head, going back to before all that reads otherwise there."""
        sound = min(past.docket.reach(*sorted((self.head, past.head))) - 1, past.head)
        self.head, self.asked = past.head, monotonic()
        while self.earlier and self.earlier[-1].reached > sound:
            self.earlier.pop()
        if self.sweep.reached > sound or sound < fresh.first:
            self.sweep = self.earlier[-1].copy() if self.earlier else fresh

    def took(self, number: int) -> None:
        self.sweep.reached = number
        self.unstored += 1
        near_the_end = self.head - number < 2 * self._stride
        if near_the_end and not number % (self._stride // _STAGES_A_STRIDE):
            self.earlier.append(self.sweep.copy())

    def is_awaited(self) -> bool:
        return self.sweep.reached < self.head and monotonic() - self.asked < ABANDONED_AFTER


class KeptWorkings:
    """No thread works for them: a sweep that nobody asks for any more goes no further."""

    def __init__(self, stored: StoredSweeps, stride: int = STRIDE) -> None:
        self._stored = stored
        self._stride, self._lock, self._used = stride, Lock(), 0.0
        self._salt = (0, 0), ""  # The last that was asked for, with its key and index.
        self._under_way: list[_UnderWay] = []  # The latest asked for comes last.

    def is_deep(self, first: int, head: int) -> bool:
        return head - first >= self._stride

    def first_salt(self, key: Key, salt: str) -> str:
        draw = key.number, key.index
        if (known := self._salt)[0] != draw:
            self._salt = known = draw, self._stored.first_salt(*draw, salt)
        return known[1]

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
                    self._stored.keep([*list(each.earlier)[-3:-2], each.sweep], past.head)
                    each.unstored = 0
            return [each.sweep.copy() for each in wanted]

    def _find(self, past: Past, fresh: Sweep) -> _UnderWay:
        """None is taken back to an earlier head, since two callers could do that to each other."""
        alike = [each for each in self._under_way if each.sweep.aim == fresh.aim]
        if usable := [each for each in alike if each.head <= past.head]:
            self._under_way.remove(found := max(usable, key=attrgetter("head")))
        else:
            self._make_room()
            ahead = (([*each.earlier, each.sweep], each.head) for each in alike)
            stages, head = (
                next(ahead, None) or self._stored.find(fresh, past.head) or ([fresh], past.head)
            )
            found = _UnderWay(stages, head, self._stride)
        found.move_to(past, fresh)
        self._under_way.append(found)
        return found

    def _make_room(self) -> None:
        if len(self._under_way) < MOST_SWEEPS:
            return
        if not (idle := next((each for each in self._under_way if not each.is_awaited()), None)):
            raise Unavailable(
                "busy", "Too many old entries are being ruled on at once. Try again shortly."
            )
        self._under_way.remove(idle)

    def _stride_on(self, past: Past, wanted: list[_UnderWay]) -> int:
        """Take the sweep that is furthest behind a stride on, and any that it passes with it."""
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
        """Let go of all the sweeps, here and in the database."""
        self._stored.drop()
        self._under_way = []

    def drop_if_unused_since(self, moment: float) -> None:
        if self._used < moment:
            self._under_way = []

    @property
    def weight(self) -> int:
        return 2**20 * len(self._under_way)
