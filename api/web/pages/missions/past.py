"""Past missions: as they were reported, with the GM's form and the preview of a file."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.bodies import Upload
from api.http.dependencies import Gm, Uploader, Viewer
from api.http.queries import AsOf, NoQuery
from api.routes import past_missions
from api.routes.roster import LARGEST_ROSTER
from api.web.page import AtCursor, PageContext, page_router
from api.web.prefill import Prefill
from api.web.wording import PageWording
from domain.engine.context import absent
from domain.missions.past import MissionReported, reported_anew
from domain.roster.old_awards import AwardReported
from projections.base.reading import Reading, is_struck
from projections.base.wording import as_read
from projections.story import diary

REPORTS_A_PAGE = 60

router = page_router()


@router.get("/past-missions")
def listing(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    found = diary.reported(p.r, p.translator, REPORTS_A_PAGE, query.cursor)
    return p.render("missions/past.html", found=found)


@router.get("/past-missions/{n}")
def anew(caller: Gm, n: EntryNumber, query: NoQuery) -> HTMLResponse:
    """The form with what a report said, to put right more than its words."""
    p = PageContext(caller, AsOf(lang=query.lang))
    version = as_read(p.r, p.r.entry(n))
    report, *awards = version.events
    if type(report) is not MissionReported:
        raise absent(str(n))
    later = _awards_that_go_with(p.r, n, report.id)
    awards += (as_read(p.r, p.r.entry(number)).events[0] for number in later)
    body = report.model_dump(mode="json") | {"awards": [each.model_dump() for each in awards]}
    instead = reported_anew(p.r).get(report.id)
    return p.render(
        "missions/past_anew.html", e=p.entry(n), anew=instead, later=later, prefill=Prefill(body)
    )


def _awards_that_go_with(r: Reading, report: int, id: str) -> list[int]:
    """The awards that name a report in entries of their own, and stand or fell with it."""

    def struck_by(number: int) -> int | None:
        revision = r.docket.revision(number, r.head)
        return revision.by if revision and is_struck(r, number) else None

    naming = (number for number, award in r.landmarks(AwardReported) if award.mission == id)
    return [number for number in naming if struck_by(number) == struck_by(report)]


@router.post("/past-missions/preview", max_body_size=LARGEST_ROSTER)
def preview(
    caller: Uploader, file: Upload, query: Annotated[past_missions.PastOptions, Query()]
) -> HTMLResponse:
    """With the rows that are sound, and beside them the problems of the others."""
    p = PageContext(caller, AsOf())
    command, read = past_missions.read(caller, file, query)
    return p.render(
        "missions/past_preview.html",
        found=past_missions.tried(caller, command, read),
        file=read,
        chosen=query.dates,
        skipped=dict.fromkeys(sorted(query.rows()), ""),
        worded=PageWording(p.translator, p.r),
    )
