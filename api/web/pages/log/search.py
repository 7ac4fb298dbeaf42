"""The log, its search, and the way into the past."""

import re
from datetime import date, datetime, time, tzinfo
from functools import partial
from typing import Annotated, Any, Self

from fastapi import Query, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field, model_validator

from api.http.dependencies import Viewer
from api.http.queries import Night, Sought
from api.routes.filters import KINDS, every_language, require_known
from api.web import marking
from api.web.page import AtCursor, AtPage, PageContext, page_router
from domain.base.inputs import Name
from domain.base.times import milliseconds
from domain.engine.revisions import Status
from projections.base.plain_letters import words_of
from projections.indexes.index import index_of
from projections.indexes.nights import starts
from projections.log.rulings import waiting_disputes
from projections.search import search, whereabouts
from projections.search.matching import Search
from projections.story import diary

ENTRIES_A_PAGE = 30
NIGHTS_A_PAGE = 30
DISPUTES_ON_TOP = 5
MISSIONS_OFFERED = 30
NIGHTS_OFFERED = 100

_AN_ENTRY = re.compile(r"\s*[#№]\s*([0-9]{1,13})\s*")

router = page_router()


class Filters(AtPage):
    q: Sought | None = None
    character: Name | None = None
    mission: Name | None = None
    kind: Name | None = None
    status: Status | None = None
    member: Name | None = None
    night: Night | None = None
    since: date | None = Field(None, alias="from")
    until: date | None = Field(None, alias="to")
    zone: str | None = None  # Whose days these are, if the address is passed on to someone else.

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends the filters left at "Any" too."""
        return {name: value for name, value in given.items() if value != ""}

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            self.since, self.until = self.until, self.since  # Kinder than a page of refusal.
        return self

    def chosen(self) -> dict[str, Any]:
        """As they are in the page's address."""
        return self.model_dump(by_alias=True, exclude={"at", "cursor", "lang"}, exclude_none=True)


def _instant(day: date | None, hour: time, zone: tzinfo) -> int | None:
    return milliseconds(datetime.combine(day, hour, zone)) if day else None


@router.get("/log")
def log_page(caller: Viewer, query: Annotated[Filters, Query()]) -> Response:
    p = PageContext(caller, query)
    if (named := _AN_ENTRY.fullmatch(query.q or "")) and 0 < int(named[1]) <= p.r.head:
        return RedirectResponse(p.link("entries", int(named[1]), lang=query.lang), 303)
    require_known(caller, p.r, query)
    filters = query.chosen()
    asked = {name: value for name, value in filters.items() if name not in ("from", "to", "zone")}
    since, until = _instant(query.since, time.min, p.zone), _instant(query.until, time.max, p.zone)
    languages = every_language() if query.q else []
    found = search.entries(
        p.r,
        p.translator,
        ENTRIES_A_PAGE,
        query.cursor,
        languages=languages,
        since=since,
        until=until,
        newest_first=True,
        **asked,
    )
    sought = Search(p.r, query.q, languages) if query.q and words_of(query.q) else None
    disputes, more = ([], 0) if sought else waiting_disputes(p.r, p.translator, DISPUTES_ON_TOP)
    # The API takes milliseconds, but none before 1970.
    times = {name: ms and max(ms, 0) for name, ms in (("from", since), ("to", until))}
    return p.render(
        "log/log.html",
        found=found,
        filters=filters,
        as_csv=p.csv("entries", **asked, **times),
        settings=whereabouts.settings(p.r, found["items"]) if filters else {},
        marked=sought and partial(marking.marked, sought),
        unshown=marking.UNSHOWN,
        every_kind=KINDS,
        disputes=disputes,
        more_disputes=more,
        choices=partial(_choices, p, query),
    )


def _choices(p: PageContext, query: Filters) -> dict[str, object]:
    """What the filters offer. One asked for in the address stays chosen, even if it is not."""
    heroes = dict(p.pairs(p.state.party.values()))
    for enemy in p.state.sheets().values():
        if enemy.side == "enemy":
            heroes[enemy.id] = p.translator.say("Enemy: {name}", name=p.name(enemy.id))
    titles = whereabouts.latest_missions(p.r, MISSIONS_OFFERED, query.mission)
    members = index_of(p.r).members.at(p.r.head)
    begun = starts(p.r)
    nights = whereabouts.titled_nights(
        p.r, begun, [*range(len(begun))[::-1][:NIGHTS_OFFERED], query.night or 0]
    )
    if query.character:
        heroes.setdefault(query.character, p.name(query.character))
    if query.mission:
        titles.setdefault(query.mission, query.mission)
    if query.member:
        members.setdefault(query.member, query.member)
    if query.night:
        nights.setdefault(query.night, whereabouts.TitledNight(query.night, None))
    return {"heroes": heroes, "missions": titles, "members": members, "nights": nights.values()}


@router.get("/past")
def past(caller: Viewer, query: AtCursor) -> HTMLResponse:
    p = PageContext(caller, query)
    present = caller.view  # From the past too, the choice is of all the nights there have been.
    nights = diary.nights(present, p.translator, NIGHTS_A_PAGE, query.cursor)
    return p.render("log/past.html", nights=nights)
