"""The campaign and its roster, straight from the state."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any, Literal, NotRequired, TypeVar, cast

from typing_extensions import TypedDict

from domain.combat.parry import parry_in
from domain.engine.context import addressed
from domain.engine.events import Event
from domain.engine.revisions import title_of
from domain.model.access import ADMIN
from domain.model.definitions import RuleSet
from domain.model.own_tracks import own_readings
from domain.model.sheets import Character, ExtraStatus, Seat, Sheet, Side, Unit, Vehicle
from domain.model.state import Edition, State, TableDice, TurnOrder
from domain.model.weapons import parry_of, toughness_of
from domain.moves.choices import offered, picks_due
from domain.moves.waiting import open_choices
from domain.offers import offers
from domain.roster.fates import HeroStatus
from domain.roster.sheet_diff import facts
from projections.base.paging import Page, among_twins, between, page, position
from projections.base.reading import Reading
from projections.base.sides import Sides

S = TypeVar("S", bound=Sheet)
T = TypeVar("T")


class RankOnLadder(TypedDict):
    name: str
    abbreviations: list[str]
    officer: bool


class MedalOnList(TypedDict):
    name: str
    abbreviations: list[str]
    lowest: str | None
    highest: str | None


class ArmyList(TypedDict):
    name: str
    ranks: list[RankOnLadder]
    medals: list[MedalOnList]


class OpenEngagement(TypedDict):
    id: str
    title: str
    entry: int


class DeedToSettle(TypedDict):
    entry: int
    character: str
    mission: str


class Campaign(TypedDict):
    id: str
    name: str
    head: int
    hash: str
    edition: Edition
    table_dice: TableDice
    army: ArmyList
    engagement: OpenEngagement | None
    missions: list[str]
    deeds: list[DeedToSettle]
    turn_order: TurnOrder
    closed: bool
    sequel_of: str | None
    """The id of the campaign that this one goes on from."""
    rule_sets: list[RuleSet]
    tracks: dict[str, int]
    """The table's own, by id. Sheets have theirs likewise."""


class Decoration(TypedDict):
    medal: str
    bars: int


class UnsettledDeed(TypedDict):
    entry: int
    mission: str


class PendingChoice(TypedDict):
    entry: int
    move: str
    picks: int
    options: list[str]


class WaitingAid(TypedDict):
    """Help or hindrance for the next move, given to a hero or to the whole of their unit."""

    value: int
    giver: str
    """Empty if it came of no hero's roll."""
    target: str


class SpentByAShot(TypedDict):
    track: str
    by: int


class BonusOnSheet(TypedDict):
    to: str
    value: int


class WeaponOnSheet(TypedDict):
    name: str
    trait: str
    damage: str
    ap: int
    shots: int
    to_hit: NotRequired[int]
    raise_die: NotRequired[str]
    spends: NotRequired[SpentByAShot]


class CharacterSheet(TypedDict):
    id: str
    name: str
    rank: str | None
    """An enemy has none."""
    status: HeroStatus
    wounds: int
    fatigue: int
    bennies: int
    starting_bennies: int
    supplies: int
    full_supplies: int
    power_points: int
    full_power_points: int
    traits: dict[str, str]
    edges: list[str]
    stats: dict[Literal["brutal", "agile", "smart", "ardent", "steadfast"] | str, int]
    bonds: dict[str, int]
    damage_dice: int
    wounding_on: int
    unit: str | None
    conditions: list[str]
    injuries: list[str]
    medals: list[str]
    next_move: int
    aid: list[WaitingAid]
    pending: list[PendingChoice]
    vehicle: str | None
    seat: Seat | None
    awards: list[Decoration]
    deeds: list[UnsettledDeed]
    soak: int | None
    reroll: int | None
    wild_card: bool
    biography: str | None
    hindrances: list[str]
    gear: list[str]
    side: Side
    parry: int
    toughness: int
    """With the armour."""
    armor: int
    weapons: list[WeaponOnSheet]
    fixed_parry: int | None
    """As given outright; null where it follows from the traits."""
    fixed_toughness: int | None
    applied_edges: list[str]
    """Those of the edges that Wardiary applies by itself."""
    tracks: dict[str, int]
    own_stats: dict[str, int]
    """Those of the stats that the table has defined, again, so that a CSV has a column for them."""
    wound_limit: int
    """The wounds that they can take and stand."""
    ignores_wounds: int
    bonuses: list[BonusOnSheet]


