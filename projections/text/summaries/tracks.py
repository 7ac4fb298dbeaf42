"""Clauses about wounds, bennies, supplies, morale and the count of Extras."""

from domain.moves.moves import MoveMade
from domain.roster.adjustments import HitDealt, TrackAdjusted
from domain.roster.tracks import (
    BenniesChanged,
    ExtrasCounted,
    ExtrasMoved,
    FatigueChanged,
    MoraleChanged,
    PowerPointsChanged,
    ReadinessChanged,
    SuppliesChanged,
    TrackChanged,
    WoundsChanged,
    WoundsTaken,
)
from domain.roster.units import ExtrasRecovered
from projections.text.summaries.telling import Telling, befalls, brief, tells


@tells(FatigueChanged)
@tells(MoraleChanged)
@tells(ReadinessChanged)
def _track(event: TrackChanged, telling: Telling) -> str:
    name, track = telling.name(event.target), telling.term(event.track.replace("_", " "))
    if event.to is not None:
        return telling.say("{name} now has {track} at {to}", name=name, track=track, to=event.to)
    if event.by > 0:
        return telling.say("{name} gains {by} {track}", name=name, track=track, by=event.by)
    return telling.say("{name} loses {by} {track}", name=name, track=track, by=-event.by)


@tells(SuppliesChanged)
def _supplies(event: SuppliesChanged, telling: Telling) -> str:
    name, n = telling.name(event.target), abs(event.by)
    if event.to is not None:
        return _track(event, telling)
    if event.by > 0:
        return telling.count("{name} gains a supply", "{name} gains {n} supplies", n, name=name)
    return telling.count("{name} uses up a supply", "{name} uses up {n} supplies", n, name=name)


@tells(PowerPointsChanged)
def _power_points(event: PowerPointsChanged, telling: Telling) -> str:
    name, n = telling.name(event.target), abs(event.by)
    if event.to is not None:
        return _track(event, telling)
    if event.by > 0:
        return telling.count(
            "{name} gains a power point", "{name} gains {n} power points", n, name=name
        )
    return telling.count(
        "{name} spends a power point", "{name} spends {n} power points", n, name=name
    )


@tells(BenniesChanged)
def _bennies(event: BenniesChanged, telling: Telling) -> str:
    name = telling.name(event.target)
    if event.to is not None:
        return _track(event, telling)
    if event.by > 0:
        return telling.count(
            "{name} earns a benny", "{name} earns {n} bennies", event.by, name=name
        )
    return telling.count("{name} spends a benny", "{name} spends {n} bennies", -event.by, name=name)


@befalls(BenniesChanged)
def _own_bennies(event: BenniesChanged, telling: Telling) -> str:
    if event.by > 0:
        return telling.count("earns a benny", "earns {n} bennies", event.by)
    return ""  # A reroll or soak has said what it cost.


@tells(WoundsChanged)
def _wounds(event: WoundsChanged, telling: Telling) -> str:
    name = telling.name(event.target)
    if event.to is not None:
        return _track(event, telling)
    if event.by > 0:
        return telling.count("{name} takes a wound", "{name} takes {n} wounds", event.by, name=name)
    return telling.count(
        "{name} has one wound less", "{name} has {n} wounds less", -event.by, name=name
    )


@tells(WoundsTaken)
def _taken(event: WoundsTaken, telling: Telling) -> str:
    name = telling.name(event.target)
    return telling.count("{name} takes a wound", "{name} takes {n} wounds", event.wounds, name=name)


@befalls(WoundsTaken)
def _own_wounds(event: WoundsTaken, telling: Telling) -> str:
    return telling.count("takes a wound", "takes {n} wounds", event.wounds)


@tells(ExtrasCounted)
def _counted(event: ExtrasCounted, telling: Telling) -> str:
    name, status, n = telling.name(event.target), telling.term(event.status), abs(event.by)
    if event.to is not None:
        return telling.count(
            "{name} now has {n} Extra {status}",
            "{name} now has {n} Extras {status}",
            event.to,
            name=name,
            status=status,
        )
    if event.by > 0:
        return telling.count(
            "{name} has {n} more Extra {status}",
            "{name} has {n} more Extras {status}",
            n,
            name=name,
            status=status,
        )
    return telling.count(
        "{name} has {n} Extra fewer {status}",
        "{name} has {n} Extras fewer {status}",
        n,
        name=name,
        status=status,
    )


@tells(ExtrasMoved)
@tells(ExtrasRecovered)
def _extras(event: ExtrasMoved, telling: Telling) -> str:
    n, name = event.others + len(event.names), telling.name(event.target)
    if isinstance(telling.events[0], HitDealt | MoveMade):
        # A hit keeps its full size, which may be more than the unit had Extras to lose.
        return telling.count("{name} takes a wound", "{name} takes {n} wounds", n, name=name)
    match event.now:
        case "fit":
            return telling.count(
                "{name} has {n} Extra fit again", "{name} has {n} Extras fit again", n, name=name
            )
        case "out":
            return telling.count(
                "{name} has {n} Extra put out of the fight",
                "{name} has {n} Extras put out of the fight",
                n,
                name=name,
            )
        case "wounded":
            return telling.count(
                "{name} has {n} Extra wounded", "{name} has {n} Extras wounded", n, name=name
            )
        case "dead":
            return telling.count(
                "{name} has {n} Extra killed", "{name} has {n} Extras killed", n, name=name
            )


@tells(TrackAdjusted, alone=True)
@tells(HitDealt, alone=True)
def _with_reason(event: TrackAdjusted | HitDealt, telling: Telling) -> str:
    change = telling.clause(telling.events[1])
    return telling.say("{change} ({reason})", change=change, reason=brief(event.reason))
