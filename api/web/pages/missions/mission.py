"""A mission as cards on the table."""

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.web.page import AtCursor, PageContext, page_router
from domain.missions.past import reported_anew
from projections.log.log import numbered
from projections.missions.mission_board import board
from projections.story.diary import action, night_of

router = page_router()


@router.get("/missions/{id}")
def mission(caller: Viewer, id: Id, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    if anew := reported_anew(p.r).get(id):  # A link to the undone report still finds the mission.
        id = anew.id
    laid = board(p.r, id, p.translator)
    return p.render(
        "missions/mission.html",
        b=laid,
        entries=numbered(p.r, laid.history["entries"], p.translator),
        night=night_of(p.r, laid.history["entry"]),
        excerpt=action(p.r, id, p.translator, query.cursor),
    )