class VehicleSheet(TypedDict):
    id: str
    name: str
    status: Literal["operational", "damaged", "wrecked", "destroyed"]
    wounds: int
    crew: dict[str, Seat]
    wrecked_at: int
    side: Side
    toughness: int | None
    armor: int
    weapons: list[WeaponOnSheet]
    fixed_toughness: int | None
    parry: int
    """It follows from the driver's skill."""
    tracks: dict[str, int]
    strength: str | None


class UnitSheet(TypedDict):
    id: str
    name: str
    side: Side
    size: int
    vigor: str
    morale: int
    panicking: bool
    readiness: int
    supplies: int
    tags: list[str]
    conditions: list[str]
    extras: dict[ExtraStatus, int]
    named_extras: dict[str, ExtraStatus]
    next_move: int
    aid: list[WaitingAid]
    heroes: list[str]
    traits: dict[str, str]
    parry: int
    toughness: int
    armor: int
    weapons: list[WeaponOnSheet]
    fixed_parry: int | None
    fixed_toughness: int | None
    tracks: dict[str, int]


class Newcomers(TypedDict):
    characters: list[CharacterSheet]
    vehicles: list[VehicleSheet]
    units: list[UnitSheet]


def campaign(r: Reading) -> Campaign:
    state, fight = r.state, r.state.engagement
    return {
        "id": r.id,
        "name": state.name,
        "head": r.head,
        "hash": r.header["hash"],
        "edition": state.edition,
        "table_dice": state.table_dice,
        "army": cast(ArmyList, state.army.model_dump(mode="json")),
        "engagement": fight
        and OpenEngagement(
            id=fight.id, title=title_of(r, fight.born, fight.title), entry=fight.born
        ),
        "missions": list(state.missions),
        "deeds": [
            DeedToSettle(entry=turn, character=deed.character, mission=deed.mission)
            for turn, deed in state.party_deeds.items()
        ],
        "turn_order": state.turn_order,
        "closed": bool(state.closed),
        "sequel_of": state.sequel_of,
        "rule_sets": list(state.rulebook.rule_sets),
        "tracks": own_readings(state, state.id),
    }


def character(r: Reading, id: str) -> CharacterSheet:
    return _character(r.state, addressed(r.state.characters, id))


def characters(
    r: Reading,
    limit: int,
    cursor: str | None,
    *,
    status: HeroStatus | None = None,
    side: Sides = "allied",
) -> Page[CharacterSheet]:
    def wanted(hero: Character) -> bool:
        return side in ("all", hero.side) and status in (None, hero.status)

    return listed(r.state, r.state.characters, _character, limit, cursor, wanted)


def vehicle(r: Reading, id: str) -> VehicleSheet:
    return _vehicle(r.state, addressed(r.state.vehicles, id))


def vehicles(
    r: Reading, limit: int, cursor: str | None, *, side: Sides = "allied"
) -> Page[VehicleSheet]:
    return listed(r.state, r.state.vehicles, _vehicle, limit, cursor, _on(side))


def unit(r: Reading, id: str) -> UnitSheet:
    return _unit(r.state, addressed(r.state.units, id))


def units(r: Reading, limit: int, cursor: str | None, *, side: Sides = "all") -> Page[UnitSheet]:
    return listed(r.state, r.state.units, _unit, limit, cursor, _on(side))


