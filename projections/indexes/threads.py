"""What each entry belongs with: the entry that it answers, and its mission.

This is as far as it was plain when the entry was written. Whether a mission or an engagement still
stands is left to the reader, so no ruling moves an earlier entry.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.engine.events import Event
from domain.engine.revisions import Docket, Ruled, rewrites
from projections.indexes.labels import Labels
from projections.indexes.lookups import ByEarlierEntry, ByEntry
from projections.indexes.openings import Openings
from projections.indexes.scopes import Scope, basis_of


class Threaded(NamedTuple):
    """A mission is known by its briefing's number, and none by 0."""

    entry: int
    root: int  # The first of the entries that it answers, or itself.
    beat: int  # The same, but an award starts a beat of its own.
    mission: int  # The one that it or its root names...
    meanwhile: int  # ...and the one that its root only happened during.
    told: bool
    names_a_sheet: bool


class InMission(NamedTuple):
    """An entry that is part of a mission, or happened during it."""

    entry: int
    briefing: int
    closes: bool


class Answering(NamedTuple):
    """An entry whose root names no mission."""

    entry: int
    root: int


class Rerolling(NamedTuple):
    entry: int
    first: int


class InPlay(NamedTuple):
    entry: int
    briefings: str  # Those of the unfinished missions, the latest played last.


class Hurt(NamedTuple):
    """A sheet's wounds or fatigue move in entry `by`, as written or as a ruling rewrote it."""

    entry: int
    by: int


class Threads:
    def __init__(self, shelf: Shelf, docket: Docket, labels: Labels, openings: Openings) -> None:
        self._shelf, self._docket, self._labels, self._openings = shelf, docket, labels, openings
        self._entries = entries = shelf.series(Threaded)
        self.roots, self.beats, self.missions, self.meanwhile, self.told, self.names_a_sheet = (
            ByEntry(entries, column) for column in range(1, len(Threaded._fields))
        )
        self._in_mission = ByEarlierEntry(shelf, InMission)
        self._answers, self._rerolls = (
            ByEarlierEntry(shelf, Answering),
            ByEarlierEntry(shelf, Rerolling),
        )
        self._in_play = shelf.series(InPlay)

    def of_mission(self, briefing: int, head: int) -> Iterator[int]:
        """The entries that name the mission, answer one that does, or happened during it."""
        return (row.entry for row in self._in_mission.of(briefing, head))

    def answers(self, root: int, head: int) -> list[int]:
        """The rest of a thread that names no mission."""
        return [row.entry for row in self._answers.of(root, head)]

    def rerolls(self, first: int, head: int) -> list[int]:
        return [row.entry for row in self._rerolls.of(first, head)]

    def add(self, entry: Entry, scope: Scope) -> None:
        number, header, events = entry
        lead, kind, basis = events[0], header["kind"], basis_of(header["follows"])
        if kind == "incapacitation":  # It answers whatever put the hero down.
            basis = self._last_hurt(lead.who() or "", number)
        own = self._openings.entry_of(scope.mission, number) if scope.mission else 0
        root, beat, mission, meanwhile = number, number, own, 0
        if basis:
            answered = self._entries[basis - 1]
            root, beat = answered.root, number if kind == "award" else answered.beat
            mission, meanwhile = own or answered.mission, answered.meanwhile
        elif lead.afield and not own:
            meanwhile = self._afield(scope.sheets, number)
        told, named = _is_told(events), bool(scope.sheets)
        self._entries.add(Threaded(number, root, beat, mission, meanwhile, told, named))
        if mission or meanwhile:
            self._in_mission.add(
                InMission(number, mission or meanwhile, lead.closes == "mission" or _is_over(lead))
            )
        if basis and not mission:
            self._answers.add(Answering(number, root))
        if first := lead.rethrows():
            self._rerolls.add(Rerolling(number, first))
        self._follow_play(entry, own)

    def _playing(self, at: int) -> list[int]:
        row = self._in_play.latest(at)
        return list(map(int, row.briefings.split())) if row else []

    def _afield(self, sheets: frozenset[str], at: int) -> int:
        """The mission in play that these are on. What concerns nobody goes with the latest."""
        for briefing in reversed(self._playing(at)):
            if not sheets or not sheets.isdisjoint(self._labels.as_written(briefing)[0].sheets):
                return briefing
        return 0

    def _follow_play(self, entry: Entry, mission: int) -> None:
        number, header, events = entry
        if type(lead := events[0]) is Ruled:
            stirred = (self.missions[revision.entry] for revision in lead.revisions)
            self._review(dict.fromkeys(filter(None, stirred)), number)
            for rewritten, version in rewrites(events):
                self._note_hurts(version, rewritten.entry, number)
            return
        if mission and header["kind"] != "award" and not lead.reported:  # A step finds it open.
            playing = self._playing(number)
            others = [briefing for briefing in playing if briefing != mission]
            self._play(playing, others if lead.closes else [*others, mission], number)
        self._note_hurts(events, number, number)

    def _review(self, briefings: Iterable[int], at: int) -> None:
        """A mission is in play while its briefing stands and nothing that closed it does."""
        playing = dict.fromkeys(was := self._playing(at))
        for briefing in briefings:
            closings = (row.entry for row in self._in_mission.of(briefing, at) if row.closes)
            standing = [n for n in (briefing, *closings) if self._docket.status(n, at) != "struck"]
            if standing == [briefing]:
                playing.setdefault(briefing)
            else:
                playing.pop(briefing, None)
        self._play(was, list(playing), at)

    def _play(self, was: list[int], now: list[int], at: int) -> None:
        if now != was:
            self._in_play.add(InPlay(at, " ".join(map(str, now))))

    def _note_hurts(self, events: Iterable[Event], number: int, now: int) -> None:
        for sheet in {event.hurts() or "" for event in events} - {""}:
            self._shelf.series(Hurt, sheet).add(Hurt(now, number))

    def _last_hurt(self, hero: str, at: int) -> int:
        last = 0
        for noted, number in self._shelf.series(Hurt, hero).rows(at, falling=True):
            if noted <= last:
                break
            revision = self._docket.revision(number, at)
            kept = revision and revision.kept and hero in revision.kept.unsoakable
            if kept or self._docket.source(number, at) == (0 if noted == number else noted):
                last = max(last, number)
        return last


def _is_over(lead: Event) -> bool:
    """A past mission's one entry both opens and closes it."""
    return lead.reported and bool(lead.opens)


def _is_told(events: Sequence[Event]) -> bool:
    """What is about the record or the rules tells nothing of the war."""
    lead = events[0]
    return lead.told and not lead.permanent and not all(each.is_paperwork() for each in events)
