"""Where reported missions and awards stand among the entries: by their dates, not their numbers."""

from collections.abc import Container, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from heapq import merge
from operator import itemgetter
from typing import NamedTuple

from domain.base.times import milliseconds
from domain.missions.past import MissionReported
from domain.roster.old_awards import AwardReported
from projections.base.dates import TypedDate, readings
from projections.base.reading import Reading, unstruck
from projections.indexes.index import bearing, index_of
from projections.indexes.labels import Label

_EARLIEST_ZONE = timedelta(hours=14)  # A day begins there so long before it does in UTC.
_UNDATED = TypedDate(0)


class Dates(NamedTuple):
    played_on: str | None
    date_in_game: str | None


class Place(NamedTuple):
    """An entry that is no report is `after` itself, with the rank 0."""

    after: int  # The last entry that was made before it was played.
    rank: int  # Among the reports, from 1.


class Chronology:
    """Reports go by the day of play, then by the date in the game, and then as they were entered.

    One that lacks either date is taken to have that of the report which was entered before it.
    """

    def __init__(self, r: Reading) -> None:
        self._r = r
        self.missions = dict(r.landmarks(MissionReported))  # By entry, struck or not.
        self.dates: dict[int, Dates] = {}  # The same, for the awards that are entries too.
        by_id = {mission.id: number for number, mission in self.missions.items()}
        beside: dict[int, int] = {}  # An award's mission, or the report that another puts right.
        reports = merge(self.missions.items(), r.landmarks(AwardReported), key=itemgetter(0))
        for number, report in reports:
            assert isinstance(report, MissionReported | AwardReported)
            corrected = r.docket.words(number, r.head).get("date_in_game", report.date_in_game)
            dates = Dates(report.played_on, corrected)
            other = report.instead_of if isinstance(report, MissionReported) else report.mission
            if (of := by_id.get(other or "", number)) < number:
                beside[number] = of
                if isinstance(report, AwardReported):
                    own = zip(dates, self.dates[of], strict=True)
                    dates = Dates(*(mine or its for mine, its in own))
            self.dates[number] = dates
        keys = _keys(self.dates, beside)
        ranked = enumerate(sorted(keys, key=keys.__getitem__), start=1)
        began = r.entry(1).header["time"][:10] if keys else ""
        self.places = {
            number: Place(self._before(day) if day > began else 0, rank)
            for rank, number in ranked
            for day in [keys[number][0]]
        }

    def _before(self, day: str) -> int:
        dawn = datetime.fromisoformat(day).replace(tzinfo=UTC) - _EARLIEST_ZONE
        return index_of(self._r).times.last_by(milliseconds(dawn), self._r.head) or 0

    def place(self, number: int) -> Place:
        return self.places.get(number) or Place(number, 0)

    def from_entry(self, first: int, reports: Container[int], *labels: Label) -> Iterator[int]:
        """These reports, and the other entries with the labels, from that entry's place on."""
        start = self.place(first)
        played = bearing(self._r, *labels, after=max(start.after - (not start.rank), 0))
        elsewhere = (n for n, place in self.places.items() if place >= start and n in reports)
        return merge((n for n in played if n not in self.places), elsewhere, key=self.place)

    def all_missions(self, after: int = 0) -> Iterator[int]:
        """The briefings and reports of the missions that stand, from the one after that entry."""
        reports = {number for number, mission in self.missions.items() if not mission.fight}
        found = self.from_entry(after, reports, ("kind", "briefing"))
        return unstruck(self._r, (number for number in found if number != after))

    def falls(self) -> dict[str, int]:
        """By hero: the report of the mission on which they last fell."""
        standing = unstruck(self._r, filter(self.missions.__contains__, self.places))
        return {hero: number for number in standing for hero in self.missions[number].fallen}


def _keys(
    reports: Mapping[int, Dates], beside: Mapping[int, int]
) -> dict[int, tuple[str, TypedDate, int]]:
    """What each report is sorted by. A year of two digits is in the century of its neighbours."""
    typed = {
        number: next(iter(readings(dates.date_in_game or "").values()), None)
        for number, dates in reports.items()
    }
    near = next((each.year for each in typed.values() if each and each.year >= 100), None)
    keys: dict[int, tuple[str, TypedDate, int]] = {}
    played, in_game = "", _UNDATED
    for number, dates in reports.items():
        entered = number
        if number in beside:
            played, in_game, entered = keys[beside[number]]
        played = dates.played_on or played
        if day := typed[number]:
            in_game = day.near(near) if near else day
            near = near and in_game.year
        keys[number] = played, in_game, entered
    return keys
