"""The pages that say what an erasure would take, and ask before it is made."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import EntryNumber, Id
from api.http.dependencies import Viewer
from api.http.queries import AsOf, NoQuery, Parameters
from api.routes.erasures import for_a_member, for_an_entry
from api.web.page import PageContext, page_router
from api.web.wording import PageWording
from domain.base.refusals import Conflict
from domain.erasures.erasures import Forget
from projections.indexes.index import index_of
from projections.log.erasures import ErasurePreview

router = page_router()


class WithWords(Parameters):
    words: bool = False


@router.get("/entries/{n}/erasure")
def of_an_entry(caller: Viewer, n: EntryNumber, query: NoQuery) -> HTMLResponse:
    p = PageContext(caller, AsOf(lang=query.lang))
    found = _unless_nothing(p, lambda: for_an_entry(caller, n, p.translator))
    return p.render("erasures/entry.html", e=p.entry(n), found=found, still=True)


@router.get("/members/{id}/erasure")
def of_a_member(caller: Viewer, id: Id, query: Annotated[WithWords, Query()]) -> HTMLResponse:
    p, members = PageContext(caller, AsOf(lang=query.lang)), caller.diary.members
    found = _unless_nothing(
        p, lambda: for_a_member(caller, id, Forget(words=query.words), p.translator)
    )
    names = index_of(p.r).members.at(p.head) | members.former(p.r.id)
    names |= {member.id: member.name for member in members.list(p.r.id)}
    return p.render(
        "erasures/member.html",
        id=id,
        name=names[id],
        with_words=query.words,
        found=found,
        still=True,
    )


def _unless_nothing(p: PageContext, preview: Callable[[], ErasurePreview]) -> ErasurePreview | str:
    """The preview, or the sentence that says why there is nothing to erase."""
    try:
        return preview()
    except Conflict as refusal:
        if refusal.problem != "nothing-to-erase":
            raise
        return PageWording(p.translator, p.r)(refusal)
