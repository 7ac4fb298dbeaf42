"""What a screen at the table shows: the party, the mission in play and the latest roll."""

from typing import Generic, NamedTuple, TypeVar

from domain.base.inputs import EXTRAS
from domain.missions import cards
from domain.missions.turns import up_next
from domain.model.play import Outcome
from projections.base.reading import Reading, unstruck
from projections.base.translator import Translator
from projections.indexes.index import bearing, index_of
from projections.log import log
from projections.log.log import LogEntry
from projections.missions import missions
from projections.missions.missions import MissionHistory
from projections.roster import sheets
from projections.roster.sheets import CharacterSheet, UnitSheet, VehicleSheet

T = TypeVar("T")

# More could not be read across a room.
MOST_HEROES = 48
MOST_VEHICLES = 4
MOST_UNITS = 4
MOST_CARDS = 12


class Some(NamedTuple, Generic[T]):
    shown: list[T]
    more: int


class DealtCard(NamedTuple):
    holder: str | None  # None until the cards are handed out.
    card: str
    outcome: Outcome | None


class Board(NamedTuple):
    heroes: Some[CharacterSheet]
    vehicles: Some[VehicleSheet]
    units: Some[UnitSheet]
    mission: MissionHistory | None
    hands: Some[DealtCard]
    due: list[str]  # Whoever the mission waits for now.
    roll: LogEntry | None


def board(r: Reading, translator: Translator) -> Board:
    state, roll = r.state, latest_roll(r, translator)
    mission = _mission(r, translator)
    due = _due(r, mission) if mission else []
    sent = set(mission["heroes"]) if mission else set()
    ridden = {berth["vehicle"] for berth in mission["seats"].values()} if mission else set()
    # Whoever has just fallen stays in sight until play moves on.
    in_play = sent | set(roll["characters"] if roll else ())
    heroes = [
        hero.id
        for hero in state.party.values()
        if not hero.fate or hero.absent or hero.id in in_play
    ]
    vehicles = [
        each.id
        for each in state.vehicles.values()
        if each.side == "allied" and (each.status != "destroyed" or each.id in ridden)
    ]
    heroes.sort(key=lambda id: id not in sent)
    vehicles.sort(key=lambda id: id not in ridden)
    few_heroes, few_vehicles = _some(heroes, MOST_HEROES), _some(vehicles, MOST_VEHICLES)
    few_units = _some(_units(r, mission), MOST_UNITS)
    return Board(
        Some([sheets.character(r, id) for id in few_heroes.shown], few_heroes.more),
        Some([sheets.vehicle(r, id) for id in few_vehicles.shown], few_vehicles.more),
        Some([sheets.unit(r, id) for id in few_units.shown], few_units.more),
        mission,
        _hands(mission, due) if mission else Some([], 0),
        due,
        roll,
    )


def _some(every: list[T], most: int) -> Some[T]:
    return Some(every[:most], max(len(every) - most, 0))


def _mission(r: Reading, translator: Translator) -> MissionHistory | None:
    """Of the open ones, that which was played last. Between missions, how the latest ended."""

    def last_played(id: str) -> int:
        return next(unstruck(r, bearing(r, ("mission", id), falling=True)))

    if r.state.missions:
        return missions.mission(r, max(r.state.missions, key=last_played), translator)
    briefing = next(unstruck(r, bearing(r, ("kind", "briefing"), falling=True)), None)
    if briefing is None or r.state.engagement:
        return None
    return missions.missions(r, translator, 1, str(briefing - 1))["items"][0]


def _due(r: Reading, mission: MissionHistory) -> list[str]:
    if mission["step"] == "casualties":
        return [EXTRAS]
    live = r.state.missions.get(mission["id"])
    return up_next(r.state, live) if live else []


def _hands(mission: MissionHistory, due: list[str]) -> Some[DealtCard]:
    if not mission["assignment"]:
        return _some([DealtCard(None, card, None) for card in mission["cards"]], MOST_CARDS)
    outcomes = {turn["character"]: turn["outcome"] for turn in mission["turns"]}
    hands = [
        DealtCard(holder, card, outcomes.get(holder))
        for holder, card in mission["assignment"].items()
        if holder == EXTRAS or holder in mission["heroes"]
    ]
    hands.sort(key=lambda hand: cards.turn_order(hand.card))
    if len(hands) > MOST_CARDS:  # What has been played gives way to what is to come.
        hands.sort(key=lambda hand: (hand.holder not in due, hand.outcome is not None))
    return _some(hands, MOST_CARDS)


def _units(r: Reading, mission: MissionHistory | None) -> list[str]:
    """The mission's first. The enemy's only in a firefight, where the newest is likely the foe."""
    units = r.state.units.values()
    sent = {escort["unit"] for escort in mission["extras"]} if mission else set()
    own = sorted((u.id for u in units if u.side != "enemy"), key=lambda id: id not in sent)
    foes = [u.id for u in reversed(list(units)) if u.side == "enemy" and r.state.engagement]
    room = max(MOST_UNITS - len(foes), MOST_UNITS // 2)
    return own[:room] + foes + own[room:]


def latest_roll(r: Reading, translator: Translator) -> LogEntry | None:
    newest_first = index_of(r).rolls.all.column(0, r.head, falling=True)
    number = next(unstruck(r, newest_first), None)
    return None if number is None else log.entry(r, number, translator)
