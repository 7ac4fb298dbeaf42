"""The war diary: the latest game nights, told as a story."""

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.web.page import AtCursor, PageContext, page_router
from projections.log.chronology import Chronology
from projections.story.diary import latest

HEADINGS_A_PAGE = 12
PASSAGES_IN_THE_DIARY = 60  # Of one chapter.

router = page_router()


@router.get("/diary")
def diary(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    found = latest(p.r, p.translator, HEADINGS_A_PAGE, PASSAGES_IN_THE_DIARY, query.cursor, p.zone)
    return p.render(
        "story/diary.html",
        nights=found["items"],
        older=found["next"],
        has_a_past=bool(Chronology(p.r).places),
    )
