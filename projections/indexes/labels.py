"""For each label, such as a kind or a sheet, the numbers of the entries that bear it, in order."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import merge
from sys import intern
from typing import Literal, NamedTuple

from domain.base.series import Series, Shelf
from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Ruled, rewrites
from projections.indexes.members import THE_ADMIN
from projections.indexes.scopes import Scope, basis_of, changed_sheets, inherited, own_scope

Label = tuple[Literal["kind", "sheet", "mission", "status", "member", "heading"], str]

AWARDS: Label = ("heading", "award")
DEEDS: Label = ("heading", "deed")  # On each turn that has been one, by whichever throw.
KEYS: Label = ("heading", "key")
CEASEFIRES: Label = ("heading", "ceasefire")  # The conclusions of engagements.

_NEVER_LATE = ("kind", "mission", "member")  # No entry comes by one of these later.


class Labelled(NamedTuple):
    entry: int


class LabelledLate(NamedTuple):
    """An earlier entry comes by a label, through a ruling or a reroll."""

    entry: int
    bearer: int


class OwnScope(NamedTuple):
    """An entry's scope by its own events, and the entry that it answers."""

    entry: int
    sheets: str  # Their ids, with spaces between.
    mission: str
    basis: int


class _Bearers(NamedTuple):
    """The entries that bear one label, as of one head."""

    series: Series[Labelled]
    late: set[int]

    def bears(self, number: int) -> bool:
        return number in self.late or self.series.of(number) is not None

    def between(self, after: int, last: int, falling: bool) -> Iterator[int]:
        own = self.series.column(0, last, after, falling=falling)
        late = sorted((number for number in self.late if after < number <= last), reverse=falling)
        return merge(own, late, reverse=falling) if late else own


class Labels:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._scopes = shelf, shelf.series(OwnScope)

    def add(self, entry: Entry, own: Scope, left: Iterable[str]) -> None:
        """`left` are the sheets that the entry concerns without naming them."""
        number, header, events = entry
        basis, named = basis_of(header["follows"]), intern(" ".join(sorted(own.sheets)))
        self._scopes.add(OwnScope(number, named, intern(own.mission or ""), basis))
        sheets, mission = inherited(own, basis, self.as_written)
        self._label(("kind", header["kind"]), number, number)
        self._label(("member", header["member"] or THE_ADMIN), number, number)
        if mission:
            self._label(("mission", mission), number, number)
        if type(ruled := events[0]) is Ruled:
            self._file(number, sheets | changed_sheets(events), (), number)
            for revision in ruled.revisions:
                if revision.status != "standing":
                    self._label(("status", revision.status), revision.entry, number)
            for rewritten, version in rewrites(entry.events):
                self._file(rewritten.entry, own_scope(version).sheets, version, number)
        else:
            self._file(number, sheets.union(left), events, number)

    def _file(self, number: int, sheets: Iterable[str], events: Sequence[Event], now: int) -> None:
        for sheet in sheets:
            self._label(("sheet", sheet), number, now)
        for heading in {event.filed_under() or "" for event in events} - {""}:
            self._label(("heading", heading), events[0].rethrows() or number, now)

    def _label(self, label: Label, number: int, now: int) -> None:
        bearers = self._shelf.series(Labelled, *label)
        if number == now:
            bearers.add(Labelled(number))
        elif not bearers.of(number):
            self._shelf.series(LabelledLate, *label).add(LabelledLate(now, number))

    def scope(self, number: int, version: Sequence[Event] = ()) -> Scope:
        """As first written, unless the events of another version are given."""
        scope, basis = self.as_written(number)
        return inherited(own_scope(version) if version else scope, basis, self.as_written)

    def as_written(self, number: int) -> tuple[Scope, int]:
        """The entry's scope by its own events, and the entry that it answers."""
        _, sheets, mission, basis = self._scopes[number - 1]
        return Scope(_ids_in(sheets), mission or None), basis

    def bearing(
        self, labels: Sequence[Label], head: int, after: int, last: int, falling: bool
    ) -> Iterator[int]:
        each = (self._bearers(label, head) for label in labels)
        fewest, *others = sorted(each, key=lambda one: len(one.series) + len(one.late))
        numbers = fewest.between(after, min(last, head), falling)
        for bearers in others:
            numbers = filter(bearers.bears, numbers)
        return numbers

    def _bearers(self, label: Label, head: int) -> _Bearers:
        series = self._shelf.series
        late = () if label[0] in _NEVER_LATE else series(LabelledLate, *label).column(1, head)
        return _Bearers(series(Labelled, *label), set(late))


@lru_cache(maxsize=1024)
def _ids_in(sheets: str) -> frozenset[str]:
    return frozenset(sheets.split())
