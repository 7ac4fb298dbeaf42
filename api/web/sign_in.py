"""Getting in and out: a link's token becomes a cookie, and the front page lists the campaigns."""

from contextlib import suppress
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BeforeValidator, Field

from api.http.auth import (
    ADMIN_COOKIE,
    Authenticator,
    Credential,
    client_of,
    cookie_name,
    require_own_page,
)
from api.http.language import language_of
from api.http.queries import number_in
from api.http.routing import new_router
from api.routes.campaigns import as_listed
from api.web.lan_address import lan_address
from api.web.page import PAGES
from api.web.rendering import render
from domain.base.inputs import Form
from domain.base.refusals import Damaged, TooMany, Unidentified
from domain.model.access import Actor
from store.application import Diary
from store.cache.view import View

COOKIE_LIFE = 400 * 24 * 3600  # The longest that a browser keeps one.
LARGEST_FORM = 4096
CAMPAIGNS_A_PAGE = 24

router = new_router(include_in_schema=False)
_FORM: dict[str, Any] = {"dependencies": [Depends(require_own_page)], "max_body_size": LARGEST_FORM}


# A mangled link still leads to the first page.
Skipped = Annotated[int, Query(), BeforeValidator(lambda text: number_in(text) or 0)]


class SignIn(Form):
    token: Annotated[str, Field(min_length=1, max_length=1000)]


class SignOut(Form):
    campaign: UUID | None = None


def _sessions(request: Request) -> list[tuple[Actor, View | None]]:
    """Whom each of the browser's cookies still admits."""
    authenticator: Authenticator = request.app.state.authenticator
    sessions = []
    for name, token in request.cookies.items():
        if name.startswith(cookie_name("")):
            with suppress(Unidentified, TooMany, Damaged):
                sessions.append(authenticator.admit(Credential(token, client_of(request)), None))
    return sessions


@router.get("/")
def front_page(request: Request, skip: Skipped = 0) -> Response:
    language, sessions = language_of(request), _sessions(request)
    if not sessions:
        return render("sign_in.html", language)
    diary: Diary = request.app.state.diary
    admin = any(view is None for _, view in sessions)
    ids = diary.campaigns()[::-1] if admin else [view.id for _, view in sessions if view]
    return render(
        "campaigns.html",
        language,
        admin=admin,
        campaigns=[as_listed(diary, id) for id in ids[skip : skip + CAMPAIGNS_A_PAGE]],
        older=skip + CAMPAIGNS_A_PAGE if skip + CAMPAIGNS_A_PAGE < len(ids) else None,
        address=lan_address(request),
    )


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render("sign_in.html", language_of(request))


@router.post("/sign-in", **_FORM)
def sign_in(request: Request, body: SignIn) -> Response:
    authenticator: Authenticator = request.app.state.authenticator
    token = body.token.rpartition("/sign-in#")[2].strip()  # Or the whole link.
    _, view = authenticator.admit(Credential(token, client_of(request)), None)
    response = JSONResponse({"page": f"{PAGES}/{view.id}" if view else "/"})
    if view is None:  # A member's cookie would hide the admin's, in that member's campaign.
        _forget(request, response, but=ADMIN_COOKIE)
    response.set_cookie(
        cookie_name(view.id) if view else ADMIN_COOKIE,
        token,
        COOKIE_LIFE,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


@router.post("/sign-out", **_FORM)
def sign_out(request: Request, body: SignOut) -> Response:
    campaign, response = body.campaign, Response(status_code=204)
    if campaign and (name := cookie_name(str(campaign))) in request.cookies:
        response.delete_cookie(name)
    else:
        _forget(request, response)
    return response


def _forget(request: Request, response: Response, but: str = "") -> None:
    for name in request.cookies:
        is_ours = name.startswith(cookie_name("")) and name.replace("-", "_").isidentifier()
        if is_ours and name != but:
            response.delete_cookie(name)
