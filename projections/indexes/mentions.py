"""The entries that hold a sheet's id anywhere, and so may read otherwise once it is renamed."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry
from projections.indexes.words import Words


class Mentioning(NamedTuple):
    entry: int


class Mentions:
    def __init__(self, shelf: Shelf, words: Words) -> None:
        self._series, self._names = shelf.series, words.names
        self._ids: set[str] = set()
        self._names_seen = 0

    def add(self, entry: Entry) -> None:
        """An id can be in any field, and has no quotation mark, so the JSON is split at those."""
        if self._names_seen < len(self._names):
            self._ids.update(self._names[at].id for at in range(self._names_seen, len(self._names)))
            self._names_seen = len(self._names)
        written = "".join(event.model_dump_json(exclude_defaults=True) for event in entry.events)
        for id in self._ids.intersection(written.split('"')):
            self._series(Mentioning, id).add(Mentioning(entry.number))

    def of(self, id: str, head: int) -> Iterator[int]:
        return self._series(Mentioning, id).column(0, head)
