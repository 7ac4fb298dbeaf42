"""Reading on from an entry, oldest first, and noting how far one has read."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from api.http.dependencies import Viewer
from api.http.queries import AsOf, NoQuery
from api.web.last_seen import last_seen, reader_key, remember
from api.web.page import PageContext, page_router
from domain.base.inputs import MAX_ENTRY, EntryNumber, Form
from projections.log.log import numbered

ENTRIES_A_PAGE = 30

router = page_router()


class After(AsOf):
    after: Annotated[int, Field(ge=0, le=MAX_ENTRY)] = 0


class Seen(Form):
    entry: EntryNumber
    own: bool = False
    """The reader made it on another page, so it counts only if they have read all before it."""


@router.get("/since")
def since(caller: Viewer, query: Annotated[After, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    numbers = range(query.after + 1, p.r.head + 1)[:ENTRIES_A_PAGE]
    return p.render("table/since.html", entries=numbered(p.r, numbers, p.translator))


@router.post("/seen")
def seen(caller: Viewer, query: NoQuery, body: Seen) -> Response:
    """A page says so once it is in sight, which a GET cannot know. It sets only a cookie."""
    view, response = caller.view, Response(status_code=204)
    reader = reader_key(view.id, caller.actor)
    if not body.own or last_seen(caller.request, reader, view.head) == body.entry - 1:
        remember(caller.request, response, reader, min(body.entry, view.head))
    return response
