"""Getting in and out: a link's token becomes a cookie, and the front page lists the campaigns."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BeforeValidator, Field

from api.http.addresses import PAGES
from api.http.auth import (
    require_own_page,
)
from api.http.language import LANGUAGE_COOKIE, language_of, translator_for
from api.http.queries import Language, number_in
from api.http.routing import new_router
from api.routes.campaigns import as_listed
from api.web.catching_up import tiles
from api.web.cookies import SignIns, set_lasting
from api.web.lan_address import lan_address
from api.web.last_seen import forget_all
from api.web.rendering import render
from domain.base.inputs import Form
from store.admin.links import count_waiting
from store.application import Diary
from store.shelves import shelved
from store.streams.member_records import link_waits

LARGEST_FORM = 4096
CAMPAIGNS_A_PAGE = 24

router = new_router(include_in_schema=False)
_FORM: dict[str, Any] = {"dependencies": [Depends(require_own_page)], "max_body_size": LARGEST_FORM}


# A mangled link still leads to the first page.
Skipped = Annotated[int, Query(), BeforeValidator(lambda text: number_in(text) or 0)]


class SignIn(Form):
    token: Annotated[str, Field(min_length=1, max_length=1000)]


class Whose(Form):
    campaign: UUID | None = None
    member: Annotated[str, Field(max_length=100)] | None = None
    """A member's or reader's id, or `admin`. Left out, whoever is in use in that campaign."""


class ChosenLanguage(Form):
    language: Language


@router.get("/")
def front_page(request: Request, skip: Skipped = 0) -> Response:
    language, sign_ins = language_of(request), SignIns(request)
    sign_ins.drop_revoked()
    waits = sign_ins.any_waits() and translator_for(language).say(link_waits().template)
    if not (held := sign_ins.valid()):
        return render("sign_in/sign_in.html", language, waits=waits)
    diary: Diary = request.app.state.diary
    admin = any(each.actor.role == "admin" for each in held)
    club = any(each.view is None for each in held)
    own = dict.fromkeys(each.view.id for each in held if each.view)
    ids = shelved(diary, diary.campaigns() if club else list(own))
    page = render(
        "sign_in/campaigns.html",
        language,
        admin=admin,
        club=club,
        waits=waits,
        links_wait=admin and count_waiting(diary),
        sign_ins=held,
        campaigns=[as_listed(diary, id) for id in ids[skip : skip + CAMPAIGNS_A_PAGE]],
        tiles=tiles(request, held, ids[skip : skip + CAMPAIGNS_A_PAGE]),
        older=skip + CAMPAIGNS_A_PAGE if skip + CAMPAIGNS_A_PAGE < len(ids) else None,
        address=lan_address(request),
    )
    return sign_ins.saved(page)


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render("sign_in/sign_in.html", language_of(request))


@router.post("/sign-in", **_FORM)
def sign_in(request: Request, body: SignIn) -> Response:
    held = SignIns(request)
    campaign = held.add(body.token.rpartition("/sign-in#")[2].strip())  # Or the whole link.
    return held.saved(_onwards(campaign))


@router.post("/sign-in/switch", **_FORM)
def switch(request: Request, body: Whose) -> Response:
    held, campaign = SignIns(request), str(body.campaign)
    held.use(campaign, body.member)
    return held.saved(_onwards(campaign))


@router.post("/sign-out", **_FORM)
def sign_out(request: Request, body: Whose) -> Response:
    """With neither field, of everything."""
    held, response = SignIns(request), Response(status_code=204)
    if body.campaign or body.member:
        held.drop(str(body.campaign), body.member)
    else:
        held.drop_all()
        forget_all(response)
    return held.saved(response)


@router.post("/language", **_FORM)
def choose_language(request: Request, body: ChosenLanguage) -> Response:
    response = Response(status_code=204)
    set_lasting(request, response, LANGUAGE_COOKIE, body.language)
    return response


def _onwards(campaign: str | None) -> Response:
    return JSONResponse({"page": f"{PAGES}/{campaign}" if campaign else "/"})
