"""The log, each entry with the GM's ruling on it, and the way into the past."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import HTMLResponse
from pydantic import model_validator

from api.http.addresses import EntryNumber
from api.http.dependencies import Gm, Viewer
from api.http.problems import worded
from api.http.queries import AsOf
from api.web.page import AtCursor, AtMoment, Leafing, PageContext, page_router
from domain.base.inputs import Name
from domain.base.refusals import Conflict, Invalid
from domain.engine.decide import trial
from domain.engine.events import Event
from domain.engine.revisions import Ruling, Status, Version, current
from domain.missions.briefings import MissionBriefed
from domain.model.traits import STATS
from domain.moves.moves import MoveMade
from domain.moves.playbook import MOVES
from domain.rolls.rerolls import TraitRerolled
from domain.rolls.trait_rolls import STAKES, TraitRolled
from domain.rulings import rulings
from projections import log
from projections.base import paging
from projections.base.reading import Reading
from projections.disputes import dispute
from projections.indexes.labels import bearing
from projections.indexes.open_disputes import open_disputes
from projections.text.ruling_reasons import Explained
from projections.text.summaries import summary

ENTRIES_A_PAGE = 30
NIGHTS_A_PAGE = 30
DISPUTES_ON_TOP = 5
MISSIONS_OFFERED = 30

router = page_router()


class Filters(Leafing):
    character: Name | None = None
    mission: Name | None = None
    kind: Name | None = None
    status: Status | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends the filters left at "Any" too."""
        return {name: value for name, value in given.items() if value != ""}


class Considering(AsOf):
    ruling: Ruling | None = None


@router.get("/log")
def log_page(caller: Viewer, query: Annotated[Filters, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    filters = query.wishes()
    cursor = filters.pop("cursor")
    waiting = open_disputes(p.r)
    disputes = [dispute(p.r, entry) for entry in p.r.pick(waiting[:DISPUTES_ON_TOP])]
    briefings = p.r.landmarks(MissionBriefed)[-MISSIONS_OFFERED:]
    return p.render(
        "log.html",
        found=log.entries(p.r, p.translator, ENTRIES_A_PAGE, cursor, newest_first=True, **filters),
        filters=filters,
        disputes=[(each, log.entry(p.r, each["about"], p.translator)) for each in disputes],
        more_disputes=len(waiting) - len(disputes),
        missions={briefing.id: briefing.title for _, briefing in reversed(briefings)},
    )


@router.get("/entries/{n}")
def entry(caller: Viewer, n: EntryNumber, query: Annotated[Considering, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    shown = log.entry(p.r, n, p.translator)
    version = current(p.r, p.r.entry(n))
    possible = _possible_rulings(version) if p.may("gm") else ()
    chosen = query.ruling if query.ruling in possible else None
    grounds = sorted({follow["entry"] for follow in shown["follows"]})
    return p.render(
        "entry.html",
        e=shown,
        grounds=[log.shown(p.r, each, p.translator) for each in p.r.pick(grounds)],
        possible=possible,
        correctable=version.events[0].correctable() or (),
        pools=_pools(version.events[0], chosen),
        stats=STATS.names,
        summarised=partial(_summarised, p),
        **(_weighing(p, n, rulings.Rule(ruling=chosen)) if chosen else {"ruling": None}),
    )


@router.post("/entries/{n}/preview")
def preview(caller: Gm, n: EntryNumber, query: AtMoment, body: rulings.Rule) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render(
        "ruling_preview.html", **_weighing(p, n, body), summarised=partial(_summarised, p)
    )


@router.get("/past")
def past(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    present = caller.view  # From the past too, the choice is of all the nights there have been.

    def with_their_ends(starts: list[int]) -> Iterator[tuple[log.LogEntry, int]]:
        for start in present.pick(starts):
            following = next(_nights(present, after=start.number), present.head + 1)
            yield log.shown(present, start, p.translator), following - 1

    last = paging.position(query.cursor, present.head + 1) - 1
    nights = _nights(present, last=last, falling=True)
    return p.render("past.html", nights=paging.page(nights, NIGHTS_A_PAGE, with_their_ends))


def _nights(r: Reading, **span: Any) -> Iterator[int]:
    starts = bearing(r, ("kind", "game_night"), **span)
    return (start for start in starts if r.docket.status(start, r.head) != "struck")


def _possible_rulings(version: Version) -> tuple[Ruling, ...]:
    lead = version.events[0]
    if lead.permanent or not version.stands:
        return ("uphold",)
    if lead.correctable() is None:
        return ("undo", "uphold")
    return ("replay", "amend", "undo", "uphold")


def _pools(lead: Event, ruling: Ruling | None) -> list[str]:
    """Those for which real dice can be given. An amend cannot touch what the server drew."""
    thrown = list(lead.faces())
    pools = [each.pool for each in thrown]
    if isinstance(lead, TraitRolled | TraitRerolled):
        pools += STAKES[lead.purpose].shapes()
    elif isinstance(lead, MoveMade) and MOVES[lead.move].deals_damage:
        pools.append("damage")
    drawn = {each.pool for each in thrown if ruling == "amend" and not each.table}
    return [pool for pool in dict.fromkeys(pools) if pool not in drawn]


def _summarised(p: PageContext, findings: list[Explained]) -> Iterator[tuple[Explained, str]]:
    found = p.r.pick(finding["entry"] for finding in findings)
    for finding, each in zip(findings, found, strict=True):
        yield finding, summary(p.r, current(p.r, each).events, p.translator)


def _weighing(p: PageContext, number: int, rule: rulings.Rule) -> dict[str, object]:
    """What the ruling would do, or why it cannot be made."""
    try:
        found = rulings.preview(trial(p.r, p.actor), rule, number)
    except (Conflict, Invalid) as refusal:
        said = worded(p.translator, refusal)
        return {"ruling": rule.ruling, "preview": None, "refusal": said}
    return {"ruling": rule.ruling, "preview": log.preview(p.r, found, p.translator)}
