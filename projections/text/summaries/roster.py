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
from projections.text.summaries.telling import Telling, tells

_MOST_NAMED = 6


@tells(RosterImported, alone=True)
def _imported(_: RosterImported, telling: Telling) -> str:
    kinds = (CharacterEnlisted, VehicleAdded, UnitFormed)
    names = [event.name for kind in kinds for event in telling.events if isinstance(event, kind)]
    if len(names) > _MOST_NAMED:
        others = telling.count("{n} other", "{n} others", len(names) - _MOST_NAMED + 1)
        names[_MOST_NAMED - 1 :] = [others]
    return telling.say("The roster takes in {names} from a file", names=telling.series(names))


@tells(CharacterEnlisted)
def _enlisted(event: CharacterEnlisted, telling: Telling) -> str:
    return telling.say(
        "{rank} {name} joins the roster", rank=telling.term(event.rank), name=event.name
    )


@tells(CharacterChanged)
def _changed(event: CharacterChanged, telling: Telling) -> str:
    given = event.model_dump(exclude={"target"}, exclude_defaults=True).keys()
    if given == {"name"}:
        return telling.say("A hero goes by the name of {name} from now on", name=event.name)
    name = telling.name(event.target)
    if given == {"traits"} and all(event.traits.values()):
        traits = telling.series(
            telling.say("{trait} {die}", trait=telling.trait(trait), die=die)
            for trait, die in event.traits.items()
        )
        return telling.say("{name} now has {traits}", name=name, traits=traits)
    return telling.say("The sheet of {name} changes", name=name) if given else ""


def _terms(names: Iterable[str], telling: Telling) -> str:
    return telling.series(map(telling.term, names))


@tells(EdgesChanged)
@tells(TagsChanged)
def _gains_and_losses(event: EdgesChanged | TagsChanged, telling: Telling) -> str:
    name = telling.name(event.target)
    gained, lost = _terms(event.gained, telling), _terms(event.lost, telling)
    if gained and lost:
        return telling.say("{name} gains {gained} for {lost}", name=name, gained=gained, lost=lost)
    if gained:
        return telling.say("{name} gains {gained}", name=name, gained=gained)
    return telling.say("{name} loses {lost}", name=name, lost=lost)


@tells(ConditionsChanged)
def _conditions(event: ConditionsChanged, telling: Telling) -> str:
    name = telling.name(event.target)
    gained, lost = _terms(event.gained, telling), _terms(event.lost, telling)
    if gained and lost:
        return telling.say(
            "{name} is {gained} and no longer {lost}", name=name, gained=gained, lost=lost
        )
    if gained:
        return telling.say("{name} is {gained}", name=name, gained=gained)
    return telling.say("{name} is no longer {lost}", name=name, lost=lost)


@tells(InjuriesChanged)
def _injuries(event: InjuriesChanged, telling: Telling) -> str:
    name = telling.name(event.target)
    gained, lost = _terms(event.gained, telling), _terms(event.lost, telling)
    if gained and lost:
        return telling.say(
            "{name} is injured ({gained}) and rid of {lost}", name=name, gained=gained, lost=lost
        )
    if gained:
        return telling.say("{name} is injured ({gained})", name=name, gained=gained)
    return telling.say("{name} is rid of {lost}", name=name, lost=lost)


@tells(Transferred)
def _transferred(event: Transferred, telling: Telling) -> str:
    name = telling.name(event.target)
    if event.unit:
        return telling.say("{name} is posted to {unit}", name=name, unit=telling.name(event.unit))
    return telling.say("{name} leaves the unit", name=name)


@tells(FateMet)
def _fate(event: FateMet, telling: Telling) -> str:
    if event.fate == "dead":
        return telling.say("{name} dies", name=telling.name(event.target))
    return telling.say("{name} retires", name=telling.name(event.target))


@tells(ReturnedToDuty)
def _returned(event: ReturnedToDuty, telling: Telling) -> str:
    return telling.say("{name} returns to duty", name=telling.name(event.target))


@tells(VehicleAdded)
def _added(event: VehicleAdded, telling: Telling) -> str:
    if event.crew:
        return telling.say(
            "{name} enters service, crewed by {crew}",
            name=event.name,
            crew=telling.names(event.crew),
        )
    return telling.say("{name} enters service", name=event.name)


@tells(VehicleChanged)
def _vehicle_changed(event: VehicleChanged, telling: Telling) -> str:
    name, changes = telling.name(event.target), []
    if event.name:
        changes.append(telling.say("A vehicle is renamed {name}", name=event.name))
    if event.crew:
        crew = telling.names(event.crew)
        changes.append(telling.say("{name} is now crewed by {crew}", name=name, crew=crew))
    elif event.crew is not None:
        changes.append(telling.say("{name} is left without a crew", name=name))
    if event.destroyed:
        changes.append(telling.say("{name} is destroyed", name=name))
    elif event.destroyed is not None:
        changes.append(telling.say("{name} is back in service", name=name))
    return "; ".join(changes)


@tells(VehicleDestroyed)
def _destroyed(event: VehicleDestroyed, telling: Telling) -> str:
    return telling.say("{name} is destroyed", name=telling.name(event.target))


@tells(UnitFormed)
def _formed(event: UnitFormed, telling: Telling) -> str:
    if event.side == "enemy":
        return telling.say("The enemy fields {name}", name=event.name)
    if strength := event.unnamed.get("fit", 0) + len(event.names):
        return telling.count(
            "{name} is formed, with {n} Extra",
            "{name} is formed, with {n} Extras",
            strength,
            name=event.name,
        )
    return telling.say("{name} is formed", name=event.name)


@tells(UnitChanged)
def _unit_changed(event: UnitChanged, telling: Telling) -> str:
    given = event.model_dump(exclude={"target"}, exclude_defaults=True).keys()
    if given == {"name"}:
        return telling.say("A unit is renamed {name}", name=event.name)
    return (
        telling.say("The sheet of {name} changes", name=telling.name(event.target)) if given else ""
    )


@tells(ExtrasNamed)
def _named(event: ExtrasNamed, telling: Telling) -> str:
    name = telling.name(event.target)
    gained, lost = telling.series(event.gained), telling.series(event.lost)
    if gained and lost:
        return telling.say(
            "{name} takes on {gained} in place of {lost}", name=name, gained=gained, lost=lost
        )
    if gained:
        return telling.say("{name} takes on {gained}", name=name, gained=gained)
    return telling.say("{name} parts with {lost}", name=name, lost=lost)
