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
from projections.summaries.scene import Scene, befalls, brief, tells


@tells(FatigueChanged)
@tells(MoraleChanged)
@tells(ReadinessChanged)
def _track(event: TrackChanged, scene: Scene) -> str:
    name, track = scene.name(event.target), scene.term(event.track.replace("_", " "))
    if event.to is not None:
        return scene.say("{name} now has {track} at {to}", name=name, track=track, to=event.to)
    if event.by > 0:
        return scene.say("{name} gains {by} {track}", name=name, track=track, by=event.by)
    return scene.say("{name} loses {by} {track}", name=name, track=track, by=-event.by)


@tells(SuppliesChanged)
def _supplies(event: SuppliesChanged, scene: Scene) -> str:
    name, n = scene.name(event.target), abs(event.by)
    if event.to is not None:
        return _track(event, scene)
    if event.by > 0:
        return scene.count("{name} gains a supply", "{name} gains {n} supplies", n, name=name)
    return scene.count("{name} uses up a supply", "{name} uses up {n} supplies", n, name=name)


@tells(PowerPointsChanged)
def _power_points(event: PowerPointsChanged, scene: Scene) -> str:
    name, n = scene.name(event.target), abs(event.by)
    if event.to is not None:
        return _track(event, scene)
    if event.by > 0:
        return scene.count(
            "{name} gains a power point", "{name} gains {n} power points", n, name=name
        )
    return scene.count(
        "{name} spends a power point", "{name} spends {n} power points", n, name=name
    )


@tells(BenniesChanged)
def _bennies(event: BenniesChanged, scene: Scene) -> str:
    name = scene.name(event.target)
    if event.to is not None:
        return _track(event, scene)
    if event.by > 0:
        return scene.count("{name} earns a benny", "{name} earns {n} bennies", event.by, name=name)
    return scene.count("{name} spends a benny", "{name} spends {n} bennies", -event.by, name=name)


@befalls(BenniesChanged)
def _own_bennies(event: BenniesChanged, scene: Scene) -> str:
    if event.by > 0:
        return scene.count("earns a benny", "earns {n} bennies", event.by)
    return ""  # A reroll or soak has said what it cost.


@tells(WoundsChanged)
def _wounds(event: WoundsChanged, scene: Scene) -> str:
    name = scene.name(event.target)
    if event.to is not None:
        return _track(event, scene)
    if event.by > 0:
        return scene.count("{name} takes a wound", "{name} takes {n} wounds", event.by, name=name)
    return scene.count(
        "{name} has one wound less", "{name} has {n} wounds less", -event.by, name=name
    )


@tells(WoundsTaken)
def _taken(event: WoundsTaken, scene: Scene) -> str:
    name = scene.name(event.target)
    return scene.count("{name} takes a wound", "{name} takes {n} wounds", event.wounds, name=name)


@befalls(WoundsTaken)
def _own_wounds(event: WoundsTaken, scene: Scene) -> str:
    return scene.count("takes a wound", "takes {n} wounds", event.wounds)


@tells(ExtrasCounted)
def _counted(event: ExtrasCounted, scene: Scene) -> str:
    name, status, n = scene.name(event.target), scene.term(event.status), abs(event.by)
    if event.to is not None:
        return scene.count(
            "{name} now has {n} Extra {status}",
            "{name} now has {n} Extras {status}",
            event.to,
            name=name,
            status=status,
        )
    if event.by > 0:
        return scene.count(
            "{name} has {n} more Extra {status}",
            "{name} has {n} more Extras {status}",
            n,
            name=name,
            status=status,
        )
    return scene.count(
        "{name} has {n} Extra fewer {status}",
        "{name} has {n} Extras fewer {status}",
        n,
        name=name,
        status=status,
    )


@tells(ExtrasMoved)
@tells(ExtrasRecovered)
def _extras(event: ExtrasMoved, scene: Scene) -> str:
    n, name = event.others + len(event.names), scene.name(event.target)
    if isinstance(scene.events[0], HitDealt | MoveMade):
        # A hit keeps its full size, which may be more than the unit had Extras to lose.
        return scene.count("{name} takes a wound", "{name} takes {n} wounds", n, name=name)
    match event.now:
        case "fit":
            return scene.count(
                "{name} has {n} Extra fit again", "{name} has {n} Extras fit again", n, name=name
            )
        case "out":
            return scene.count(
                "{name} has {n} Extra put out of the fight",
                "{name} has {n} Extras put out of the fight",
                n,
                name=name,
            )
        case "wounded":
            return scene.count(
                "{name} has {n} Extra wounded", "{name} has {n} Extras wounded", n, name=name
            )
        case "dead":
            return scene.count(
                "{name} has {n} Extra killed", "{name} has {n} Extras killed", n, name=name
            )


@tells(TrackAdjusted, alone=True)
@tells(HitDealt, alone=True)
def _with_reason(event: TrackAdjusted | HitDealt, scene: Scene) -> str:
    change = scene.clause(scene.events[1])
    return scene.say("{change} ({reason})", change=change, reason=brief(event.reason))
