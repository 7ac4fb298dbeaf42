"""The board: a campaign on a screen at the table or on a stream, to be looked at and no more."""

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.http.queries import AsOf, NoQuery
from api.web.page import PageContext, page_router
from projections.board import board
from projections.diary import night_of

router = page_router()


@router.get("/board")
def board_page(caller: Viewer, query: NoQuery) -> HTMLResponse:
    p = PageContext(caller, AsOf())
    return p.render("board.html", b=board(p.r, p.translator), night=night_of(p.r, p.r.head))
