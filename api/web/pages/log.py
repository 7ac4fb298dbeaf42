"""The log, and the way into the past."""

from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import HTMLResponse
from pydantic import model_validator

from api.http.dependencies import Viewer
from api.web.page import AtCursor, PageContext, Paging, page_router
from domain.base.inputs import Name
from domain.engine.revisions import Status
from projections import diary, missions, search
from projections.rulings import waiting_disputes

ENTRIES_A_PAGE = 30
NIGHTS_A_PAGE = 30
DISPUTES_ON_TOP = 5
MISSIONS_OFFERED = 30

router = page_router()


class Filters(Paging):
    character: Name | None = None
    mission: Name | None = None
    kind: Name | None = None
    status: Status | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends the filters left at "Any" too."""
        return {name: value for name, value in given.items() if value != ""}


@router.get("/log")
def log_page(caller: Viewer, query: Annotated[Filters, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    filters = query.wishes()
    cursor = filters.pop("cursor")
    disputes, more = waiting_disputes(p.r, p.translator, DISPUTES_ON_TOP)
    return p.render(
        "log.html",
        found=search.entries(
            p.r, p.translator, ENTRIES_A_PAGE, cursor, newest_first=True, **filters
        ),
        filters=filters,
        disputes=disputes,
        more_disputes=more,
        missions=missions.latest_titles(p.r, MISSIONS_OFFERED),
    )


@router.get("/past")
def past(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    present = caller.view  # From the past too, the choice is of all the nights there have been.
    nights = diary.nights(present, p.translator, NIGHTS_A_PAGE, query.cursor)
    return p.render("past.html", nights=nights)
