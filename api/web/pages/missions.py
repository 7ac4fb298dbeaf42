"""A mission as cards on the table, and the war diary that it ends up in."""

from collections.abc import Iterable, Mapping
from heapq import merge
from typing import NamedTuple

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.web.page import AtCursor, AtMoment, PageContext, page_router
from api.web.pages.play import FOR_FORMS, night_of, shown, stands
from domain.base.inputs import EXTRAS
from domain.housekeeping.game_nights import GameNightStarted
from domain.missions import cards
from domain.missions.conclusions import Verdict, verdict_of
from domain.missions.turns import cards_due, holders
from domain.model.state import WRECKED_AT
from domain.model.traits import ATTRIBUTES
from projections import engagements, missions, odds, sheets
from projections.base import paging
from projections.indexes.labels import basis_of, bearing
from projections.log import LogEntry
from projections.missions import MissionHistory, TurnTaken
from projections.sheets import CharacterSheet

ACTIONS_A_PAGE = 10
MOVES_TOLD = 6
SKILLS_FOR_A_JOKER = 6
_NOT_STORY = ("briefing", "deal", "assignment", "dispute", "ruling")

router = page_router()


class Skill(NamedTuple):
    trait: str
    die: str
    modifier: int
    chance: float


class Place(NamedTuple):
    """One card on the table, with its holder and what has come of it."""

    holder: str
    card: str
    hero: CharacterSheet | None
    turn: TurnTaken | None
    entries: list[LogEntry]
    skills: list[Skill]


class Baize(NamedTuple):
    history: MissionHistory
    entries: list[LogEntry]
    places: list[Place]
    remarks: list[LogEntry]  # What the story needs that belongs to no card.
    # The rest is only for an open mission.
    cards_due: int = 0
    holders: tuple[str, ...] = ()
    senior: str = ""
    hands_out: bool = False
    prospects: Mapping[tuple[str, str], Skill] = {}
    verdict: Verdict | None = None
    wrecks: tuple[str, ...] = ()


class Action(NamedTuple):
    """A mission or an engagement in the diary."""

    kind: str
    history: Mapping[str, object]
    night: GameNightStarted | None
    told: list[str]


def baize(p: PageContext, id: str) -> Baize:
    history = missions.mission(p.r, id, p.translator)
    entries = shown(p, history["entries"])
    stories, remarks = _stories(history, entries)
    turns = {turn["character"]: turn for turn in history["turns"]}
    hands = sorted(history["assignment"].items(), key=lambda hand: cards.turn_order(hand[1]))
    to_roll = {hero["character"] for hero in history["waiting"]}
    places = [
        Place(
            holder,
            card,
            hero=None if holder == EXTRAS else sheets.character(p.r, holder),
            turn=turns.get(holder),
            entries=stories.get(holder, []),
            skills=_skills(p, id, holder, card) if holder in to_roll else [],
        )
        for holder, card in hands
        if holder == EXTRAS or holder in history["heroes"]
    ]
    laid = Baize(history, entries, places, remarks)
    if (live := p.state.missions.get(id)) is None:
        return laid
    seniors = p.state.seniors(live.heroes)
    vehicles = dict.fromkeys(vehicle for vehicle, _ in live.seats.values())
    return laid._replace(
        cards_due=cards_due(p.state, live),
        holders=holders(live),
        senior=seniors[0],
        hands_out=any(map(p.plays, seniors)),
        prospects=_prospects(p, id) if history["step"] == "assignment" else {},
        verdict=verdict_of(turn.outcome for turn in live.turns.values()),
        wrecks=tuple(v for v in vehicles if p.state.vehicles[v].wounds >= WRECKED_AT),
    )


def _stories(
    history: MissionHistory, entries: Iterable[LogEntry]
) -> tuple[dict[str, list[LogEntry]], list[LogEntry]]:
    """Each holder's roll with the entries that answer it; and those that are nobody's."""
    about = {turn["entry"]: turn["character"] for turn in history["turns"]}
    stories: dict[str, list[LogEntry]] = {}
    remarks: list[LogEntry] = []
    for entry in entries:
        number, kind = entry["number"], entry["kind"]
        if entry["status"] == "struck" or kind in _NOT_STORY:
            continue
        holder = about.get(number) or about.get(basis_of(entry["follows"]))
        if holder := EXTRAS if kind == "casualties" else holder:
            about[number] = holder
            stories.setdefault(holder, []).append(entry)
        else:
            remarks.append(entry)
    return stories, remarks


def _skills(p: PageContext, mission: str, hero: str, card: str) -> list[Skill]:
    def weigh(trait: str) -> Skill:
        found = odds.odds(p.r, character=hero, trait=trait, mission=mission)
        return Skill(trait, found["dice"], found["modifier"], found["success"]["probability"])

    sheet = p.state.characters[hero]
    if not sheet.can_act:
        return []
    if suited := cards.skills(card):
        return [weigh(trait) for trait in suited]
    # A joker suggests nothing, so it offers what the hero is best at.
    known = map(weigh, dict.fromkeys((*sheet.traits, *ATTRIBUTES)))
    return sorted(known, key=lambda skill: -skill.chance)[:SKILLS_FOR_A_JOKER]


def _prospects(p: PageContext, mission: str) -> dict[tuple[str, str], Skill]:
    return {
        (hero["character"], on["card"]): Skill(
            best["trait"], best["dice"], best["modifier"], best["success"]["probability"]
        )
        for hero in odds.mission_odds(p.r, mission)["heroes"]
        for on in hero["cards"]
        for best in [on["suited"]]
    }


@router.get("/missions/{id}")
def mission(caller: Viewer, id: Id, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    laid = baize(p, id)
    return p.render("mission.html", b=laid, night=night_of(p, laid.history["entry"]), **FOR_FORMS)


@router.get("/diary")
def diary(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    last = paging.position(query.cursor, p.r.head + 1) - 1
    openings = merge(
        bearing(p.r, ("kind", "briefing"), last=last, falling=True),
        bearing(p.r, ("kind", "engagement"), last=last, falling=True),
        reverse=True,
    )
    found = paging.page(
        (number for number in openings if stands(p, number)),
        ACTIONS_A_PAGE,
        lambda numbers: (_action(p, opening) for opening in reversed(shown(p, numbers))),
    )
    return p.render("diary.html", actions=found["items"], older=found["next"])


def _action(p: PageContext, opening: LogEntry) -> Action:
    id, night = opening["events"][0]["id"], night_of(p, opening["number"])
    if opening["kind"] == "engagement":
        fight = engagements.engagement(p.r, id, p.translator)
        told = [move["summary"] for move in fight["moves"][:MOVES_TOLD]]
        if (more := len(fight["moves"]) - MOVES_TOLD) > 0:
            told.append(p.translator.count("And {n} more move.", "And {n} more moves.", more))
        return Action("engagements", {**fight, "time": opening["time"]}, night, told)
    kinds = ("withdrawal", "casualties", "conclusion", "abort", "award")
    numbers = (n for kind in kinds for n in bearing(p.r, ("kind", kind), ("mission", id)))
    told = [entry["summary"] for entry in shown(p, (n for n in numbers if stands(p, n)))]
    return Action("missions", missions.mission(p.r, id, p.translator), night, told)
