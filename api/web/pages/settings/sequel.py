"""The way from a campaign to its sequel. A member who goes on is let in once with no new link."""

from fastapi import Response
from fastapi.responses import JSONResponse, RedirectResponse

from api.http.addresses import PAGES, Id
from api.http.dependencies import Caller, Player, Viewer
from api.http.queries import AsOf, NoQuery
from api.web.cookies import SignIns
from api.web.page import PageContext, page_router
from domain.base.inputs import Form
from domain.engine.context import absent
from store.sequels import sequels_of

router = page_router()


@router.get("/sequels/{id}")
def way_on(caller: Viewer, id: Id, query: NoQuery) -> Response:
    _require_sequel(caller, id)
    # A viewer's token is often shared, as in a dashboard, so it leads nowhere else.
    if caller.actor.is_at_least("player") and caller.actor.member in caller.diary.members.unlinked(
        id
    ):
        p = PageContext(caller, AsOf(lang=query.lang))
        return p.render("settings/sequel.html", name=caller.diary.open(id).state.name, still=True)
    return RedirectResponse(f"{PAGES}/{id}", 303)


@router.post("/sequels/{id}")
def go_on(caller: Player, id: Id, query: NoQuery, body: Form) -> Response:
    _require_sequel(caller, id)
    held = SignIns(caller.request)
    held.add(caller.diary.members.claim(id, caller.actor.member or ""))
    return held.saved(JSONResponse({"page": f"{PAGES}/{id}"}))


def _require_sequel(caller: Caller, id: str) -> None:
    if id not in sequels_of(caller.diary, caller.view.id):
        raise absent(id)
