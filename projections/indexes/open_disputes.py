"""The disputes that wait for a ruling."""

from typing import NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.engine.revisions import Disputed, Docket, Ruled


class DisputeStanding(NamedTuple):
    entry: int
    dispute: int
    settled_by: int  # The ruling, or 0 while the dispute is open.


class Unsettled:
    def __init__(self, shelf: Shelf, docket: Docket) -> None:
        self._docket, self._standings = docket, shelf.series(DisputeStanding)
        self._last_answer: tuple[int, tuple[int, ...]] = 0, ()  # With the rows that it was made of.
        self._recalled = False  # Only the writer needs these two, and makes them from the series.
        self._open: dict[int, set[int]] = {}  # By the entry disputed.
        self._settled: dict[int, list[int]] = {}  # By the ruling that closed them.

    def at(self, head: int) -> tuple[int, ...]:
        """Those that were open after that entry, oldest first."""
        rows, (answered_for, disputes) = self._standings.length_at(head), self._last_answer
        if rows != answered_for:
            disputes = tuple(each for each, ruling in self._settlements(head).items() if not ruling)
            self._last_answer = rows, disputes
        return disputes

    def _settlements(self, head: int) -> dict[int, int]:
        column = self._standings.column
        return dict(zip(column(1, head), column(2, head), strict=True))

    def add(self, entry: Entry) -> None:
        number, lead = entry.number, entry.events[0]
        if type(lead) is not Disputed and type(lead) is not Ruled:
            return
        if not self._recalled:
            self._recalled = True
            for dispute, ruling in self._settlements(number).items():
                self._file(dispute, ruling)
        for dispute in sorted(self._at_stake(lead)) if type(lead) is Ruled else (number,):
            self._file(dispute, ruling := self._docket.settlement(dispute, number) or 0)
            self._standings.add(DisputeStanding(number, dispute, ruling))

    def _at_stake(self, ruled: Ruled) -> set[int]:
        """The open disputes that a ruling may close, and those that it may open again."""
        docket, revised = self._docket, [revision.entry for revision in ruled.revisions]
        entries = {ruled.entry, *revised}
        reopened = [dispute for number in revised for dispute in self._settled.pop(number, ())]
        for brought_back in (docket.rulings[n] for n in revised if n in docket.rulings):
            entries.update((brought_back.entry, *(r.entry for r in brought_back.revisions)))
        entries.update([docket.disputes[n].entry for n in entries if n in docket.disputes])
        return {*reopened, *(dispute for n in entries for dispute in self._open.get(n, ()))}

    def _file(self, dispute: int, ruling: int) -> None:
        others = self._open.setdefault(self._docket.disputes[dispute].entry, set())
        if ruling:
            others.discard(dispute)
            self._settled.setdefault(ruling, []).append(dispute)
        else:
            others.add(dispute)
