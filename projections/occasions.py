"""The missions and engagements that stand, as what an entry or an award can belong to."""

from bisect import bisect_left
from heapq import nlargest
from typing import NamedTuple

from domain.engine.revisions import title_of
from domain.missions.briefings import MissionBriefed
from domain.moves.engagements import EngagementClosed, EngagementOpened
from projections.base.reading import Reading, is_struck, unstruck
from projections.indexes.labels import Labels, bearing


class Occasion(NamedTuple):
    entry: int
    id: str
    title: str


def _standing(r: Reading, kind: type[MissionBriefed | EngagementOpened]) -> list[Occasion]:
    return [
        Occasion(number, opened.id, title_of(r, number, opened.title))
        for number, opened in r.landmarks(kind)
        if not is_struck(r, number)
    ]


def latest(r: Reading, limit: int) -> list[Occasion]:
    """The newest comes first."""
    return nlargest(limit, [*_standing(r, MissionBriefed), *_standing(r, EngagementOpened)])


class Occasions:
    """Which of them an entry belongs to."""

    def __init__(self, r: Reading) -> None:
        self._r, self._labels = r, r.index(Labels)
        self._fights = _standing(r, EngagementOpened)
        self._ends: dict[int, int | None] = {}

    def of(self, number: int) -> str | None:
        """Its mission, or else the engagement that was open."""
        if mission := self._labels.scope(number).mission:
            return mission
        fight = self.fight_at(number)
        return fight.id if fight else None

    def fight_at(self, number: int) -> Occasion | None:
        if not (earlier := bisect_left(self._fights, number, key=lambda fight: fight.entry)):
            return None
        fight = self._fights[earlier - 1]
        return fight if number < (self.end_of(fight) or number + 1) else None

    def end_of(self, fight: Occasion) -> int | None:
        """Engagements that stand never overlap, so the next one to be closed is this one."""
        if fight.entry not in self._ends:
            r = self._r
            later = unstruck(r, bearing(r, ("kind", "conclusion"), after=fight.entry))
            apart = (n for n in later if not self._labels.scope(n).mission)  # Saves fetching them.
            closings = (n for n in apart if type(r.entry(n).events[0]) is EngagementClosed)
            self._ends[fight.entry] = next(closings, None)
        return self._ends[fight.entry]
