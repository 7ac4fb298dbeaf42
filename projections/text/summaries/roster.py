"""Clauses about who and what is on the roster."""

from domain.engine.events import Event
from domain.housekeeping.sequels import FROM_A_CAMPAIGN
from domain.roster.arms import DefencesSet, SideTaken, WeaponsChanged
from domain.roster.backgrounds import BiographyWritten, GearChanged, HindrancesChanged
from domain.roster.bulk_import import RosterImported
from domain.roster.changes import ListChanged
from domain.roster.characters import (
    CharacterChanged,
    CharacterEnlisted,
    ConditionsChanged,
    EdgesChanged,
    HeroBrought,
    InjuriesChanged,
    Transferred,
    WildCardSet,
)
from domain.roster.fates import FateMet, ReturnedToDuty, WentAbsent
from domain.roster.hardiness import BonusesSet, HardinessSet
from domain.roster.units import ExtrasNamed, TagsChanged, UnitChanged, UnitFormed, UnitTraitsChanged
from domain.roster.vehicles import (
    StrengthSet,
    VehicleAdded,
    VehicleChanged,
    VehicleDestroyed,
    WreckedAtSet,
)
from projections.base.translator import Sentence
from projections.text.summaries.telling import Telling, says, tells

_MOST_NAMED = 6
_CREATIONS: tuple[type[Event], ...] = (CharacterEnlisted, VehicleAdded, UnitFormed)
# What a change to each list is called: with gains only, with losses only, and with both.
_GAINS = (
    Sentence("{name} gains {gained}"),
    Sentence("{name} loses {lost}"),
    Sentence("{name} gains {gained} for {lost}"),
)
_LISTS: dict[type[ListChanged], tuple[Sentence, Sentence, Sentence]] = {
    EdgesChanged: _GAINS,
    TagsChanged: _GAINS,
    HindrancesChanged: _GAINS,
    GearChanged: _GAINS,
    ConditionsChanged: (
        Sentence("{name} is {gained}"),
        Sentence("{name} is no longer {lost}"),
        Sentence("{name} is {gained} and no longer {lost}"),
    ),
    InjuriesChanged: (
        Sentence("{name} is injured ({gained})"),
        Sentence("{name} is rid of {lost}"),
        Sentence("{name} is injured ({gained}) and rid of {lost}"),
    ),
    ExtrasNamed: (
        Sentence("{name} takes on {gained}"),
        Sentence("{name} parts with {lost}"),
        Sentence("{name} takes on {gained} in place of {lost}"),
    ),
}

says(Transferred, "{name} is posted to {unit}", "{name} leaves the unit")
says(ReturnedToDuty, "{name} returns to duty")
says(HeroBrought, "a player wrote the sheet")
says(VehicleDestroyed, "{name} is destroyed")


def _is_new(target: str, telling: Telling) -> bool:
    """What a sheet brings with it is read on the sheet, and not told."""
    return any(event.creates() == target for event in telling.events)


def _is_enemy(id: str, telling: Telling) -> bool:
    return SideTaken(target=id, side="enemy") in telling.events


@tells(CharacterEnlisted)
def _enlisted(event: CharacterEnlisted, telling: Telling) -> str:
    if _is_enemy(event.id, telling):
        return telling.say("{name} takes the field for the enemy", name=event.name)
    rank = telling.term(event.rank)
    return telling.say("{rank} {name} joins the roster", rank=rank, name=event.name)


@tells(SideTaken)
def _side(event: SideTaken, telling: Telling) -> str:
    if _is_new(event.target, telling):
        return ""
    if event.side == "enemy":
        return telling.say("{name} is now on the enemy's side", name=telling.name(event.target))
    return telling.say("{name} is now on the party's side", name=telling.name(event.target))


@tells(DefencesSet)
def _defences(event: DefencesSet, telling: Telling) -> str:
    if _is_new(event.target, telling):
        return ""
    return telling.say("The defences of {name} change", name=telling.name(event.target))


@tells(HardinessSet, BonusesSet, StrengthSet)
def _figures(event: HardinessSet | BonusesSet | StrengthSet, telling: Telling) -> str:
    if _is_new(event.target, telling):
        return ""
    name = telling.name(event.target)
    if isinstance(event, BonusesSet):
        return telling.say("The bonuses of {name} change", name=name)
    if isinstance(event, StrengthSet):
        return telling.say("Strength of {name}: {die}", name=name, die=event.strength or "—")
    if (limit := event.hardiness.get("wound_limit")) is not None:
        return telling.say("Wounds that {name} can take and stand: {n}", name=name, n=limit)
    if (ignored := event.hardiness.get("ignores_wounds")) is not None:
        return telling.say("Wounds that {name} ignores: {n}", name=name, n=ignored)
    return telling.say("What {name} can endure changes", name=name)


