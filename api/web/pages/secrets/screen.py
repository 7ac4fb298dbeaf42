"""Behind the GM's screen: sealing secrets, reading them, and revealing them."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.dependencies import Gm
from api.http.queries import Cursor
from api.routes.secrets import screen
from api.web.page import AtPage, PageContext, page_router

SECRETS_A_PAGE = 20

router = page_router()


class ScreenPaging(AtPage):
    settled: Cursor | None = None
    """Into the secrets that are revealed or struck, as `cursor` is into those that wait."""


@router.get("/secrets")
def secrets(caller: Gm, query: Annotated[ScreenPaging, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    behind = screen(caller, p.r, p.translator)
    return p.render(
        "secrets/secrets.html",
        waiting=behind.newest(SECRETS_A_PAGE, query.cursor, waiting=True),
        settled=behind.newest(SECRETS_A_PAGE, query.settled, waiting=False),
        able=[hero for hero in p.state.characters.values() if hero.can_act],
        weapons_of=behind.weapons,
        sealing=True,
    )
