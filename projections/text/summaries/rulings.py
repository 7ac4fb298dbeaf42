"""Clauses about disputes and rulings."""

from domain.engine.revisions import Disputed, EntryRewritten, Ruled, RulingWeighed
from projections.text.summaries.telling import Telling, brief, tells


@tells(Disputed)
def _disputed(event: Disputed, telling: Telling) -> str:
    return telling.say(
        "Entry #{entry} is disputed ({reason})", entry=event.entry, reason=brief(event.reason)
    )


def _decision(event: Ruled, telling: Telling) -> str:
    match event.ruling:
        case "uphold":
            return telling.say("Entry #{entry} is upheld", entry=event.entry)
        case "undo" if event.entry in telling.r.docket.rulings:
            return telling.say("The ruling #{entry} is undone", entry=event.entry)
        case "undo":
            return telling.say("Entry #{entry} is struck", entry=event.entry)
        case "amend":
            return telling.say("Entry #{entry} is amended", entry=event.entry)
        case "replay":
            return telling.say("Entry #{entry} is replayed", entry=event.entry)


@tells(Ruled, alone=True)
def _ruled(event: Ruled, telling: Telling) -> str:
    ruling = _decision(event, telling)
    if event.reason:
        ruling = telling.say("{ruling} ({reason})", ruling=ruling, reason=brief(event.reason))
    rewritten = [
        e for e in telling.events if isinstance(e, EntryRewritten) and e.entry == event.entry
    ]
    weighed = [e for e in telling.events if isinstance(e, RulingWeighed)]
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
