"""Each mission's history, from those of its entries that stand."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, TypeVar

from typing_extensions import TypedDict

from domain.engine.context import absent
from domain.engine.events import Event
from domain.engine.revisions import Version
from domain.missions import cards
from domain.missions.briefings import BriefingWritten, HeroWithdrawn, MissionBriefed
from domain.missions.casualties import CasualtiesTaken
from domain.missions.conclusions import MissionAborted, MissionConcluded, Verdict
from domain.missions.past import MissionReported
from domain.missions.steps import NextStep, next_step
from domain.missions.turns import CardsAssigned, CardsDealt, up_next, waiting
from domain.model.play import Outcome
from domain.model.sheets import ExtraStatus, Seat
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, is_struck, picked, unstruck
from projections.base.translator import ENGLISH, Translator
from projections.base.wording import as_read
from projections.indexes.index import bearing, index_of
from projections.log.chronology import Chronology
from projections.log.since import Since
from projections.missions.turns import PlayedTurn, turns_in
from projections.text import throws
from projections.text.summaries import summary

E = TypeVar("E", bound=Event)


class Escort(TypedDict):
    unit: str
    count: int
    names: list[str]


class Berth(TypedDict):
    vehicle: str
    seat: Seat


class TurnTaken(TypedDict):
    character: str
    card: str | None
    outcome: Outcome
    entry: int
    trait: str
    total: int
    story: str | None
    deed: bool
    award: int | None
    rerolls: list[int]
    summary: str


class Waiting(TypedDict):
    character: str
    card: str | None
    outcome: None
    entry: None


class Withdrawal(TypedDict):
    character: str
    reason: str
    entry: int


class Casualty(TypedDict):
    unit: str
    name: str | None
    fate: ExtraStatus
    entry: int


class MissionHistory(TypedDict):
    id: str
    title: str
    status: Literal["open", "concluded", "aborted", "struck"]
    """Only `changed_since` lists one that is struck, and tells it as it last stood."""
    verdict: Verdict | None
    overruled: bool
    reason: str | None
    entry: int
    time: str
    heroes: list[str]
    commander: str | None
    """Null in a past mission."""
    extras: list[Escort]
    modifiers: list[throws.ShownModifier]
    seats: dict[str, Berth]
    medic: bool
    cards: list[str]
    assignment: dict[str, str]
    discard: str | None
    step: NextStep | None
    turn: str | None
    turns: list[TurnTaken]
    waiting: list[Waiting]
    withdrawals: list[Withdrawal]
    casualties: list[Casualty]
    entries: list[int]
    briefing: str | None
    reported: bool
    """Whether it is a past mission, played elsewhere. Only such a one has the next four."""
    played_on: str | None
    date_in_game: str | None
    story: str | None
    fallen: list[str]


def mission(r: Reading, id: str, translator: Translator = ENGLISH) -> MissionHistory:
    if not (numbers := list(bearing(r, ("mission", id)))) or is_struck(r, numbers[0]):
        raise absent(id)
    return next(histories(r, [numbers], translator))


def missions(
    r: Reading,
    translator: Translator,
    limit: int,
    cursor: str | None,
    changed_since: Since | None = None,
) -> Page[MissionHistory]:
    def rows(at: Reading, briefings: list[int]) -> Iterator[MissionHistory]:
        standing = [entries_beside(at, number) for number in unstruck(at, briefings)]
        told = histories(at, standing, translator)
        return (
            _last_stood(at, n, translator) if is_struck(at, n) else next(told) for n in briefings
        )

    after = position(cursor)
    if changed_since and changed_since.then:
        stirred, blanked = (
            {next(bearing(r, ("mission", id))) for id in ids}
            for ids in (changed_since.missions(), changed_since.missions_of(changed_since.blanked))
        )
        later = sorted(n for n in stirred - fights_reported(r) if n > after)
        briefings = changed_since.differing(later, rows, blanked)
    else:
        briefings = Chronology(r).all_missions(after)
    return page(briefings, limit, lambda found: rows(r, found))


def fights_reported(r: Reading) -> set[int]:
    """The entries of the engagements that veterans have brought. No list of missions has them."""
    return {number for number, report in r.landmarks(MissionReported) if report.fight}


def _last_stood(r: Reading, briefing: int, translator: Translator) -> MissionHistory:
    revision = r.docket.revision(briefing, r.head)
    assert revision
    before = r.at(revision.by - 1)
    [history] = histories(before, [entries_beside(before, briefing)], translator)
    return {**history, "status": "struck", "step": None, "turn": None}


def entries_beside(r: Reading, number: int) -> list[int]:
    """All the entries of the mission that this one belongs to, struck or not."""
    return list(bearing(r, ("mission", index_of(r).labels.scope(number).mission or "")))


def histories(
    r: Reading, missions: list[list[int]], translator: Translator
) -> Iterator[MissionHistory]:
    entries = picked(r, unstruck(r, chain(*missions)))
    for numbers in missions:
        standing = [as_read(r, entries[number]) for number in numbers if number in entries]
        time = entries[numbers[0]].header["time"]
        if type(report := standing[0].events[0]) is MissionReported:
            yield _as_reported(report, numbers, time)
        else:
            yield _history(r, standing, numbers, time, translator)


def _as_reported(report: MissionReported, numbers: list[int], time: str) -> MissionHistory:
    return {
        "id": report.id,
        "title": report.title,
        "status": report.status,
        "verdict": report.verdict,
        "overruled": False,
        "reason": None,
        "entry": numbers[0],
        "time": time,
        "heroes": list(report.heroes),
        "commander": None,
        "extras": [],
        "modifiers": [],
        "seats": {},
        "medic": True,
        "cards": [],
        "assignment": {},
        "discard": None,
        "step": None,
        "turn": None,
        "turns": [],
        "waiting": [],
        "withdrawals": [],
        "casualties": [],
        "entries": numbers,
        "briefing": None,
        "reported": True,
        "played_on": report.played_on,
        "date_in_game": report.date_in_game,
        "story": report.story,
        "fallen": list(report.fallen),
    }


def _all(standing: Sequence[Version], kind: type[E]) -> list[tuple[int, E]]:
    return [(v.number, lead) for v in standing if type(lead := v.events[0]) is kind]


def _one(standing: Sequence[Version], kind: type[E]) -> E | None:
    return next((lead for _, lead in _all(standing, kind)), None)


def _history(
    r: Reading, standing: Sequence[Version], numbers: list[int], time: str, translator: Translator
) -> MissionHistory:
    [(born, briefed)] = _all(standing, MissionBriefed)
    dealt, assigned = _one(standing, CardsDealt), _one(standing, CardsAssigned)
    concluded, aborted = _one(standing, MissionConcluded), _one(standing, MissionAborted)
    withdrawals, live = _all(standing, HeroWithdrawn), r.state.missions.get(briefed.id)
    withdrawn = {event.character for _, event in withdrawals}
    commander = briefed.commander
    if commander in withdrawn:
        relieved = live or r.state_before(withdrawals[-1][0] + 1).missions[briefed.id]
        commander = relieved.commander
    hands, late = assigned.hands if assigned else {}, waiting(live) if live else []
    turns = sorted(turns_in(standing).values(), key=lambda t: cards.turn_order(t.roll.card or ""))
    events = {version.number: version.events for version in standing}
    return {
        "id": briefed.id,
        "title": briefed.title,
        "status": "concluded" if concluded else "aborted" if aborted else "open",
        "verdict": concluded.verdict if concluded else None,
        "overruled": bool(concluded and concluded.overruled),
        "reason": closed.reason if (closed := concluded or aborted) else None,
        "entry": born,
        "time": time,
        "heroes": [hero for hero in briefed.heroes if hero not in withdrawn],
        "commander": commander,
        "extras": [Escort(unit=e.unit, count=e.count, names=list(e.names)) for e in briefed.extras],
        "modifiers": throws.modifiers(r, briefed.modifiers, translator),
        "seats": {id: Berth(vehicle=b.vehicle, seat=b.seat) for id, b in briefed.seats.items()},
        "medic": briefed.medic,
        "cards": list(dealt.cards) if dealt else [],
        "assignment": hands,
        "discard": assigned.discards[0] if assigned and assigned.discards else None,
        "step": next_step(live) if live else None,
        "turn": next(iter(up_next(r.state, live)), None) if live else None,
        "turns": [_turn(turn, summary(r, events[turn.counts], translator)) for turn in turns],
        "waiting": [
            Waiting(character=h, card=hands.get(h), outcome=None, entry=None) for h in late
        ],
        "withdrawals": [
            Withdrawal(character=event.character, reason=event.reason, entry=number)
            for number, event in withdrawals
        ],
        "casualties": [
            Casualty(unit=casualty.unit, name=casualty.name, fate=casualty.fate, entry=number)
            for number, taken in _all(standing, CasualtiesTaken)
            for casualty in taken.casualties
        ],
        "entries": numbers,
        "briefing": next((e.briefing for e in events[born] if type(e) is BriefingWritten), None),
        "reported": False,
        "played_on": None,
        "date_in_game": None,
        "story": None,
        "fallen": [],
    }


def _turn(turn: PlayedTurn, told: str) -> TurnTaken:
    return {
        "character": turn.roll.character,
        "card": turn.roll.card,
        "outcome": turn.best.outcome,
        "entry": turn.entry,
        "trait": turn.roll.trait,
        "total": turn.best.total,
        "story": turn.roll.story,
        "deed": turn.deed,
        "award": turn.award,
        "rerolls": list(turn.rerolls),
        "summary": told,
    }
