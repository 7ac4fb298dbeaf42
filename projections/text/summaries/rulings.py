"""Clauses about disputes, rulings, corrections and erasures."""

from domain.engine.erasures import WordsErased
from domain.engine.revisions import Disputed, EntryRewritten, Ruled, RulingWeighed, WordsCorrected
from domain.rulings.kept_tracks import TracksKept
from projections.base.translator import Sentence
from projections.text.summaries.telling import Telling, says, tells

_DECISIONS = {
    "uphold": Sentence("Entry #{entry} is upheld"),
    "undo": Sentence("Entry #{entry} is struck"),
    "amend": Sentence("Entry #{entry} is amended"),
    "replay": Sentence("Entry #{entry} is replayed"),
}

says(Disputed, "Entry #{entry} is disputed ({reason})")
says(WordsCorrected, "The words of #{entry} are corrected: “{text}”")
says(TracksKept, "the tracks stay as they are")


@tells(Ruled, alone=True)
def _ruled(event: Ruled, telling: Telling) -> str:
    ruling = _DECISIONS[event.ruling](telling.translator, entry=event.entry)
    if event.ruling == "undo" and event.entry in telling.r.docket.rulings:
        ruling = telling.say("The ruling #{entry} is undone", entry=event.entry)
    if event.reason:
        ruling = telling.say(
            "{ruling} ({reason})", ruling=ruling, reason=telling.quote(event.reason)
        )
    rewritten = [
        e for e in telling.events if isinstance(e, EntryRewritten) and e.entry == event.entry
    ]
    weighed = [e for e in telling.events if isinstance(e, RulingWeighed | TracksKept)]
    return "; ".join(filter(None, (ruling, *map(telling.clause, (*rewritten, *weighed)))))


@tells(EntryRewritten)
def _rewritten(event: EntryRewritten, telling: Telling) -> str:
    first = telling.events.index(event) + 1
    version = Telling(telling.r, telling.events[first : first + event.events], telling.translator)
    return telling.say("it now reads: {version}", version=version.told())


@tells(RulingWeighed)
def _weighed(event: RulingWeighed, telling: Telling) -> str:
    if not event.falls:
        return ""
    return telling.count("one later entry falls", "{n} later entries fall", len(event.falls))


@tells(WordsErased)
def _erased(event: WordsErased, telling: Telling) -> str:
    if event.entry:
        return telling.say("The words of #{entry} are erased", entry=event.entry)
    if event.erased:
        return telling.say("A member's name is erased, with all that they typed")
    return telling.say("A member's name is erased")
