"""The commands that enlist a character and change their sheet."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, StrictBool

from domain.base.inputs import Amount, Command, DieText, Name, Names, NewId, Stat
from domain.base.refusals import Conflict, Invalid, Listed
from domain.engine.context import Table, addressed, order
from domain.engine.events import Event
from domain.model.definitions import Number
from domain.model.limits import (
    MOST_BONDS,
    MOST_STATS,
    MOST_TRACKS,
    MOST_TRAITS,
    MOST_WOUNDS,
    require_room_on,
)
from domain.model.sheets import (
    INCAPACITATED_AT,
    Character,
    Side,
)
from domain.model.state import State
from domain.model.traits import edge_name, find_stat, parse_die, trait_key
from domain.roster.arms import Arms, SideTaken, arms
from domain.roster.backgrounds import Background, background
from domain.roster.changes import Changes, distinct, no_change, once
from domain.roster.characters import (
    CharacterChanged,
    CharacterEnlisted,
    ConditionsChanged,
    EdgesChanged,
    InjuriesChanged,
    Transferred,
    WildCardSet,
)
from domain.roster.fates import HeroStatus, absence_in, change_of_fate, fate_in
from domain.roster.hardiness import Hardiness, hardened, wound_limit_by
from domain.roster.own_tracks import require_on, starting_tracks

DamageDice = Annotated[int, Field(strict=True, ge=0, le=100)]
WoundingOn = Annotated[int, Field(strict=True, ge=1, le=6)]
PLAYERS_CHANGE = frozenset(
    {"name", "traits", "edges", "stats", "force", *Background.model_fields, *Arms.model_fields}
    | {"ignores_wounds", "bonuses"}
)
_SETTABLE = {
    "name", "starting_bennies", "full_supplies", "full_power_points", "damage_dice", "wounding_on",
}  # fmt: skip


class _HeroFields(Hardiness, Arms, Background, Command):
    edges: Names | None = None
    stats: Annotated[dict[Name, Stat], Field(max_length=MOST_STATS + 5)] = Field(
        default_factory=dict
    )
    bonds: Annotated[dict[Name, Amount], Field(max_length=MOST_BONDS)] = Field(default_factory=dict)
    unit: Name | None = None
    status: HeroStatus | None = None
    conditions: Names | None = None
    injuries: Names | None = None
    starting_bennies: Amount | None = None
    """How many a game night starts with: 3, or `bennies` if that is more."""
    full_supplies: Amount | None = None
    """What a resupply refills to: 3, or `supplies` if that is more."""
    full_power_points: Amount | None = None
    damage_dice: DamageDice | None = None
    wounding_on: WoundingOn | None = None
    wild_card: StrictBool | None = None
    """One who is not rolls no Wild Die, has no bennies, and is out at one wound."""
    side: Side | None = None
    """An enemy holds no rank or medal, and only the GM plays them."""


class Enlist(_HeroFields):
    id: NewId | None = None
    name: Name
    rank: Name | None = None
    traits: Annotated[dict[Name, DieText], Field(max_length=MOST_TRAITS)] = Field(
        default_factory=dict
    )
    bennies: Amount = 3
    wounds: Annotated[Amount, Field(le=MOST_WOUNDS + 1)] | None = None
    fatigue: Annotated[Amount, Field(le=3)] = 0
    supplies: Amount = 3
    power_points: Amount = 0
    medals: Names = Field(default_factory=list)
    tracks: Annotated[dict[Name, Number], Field(max_length=MOST_TRACKS)] = Field(
        default_factory=dict
    )
    """Where the table's own tracks stand, if not at their starts."""


class ChangeCharacter(Changes, _HeroFields):
    name: Name | None = None
    traits: Annotated[dict[Name, DieText | None], Field(max_length=200)] = Field(
        default_factory=dict
    )
    """Only those that change; null removes one."""


def no_bennies(name: str) -> Invalid:
    return Invalid(
        "invalid", "{name} is no Wild Card, and so has no bennies. Change that first.", name=name
    )


def _bonds(table: Table, bonds: Mapping[str, int], hero: str) -> dict[str, int]:
    for other in bonds:
        if other == hero or (
            other not in table.claimed and table.sheet(other).id in table.state.vehicles
        ):
            raise Invalid(
                "invalid",
                "A bond is with another hero or a unit, not {id}.",
                id=Listed([other], "target"),
            )
    return dict(bonds)


def _stats(state: State, given: Mapping[str, int]) -> dict[str, int]:
    names = state.rulebook.stat_names
    return once((find_stat(stat, names), value) for stat, value in given.items())


def _kept(changed: Mapping[str, object]) -> int:
    return sum(map(bool, changed.values()))


def _or(value: int | None, default: int) -> int:
    return default if value is None else value