@tells(WeaponsChanged)
def _weapons(event: WeaponsChanged, telling: Telling) -> str:
    gained = tuple(weapon.name for weapon in event.weapons)
    if not (gained or event.lost):
        return telling.say("The sheet of {name} changes", name=telling.name(event.target))
    return _gains_and_losses(
        GearChanged(target=event.target, gained=gained, lost=event.lost), telling
    )


@tells(UnitTraitsChanged)
def _trained(event: UnitTraitsChanged, telling: Telling) -> str:
    if _is_new(event.target, telling):
        return ""
    return telling.say("The traits of {name} change", name=telling.name(event.target))


@tells(RosterImported, alone=True)
def _imported(event: RosterImported, telling: Telling) -> str:
    joining = (e.christens() for kind in _CREATIONS for e in telling.events if type(e) is kind)
    names = [name for _, name in filter(None, joining)]
    if len(names) > _MOST_NAMED:
        others = telling.count("{n} other", "{n} others", len(names) - _MOST_NAMED + 1)
        names[_MOST_NAMED - 1 :] = [others]
    if event.format == FROM_A_CAMPAIGN:
        return telling.say("The veterans join the roster: {names}", names=telling.series(names))
    return telling.say("The roster takes in {names} from a file", names=telling.series(names))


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


@tells(WildCardSet)
def _kind(event: WildCardSet, telling: Telling) -> str:
    if _is_new(event.target, telling) and sum(bool(e.creates()) for e in telling.events) > 1:
        return ""
    if event.wild_card:
        return telling.say("{name} is now a Wild Card", name=telling.name(event.target))
    return telling.say("{name} is no Wild Card", name=telling.name(event.target))


@tells(*_LISTS)
def _gains_and_losses(event: ListChanged, telling: Telling) -> str:
    if _is_new(event.target, telling):
        return ""
    if type(event) is ConditionsChanged and (shaken := _shaken(event, telling)):
        return shaken
    of_rules = {"conditions": telling.rules.condition, "edges": telling.rules.edge}
    word = (
        str if event.own_words else of_rules.get(vars(type(event)).get("field", ""), telling.term)
    )
    # Bleeding always lifts `stable`, whether or not they were.
    lifted = () if (event.gained, event.lost) == (("bleeding",), ("stable",)) else event.lost
    gained, lost = telling.series(map(word, event.gained)), telling.series(map(word, lifted))
    gains, losses, both = _LISTS[type(event)]
    sentence = both if gained and lost else gains if gained else losses
    return sentence(telling.translator, name=telling.name(event.target), gained=gained, lost=lost)


def _shaken(event: ConditionsChanged, telling: Telling) -> str | None:
    """As a recovery tells it."""
    if not (throw := telling.events[0].throw()) or throw.purpose != "recovery":
        return None
    if event.gained:
        return telling.say("{name} is Shaken", name=telling.name(event.target))
    return telling.say("{name} is no longer Shaken", name=telling.name(event.target))


@tells(FateMet)
def _fate(event: FateMet, telling: Telling) -> str:
    if event.fate == "dead":
        return telling.say("{name} dies", name=telling.name(event.target))
    return telling.say("{name} retires", name=telling.name(event.target))


@tells(WentAbsent)
def _absent(event: WentAbsent, telling: Telling) -> str:
    if event.fate == "missing":
        return telling.say("{name} goes missing", name=telling.name(event.target))
    return telling.say("{name} is taken prisoner", name=telling.name(event.target))


@tells(BiographyWritten)
def _biography(event: BiographyWritten, telling: Telling) -> str:
    if _is_new(event.target, telling):
        return ""
    return telling.say("The biography of {name} changes", name=telling.name(event.target))


@tells(VehicleAdded)
def _added(event: VehicleAdded, telling: Telling) -> str:
    if _is_enemy(event.id, telling):
        return telling.say("{name} takes the field for the enemy", name=event.name)
    if event.crew:
        crew = telling.names(event.crew)
        return telling.say("{name} enters service, crewed by {crew}", name=event.name, crew=crew)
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


@tells(WreckedAtSet)
def _wrecked_at(event: WreckedAtSet, telling: Telling) -> str:
    return telling.count(
        "{name} will be wrecked at {n} wound",
        "{name} will be wrecked at {n} wounds",
        event.wrecked_at,
        name=telling.name(event.target),
    )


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
