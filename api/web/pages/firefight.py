"""The firefight as it is played, and an engagement as it is read afterwards."""

from collections.abc import Sequence
from typing import NamedTuple

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.web.page import AtCursor, AtMoment, PageContext, page_router
from api.web.pages.play import FOR_FORMS, heroes_in_sight, pending
from domain.model.state import Character, Sheet
from domain.moves.declaration import Move
from domain.moves.playbook import MOVES
from projections import engagements, sheets
from projections.diary import night_of

LATEST = 8
DEBTS = 4  # Most are answered aloud and never written down, so the older ones drop off.
STORY_A_PAGE = 200

router = page_router()


class Playable(NamedTuple):
    move: Move
    targets: Sequence[Sheet]
    usual: str | None


def _playbook(p: PageContext, hero: Character) -> list[Playable]:
    """The moves that the viewer can make for this hero: none that has nobody to be aimed at."""
    if not (p.plays(hero.id) and hero.can_act):
        return []
    playbook = (
        Playable(move, move.targets(p.state, hero), move.usual_target(p.state, hero))
        for move in MOVES.values()
    )
    return [each for each in playbook if each.targets or not each.move.aims]


@router.get("/firefight")
def firefight(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    state, recent = p.state, engagements.recent_play(p.r, p.translator)
    living = [hero for hero in state.characters.values() if not hero.fate]
    return p.render(
        "firefight.html",
        fighters=[
            (hero, _playbook(p, state.characters[hero["id"]]), recent.last_moves.get(hero["id"]))
            for hero in heroes_in_sight(p)
        ],
        choices=pending(p),
        debts=recent.debts[:DEBTS],
        moves_made=recent.moves,
        standing=[*living, *state.units.values(), *state.vehicles.values()],
        exhausted=any("exhausted" in hero.conditions for hero in living),
        units=[sheets.unit(p.r, id) for id in state.units],
        latest=recent.entries[:LATEST],
        **FOR_FORMS,
    )


@router.get("/engagements/{id}")
def engagement(caller: Viewer, id: Id, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    fight = engagements.engagement(p.r, id, p.translator)
    told = engagements.story(p.r, fight, p.translator, STORY_A_PAGE, query.cursor)
    return p.render(
        "engagement.html",
        fight={**fight, "time": p.r.entry(fight["entry"]).header["time"]},
        night=night_of(p.r, fight["entry"]),
        story=told["items"],
        later=told["next"],
    )
