"""The dice page: how they have fallen, and the keys that let anyone check them."""

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.web.page import AtCursor, PageContext, page_router
from projections import dice_keys, dice_stats

KEYS_A_PAGE = 10

router = page_router()


@router.get("/dice")
def dice(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    keys = dice_keys.newest(p.r, KEYS_A_PAGE, query.cursor)
    return p.render(
        "dice.html", stats=dice_stats.stats(p.r), keys=keys["items"], older=keys["next"]
    )
