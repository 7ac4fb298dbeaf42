"""An engagement, as it is read afterwards."""

from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.dependencies import Viewer
from api.web.page import AtCursor, PageContext, page_router
from projections.combat import engagements
from projections.story.diary import action, night_of

router = page_router()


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
