"""Clauses about wounds, bennies, supplies, morale and the count of Extras."""

from domain.engine.events import Rolled
from domain.model.sheets import ExtraStatus
from domain.moves.moves import MoveMade
from domain.roster.adjustments import HitDealt, TrackAdjusted
from domain.roster.own_tracks import OwnTrackChanged
from domain.roster.tracks import (
    CHANGES,
    BenniesChanged,
    ExtrasCounted,
    ExtrasMoved,
    TrackChanged,
    WoundsTaken,
)
from domain.roster.units import ExtrasFated, ExtrasRecovered
from projections.base.translator import Plural, Sentence
from projections.text.summaries.telling import Telling, befalls, tells

_TAKES_WOUNDS = Plural("{name} takes a wound", "{name} takes {n} wounds")
# The tracks that have words of their own.
_RISES = {
    "bennies": Plural("{name} earns a benny", "{name} earns {n} bennies"),
    "supplies": Plural("{name} gains a supply", "{name} gains {n} supplies"),
    "power_points": Plural("{name} gains a power point", "{name} gains {n} power points"),
    "wounds": _TAKES_WOUNDS,
}
_FALLS = {
    "bennies": Plural("{name} spends a benny", "{name} spends {n} bennies"),
    "supplies": Plural("{name} uses up a supply", "{name} uses up {n} supplies"),
    "power_points": Plural("{name} spends a power point", "{name} spends {n} power points"),
    "wounds": Plural("{name} has one wound less", "{name} has {n} wounds less"),
}
_EXTRAS_NOW: dict[ExtraStatus, Plural] = {
    "fit": Plural("{name} has {n} Extra fit again", "{name} has {n} Extras fit again"),
    "out": Plural(
        "{name} has {n} Extra put out of the fight", "{name} has {n} Extras put out of the fight"
    ),
    "wounded": Plural("{name} has {n} Extra wounded", "{name} has {n} Extras wounded"),
    "dead": Plural("{name} has {n} Extra killed", "{name} has {n} Extras killed"),
}
_FATES: dict[ExtraStatus, Sentence] = {
    "dead": Sentence("{name} counts {names} among its dead"),
    "wounded": Sentence("{name} counts {names} among its wounded"),
    "out": Sentence("{name} counts {names} out of the fight"),
    "fit": Sentence("{name} has {names} fit again"),
}


@tells(*CHANGES.values())
def _track(event: TrackChanged, telling: Telling) -> str:
    name, track = telling.name(event.target), telling.word(event.track)
    if event.to is not None:
        return telling.say("{name} now has {track} at {to}", name=name, track=track, to=event.to)
    if own_words := (_RISES if event.by > 0 else _FALLS).get(event.track):
        return own_words(telling.translator, abs(event.by), name=name)
    if event.by > 0:
        return telling.say("{name} gains {by} {track}", name=name, track=track, by=event.by)
    return telling.say("{name} loses {by} {track}", name=name, track=track, by=-event.by)


@tells(OwnTrackChanged)
def _own_track(event: OwnTrackChanged, telling: Telling) -> str:
    if not event.defined:  # What a sheet starts with is read on the sheet.
        return ""
    say, track = telling.say, event.name
    if event.target:
        track = say("{name}'s {track}", name=telling.name(event.target), track=track)
    if event.to is not None:
        told = say("{track} is set to {to}", track=track, to=event.to)
    elif event.by > 0:
        told = say("{track} goes up by {by}", track=track, by=event.by)
    else:
        told = say("{track} goes down by {by}", track=track, by=-event.by)
    if event.stopped:
        end = event.scale.highest if event.by > 0 else event.scale.lowest
        return say("{change}, but stops at {end}", change=told, end=end)
    if event.reached == "full":
        return say("{change}, to its upper end", change=told)
    return say("{change}, to its lower end", change=told) if event.reached else told


@befalls(BenniesChanged)
def _own_bennies(event: BenniesChanged, telling: Telling) -> str:
    if event.by > 0:
        return telling.count("earns a benny", "earns {n} bennies", event.by)
    if isinstance(telling.events[0], Rolled) and telling.events[0].defined_in():
        return telling.count("spends a benny", "spends {n} bennies", -event.by) if event.by else ""
    return ""  # A reroll or soak has said what it cost.


@tells(WoundsTaken)
def _taken(event: WoundsTaken, telling: Telling) -> str:
    return _TAKES_WOUNDS(telling.translator, event.wounds, name=telling.name(event.target))


@befalls(WoundsTaken)
def _own_wounds(event: WoundsTaken, telling: Telling) -> str:
    return telling.count("takes a wound", "takes {n} wounds", event.wounds)


@tells(ExtrasCounted)
def _counted(event: ExtrasCounted, telling: Telling) -> str:
    if event.to is not None:
        told = Plural("{name} now has {n} Extra {status}", "{name} now has {n} Extras {status}")
    elif event.by > 0:
        told = Plural("{name} has {n} more Extra {status}", "{name} has {n} more Extras {status}")
    else:
        told = Plural("{name} has {n} Extra fewer {status}", "{name} has {n} Extras fewer {status}")
    name, status = telling.name(event.target), telling.term(event.status)
    n = abs(event.by) if event.to is None else event.to
    return told(telling.translator, n, name=name, status=status)


@tells(ExtrasMoved, ExtrasRecovered)
def _extras(event: ExtrasMoved, telling: Telling) -> str:
    name = telling.name(event.target)
    if event.fell == 0:
        return telling.say("{name} has no fit Extra left to lose", name=name)
    if event.fell:
        return _EXTRAS_NOW[event.now](telling.translator, event.fell, name=name)
    # A hit that does not say how many fell may be for more than the unit had Extras to lose.
    hit = isinstance(telling.events[0], HitDealt | MoveMade)
    told = _TAKES_WOUNDS if hit else _EXTRAS_NOW[event.now]
    return told(telling.translator, event.others + len(event.names), name=name)


@tells(ExtrasFated)
def _fated(event: ExtrasFated, telling: Telling) -> str:
    return "; ".join(
        sentence(telling.translator, name=telling.name(event.target), names=telling.series(names))
        for fate, sentence in _FATES.items()
        if (names := [name for name, met in event.fates.items() if met == fate])
    )


@tells(TrackAdjusted, HitDealt, alone=True)
def _with_reason(event: TrackAdjusted | HitDealt, telling: Telling) -> str:
    change = "; ".join(filter(None, map(telling.clause, telling.events[1:])))
    if not event.reason:
        return change
    return telling.say("{change} ({reason})", change=change, reason=telling.quote(event.reason))
