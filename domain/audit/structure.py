"""That each entry is made as commands make them: its kind, its events, and what it refers to."""

from collections.abc import Iterable, Sequence

from domain.audit.rulebook import Uses
from domain.combat.deck import gone_after, gone_so_far
from domain.combat.rounds import RoundDealt
from domain.engine.entries import Entry, Follow
from domain.engine.erasures import WordsErased
from domain.engine.events import Event
from domain.engine.revisions import (
    Disputed,
    EntryRewritten,
    Ruled,
    RulingWeighed,
    WordsCorrected,
    own,
    rewrites,
)
from domain.engine.stories import StoryTold, takes_story_told
from domain.housekeeping.closing import CampaignReopened
from domain.housekeeping.dice_keys import KeyAbandoned
from domain.housekeeping.settings import CampaignFounded, TurnOrderSet
from domain.missions.briefings import BriefingWritten, MissionBriefed
from domain.missions.past import MissionReported
from domain.moves.engagements import EngagementClosed, EngagementOpened
from domain.registry import EVENT_TYPES
from domain.roster.adjustments import HitDealt, TrackAdjusted
from domain.roster.awards import OccasionNamed
from domain.rulings.kept_tracks import TracksKept

_ONLY_IN_RULINGS = {EntryRewritten, RulingWeighed, TracksKept}
_ONLY_SECOND = {StoryTold, TurnOrderSet}
_WHEN_CLOSED = (WordsCorrected, WordsErased, CampaignReopened, KeyAbandoned)
_OF_THE_DECK = {EngagementOpened, RoundDealt, EngagementClosed}


