"""Which units, vehicles and heroes a transfer parts, for its entry names only where one goes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.engine.revisions import Docket, own
from domain.roster.postings import Crewed, Posted, posting_in

Between = Literal["units", "seats"]


class Moved(NamedTuple):
    """A hero's move between units, or between seats."""

    entry: int
    to: str


class Boarded(NamedTuple):
    """A hero's first time in a vehicle."""

    entry: int
    hero: str


class Postings:
    def __init__(self, shelf: Shelf, docket: Docket) -> None:
        self._shelf, self._docket = shelf, docket

    def add(self, entry: Entry) -> set[str]:
        """Take in the next entry, and give the sheets that it leaves behind."""
        left = set[str]()
        for posting in filter(None, map(posting_in, own(entry.events))):
            if isinstance(posting, Posted):
                left.add(self._move("units", posting.hero, posting.unit, entry.number))
            else:
                left.update(self._crew(posting, entry.number))
        return left - {""}

    def _crew(self, crewed: Crewed, number: int) -> Iterator[str]:
        """The heroes who get out, and the vehicles that the new crew come from."""
        vehicle, crew = crewed
        if vehicle:
            boardings = self._shelf.series(Boarded, vehicle)
            ever_aboard = set(boardings.column(1, number))
            for hero in ever_aboard - crew:
                if self._place("seats", hero, number) == vehicle:
                    self._move("seats", hero, None, number)
                    yield hero
            for hero in sorted(crew - ever_aboard):
                boardings.add(Boarded(number, hero))
        for hero in crew:
            yield self._move("seats", hero, vehicle, number)

    def _move(self, between: Between, hero: str, to: str | None, number: int) -> str:
        """Note where the hero goes, and give where they were."""
        was = self._place(between, hero, number)
        self._shelf.series(Moved, between, hero).add(Moved(number, to or ""))
        return was

    def _place(self, between: Between, hero: str, at: int) -> str:
        latest_first = self._shelf.series(Moved, between, hero).rows(at, falling=True)
        return next((to for n, to in latest_first if self._docket.status(n, at) != "struck"), "")
