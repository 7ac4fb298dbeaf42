"""The dice page: how they have fallen, and the keys that let anyone check them."""

from itertools import islice

from fastapi.responses import HTMLResponse

from api.http.dependencies import Viewer
from api.web.page import AtCursor, PageContext, page_router
from projections import dice_keys, dice_stats
from projections.base import paging
from projections.indexes.labels import KEYS, bearing

KEYS_A_PAGE = 10

router = page_router()


@router.get("/dice")
def dice(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    last = paging.position(query.cursor, p.r.head + 1) - 1
    newest = list(islice(bearing(p.r, KEYS, last=last, falling=True), KEYS_A_PAGE))
    oldest = min(newest, default=1)
    shown = dice_keys.keys(p.r, len(newest), str(oldest - 1))["items"] if newest else []
    return p.render(
        "dice.html",
        stats=dice_stats.stats(p.r),
        keys=shown[::-1],
        older=oldest if oldest > 1 else None,
    )
