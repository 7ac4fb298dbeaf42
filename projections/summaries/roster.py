"""Clauses about who and what is on the roster."""

from collections.abc import Iterable

from domain.roster.bulk_import import RosterImported
from domain.roster.characters import (
    CharacterChanged,
    CharacterEnlisted,
    ConditionsChanged,
    EdgesChanged,
    FateMet,
    InjuriesChanged,
    ReturnedToDuty,
    Transferred,
)
from domain.roster.units import ExtrasNamed, TagsChanged, UnitChanged, UnitFormed
from domain.roster.vehicles import VehicleAdded, VehicleChanged, VehicleDestroyed
from projections.summaries.scene import Scene, tells

_MOST_NAMED = 6


@tells(RosterImported, alone=True)
def _imported(_: RosterImported, scene: Scene) -> str:
    kinds = (CharacterEnlisted, VehicleAdded, UnitFormed)
    names = [event.name for kind in kinds for event in scene.events if isinstance(event, kind)]
    if len(names) > _MOST_NAMED:
        others = scene.count("{n} other", "{n} others", len(names) - _MOST_NAMED + 1)
        names[_MOST_NAMED - 1 :] = [others]
    return scene.say("The roster takes in {names} from a file", names=scene.series(names))


@tells(CharacterEnlisted)
def _enlisted(event: CharacterEnlisted, scene: Scene) -> str:
    return scene.say("{rank} {name} joins the roster", rank=scene.term(event.rank), name=event.name)


@tells(CharacterChanged)
def _changed(event: CharacterChanged, scene: Scene) -> str:
    given = event.model_dump(exclude={"target"}, exclude_defaults=True).keys()
    if given == {"name"}:
        return scene.say("A hero goes by the name of {name} from now on", name=event.name)
    name = scene.name(event.target)
    if given == {"traits"} and all(event.traits.values()):
        traits = scene.series(
            scene.say("{trait} {die}", trait=scene.trait(trait), die=die)
            for trait, die in event.traits.items()
        )
        return scene.say("{name} now has {traits}", name=name, traits=traits)
    return scene.say("The sheet of {name} changes", name=name) if given else ""


def _terms(names: Iterable[str], scene: Scene) -> str:
    return scene.series(map(scene.term, names))


@tells(EdgesChanged)
@tells(TagsChanged)
def _gains_and_losses(event: EdgesChanged | TagsChanged, scene: Scene) -> str:
    name = scene.name(event.target)
    gained, lost = _terms(event.gained, scene), _terms(event.lost, scene)
    if gained and lost:
        return scene.say("{name} gains {gained} for {lost}", name=name, gained=gained, lost=lost)
    if gained:
        return scene.say("{name} gains {gained}", name=name, gained=gained)
    return scene.say("{name} loses {lost}", name=name, lost=lost)


@tells(ConditionsChanged)
def _conditions(event: ConditionsChanged, scene: Scene) -> str:
    name = scene.name(event.target)
    gained, lost = _terms(event.gained, scene), _terms(event.lost, scene)
    if gained and lost:
        return scene.say(
            "{name} is {gained} and no longer {lost}", name=name, gained=gained, lost=lost
        )
    if gained:
        return scene.say("{name} is {gained}", name=name, gained=gained)
    return scene.say("{name} is no longer {lost}", name=name, lost=lost)


@tells(InjuriesChanged)
def _injuries(event: InjuriesChanged, scene: Scene) -> str:
    name = scene.name(event.target)
    gained, lost = _terms(event.gained, scene), _terms(event.lost, scene)
    if gained and lost:
        return scene.say(
            "{name} is injured ({gained}) and rid of {lost}", name=name, gained=gained, lost=lost
        )
    if gained:
        return scene.say("{name} is injured ({gained})", name=name, gained=gained)
    return scene.say("{name} is rid of {lost}", name=name, lost=lost)


@tells(Transferred)
def _transferred(event: Transferred, scene: Scene) -> str:
    name = scene.name(event.target)
    if event.unit:
        return scene.say("{name} is posted to {unit}", name=name, unit=scene.name(event.unit))
    return scene.say("{name} leaves the unit", name=name)


@tells(FateMet)
def _fate(event: FateMet, scene: Scene) -> str:
    if event.fate == "dead":
        return scene.say("{name} dies", name=scene.name(event.target))
    return scene.say("{name} retires", name=scene.name(event.target))


@tells(ReturnedToDuty)
def _returned(event: ReturnedToDuty, scene: Scene) -> str:
    return scene.say("{name} returns to duty", name=scene.name(event.target))


@tells(VehicleAdded)
def _added(event: VehicleAdded, scene: Scene) -> str:
    if event.crew:
        return scene.say(
            "{name} enters service, crewed by {crew}", name=event.name, crew=scene.names(event.crew)
        )
    return scene.say("{name} enters service", name=event.name)


@tells(VehicleChanged)
def _vehicle_changed(event: VehicleChanged, scene: Scene) -> str:
    name, changes = scene.name(event.target), []
    if event.name:
        changes.append(scene.say("A vehicle is renamed {name}", name=event.name))
    if event.crew:
        crew = scene.names(event.crew)
        changes.append(scene.say("{name} is now crewed by {crew}", name=name, crew=crew))
    elif event.crew is not None:
        changes.append(scene.say("{name} is left without a crew", name=name))
    if event.destroyed:
        changes.append(scene.say("{name} is destroyed", name=name))
    elif event.destroyed is not None:
        changes.append(scene.say("{name} is back in service", name=name))
    return "; ".join(changes)


@tells(VehicleDestroyed)
def _destroyed(event: VehicleDestroyed, scene: Scene) -> str:
    return scene.say("{name} is destroyed", name=scene.name(event.target))


@tells(UnitFormed)
def _formed(event: UnitFormed, scene: Scene) -> str:
    if event.side == "enemy":
        return scene.say("The enemy fields {name}", name=event.name)
    if strength := event.unnamed.get("fit", 0) + len(event.names):
        return scene.count(
            "{name} is formed, with {n} Extra",
            "{name} is formed, with {n} Extras",
            strength,
            name=event.name,
        )
    return scene.say("{name} is formed", name=event.name)


@tells(UnitChanged)
def _unit_changed(event: UnitChanged, scene: Scene) -> str:
    given = event.model_dump(exclude={"target"}, exclude_defaults=True).keys()
    if given == {"name"}:
        return scene.say("A unit is renamed {name}", name=event.name)
    return scene.say("The sheet of {name} changes", name=scene.name(event.target)) if given else ""


@tells(ExtrasNamed)
def _named(event: ExtrasNamed, scene: Scene) -> str:
    name = scene.name(event.target)
    gained, lost = scene.series(event.gained), scene.series(event.lost)
    if gained and lost:
        return scene.say(
            "{name} takes on {gained} in place of {lost}", name=name, gained=gained, lost=lost
        )
    if gained:
        return scene.say("{name} takes on {gained}", name=name, gained=gained)
    return scene.say("{name} parts with {lost}", name=name, lost=lost)
