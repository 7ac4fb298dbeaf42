"""Each entry as the story tells it: as it now stands, with all that was written in it, once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.engine.events import Event
from domain.engine.revisions import Ruled, Version, current
from domain.engine.secrets import reveal_in
from domain.engine.stories import story_of
from domain.housekeeping.notes import NoteWritten
from domain.missions.casualties import CasualtiesTaken
from domain.missions.conclusions import MissionConcluded
from domain.moves.moves import MoveMade
from domain.roster.adjustments import HitDealt, TrackAdjusted
from domain.roster.awards import Awarded
from domain.roster.fates import FateMet
from domain.roster.old_awards import OldAward
from domain.roster.tracks import ExtrasMoved
from domain.rulings.kept_tracks import TracksKept
from projections.base.paging import batches
from projections.base.reading import picked, unstruck
from projections.base.translator import Sentence, Translator
from projections.base.wording import as_read
from projections.log.outcomes import outcomes
from projections.roster.fates import fatal_hit
from projections.story.chapters import Chapter, Outline
from projections.story.losses import Losses
from projections.text import throws
from projections.text.summaries import Telling

_RULED = {
    "undo": Sentence("struck in #{number}"),
    "uphold": Sentence("upheld in #{number}"),
    "amend": Sentence("amended in #{number}"),
    "replay": Sentence("replayed in #{number}"),
}


class CrossReference(NamedTuple):
    """It leads to an entry that bears on the passage, such as the ruling that changed it."""

    text: str
    entry: int
    reason: str | None = None
    engagement: str | None = None  # The id of the one that the entry opens, which has a page.


class Passage(NamedTuple):
    number: int
    kind: str
    actor: str
    answers: bool  # It follows from the passage above it.
    story: str | None  # What a player told, before the roll.
    told: str  # The sentences that the rules' part makes. A note has none.
    prose: str | None  # A note, a briefing or a citation.
    marks: list[CrossReference]
    card: str | None
    roll: throws.Roll | None
    ending: str | None  # How the mission or firefight ended, if here.
    part: int = 0  # Its event's place in the entry, if it tells only a part.


class _Unabridged(Telling):
    __slots__ = ()
    with_arithmetic = False

    def quote(self, text: str) -> str:
        return " ".join(text.split()).removesuffix(".")


class Narrator:
    """It tells entries from `first` on."""

    def __init__(self, outline: Outline, translator: Translator, first: int) -> None:
        self._r, self._threads, self._translator = outline.r, outline.threads, translator
        self._outline = outline
        self._losses = Losses(outline.r, first)

    def passages(self, chapter: Chapter) -> Iterator[Passage]:
        beat = 0
        for numbers in batches(chapter.numbers):
            entries = picked(self._r, numbers)
            versions = {number: as_read(self._r, entry) for number, entry in entries.items()}
            for number in numbers:
                answers, beat = self._threads.beats[number] == beat, self._threads.beats[number]
                header, version = entries[number].header, versions[number]
                if ruling := self._outline.struck_by(number):
                    yield self._gap(number, header["actor"], answers, ruling)
                    continue
                lead, losses = version.events[0], self._losses.told(version, self._translator)
                causes = self._causes(version, versions, chapter)
                yield Passage(
                    number,
                    header["kind"],
                    header["actor"],
                    answers,
                    story=story_of(version.events),
                    told=" ".join((*self._told(version, versions), *losses, *causes)),
                    prose=_prose(version.events),
                    marks=list(self._marks(version, alone=not answers)),
                    card=lead.card_played(),
                    roll=throws.roll(self._r, lead, self._translator),
                    ending=lead.ending(),
                )
                yield from self._parts(version, header["actor"])

    def _parts(self, version: Version, actor: str) -> Iterator[Passage]:
        """Each award of a past mission, with its citation."""
        for place, event in enumerate(version.events):
            if event.is_a_part:
                uncited = [event.model_copy(update={"citation": None})]
                told = _Unabridged(self._r, uncited, self._translator).told() + "."
                yield Passage(
                    version.number,
                    "award",
                    actor,
                    True,
                    None,
                    told,
                    _prose([event]),
                    [],
                    None,
                    None,
                    None,
                    place,
                )

    def _gap(self, number: int, actor: str, answers: bool, ruling: int) -> Passage:
        told = self._translator.say("Something was struck from the record here.")
        marks = list(self._ruled(number, ruling, self._r.docket.rulings[ruling]))
        return Passage(number, "struck", actor, answers, None, told, None, marks, None, None, None)

    def _told(self, version: Version, at_hand: dict[int, Version]) -> Iterator[str]:
        events: Sequence[Event] = version.events
        if type(lead := events[0]) is NoteWritten:
            return
        if isinstance(lead, Awarded):  # The citation follows whole, and the deed is just above.
            events = [lead.model_copy(update={"citation": None, "deed": None})]
        elif isinstance(lead, OldAward):
            events = [lead.model_copy(update={"citation": None, "mission": None})]
        elif lead.reported or (len(events) > 1 and self._bettered(version, at_hand)):
            events = [lead]
        elif type(lead) is MoveMade:  # What was picked is told next.
            events = [lead.model_copy(update={"picks": 0}), *events[1:]]
        elif type(lead) is CasualtiesTaken:  # So are the names.
            events = [event for event in events if not (type(event) is ExtrasMoved and event.names)]
        yield _Unabridged(self._r, events, self._translator).told() + "."

    def _causes(
        self, version: Version, at_hand: dict[int, Version], chapter: Chapter
    ) -> Iterator[str]:
        """Of a death that is told apart from the hit that caused it."""
        r, say, beats = self._r, self._translator.say, self._threads.beats
        dead = [e.target for e in version.events if type(e) is FateMet and e.fate == "dead"]
        for id in dead if dead and not self._bettered(version, at_hand) else ():
            if not (hit := fatal_hit(r, id, version.number)):
                continue
            gaps, home = hit.gaps(r, self._translator), self._outline.home(hit.entry)
            if home and home != chapter.opening:
                title = as_read(r, r.entry(home)).events[0].worded()["title"]
                yield say(
                    "The wound was dealt by {killer} ({weapon}), in “{title}”.", title=title, **gaps
                )
            elif beats[hit.entry] != beats[version.number]:
                yield say("The wound was dealt by {killer} ({weapon}).", **gaps)

    def _bettered(self, version: Version, at_hand: dict[int, Version]) -> bool:
        """Whether a reroll took its place, so that what came of it never happened."""
        r, lead = self._r, version.events[0]
        first = lead.rethrows() or version.number
        if not (rerolls := self._threads.rerolls(first, r.head)):
            return False
        throws = (at_hand.get(n) or current(r, r.entry(n)) for n in (first, *rerolls))
        return outcomes(throws)[first].counts.number > version.number

    def _marks(self, version: Version, *, alone: bool) -> Iterator[CrossReference]:
        r, number, say = self._r, version.number, self._translator.say
        lead = version.events[0]
        if (
            alone
            and isinstance(lead, NoteWritten | TrackAdjusted | HitDealt)
            and (cause := lead.because)
        ):
            yield CrossReference(say("follows from #{number}", number=cause), cause)
        if type(version.events[0]) is NoteWritten and (reveal := reveal_in(version.events)):
            yield CrossReference(say("sealed in #{number}", number=reveal.of), reveal.of)
        for opening in (
            self._outline.firefights_in(number)
            if lead.opens == "mission" and not lead.reported
            else ()
        ):
            fight = as_read(r, r.entry(opening)).events[0]
            text = say("with the firefight “{title}”", title=fight.worded()["title"])
            yield CrossReference(text, opening, engagement=fight.creates())
        for other in unstruck(r, r.docket.about(number, r.head)):
            if ruled := r.docket.rulings.get(other):
                yield from self._ruled(number, other, ruled)
            elif not r.docket.settlement(other, r.head):
                yield CrossReference(say("disputed in #{number}", number=other), other)
        if r.docket.mendings(number, r.head):
            yield CrossReference(say("words corrected"), number)
        for erasure in r.docket.lost_words(number):
            by = r.header_of_erasure(erasure)["actor"]
            yield CrossReference(
                say("words erased by {name} in #{number}", name=by, number=erasure), erasure
            )

    def _ruled(self, number: int, ruling: int, ruled: Ruled) -> Iterator[CrossReference]:
        r, translator = self._r, self._translator
        if ruled.entry == number:
            reason = r.docket.words(ruling, r.head).get("reason", ruled.reason)
            yield CrossReference(_RULED[ruled.ruling](translator, number=ruling), ruling, reason)
            if any(type(event) is TracksKept for event in r.entry(ruling).events):
                yield CrossReference(translator.say("the tracks stay as they are"), ruling)
        elif (revision := r.docket.revision(number, r.head)) and revision.source == ruling:
            yield CrossReference(
                translator.say("decided again in #{number}", number=ruling), ruling
            )


def _prose(events: Sequence[Event]) -> str | None:
    if type(lead := events[0]) is MissionConcluded:
        return None if lead.overruled else lead.reason  # Otherwise the sentence has it.
    fields, whole = ("text", "citation", "briefing"), events[:1] if lead.reported else events
    return next(
        (text for e in whole for field, text in e.worded().items() if field in fields), None
    )