class Structure:
    """It is given the entries in order. Anyone can chain hashes."""

    def __init__(self) -> None:
        self._stored: set[tuple[int, int]] = set()  # Each ruling, with each entry that it rewrote.
        self._made: dict[str, type[Event]] = {}  # By id, struck or not.
        self._exclusive = {event.leads for event in EVENT_TYPES.values()} - {None}  # Kinds.
        self._leads: list[type[Event]] = []
        self._gone: tuple[str, ...] | None = ()  # From the action deck. A ruling may hide which.
        self._so_far: object = None  # What newcomers find gone from it, and in hand.
        self._closed = False
        self._uses = Uses(self._made)
        self._parts: dict[int, dict[int, type[Event]]] = {}  # By entry and place.

    def fault(self, entry: Entry) -> str | None:
        """The name of the first part of the entry that no command could have recorded."""
        first, kind = entry.events[0], entry.header["kind"]
        self._leads.append(type(first))
        if isinstance(first, CampaignFounded) != (entry.number == 1):
            return first.topic()
        if isinstance(first, CampaignFounded) and None in vars(first).values():
            return first.topic()
        if (
            isinstance(first, Disputed | Ruled | WordsCorrected)
            and not 1 <= first.entry < entry.number
        ):
            return first.topic()
        if first.leads != (kind if kind in self._exclusive else None):
            return "kind"
        if not _all_earlier(entry.header["follows"], entry.number):
            return "follows"
        if not (isinstance(first, _WHEN_CLOSED) if self._closed else kind != "reopening"):
            return "kind"
        self._closed = kind == "closing" or (self._closed and kind != "reopening")
        if isinstance(first, WordsErased):
            named = (*first.erased, first.entry or 1)
            sound = len(entry.events) == 1 and 1 <= min(named) <= max(named) < entry.number
            return None if sound else first.topic()
        if isinstance(first, WordsCorrected):
            subject = self._leads[first.entry - 1]
            fields = (*subject.words, *BriefingWritten.words * (subject is MissionBriefed))
            fields += StoryTold.words * takes_story_told(subject)
            if first.part:
                parts = self._parts.get(first.entry, {})
                fields = parts[first.part].words if first.part in parts else ()
            if first.field not in fields or len(entry.events) > 1:
                return f"{first.topic()}.field"
        if isinstance(first, Ruled):
            return self._fault_of_ruling(entry, first)
        if not self._follows_the_deck(first):
            return f"{first.topic()}.gone"
        self._uses.note(entry.number, first)
        if isinstance(first, CampaignFounded):  # It can hold tracks, as a sheet does.
            self._made[first.id] = CampaignFounded
        for place, event in enumerate(entry.events):
            if event.is_a_part:
                self._parts.setdefault(entry.number, {})[place] = type(event)
            if id := event.creates():
                if id in self._made:
                    return f"{event.topic()}.id"
                self._made[id] = type(event)
        return self._fault_of_events(entry.events)

    def _follows_the_deck(self, lead: Event) -> bool:
        """Whoever could choose what the deck lacks could choose the cards."""
        if type(lead) is EngagementOpened:
            self._gone, self._so_far = (), None
        elif type(lead) is RoundDealt:
            as_dealt = (lead.gone, lead.beside)
            is_due = as_dealt == self._so_far if lead.beside else lead.gone == self._gone
            if not (lead.table or self._gone is None or is_due):
                return False
            self._gone = gone_after(lead.gone, lead.hands, lead.beside)
            in_hand = (*lead.beside, *(hand.card for hand in lead.hands))
            self._so_far = gone_so_far(lead.gone, lead.hands, lead.beside), in_hand
        return True

    def _fault_of_events(self, events: Sequence[Event]) -> str | None:
        if type(events[0]) in (TrackAdjusted, HitDealt) and len(events) < 2:
            return "events"
        for place, event in enumerate(events):
            kind = type(event)
            if kind in _ONLY_IN_RULINGS or (place and (event.leads or event.only_first)):
                return event.topic()
            if not isinstance(events[0], event.comes_after or Event):
                return event.topic()
            if kind in _ONLY_SECOND and place != 1:
                return event.topic()
            if type(event) is StoryTold and not (event.story and takes_story_told(type(events[0]))):
                return event.topic()
            if field := self._uses.misfit(event):
                return f"{event.topic()}.{field}"
            mission, opening = (
                event.mission_id(),
                MissionReported if event.reported else MissionBriefed,
            )
            if mission and self._made.get(mission) is not opening:
                return f"{event.topic()}.mission"
            if type(event) is OccasionNamed and not self._made.get(event.occasion, Event).opens:
                return f"{event.topic()}.occasion"
        return None

    def _fault_of_ruling(self, entry: Entry, ruled: Ruled) -> str | None:
        sources = {revision.entry: revision.source for revision in ruled.revisions}
        if len(sources) < len(ruled.revisions) or not all(
            1 < number < entry.number and not self._leads[number - 1].permanent
            for number in sources
        ):
            return "revisions"
        if any(self._leads[number - 1] in _OF_THE_DECK for number in sources):
            self._gone = None
        unaccounted = len(entry.events) - 1
        if ruled.revisions and type(kept := own(entry.events)[-1]) is TracksKept:
            unaccounted -= 1
            if {*kept.named, *kept.blows, *(k.target for k in kept.tracks)} - self._made.keys():
                return kept.topic()
        for rewrite, events in rewrites(entry.events):
            if (
                sources.get(rewrite.entry) != entry.number
                or (entry.number, rewrite.entry) in self._stored
                or not 1 <= len(events) == rewrite.events
                or type(events[0]) is not self._leads[rewrite.entry - 1]
                or any(e.permanent or e.creates() or type(e) is Ruled for e in events)
                or not _all_earlier(rewrite.follows, entry.number)
            ):
                return rewrite.topic()
            if fault := self._fault_of_events(events):
                return fault
            self._stored.add((entry.number, rewrite.entry))
            unaccounted -= 1 + len(events)
        for weighed in entry.events:
            if isinstance(weighed, RulingWeighed):
                unaccounted -= 1
                if not all(0 < f.entry < entry.number for f in weighed.falls + weighed.affected):
                    return weighed.topic()
        if unaccounted:
            return "events"
        for revision in ruled.revisions:
            if revision.kept and revision.kept.sheets - self._made.keys():
                return "revisions"
            if not all(0 <= by <= entry.number for by in (revision.by, revision.throw)) or (
                revision.source and (revision.source, revision.entry) not in self._stored
            ):
                return "revisions"
        return None


def _all_earlier(follows: Iterable[Follow], number: int) -> bool:
    return all(1 <= follow["entry"] < number for follow in follows)
