"""The table: what is going on in a campaign now, and what the viewer can do about it."""

from itertools import chain

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.web.catching_up import reminders, unseen
from api.web.page import AtMoment, PageContext, page_router
from api.web.pages.play import FOR_FORMS, heroes_in_sight, pending
from projections.diary import night_of
from projections.log import LogEntry, numbered
from projections.mission_board import board
from projections.search import entries
from projections.sheets import CharacterSheet

LATEST = 5
NEW_ON_THE_TABLE = 8
WAITING_ON_THE_TABLE = 6

router = page_router()


@router.get("")
def table(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    heroes = heroes_in_sight(p)
    played = [hero for hero in heroes if p.plays(hero["id"])]
    new = unseen(caller.request, p.r, p.actor)
    first_new = () if p.past else range(new.after + 1, new.last + 1)[:NEW_ON_THE_TABLE]
    return p.render(
        "table.html",
        night=night_of(p.r, p.r.head),
        missions=[board(p.r, id, p.translator) for id in p.state.missions],
        choices=pending(p),
        heroes=heroes,
        played=played,
        able=[hero for hero in played if p.state.characters[hero["id"]].can_act],
        at_stake=_at_stake(p, played),
        latest=entries(p.r, p.translator, LATEST, None, newest_first=True)["items"],
        unseen=new,
        news=numbered(p.r, first_new, p.translator),
        reminders=None
        if p.past
        else reminders(caller.diary, p.r, p.actor, p.translator, WAITING_ON_THE_TABLE),
        **FOR_FORMS,
    )


def _at_stake(p: PageContext, heroes: list[CharacterSheet]) -> dict[str, list[LogEntry]]:
    """What a benny could be spent on, unless its buttons are already beside the hero's card."""
    turns = {turn.entry for mission in p.state.missions.values() for turn in mission.turns.values()}
    stakes = {hero["id"]: {n for n in (hero["reroll"], hero["soak"]) if n} for hero in heroes}
    stakes = {id: numbers for id, numbers in stakes.items() if not numbers <= turns}
    entries = {e["number"]: e for e in numbered(p.r, chain(*stakes.values()), p.translator)}
    return {id: [entries[n] for n in sorted(numbers)] for id, numbers in stakes.items()}
