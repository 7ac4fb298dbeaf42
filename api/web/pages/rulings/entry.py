"""One entry, with the GM's ruling on it."""

from functools import partial
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber
from api.http.dependencies import Gm, Viewer
from api.http.queries import AsOf
from api.web.page import AtMoment, PageContext, page_router
from api.web.pages.rulings.decision import Decision, decide, is_deep, refused
from domain.base.refusals import Invalid
from domain.engine.events import Event
from domain.engine.revisions import Ruling
from domain.moves.moves import MoveMade
from domain.rulings import rulings
from projections.base.wording import as_read
from projections.log import log
from projections.log.rulings import open_pools, summarised
from projections.log.weighing import Change, Weighing

_WEIGHTY = ("award", "medals", "rank", "verdict", "mission_status", "deed", "exists", "fate")

router = page_router()


class ChosenRuling(AsOf):
    ruling: Ruling | None = None


@router.get("/entries/{n}")
def entry(caller: Viewer, n: EntryNumber, query: Annotated[ChosenRuling, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    shown = log.entry(p.r, n, p.translator)
    version = as_read(p.r, p.r.entry(n))
    offered = p.offers_on(n)
    chosen = query.ruling if query.ruling in offered.rulings else None
    return p.render(
        "rulings/entry.html",
        e=shown,
        grounds=log.numbered(p.r, (follow["entry"] for follow in shown["follows"]), p.translator),
        offered=offered,
        correctable=version.events[0].correctable() or (),
        pools=[pool for pool in open_pools(version.events[0], chosen) if pool != "cards"],
        stats=_stats_for(p, version.events[0]),
        made=Weighing(p.r, n, p.r.entry(n).events) if n in p.r.docket.rulings else None,
        **_for_findings(p),
        ruling=chosen,
        decided=_as_the_page_opens(p, n, chosen) if chosen else None,
    )


@router.post("/entries/{n}/preview")
def preview(caller: Gm, n: EntryNumber, query: AtMoment, body: rulings.Rule) -> HTMLResponse:
    """A piece of the form, for ruling.js, which asks again for as long as it gets only progress."""
    p = PageContext(caller, query)
    decided = decide(p, n, body)
    return p.render(
        "rulings/ruling_preview.html", ruling=body.ruling, decided=decided, **_for_findings(p)
    )


def _stats_for(p: PageContext, lead: Event) -> tuple[str, ...]:
    """Those that a move can be made with, by the definition that it used."""
    if type(lead) is not MoveMade:
        return ()
    return lead.rule_in(p.r).move.stats or (
        *dict.fromkeys((*p.rules.book.stats_in_use, lead.stat)),
    )


def _for_findings(p: PageContext) -> dict[str, object]:
    return {
        "summarised": partial(summarised, p.r, p.translator),
        "weightiest_first": _weightiest_first,
    }


def _weightiest_first(changes: list[Change]) -> list[Change]:
    """An award's own row says all that the row of the hero's medals would."""
    decorated = {change["target"] for change in changes if change["field"] == "award"}
    told = (c for c in changes if not (c["field"] == "medals" and c["target"] in decorated))
    return sorted(told, key=lambda change: (*_WEIGHTY, change["field"]).index(change["field"]))


def _as_the_page_opens(p: PageContext, number: int, ruling: Ruling) -> Decision:
    """What the ruling would do with no corrections. A deep one is left for the script to ask."""
    if is_deep(p, number):
        return Decision(deep=True, progress=None if ruling == "amend" else 0)
    try:
        return decide(p, number, rulings.Rule(ruling=ruling))
    except Invalid as refusal:
        return refused(p, refusal)
