"""The entries that are rolls, each with its roller and its mission."""

from sys import intern
from typing import NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry


def is_roll(entry: Entry) -> bool:
    return entry.events[0].throw() is not None


class BookedRoll(NamedTuple):
    entry: int
    character: str
    mission: str


class RollBook:
    """No ruling changes what kind of thing an entry is, or whose."""

    def __init__(self, shelf: Shelf) -> None:
        self.all = shelf.series(BookedRoll)

    def add(self, entry: Entry) -> None:
        if is_roll(entry):
            who, mission = entry.events[0].who() or "", entry.events[0].mission_id() or ""
            self.all.add(BookedRoll(entry.number, intern(who), intern(mission)))
