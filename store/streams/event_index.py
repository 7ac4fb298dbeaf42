"""The rare events of a campaign that are looked up by kind, and every id that it has used."""

from bisect import bisect_right
from operator import itemgetter
from typing import Any, TypeVar

from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Docket
from domain.registry import EVENT_TYPES
from store.streams.entries import EntryLog

E = TypeVar("E", bound=Event)

CREATIONS = (
    "CharacterEnlisted",
    "VehicleAdded",
    "UnitFormed",
    "MissionBriefed",
    "MissionReported",
    "EngagementOpened",
)
DOCKETED = ("Ruled", "Disputed", "WordsCorrected", "WordsErased")
KEYS = ("KeyCommitted", "KeyRevealed", "KeyAbandoned")
AWARDS = ("MedalAwarded", "Promoted", "RankSet", "AwardReported", "AwardInReport")
CLOSINGS = ("CampaignClosed", "CampaignReopened")
INDEXED = {*CREATIONS, *DOCKETED, *KEYS, *AWARDS, "SecretSealed", "SecretRevealed", *CLOSINGS}


def topics_of(*names: str) -> list[str]:
    """The topics of these events, in every revision that they have had."""
    return [f"{name}.v{n + 1}" for name in names for n in range(EVENT_TYPES[name].revision)]


def read_docket(log: EntryLog, head: int) -> Docket:
    docket = Docket()
    for number, event in log.by_topic(topics_of(*DOCKETED), head):
        docket.file(number, event)
    return docket


class EventIndex:
    """Those up to `opened_at` are read on first need, and later ones are added as they come.

    The two parts never overlap, so neither a reader nor a writer takes a lock.
    """

    def __init__(self, log: EntryLog, opened_at: int) -> None:
        self._log, self._opened_at = log, opened_at
        self._earlier: dict[str, list[tuple[int, Any]]] = {}
        self._later: dict[str, list[tuple[int, Any]]] = {}
        self._earlier_ids: dict[str, int] | None = None
        self._later_ids: dict[str, int] = {}
        self.weight = 0

    def add(self, entry: Entry) -> None:
        for event in entry.events:
            if (name := type(event).__name__) in INDEXED:
                self._later.setdefault(name, []).append((entry.number, event))
                self.weight += 1500
                if name in CREATIONS:
                    self._later_ids.setdefault(_id(event), entry.number)

    def of(self, kind: type[E], head: int) -> list[tuple[int, E]]:
        name = kind.__name__
        if name not in INDEXED:
            raise LookupError(f"{name} is not among the INDEXED events of {__name__}")
        if name not in self._earlier:
            self._earlier[name] = list(self._log.by_topic(topics_of(name), self._opened_at))
            self.weight += 1500 * len(self._earlier[name])
        found = self._earlier[name] + self._later.get(name, [])
        return found[: bisect_right(found, head, key=itemgetter(0))]

    def is_taken(self, id: str, head: int) -> bool:
        if self._earlier_ids is None:
            ids: dict[str, int] = {}
            for number, event in self._log.by_topic(topics_of(*CREATIONS), self._opened_at):
                ids.setdefault(_id(event), number)
            self._earlier_ids = ids
            self.weight += 150 * len(ids)
        born = self._earlier_ids.get(id) or self._later_ids.get(id)
        return born is not None and born <= head


def _id(creation: Event) -> str:
    return creation.creates() or ""
