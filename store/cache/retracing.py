"""Going through a log as the table saw it, in a time that no number of rulings makes quadratic.

The true state after a ruling is its snapshot, or else a fold from the entry that it reached. Where
such folds would cost too much, the walk goes on with `TracksFromRulings` and leaves no snapshots.
"""

from collections.abc import Iterator
from typing import Protocol

from domain.audit.replay import REPLAYS, SHORT
from domain.campaign import state_after
from domain.engine.entries import Entry
from domain.engine.revisions import Past
from domain.model.state import State
from store.cache.history import History
from store.cache.tracks_from_rulings import TracksFromRulings
from store.streams.snapshots import SPACING, changes_the_past


class _View(Past, Protocol):
    def at(self, number: int) -> Past: ...


def retrace(
    view: _View, history: History, first: int, *, keeping: bool = False
) -> Iterator[tuple[Entry, State]]:
    """Each entry from `first` on, with a state after it whose tracks are what the table saw."""
    if first > view.head:
        return
    before = view.at(first - 1).state if first > 1 else State()
    told: TracksFromRulings | None = None  # Set while `before` is not a true state.
    folds = _Folds(view, REPLAYS if keeping else 0)
    for entry in view.entries(first, view.head):
        number, after = entry.number, None
        if ruled := changes_the_past(entry):
            folds.undercut(number)
        if known := history.recent.get(number):
            after, told = known.state, None
        elif not (ruled or told):
            after = state_after(before, entry)
        elif ruled and (kept := history.snapshots.nearest(number, view.docket, number, number - 1)):
            after, told = kept.state, None
        elif not (ruled and folds.afford(number)):
            told = told or TracksFromRulings(view)
            after = told.after(before, entry)
        if after is None:
            after, told = view.at(number).state, None
        if not told and (ruled or number % SPACING == 0):
            folds.passed(number)
            if keeping and not ruled:  # The fold after a ruling leaves its own.
                history.snapshots.keep(entry, after)
        yield entry, after
        before = after


class _Folds:
    """What the fold after each ruling would cost, in entries, and whether it is worth that."""

    def __init__(self, view: Past, replays: int) -> None:
        self._docket, self._head, self._replays = view.docket, view.head, replays
        self._sound = [0]  # The snapshots so far that no ruling has reached behind.
        self._spent = 0

    def passed(self, snapshot: int) -> None:
        self._sound.append(snapshot)

    def undercut(self, ruling: int) -> None:
        reach = max(1, self._docket.reach(ruling - 1, ruling))
        while self._sound[-1] >= reach:
            self._sound.pop()

    def afford(self, ruling: int) -> bool:
        cost = ruling - self._sound[-1]
        last = self._docket.reach(ruling, self._head) > self._head  # The present stands on it.
        if cost <= SHORT or last:
            return True
        if self._spent + cost > self._replays * ruling:
            return False
        self._spent += cost
        return True