def enlisted(table: Table, command: Enlist, id: str) -> CharacterEnlisted:
    army = table.state.army
    wild = command.wild_card is not False
    for field in ("bennies", "starting_bennies"):
        if not wild and field in command.model_fields_set and getattr(command, field):
            raise no_bennies(command.name).about(field)
    for field in ("rank", "medals"):
        if command.side == "enemy" and getattr(command, field):
            raise Invalid(
                "invalid",
                "An enemy holds no rank or medal in the party's army. Put the rank in the name.",
            ).about(field)
    usual = wound_limit_by(command.edges or (), wild=wild)
    out_at = _or(command.wound_limit, usual) + 1
    require_on(0, max(INCAPACITATED_AT, out_at), command.wounds or 0, "wounds")
    implied = {"wounded": 1, "incapacitated": 0 if command.fatigue == 3 else out_at}
    if command.unit and command.unit not in table.claimed:
        table.unit(command.unit)
    event = CharacterEnlisted(
        id=id,
        name=command.name,
        rank=army.find_rank(command.rank) if command.rank else army.ranks[0].name,
        traits=once((trait_key(t), str(parse_die(die))) for t, die in command.traits.items()),
        edges=distinct(map(edge_name, command.edges or ())),
        stats=_stats(table.state, command.stats),
        bonds={other: n for other, n in _bonds(table, command.bonds, id).items() if n},
        unit=command.unit,
        bennies=command.bennies if wild else 0,
        starting_bennies=_or(command.starting_bennies, max(3, command.bennies)) if wild else 0,
        wounds=_or(command.wounds, implied.get(command.status or "", 0)),
        fatigue=command.fatigue,
        supplies=command.supplies,
        full_supplies=_or(command.full_supplies, max(3, command.supplies)),
        power_points=command.power_points,
        full_power_points=_or(command.full_power_points, command.power_points),
        damage_dice=_or(command.damage_dice, 3),
        wounding_on=_or(command.wounding_on, 4),
        conditions=distinct(map(table.state.rulebook.condition_id, command.conditions or ())),
        injuries=tuple(command.injuries or ()),
        medals=tuple(map(army.find_medal, command.medals)),
        fate=fate_in(command.status),
    )
    scratch = State()
    for each in (event, *particulars(table.state, command, id)):
        each.evolve(scratch, table.number)
    if command.status and command.status != (status := scratch.characters[event.id].status):
        raise Invalid(
            "invalid",
            "With those wounds and fatigue the status is {status}. Change them, or leave it out.",
            status=status,
        ).about("status")
    return event


def particulars(state: State, command: Enlist, id: str) -> list[Event]:
    """What follows an enlistment, to say what that event has no field for."""
    kind = [WildCardSet(target=id, wild_card=False)] if command.wild_card is False else []
    return [
        *SideTaken.towards(id, "allied", command.side),
        *kind,
        *background(command, id),
        *hardened(command, id, command.edges or (), wild=command.wild_card is not False),
        *arms(
            state, command, id, {trait_key(name): str(die) for name, die in command.traits.items()}
        ),
        *absence_in(id, command.status),
        *starting_tracks(state, id, command.tracks),
    ]


@order("character", "gm")
def enlist(table: Table, command: Enlist) -> list[Event]:
    id = table.new_sheet_id(command.id, command.name, "hero")
    return [enlisted(table, command, id), *particulars(table.state, command, id)]


@order("change", "player")
def change_character(table: Table, command: ChangeCharacter, id: str) -> list[Event]:
    hero = addressed(table.state.characters, id)
    table.actor.require_hero(hero)
    if command.model_fields_set - PLAYERS_CHANGE:
        table.actor.require("gm")
    traits = once(
        (trait_key(name), None if die is None else str(parse_die(die)))
        for name, die in command.traits.items()
    )
    stats = _stats(table.state, command.stats)
    bonds = _bonds(table, command.bonds, id)
    require_room_on(hero, "traits", len(hero.traits), _kept(hero.traits | traits), MOST_TRAITS)
    require_room_on(hero, "bonds", len(hero.bonds), _kept(hero.bonds | bonds), MOST_BONDS)
    given = command.model_dump(include=_SETTABLE, exclude_none=True)
    changed = CharacterChanged(
        target=id,
        **{name: value for name, value in given.items() if value != getattr(hero, name)},
        traits={name: die for name, die in traits.items() if die != hero.traits.get(name)},
        stats={name: value for name, value in stats.items() if value != hero.stats.get(name, 0)},
        bonds={other: count for other, count in bonds.items() if count != hero.bonds.get(other, 0)},
    )
    edges = None if command.edges is None else [*map(edge_name, command.edges)]
    wild = hero.wild_card if command.wild_card is None else command.wild_card
    events = [
        *_change_of_kind(hero, command),
        *change_of_fate(hero, command.status),
        *EdgesChanged.towards(id, hero.edges, edges),
        *ConditionsChanged.giving(table.state, hero, command.conditions),
        *InjuriesChanged.towards(id, [i.name for i in hero.injuries], command.injuries),
        *background(command, id, hero),
        *_change_of_side(table.state, hero, command.side),
        *hardened(command, id, hero.edges if edges is None else edges, wild=wild, hero=hero),
        *arms(
            table.state, command, id, {n: die for n, die in (hero.traits | traits).items() if die}
        ),
    ]
    if "unit" in command.model_fields_set and command.unit != hero.posting:
        events.append(Transferred(target=id, unit=command.unit and table.unit(command.unit).id))
    if not events and changed == CharacterChanged(target=id):
        raise no_change()
    return [changed, *events]


def _change_of_kind(hero: Character, command: ChangeCharacter) -> list[Event]:
    wild = hero.wild_card if command.wild_card is None else command.wild_card
    if command.starting_bennies and not wild:
        raise no_bennies(hero.name).about("starting_bennies")
    if wild == hero.wild_card:
        return []
    bennies = _or(command.starting_bennies, 3) if wild else 0
    return [WildCardSet(target=hero.id, wild_card=wild, bennies=bennies)]


def _change_of_side(state: State, hero: Character, side: Side | None) -> list[Event]:
    if side == "enemy" and any(hero.id in mission.heroes for mission in state.missions.values()):
        raise Conflict(
            "enemy",
            "{name} is on a mission of the party's. Withdraw them, or conclude it first.",
            name=hero.name,
        ).about("side")
    return SideTaken.towards(hero.id, hero.side, side)
