"""What can read otherwise now than it did at an earlier entry. Reports and sync both ask.

It errs on the side of too much, and the caller compares where that matters.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import chain, takewhile
from typing import Any, TypeVar

from domain.missions.past import MissionReported
from domain.roster.old_awards import AwardReported
from projections.base.paging import batches
from projections.base.reading import Reading, name_of, picked
from projections.base.sides import side_of
from projections.indexes.index import bearing, index_of
from projections.indexes.scopes import scope_of

Rows = Callable[[Reading, list[int]], Iterable[object]]  # One for each entry, in their order.
T = TypeVar("T")

_COMPARED_AT_A_TIME = 26  # A page of 100 looks at one row more, to know if it is the last.


class Since:
    """`then` is None for entry 0, when there was nothing."""

    def __init__(self, r: Reading, entry: int) -> None:
        self.now, self.entry = r, entry
        self.then = r.at(entry) if entry else None
        self._compared: dict[int, object] = {}

    @cached_property
    def renamed(self) -> dict[str, int]:
        """The sheets that go by another name, each with the entry that made it."""
        return self._with_another(name_of)

    @cached_property
    def turned(self) -> dict[str, int]:
        """Likewise, those that are on another side."""
        return self._with_another(side_of)

    def _with_another(self, fact: Callable[[Reading, str], str]) -> dict[str, int]:
        if not (then := self.then):
            return {}
        sheets = then.state.sheets() | self.now.state.sheets()
        born = {id: sheet.born for id, sheet in sheets.items() if sheet.born <= self.entry}
        return {id: born[id] for id in born if fact(then, id) != fact(self.now, id)}

    @cached_property
    def contested(self) -> set[int]:
        """The older entries that a dispute, ruling or correction has reached, however far round."""
        latest_first = reversed(list(self.now.docket.subjects))
        recent = takewhile(lambda number: number > self.entry, latest_first)
        return self._reached_from([number for number in recent if number <= self.now.head])

    @cached_property
    def blanked(self) -> set[int]:
        """The older entries that have shown words or a name which are erased since.

        They read alike at both moments now, so no comparison can find them.
        """
        r, docket = self.now, self.now.docket
        made = [each for n, each in docket.erasures.items() if self.entry < n <= r.head]
        if not (self.then and made):
            return set()
        # An entry also names whoever erased from it, who may be forgotten since.
        made += [
            docket.erasures[n]
            for each in made
            for n in map(int, each.remains)
            if n in docket.erasures
        ]
        worded = {number for each in made for number in each.erased}
        found = self._reached_from([*worded, *(int(n) for each in made for n in each.remains)])
        found.update(*(docket.about(number, self.entry) for number in worded))
        index = index_of(r)
        for opening in filter(None, map(index.openings.all.of, worded)):
            found.update(index.words.repeating(opening.id, self.entry))
        return found

    def _reached_from(self, waiting: list[int]) -> set[int]:
        docket, found = self.now.docket, set[int]()
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                waiting += filter(None, [docket.subjects.get(number)])
                if ruled := docket.rulings.get(number):
                    waiting += (revision.entry for revision in ruled.revisions)
        return {number for number in found if number <= self.entry}

    @cached_property
    def touched(self) -> set[int]:
        """Those, the moves whose options depend on the sheets, and all with a new name or side."""
        if not self.then:
            return set()
        choices = {*self.then.state.choices, *self.now.state.choices}
        found = (
            self.contested | self.blanked | {number for number in choices if number <= self.entry}
        )
        for id in self._retitled(self.then):
            found.update(index_of(self.now).words.repeating(id, self.entry))
        found.update(self._stirred_by_reports(self.then))
        return found.union(*map(self._naming, self.renamed | self.turned))

    def _stirred_by_reports(self, then: Reading) -> Iterator[int]:
        """A report explains a medal that a hero came with, and dates the awards that name it."""
        for hero in self.now.state.characters.values():
            if (was := then.state.characters.get(hero.id)) and was.untold != hero.untold:
                yield hero.born
        if self.contested and (awards := then.landmarks(AwardReported)):
            ids = {each.id for n, each in then.landmarks(MissionReported) if n in self.contested}
            yield from (number for number, award in awards if award.mission in ids)

    def _retitled(self, then: Reading) -> Iterator[str]:
        words = self.now.docket.words
        numbers = (
            number
            for number in self.contested
            if words(number, then.head).get("title") != words(number, self.now.head).get("title")
        )
        return filter(None, (entry.events[0].creates() for entry in picked(then, numbers).values()))

    def _naming(self, id: str) -> set[int]:
        """The entries that hold a sheet's id, and those whose present version a ruling holds."""
        found, rulings = (
            set(index_of(self.now).mentions.of(id, self.entry)),
            self.now.docket.rulings,
        )
        rewriting = (rulings[number] for number in found if number in rulings)
        return found.union([revision.entry for ruled in rewriting for revision in ruled.revisions])

    def missions(self) -> set[str]:
        """With every open one, whose next step depends on who can act."""
        older = sorted(self.touched.union(self._withdrawals()))
        newer = range(self.entry + 1, self.now.head + 1)
        return self.missions_of(chain(older, newer)).union(self.now.state.missions)

    def missions_of(self, numbers: Iterable[int]) -> set[str]:
        r, found = self.now, set[str]()
        for batch in batches(numbers):
            scopes = (scope_of(r.entry, e.events, e.header["follows"]) for e in r.pick(batch))
            found.update(scope.mission for scope in scopes if scope.mission)
        return found

    def _withdrawals(self) -> Iterator[int]:
        """Command passed by rank at each of them, which a ruling on an earlier award can change."""
        contested = picked(self.now, self.contested).values()
        if first := next((e.number for e in contested if e.header["kind"] == "award"), None):
            yield from bearing(self.now, ("kind", "withdrawal"), after=first, last=self.entry)

    @property
    def last_untouched(self) -> int:
        """Nothing up to this entry reads otherwise."""
        return min(self.touched, default=self.entry + 1) - 1

    def changed(
        self, numbers: Iterable[int], rows: Rows, anyway: Container[int] = ()
    ) -> Iterator[int]:
        """Those of these entries that are new, or whose rows differ, or are wanted `anyway`."""
        likely = (n for n in numbers if n > self.entry or n in self.touched or n in anyway)
        return self.differing(likely, rows, anyway)

    def differing(
        self, numbers: Iterable[int], rows: Rows, anyway: Container[int] = ()
    ) -> Iterator[int]:
        for batch in batches(numbers, _COMPARED_AT_A_TIME):
            same = set()
            old = [
                n for n in batch if n <= self.entry and n not in anyway and n not in self.blanked
            ]
            if self.then and old:
                pairs = zip(old, rows(self.then, old), rows(self.now, old), strict=True)
                for number, was, now in pairs:
                    if was == now:
                        same.add(number)
                    else:
                        self._compared[number] = now
            yield from (number for number in batch if number not in same)

    def shown(
        self, rows: Callable[[Reading, list[int]], Iterable[T]], numbers: list[int]
    ) -> list[T]:
        """The present rows of these entries. Those that were just compared are not made again."""
        known: dict[int, Any] = {n: self._compared.pop(n) for n in numbers if n in self._compared}
        others = [number for number in numbers if number not in known]
        known.update(zip(others, rows(self.now, others), strict=True))
        return [known[number] for number in numbers]
