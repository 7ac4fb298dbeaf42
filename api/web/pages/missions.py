"""A mission as cards on the table, and the war diary that it ends up in."""

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.web.page import AtCursor, AtMoment, PageContext, page_router
from api.web.pages.play import FOR_FORMS
from projections.diary import actions, night_of
from projections.mission_board import board

ACTIONS_A_PAGE = 10

router = page_router()


@router.get("/missions/{id}")
def mission(caller: Viewer, id: Id, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    laid = board(p.r, id, p.translator)
    return p.render("mission.html", b=laid, night=night_of(p.r, laid.history["entry"]), **FOR_FORMS)


@router.get("/diary")
def diary(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    found = actions(p.r, p.translator, ACTIONS_A_PAGE, query.cursor)
    return p.render("diary.html", actions=found["items"], older=found["next"])
