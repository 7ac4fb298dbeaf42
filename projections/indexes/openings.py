"""The entries that open a mission or an engagement, whether or not they stand."""

from typing import NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry


class Opening(NamedTuple):
    entry: int
    id: str
    title: str  # As first written.
    kind: str  # "mission" or "engagement".


class OpenedIn(NamedTuple):
    entry: int


class Openings:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self.all = shelf.series(Opening)

    def add(self, entry: Entry) -> None:
        lead = entry.events[0]
        if lead.opens and (id := lead.creates()):
            self.all.add(Opening(entry.number, id, lead.worded()["title"] or "", lead.opens))
            self._shelf.series(OpenedIn, id).add(OpenedIn(entry.number))

    def retitle(self, entry: Entry) -> None:
        for place in self.all.places(entry.number, entry.number - 1):
            title = entry.events[0].worded()["title"] or ""
            self.all.reword(place, self.all[place]._replace(title=title))

    def entry_of(self, id: str, head: int) -> int:
        """The entry that had opened it by `head`, or 0."""
        opened = self._shelf.series(OpenedIn, id).latest(head)
        return opened.entry if opened else 0
