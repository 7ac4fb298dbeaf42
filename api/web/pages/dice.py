"""The dice page: how they have fallen, and the keys that let anyone check them."""

from collections.abc import Mapping
from itertools import islice

from api.web.page import Page, page
from api.web.pages.log import Leafing
from projections import dice_keys, dice_stats
from projections.base import paging
from projections.indexes.labels import KEYS, bearing

KEYS_A_PAGE = 10


@page("/dice", "dice.html", query=Leafing)
def dice(p: Page) -> Mapping[str, object]:
    last = paging.position(p.query.cursor, p.r.head + 1) - 1
    newest = list(islice(bearing(p.r, KEYS, last=last, falling=True), KEYS_A_PAGE))
    oldest = min(newest, default=1)
    shown = dice_keys.keys(p.r, len(newest), str(oldest - 1))["items"] if newest else []
    return {
        "stats": dice_stats.stats(p.r),
        "keys": shown[::-1],
        "older": oldest if oldest > 1 else None,  # The first entry commits to the first key.
    }


PAGES = (dice,)
