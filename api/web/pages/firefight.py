"""The firefight as it is played, and an engagement as it is read afterwards."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.web.page import AtCursor, AtMoment, PageContext, page_router
from api.web.pages.play import FOR_FORMS, heroes_in_sight, night_of, shown, stands
from domain.model.state import Character, Choice, Sheet
from domain.moves.choices import offered, scene_of
from domain.moves.declaration import Move, Option, Scene
from domain.moves.playbook import MOVES
from projections import engagements, sheets
from projections.base import paging
from projections.indexes.labels import basis_of, bearing
from projections.log import LogEntry

LATEST = 8
LOOK_BACK = 40  # Entries searched for each hero's last move, and for what the GM still owes.
DEBTS = 4  # Most are answered aloud and never written down, so the older ones drop off.
STORY_A_PAGE = 200
_ANSWERS = ("note", "hit", "adjustment")

router = page_router()


class Playable(NamedTuple):
    move: Move
    targets: Sequence[Sheet]
    usual: str | None


class Pending(NamedTuple):
    entry: int
    hero: str
    move: str
    picks: int
    options: dict[str, Option]
    scene: Scene


def pending(p: PageContext) -> list[Pending]:
    return [_pending(p, number, choice) for number, choice in p.state.choices.items()]


def _pending(p: PageContext, number: int, c: Choice) -> Pending:
    options = {name: MOVES[c.move].options[name] for name in offered(p.state, c)}
    return Pending(number, c.character, c.move, c.picks, options, scene_of(p.state, c))


def _playbook(p: PageContext, hero: Character) -> list[Playable]:
    """The moves that the viewer can make for this hero: none that has nobody to be aimed at."""
    if not (p.plays(hero.id) and hero.can_act):
        return []
    playbook = (
        Playable(move, move.targets(p.state, hero), move.usual_target(p.state, hero))
        for move in MOVES.values()
    )
    return [each for each in playbook if each.targets or not each.move.aims]


def _debts(recent: list[LogEntry]) -> list[LogEntry]:
    answered = {basis_of(entry["follows"]) for entry in recent if entry["kind"] in _ANSWERS}
    return [entry for entry in recent if entry["owed"] and entry["number"] not in answered][:DEBTS]


@router.get("/firefight")
def firefight(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    state, head = p.state, p.r.head
    recent = shown(p, range(max(head - LOOK_BACK + 1, _since(p)), head + 1))[::-1]
    standing = [entry for entry in recent if entry["status"] != "struck"]
    moves = [entry for entry in standing if entry["kind"] == "move"]
    last = {entry["events"][0]["character"]: entry for entry in reversed(moves)}
    living = [hero for hero in state.characters.values() if not hero.fate]
    return p.render(
        "firefight.html",
        fighters=[
            (hero, _playbook(p, state.characters[hero["id"]]), last.get(hero["id"]))
            for hero in heroes_in_sight(p)
        ],
        choices=pending(p),
        debts=_debts(standing),
        moves_made=moves,
        standing=[*living, *state.units.values(), *state.vehicles.values()],
        exhausted=any("exhausted" in hero.conditions for hero in living),
        units=[sheets.unit(p.r, id) for id in state.units],
        latest=recent[:LATEST],
        **FOR_FORMS,
    )


def _since(p: PageContext) -> int:
    """The entry at which the fighting began, or else that at which the last fight ended."""
    if p.state.engagement:
        return p.state.engagement.born
    openings = bearing(p.r, ("kind", "engagement"), falling=True)
    for opening in shown(p, islice((n for n in openings if stands(p, n)), 1)):
        return engagements.engagement(p.r, opening["events"][0]["id"])["conclusion"] or 1
    return 1


@router.get("/engagements/{id}")
def engagement(caller: Viewer, id: Id, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    fight, after = engagements.engagement(p.r, id, p.translator), paging.position(query.cursor)
    told = paging.page(
        (number for number in fight["entries"] if number > after and stands(p, number)),
        STORY_A_PAGE,
        lambda numbers: shown(p, numbers),
    )
    return p.render(
        "engagement.html",
        fight={**fight, "time": p.r.entry(fight["entry"]).header["time"]},
        night=night_of(p, fight["entry"]),
        story=[entry for entry in told["items"] if entry["kind"] not in ("dispute", "ruling")],
        later=told["next"],
    )
