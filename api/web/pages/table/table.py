"""The one place to play: what is going on in a campaign, and what the viewer can do about it."""

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.routes.me import answering_for
from api.web.catching_up import unseen
from api.web.page import AtMoment, PageContext, page_router
from api.web.pages.combat.initiative import order_of_play
from api.web.pages.table.dock import Dock
from domain.model.sheets import Character, Sheet
from projections.log.log import numbered
from projections.missions.mission_board import board
from projections.story.diary import night_of
from projections.table.board import latest_roll

LATEST = 12
MENUS_KEPT_FOR = 100  # An entry whose menu is open stays in the feed for so many more.
NEW_ON_THE_TABLE = 8
ENEMIES_ON_THE_TABLE = 12

router = page_router()


@router.get("")
def table(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    latest = range(p.r.head, 0, -1)[:MENUS_KEPT_FOR]
    numbers = [*latest[:LATEST], *(n for n in latest[LATEST:] if p.unfolded(f"menu-entry-{n}"))]
    feed = numbered(p.r, numbers[::-1], p.translator)[::-1]
    boards = [board(p.r, id, p.translator) for id in p.state.missions]
    dock = Dock(p, feed[:LATEST], boards, answering_for(caller.diary, p.r, p.actor))
    new = range(0) if p.past else unseen(caller.request, p.r, p.actor)
    return p.render(
        "table/table.html",
        night=night_of(p.r, p.r.head),
        order=order_of_play(p.state),
        missions=boards,
        feed=feed,
        roll=latest_roll(p.r, p.translator),
        news=numbered(p.r, new[:NEW_ON_THE_TABLE], p.translator),
        more_news=len(new[NEW_ON_THE_TABLE:]),
        forces=_forces(p, dock),
        dock=dock,
        invites=p.may("gm") and not p.state.missions and not caller.diary.members.list(p.r.id),
        **dock.for_templates(),
    )


def _forces(p: PageContext, dock: Dock) -> list[Sheet]:
    """The viewer's own heroes, those on a mission, the rest of the party, and enemies in play."""
    state, own = p.state, {hero.id for hero in p.heroes}
    serving = [s for s in state.sheets().values() if s.side == "allied" and _serves(s)]
    enemies = [s for s in state.sheets().values() if s.side == "enemy" and s.id not in p.beaten]

    def last_seen(enemy: Sheet) -> int:
        roll, attacks = state.rolls.get(enemy.id), state.attacks.get(enemy.id, ())
        dealt = p.r.head if state.round and state.card_of(enemy.id) else 0
        hit = enemy.blow.at if isinstance(enemy, Character) else 0
        return max(dealt, hit, roll.attempt.entry if roll else 0, *(a.entry for a in attacks))

    if state.engagement:
        enemies = [enemy for enemy in enemies if enemy.id not in dock.targets.left_over]
    else:
        enemies = [enemy for enemy in enemies if last_seen(enemy) > max(p.r.head - LATEST, 0)]
    latest = {e.id for e in sorted(enemies, key=last_seen, reverse=True)[:ENEMIES_ON_THE_TABLE]}
    sent = {hero for mission in state.missions.values() for hero in mission.heroes}
    serving.sort(key=lambda sheet: (sheet.id not in own, sheet.id not in sent))
    return [*serving, *(enemy for enemy in enemies if enemy.id in latest)]


def _serves(sheet: Sheet) -> bool:
    return not (getattr(sheet, "fate", None) or getattr(sheet, "destroyed", False))
