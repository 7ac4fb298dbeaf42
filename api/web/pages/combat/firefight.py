"""The firefight as it is played, and an engagement as it is read afterwards."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, NamedTuple

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.http.queries import Chances
from api.web.catching_up import unseen
from api.web.page import AtCursor, AtMoment, PageContext, page_router
from api.web.pages.combat.fight_panel import FOR_COMBAT, FightPanel
from api.web.pages.common import FOR_FORMS, choices_to_make, heroes_in_sight
from api.web.pages.dice.odds import outlook
from domain.model.conditions import held_as
from domain.model.sheets import Sheet
from domain.moves.declaration import Move
from domain.moves.playbook import MOVES
from projections.combat import engagements
from projections.roster import sheets
from projections.story.diary import action, night_of
from projections.table.waiting import loose_ends

LATEST = 8
DEBTS = 4  # Most are answered aloud and never written down, so the older ones drop off.

router = page_router()


class PlayableMove(NamedTuple):
    move: Move
    targets: Sequence[Sheet]
    usual: str | None


def _unbeaten(p: PageContext, listed: Iterable[Sheet]) -> list[Sheet]:
    return [sheet for sheet in listed if sheet.id not in p.beaten]


def _playbook(p: PageContext, id: str) -> list[PlayableMove]:
    """The moves that the hero is offered, without the beaten among their targets."""
    hero, aimed = p.state.characters[id], dict[str, list[str]]()
    for offer in p.offers.all("move", id, force=True):
        aimed.setdefault(offer.options[0], []).extend(offer.targets)
    playbook = (
        PlayableMove(
            MOVES[name],
            _unbeaten(p, map(p.state.sheet, targets)),
            MOVES[name].usual_target(p.state, hero),
        )
        for name, targets in aimed.items()
    )
    return [each for each in playbook if each.targets or not each.move.aims]


@router.get("/firefight")
def firefight(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    state, recent = p.state, engagements.recent_play(p.r, p.translator)
    living = [hero for hero in state.characters.values() if not hero.fate]
    heroes = heroes_in_sight(p)
    return p.render(
        "combat/firefight.html",
        fighters=heroes,
        playbook=partial(_playbook, p),
        last_moves=recent.last_moves,
        choices=choices_to_make(p),
        debts=recent.debts[:DEBTS],
        moves_made=recent.moves,
        standing=_unbeaten(p, (*living, *state.units.values(), *state.vehicles.values())),
        exhausted=any(held_as(hero.conditions, "exhausted") for hero in living),
        units=[sheets.unit(p.r, id) for id in state.units if id not in p.beaten],
        unseen=unseen(caller.request, p.r, p.actor),
        loose_ends=loose_ends(p.r, p.translator) if p.may("gm") else (),
        latest=recent.entries[:LATEST],
        combat=FightPanel(p, recent.entries),
        outlook=partial(outlook, p),
        **FOR_COMBAT,
        **FOR_FORMS,
    )


@router.get("/odds")
def odds(caller: Viewer, query: Annotated[Chances, Query()]) -> HTMLResponse:
    """A piece of a form, for odds.js."""
    p = PageContext(caller, query)
    asked = query.model_dump(exclude={"at", "lang"}, exclude_defaults=True)
    return p.render("dice/odds_shown.html", found=outlook(p, **asked))


@router.get("/engagements/{id}")
def engagement(caller: Viewer, id: Id, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    fight = engagements.engagement(p.r, id, p.translator)
    return p.render(
        "combat/engagement.html",
        fight={**fight, "time": p.r.entry(fight["entry"]).header["time"]},
        night=night_of(p.r, fight["entry"]),
        excerpt=action(p.r, id, p.translator, query.cursor),
    )
