"""The roll of honour, and the evidence for each award."""

from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.dependencies import Viewer
from api.web.page import AtMoment, PageContext, page_router
from api.web.ribbons import ribbon
from projections import awards, log

router = page_router()


@router.get("/honours")
def honours(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    roll, struck = awards.roll_of_honour(p.r)
    return p.render(
        "honours.html",
        roll=roll,
        fallen=[hero for hero in p.state.characters.values() if hero.fate == "dead"],
        absent=[hero for hero in p.state.characters.values() if hero.absent],
        struck=log.numbered(p.r, struck, p.translator),
        ribbon=ribbon,
    )


@router.get("/awards/{n}")
def award(caller: Viewer, n: EntryNumber, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render(
        "award.html",
        award=awards.award(p.r, n, p.translator),
        e=log.entry(p.r, n, p.translator),
        ribbon=ribbon,
    )
