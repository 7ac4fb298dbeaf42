"""Clauses about disputes and rulings."""

from domain.engine.revisions import Disputed, EntryRewritten, Ruled, RulingWeighed
from projections.summaries.scene import Scene, brief, tells


@tells(Disputed)
def _disputed(event: Disputed, scene: Scene) -> str:
    return scene.say(
        "Entry #{entry} is disputed ({reason})", entry=event.entry, reason=brief(event.reason)
    )


def _decision(event: Ruled, scene: Scene) -> str:
    match event.ruling:
        case "uphold":
            return scene.say("Entry #{entry} is upheld", entry=event.entry)
        case "undo" if event.entry in scene.r.docket.rulings:
            return scene.say("The ruling #{entry} is undone", entry=event.entry)
        case "undo":
            return scene.say("Entry #{entry} is struck", entry=event.entry)
        case "amend":
            return scene.say("Entry #{entry} is amended", entry=event.entry)
        case "replay":
            return scene.say("Entry #{entry} is replayed", entry=event.entry)


@tells(Ruled, alone=True)
def _ruled(event: Ruled, scene: Scene) -> str:
    ruling = _decision(event, scene)
    if event.reason:
        ruling = scene.say("{ruling} ({reason})", ruling=ruling, reason=brief(event.reason))
    rewritten = [
        e for e in scene.events if isinstance(e, EntryRewritten) and e.entry == event.entry
    ]
    weighed = [e for e in scene.events if isinstance(e, RulingWeighed)]
    return "; ".join(filter(None, (ruling, *map(scene.clause, (*rewritten, *weighed)))))


@tells(EntryRewritten)
def _rewritten(event: EntryRewritten, scene: Scene) -> str:
    first = scene.events.index(event) + 1
    version = Scene(scene.r, scene.events[first : first + event.events], scene.tongue)
    return scene.say("it now reads: {version}", version=version.told())


@tells(RulingWeighed)
def _weighed(event: RulingWeighed, scene: Scene) -> str:
    if not event.falls:
        return ""
    return scene.count("one later entry falls", "{n} later entries fall", len(event.falls))
