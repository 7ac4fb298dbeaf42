"""Every change to a track, as the table saw it, and the changes of each sheet."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from domain.base.series import Series, Shelf
from domain.engine.entries import Entry
from domain.model.own_tracks import holders, own_moves
from domain.model.sheets import Sheet
from domain.model.state import State
from domain.model.tracks import TRACKS, reading
from projections.base.reading import Reading


class TrackMoved(NamedTuple):
    entry: int
    target: str
    track: str
    before: int
    after: int


class ChangePlace(NamedTuple):
    entry: int
    place: int  # Among all the changes.


class TrackChanges:
    def __init__(self, shelf: Shelf, start: Reading) -> None:
        self._shelf, self._start = shelf, start
        self.all = shelf.series(TrackMoved)

    def of(self, id: str) -> Series[ChangePlace]:
        return self._shelf.series(ChangePlace, id)

    def add(self, entry: Entry, state: State) -> None:
        for moved in (*self._moves(entry.number, state), *self._own_moves(entry.number, state)):
            self.of(moved.target).add(ChangePlace(entry.number, len(self.all)))
            self.all.add(moved)

    @cached_property
    def _last_seen(self) -> dict[str, Sheet]:
        """A sheet stays when its creation is struck, so that its rows go on if it comes back."""
        return self._start.state.sheets()

    def _moves(self, number: int, state: State) -> Iterator[TrackMoved]:
        seen = self._last_seen
        for sheets in (state.characters, state.vehicles, state.units):
            for id, sheet in sheets.items():
                if (was := seen.get(id)) is not sheet:
                    seen[id], was = sheet, was or self._when_struck(sheet)
                    for track in TRACKS[type(sheet)]:
                        if (before := reading(was, track)) != (after := reading(sheet, track)):
                            yield TrackMoved(number, id, track, before, after)

    @cached_property
    def _last_state(self) -> State:
        return self._start.state

    def _own_moves(self, number: int, state: State) -> Iterator[TrackMoved]:
        before, self._last_state = self._last_state, state
        same_rules = before.rulebook is state.rulebook
        for id in holders(state) if state.rulebook.tracks else ():
            if not (same_rules and id != state.id and before.find(id) is state.find(id)):
                yield from (TrackMoved(number, id, *move) for move in own_moves(before, state, id))

    def _when_struck(self, sheet: Sheet) -> Sheet:
        """One that was gone at the start, as it was last seen. A new one is its own past."""
        if sheet.born > (r := self._start).head:
            return sheet
        rulings = (n for n, _ in reversed(r.docket.revisions.get(sheet.born, ())) if n <= r.head)
        return next(filter(None, (r.at(n - 1).state.find(sheet.id) for n in rulings)), sheet)