def _on(side: Sides) -> Callable[[Sheet], bool]:
    return lambda sheet: side in ("all", sheet.side)


def newcomers(r: Reading, events: Iterable[Event]) -> Newcomers:
    """The sheets that the next entry would create, if it held these events."""
    state, entry = r.state.copy(), r.head + 1
    for event in events:
        event.evolve(state, entry)
    return {
        "characters": [_character(state, s) for s in state.characters.values() if s.born == entry],
        "vehicles": [_vehicle(state, s) for s in state.vehicles.values() if s.born == entry],
        "units": [_unit(state, s) for s in state.units.values() if s.born == entry],
    }


def _character(state: State, hero: Character) -> CharacterSheet:
    sheet: dict[str, Any] = {"id": hero.id, **facts(state, hero)}
    sheet["vehicle"], sheet["seat"] = state.seat_of(hero) or (None, None)
    sheet["awards"] = [
        Decoration(medal=medal, bars=times - 1) for medal, times in Counter(sheet["medals"]).items()
    ]
    sheet["deeds"] = [
        UnsettledDeed(entry=turn, mission=deed.mission)
        for turn, deed in sorted(state.deeds.items())
        if deed.character == hero.id
    ]
    sheet["aid"] = _aid(hero) + (_aid(state.units[sheet["unit"]]) if sheet["unit"] else [])
    sheet["pending"] = [
        PendingChoice(
            entry=n, move=choice.move, picks=picks_due(state, choice, options), options=options
        )
        for n, choice in open_choices(state).items()
        if choice.character == hero.id
        for options in [offered(state, choice)]
    ]
    offered_now = offers(state, ADMIN)
    sheet["soak"] = offered_now.entry("soak", hero.id)
    sheet["reroll"] = offered_now.entry("reroll", hero.id)
    sheet["parry"], sheet["toughness"] = parry_of(hero), toughness_of(hero)
    sheet["wound_limit"] = hero.out_at - 1
    sheet["applied_edges"] = state.rulebook.applied(hero.edges)
    sheet["tracks"] = own_readings(state, hero.id)
    sheet["own_stats"] = {id: n for id, n in sheet["stats"].items() if id in state.rulebook.stats}
    if hero.side == "enemy":
        sheet["rank"] = None
    return cast(CharacterSheet, sheet)


def _vehicle(state: State, vehicle: Vehicle) -> VehicleSheet:
    sheet = {"id": vehicle.id, **facts(state, vehicle), "toughness": toughness_of(vehicle)}
    sheet |= {"parry": parry_in(state, vehicle), "tracks": own_readings(state, vehicle.id)}
    return cast(VehicleSheet, sheet)


def _unit(state: State, unit: Unit) -> UnitSheet:
    heroes = [h.id for h in state.characters.values() if h.posting == unit.id]
    sheet = {"id": unit.id, **facts(state, unit), "aid": _aid(unit), "heroes": heroes}
    sheet |= {"parry": parry_of(unit), "toughness": toughness_of(unit)}
    return cast(UnitSheet, sheet | {"tracks": own_readings(state, unit.id)})


def _aid(sheet: Character | Unit) -> list[WaitingAid]:
    return [WaitingAid(value=aid.value, giver=aid.giver, target=sheet.id) for aid in sheet.aid]


def listed(
    state: State,
    sheets: Mapping[str, S],
    show: Callable[[State, S], T],
    limit: int,
    cursor: str | None,
    wanted: Callable[[S], bool] = lambda _: True,
) -> Page[T]:
    keyed = {
        among_twins(born, place): sheet
        for born, twins in groupby(sheets.values(), key=lambda sheet: sheet.born)
        for place, sheet in enumerate(twins)
        if wanted(sheet)
    }
    keys = between(sorted(keyed), position(cursor), max(keyed, default=0))
    return page(keys, limit, lambda found: (show(state, keyed[key]) for key in found))
