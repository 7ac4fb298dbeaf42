"""What each entry belongs with: the entry that it answers, and its mission.

This is as far as it was plain when the entry was written. Whether a mission or an engagement still
stands is left to the reader, so no ruling moves an earlier entry.
"""

from array import array
from bisect import insort
from collections.abc import Iterable, Sequence
from sys import intern

from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Docket, Ruled, rewrites
from domain.missions.briefings import MissionBriefed
from domain.missions.conclusions import MissionClosed
from domain.rerolls.rerollable import Rerolled
from domain.roster.tracks import FatigueChanged, WoundsChanged, WoundsTaken
from projections.indexes.scopes import basis_of, own_scope

_BYTES_AN_ENTRY = 70


class Threads:
    """The arrays are by entry. A mission is known by its briefing's number, and none by 0."""

    def __init__(self, docket: Docket) -> None:
        self.roots = array("I", [0])  # The first of the entries that it answers, or itself.
        self.beats = array("I", [0])  # The same, but an award starts a beat of its own.
        self.missions = array("I", [0])  # The one that it or its root names...
        self.meanwhile = array("I", [0])  # ...and the one that its root only happened during.
        self.told = bytearray(1)
        self.names_a_sheet = bytearray(1)
        self.of_mission: dict[int, array[int]] = {}  # The entries that have it in either way.
        self.answers: dict[int, array[int]] = {}  # By root, where that names no mission.
        self.rerolls: dict[int, list[int]] = {}  # By first roll.
        self.briefings: dict[str, int] = {}
        self.ids: dict[int, str] = {}  # By briefing.
        self._docket = docket
        self._parties: dict[int, tuple[str, ...]] = {}
        self._closings: dict[int, list[int]] = {}  # By briefing: its conclusions and aborts.
        self._in_play: dict[int, None] = {}  # The unfinished missions, the latest played last.
        self._hurts: dict[str, list[tuple[int, int]]] = {}  # By sheet: entry and `Revision.source`.

    @property
    def weight(self) -> int:
        return _BYTES_AN_ENTRY * len(self.roots)

    def add(self, entry: Entry) -> None:
        number, header, events = entry
        lead, kind, (sheets, named) = events[0], header["kind"], own_scope(events)
        basis = basis_of(header["follows"])
        if kind == "incapacitation":  # It answers whatever put the hero down.
            basis = self._last_hurt(lead.who() or "", number)
        if type(lead) is MissionBriefed:
            self.briefings[lead.id], self.ids[number] = number, lead.id
            self._parties[number] = tuple(map(intern, sheets))
        own = self.briefings[named] if named else 0
        mission, meanwhile = own or self.missions[basis], self.meanwhile[basis]
        if lead.afield and not (mission or basis):
            meanwhile = self._afield(sheets)
        self.roots.append(self.roots[basis] or number)
        self.beats.append(self.beats[basis] if basis and kind != "award" else number)
        self.missions.append(mission)
        self.meanwhile.append(meanwhile)
        self.told.append(_is_told(events))
        self.names_a_sheet.append(bool(sheets))
        if mission or meanwhile:
            self.of_mission.setdefault(mission or meanwhile, array("I")).append(number)
        if basis and not mission:
            self.answers.setdefault(self.roots[basis], array("I")).append(number)
        self._follow_play(entry, own)

    def _afield(self, sheets: frozenset[str]) -> int:
        """The mission in play that these are on. What concerns nobody goes with the latest."""
        for mission in reversed(self._in_play):
            if not sheets or not sheets.isdisjoint(self._parties[mission]):
                return mission
        return 0

    def _follow_play(self, entry: Entry, mission: int) -> None:
        number, header, events = entry
        lead = events[0]
        if isinstance(lead, MissionClosed):
            self._closings.setdefault(mission, []).append(number)
        if mission and header["kind"] != "award":
            self._in_play.pop(mission, None)
            self._review(mission, number)
        if isinstance(lead, Rerolled):
            self.rerolls.setdefault(lead.of, []).append(number)
        if type(lead) is Ruled:
            for briefing in filter(None, (self.missions[each.entry] for each in lead.revisions)):
                self._review(briefing, number)
            for rewritten, version in rewrites(events):
                self._note_hurts(version, rewritten.entry, number)
        else:
            self._note_hurts(events, number, 0)

    def _review(self, briefing: int, at: int) -> None:
        """A mission is in play while its briefing stands and nothing that closed it does."""
        steps = (briefing, *self._closings.get(briefing, ()))
        if [step for step in steps if self._docket.status(step, at) != "struck"] == [briefing]:
            self._in_play.setdefault(briefing)
        else:
            self._in_play.pop(briefing, None)

    def _note_hurts(self, events: Iterable[Event], number: int, source: int) -> None:
        hurts = (e for e in events if isinstance(e, WoundsTaken | WoundsChanged | FatigueChanged))
        for target in {hurt.target for hurt in hurts}:
            insort(self._hurts.setdefault(target, []), (number, source))

    def _last_hurt(self, hero: str, at: int) -> int:
        hurts = reversed(self._hurts.get(hero, ()))
        return next((n for n, source in hurts if self._docket.source(n, at) == source), 0)


def _is_told(events: Sequence[Event]) -> bool:
    """What is about the record or the rules tells nothing of the war."""
    lead = events[0]
    return lead.told and not lead.permanent and not all(each.is_paperwork() for each in events)
