"""Where each entry is told: in a mission, in a firefight, or between them. Each has one place."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from projections.base.reading import Reading, is_struck, unstruck
from projections.indexes.firefights import Firefights
from projections.indexes.index import index_of
from projections.log.chronology import Chronology


class Chapter(NamedTuple):
    kind: Literal["missions", "engagements", "between"]
    opening: int  # The briefing, the firefight's first entry, or the first of what lies between.
    numbers: Sequence[int]  # In the order told.


class Outline:
    """The story as of one reading. It is made from an index, and fetches no entry."""

    def __init__(self, r: Reading) -> None:
        self.r, self.threads = r, index_of(r).threads
        self.firefights = Firefights(r)

    @cached_property
    def chronology(self) -> Chronology:
        return Chronology(self.r)

    def home(self, number: int) -> int:
        """The opening of the mission or firefight that an entry is told in; 0 if in neither."""
        r, threads = self.r, self.threads
        if (mission := threads.missions[number]) and not is_struck(r, mission):
            return mission
        if not mission and (fight := self.firefights.at(root := threads.roots[number])):
            return 0 if root in self.chronology.places else fight  # An old award is of no fight.
        meanwhile = 0 if mission else threads.meanwhile[number]
        return 0 if is_struck(r, meanwhile) else meanwhile

    def action(self, opening: int, first: int = 1, last: int | None = None) -> Chapter:
        """A mission or firefight, or its part in those entries. Answers follow what they answer."""
        threads, last = self.threads, self.r.head if last is None else last
        found: Iterable[int] = threads.of_mission(opening, last)
        if fight := self.firefights.at(opening) == opening:
            end = self.firefights.conclusion(opening) or self.r.head
            roots = [n for n in range(opening, end + 1) if threads.roots[n] == n]
            found = chain(roots, *(threads.answers(root, last) for root in roots))
        own = (n for n in found if first <= n <= last and self._told(n) and self.home(n) == opening)
        numbers = sorted(own, key=lambda number: (threads.beats[number], number))
        return Chapter("engagements" if fight else "missions", opening, numbers)

    def firefights_in(self, briefing: int) -> list[int]:
        """The openings of the firefights that its party was in while the mission was in play."""
        threads, r = self.threads, self.r
        during = threads.of_mission(briefing, r.head)
        theirs = (n for n in during if threads.names_a_sheet[n] and threads.told[n])
        homes = {self.home(n) for n in theirs if not (threads.missions[n] or is_struck(r, n))}
        return sorted(home for home in homes if home and self.firefights.at(home) == home)

    def begun(self, first: int, last: int) -> Iterator[Chapter]:
        """The chapters that begin in these entries, each whole."""
        for home, numbers in self._runs(first, last, only_openings=True):
            yield self.action(home) if home else Chapter("between", numbers[0], numbers)

    def played(self, first: int, last: int) -> Iterator[Chapter]:
        """What these entries add to any chapter, and no more."""
        for home, numbers in self._runs(first, last, only_openings=False):
            yield (
                self.action(home, first, last) if home else Chapter("between", numbers[0], numbers)
            )

    def reported(self, first: int, last: int) -> list[Chapter]:
        """What was played elsewhere, after any of these entries and before the next."""
        places, chapters = self.chronology.places, list[Chapter]()
        within = (number for number, place in places.items() if first <= place.after <= last)
        for number in unstruck(self.r, within):
            if (home := self.home(number)) == number:
                chapters.append(self.action(number))
            elif home not in places:
                chapters.append(Chapter("between", number, [number]))
        return chapters

    def _runs(
        self, first: int, last: int, *, only_openings: bool
    ) -> Iterator[tuple[int, list[int]]]:
        """Each action where it is first met, and the entries that come between two of them."""
        met: set[int] = set()
        between: list[int] = []
        for number in filter(self._told, range(first, last + 1)):
            if ((home := self.home(number)) or number) in self.chronology.places:
                continue  # It is told where its date puts it.
            if not home:
                between.append(number)
            elif home not in met and (home == number or not only_openings):
                if between:
                    yield 0, between
                met.add(home)
                between = []
                yield home, []
        if between:
            yield 0, between

    def _told(self, number: int) -> bool:
        if not self.threads.told[number]:
            return False
        return not is_struck(self.r, number) or bool(self.struck_by(number))

    def struck_by(self, number: int) -> int | None:
        """The ruling that undid this very entry, if it gave a reason. A slip leaves no trace."""
        docket = self.r.docket
        if (revision := docket.revision(number, self.r.head)) and revision.status == "struck":
            ruled = docket.rulings.get(revision.by)
            return revision.by if ruled and ruled.entry == number and ruled.reason else None
        return None
