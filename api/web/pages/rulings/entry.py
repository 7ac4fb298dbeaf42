"""One entry, with the GM's ruling on it."""

from functools import partial
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.dependencies import Gm, Viewer
from api.http.queries import AsOf
from api.web.page import AtMoment, PageContext, page_router
from api.web.wording import PageWording
from domain.base.refusals import Conflict, Invalid
from domain.engine.decide import trial
from domain.engine.revisions import Ruling
from domain.model.traits import STATS
from domain.rulings import rulings
from projections.base.wording import as_read
from projections.log import log, weighing
from projections.log.rulings import open_pools, summarised
from projections.log.weighing import Weighing
from projections.story.diary import of_an_earlier_night

router = page_router()


class ChosenRuling(AsOf):
    ruling: Ruling | None = None


@router.get("/entries/{n}")
def entry(caller: Viewer, n: EntryNumber, query: Annotated[ChosenRuling, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    shown = log.entry(p.r, n, p.translator)
    version = as_read(p.r, p.r.entry(n))
    offered = p.offers_on([n])[n]
    chosen = query.ruling if query.ruling in offered.rulings else None
    return p.render(
        "rulings/entry.html",
        e=shown,
        grounds=log.numbered(p.r, (follow["entry"] for follow in shown["follows"]), p.translator),
        offered=offered,
        correctable=version.events[0].correctable() or (),
        pools=open_pools(version.events[0], chosen),
        stats=STATS.names,
        made=Weighing(p.r, n, p.r.entry(n).events) if n in p.r.docket.rulings else None,
        **_for_findings(p),
        **(_as_it_stands(p, n, chosen) if chosen else {"ruling": None}),
    )


@router.post("/entries/{n}/preview")
def preview(caller: Gm, n: EntryNumber, query: AtMoment, body: rulings.Rule) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render("rulings/ruling_preview.html", **_weighing(p, n, body), **_for_findings(p))


def _for_findings(p: PageContext) -> dict[str, object]:
    return {
        "summarised": partial(summarised, p.r, p.translator),
    }


def _as_it_stands(p: PageContext, number: int, ruling: Ruling) -> dict[str, object]:
    """What the ruling would do with no corrections, or why it cannot be made."""
    try:
        return _weighing(p, number, rulings.Rule(ruling=ruling))
    except (Conflict, Invalid) as refusal:
        said = PageWording(p.translator, p.r)(refusal)
        return {"ruling": ruling, "preview": None, "refusal": said}


def _weighing(p: PageContext, number: int, rule: rulings.Rule) -> dict[str, object]:
    """The preview. Of an earlier night's entry, it also shows the tracks as they could be kept."""
    table = trial(p.r, p.actor)
    found = rulings.preview(table, rule.model_copy(update={"keep_tracks": False}), number)
    tried, preview = (
        Weighing(p.r, p.r.head + 1, found.events),
        weighing.preview(p.r, found, p.translator),
    )
    keeping = None
    if rule.ruling != "uphold" and of_an_earlier_night(p.r, tried.subject):
        kept = rulings.preview(table, rule.model_copy(update={"keep_tracks": True}), number)
        keeping = weighing.preview(p.r, kept, p.translator)
    worth_offering = keeping and (
        keeping["could"]
        or keeping["changes"] != preview["changes"]
        or keeping["falls"] != preview["falls"]
    )
    return {
        "ruling": rule.ruling,
        "preview": preview,
        "tried": tried,
        "keeps": rule.keep_tracks,
        "keeping": keeping if worth_offering else None,
    }
