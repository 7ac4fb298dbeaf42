"""The drafts as a page, and each draft in the form that wrote it."""

from functools import partial
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse
from pydantic import Field

from api.http.addresses import Id
from api.http.dependencies import Caller, Player
from api.http.queries import AsOf, NoQuery, Parameters
from api.web.page import PageContext, page_router
from api.web.prefill import Prefill
from api.web.wording import PageWording
from domain.base.refusals import Refusal
from domain.engine.decide import decided, trial
from domain.housekeeping.drafts import Draft, PlayDraft, playing
from domain.model.access import ADMIN
from projections.base.plain_letters import fold

SHOWN_OF_A_KIND = 40

router = page_router()


class Finding(Parameters):
    q: Annotated[str, Field(max_length=200)] = ""


@router.get("/desk")
def desk(caller: Player, query: Annotated[Finding, Query()]) -> HTMLResponse:
    p = PageContext(caller, AsOf(lang=query.lang))
    every = [draft for _, draft in p.desk.listed()]
    found = [draft for draft in reversed(every) if fold(query.q.strip()) in fold(_heading(draft))]
    return p.render(
        "desk/desk.html",
        drafting=True,
        found=found,
        total=len(every),
        sought=query.q,
        most=SHOWN_OF_A_KIND,
        headings={draft.draft: _heading(draft) for draft in every},
        players={member.id: member.name for member in caller.diary.members.list(p.r.id)},
        obstacle=partial(_obstacle, caller, p),
    )


@router.get("/desk/{id}")
def edit(caller: Player, id: Id, query: NoQuery) -> HTMLResponse:
    p = PageContext(caller, AsOf(lang=query.lang))
    draft = p.desk.read(id)
    # Still, so that the form keeps the revision that it was drawn from.
    return p.render(
        "desk/draft.html", drafting=True, editing=draft, prefill=Prefill(draft.body), still=True
    )


def _heading(draft: Draft) -> str:
    return str(draft.body.get("name") or draft.body.get("title") or draft.body["text"])


def _obstacle(caller: Caller, p: PageContext, draft: Draft) -> str | None:
    """Why it would be refused, if it were played now."""
    try:
        decided(trial(caller.view, ADMIN), playing(draft), PlayDraft())
    except Refusal as refusal:
        return PageWording(p.translator, p.r)(refusal).replace("`", "")
    return None
