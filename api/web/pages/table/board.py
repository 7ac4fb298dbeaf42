"""The board: a campaign on a screen at the table or on a stream, to be looked at and no more."""

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.http.queries import AsOf, NoQuery
from api.web.page import PageContext, page_router
from api.web.pages.combat.initiative import cue, nearest, order_of_play
from domain.moves.waiting import open_choices
from projections.story.diary import night_of
from projections.table.board import MOST_CARDS, Some, board

router = page_router()


@router.get("/board")
def board_page(caller: Viewer, query: NoQuery) -> HTMLResponse:
    p = PageContext(caller, AsOf())
    order = order_of_play(p.state)
    shown = nearest(order, MOST_CARDS)
    return p.render(
        "table/board.html",
        b=board(p.r, p.translator),
        night=night_of(p.r, p.r.head),
        order=Some(shown, len(order) - len(shown)),
        cue=cue(p.state, p.translator),
        choices=open_choices(p.state),
    )
