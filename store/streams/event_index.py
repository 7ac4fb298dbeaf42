"""The rare events of a campaign that are looked up by kind, and every id that it has used."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, TypeVar

from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.registry import decoder
from store.streams.entries import Log, unreadable
from store.streams.ids import CREATIONS, INDEXED, SPAN

E = TypeVar("E", bound=Event)

_CREATING = {topic.partition(".")[0] for topic in CREATIONS}


class Landmarks:
    """Those up to `opened_at` are read on first need, and later ones are filed as they come.

    The two parts never overlap, so neither a reader nor a writer takes a lock.
    """

    def __init__(self, log: Log, opened_at: int) -> None:
        self._log, self._opened_at = log, opened_at
        self._earlier: dict[str, list[tuple[int, Any]]] = {}
        self._later: dict[str, list[tuple[int, Any]]] = {}
        self._earlier_ids: dict[str, int] | None = None
        self._later_ids: dict[str, int] = {}
        self.weight = 0

    def file(self, entry: Entry) -> None:
        for event in entry.events:
            if _topics(name := type(event).__name__):
                self._later.setdefault(name, []).append((entry.number, event))
                self.weight += 1500
                if name in _CREATING:
                    self._later_ids.setdefault(_id(event), entry.number)

    def of(self, kind: type[E], head: int) -> list[tuple[int, E]]:
        name = kind.__name__
        if not _topics(name):
            raise LookupError(f"{name} is not among the indexed topics of store.layout")
        if name not in self._earlier:
            self._earlier[name] = list(read_indexed(self._log, _topics(name), self._opened_at))
            self.weight += 1500 * len(self._earlier[name])
        found = self._earlier[name] + self._later.get(name, [])
        return found[: bisect_right(found, head, key=itemgetter(0))]

    def is_taken(self, id: str, head: int) -> bool:
        if self._earlier_ids is None:
            ids: dict[str, int] = {}
            for number, event in read_indexed(self._log, CREATIONS, self._opened_at):
                ids.setdefault(_id(event), number)
            self._earlier_ids = ids
            self.weight += 150 * len(ids)
        born = self._earlier_ids.get(id) or self._later_ids.get(id)
        return born is not None and born <= head


def read_indexed(log: Log, topics: Sequence[str], last: int) -> Iterator[tuple[int, Event]]:
    for version, topic, data in log.by_topic(topics, last):
        try:
            event = decoder(topic)(data)
        except ValueError as error:
            raise unreadable(version // SPAN) from error
        yield version // SPAN, event


@cache
def _topics(name: str) -> list[str]:
    return [topic for topic in INDEXED if topic.startswith(f"{name}.")]


def _id(creation: Event) -> str:
    return str(vars(creation)["id"])
