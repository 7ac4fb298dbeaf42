"""Getting in and out: a link's token becomes a cookie, and the front page lists the campaigns."""

from contextlib import suppress
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field

from api.http.auth import ADMIN_COOKIE, Credential, Gate, client_of, cookie_name, require_own_page
from api.http.dependencies import json_answer
from api.http.language import language_of
from api.http.validation import read_body
from api.routes.campaigns import as_listed
from api.web.lan_address import reach_of
from api.web.page import PAGES
from api.web.rendering import render
from domain.base.inputs import Form
from domain.base.refusals import Damaged, TooLarge, TooMany, Unidentified
from domain.model.access import Actor
from store.application import Diary
from store.cache.view import View

COOKIE_LIFE = 400 * 24 * 3600  # The longest that a browser keeps one.
LARGEST_FORM = 4096
CAMPAIGNS_A_PAGE = 24

door = APIRouter(include_in_schema=False)


class SignIn(Form):
    token: Annotated[str, Field(min_length=1, max_length=1000)]


class SignOut(Form):
    campaign: UUID | None = None


async def _sent(request: Request) -> bytes:
    require_own_page(request)
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_FORM:
            raise TooLarge("too-large", "That is too long for a token. Paste only the link.")
    return body


Sent = Annotated[bytes, Depends(_sent)]


def _seats(request: Request) -> list[tuple[Actor, View | None]]:
    """Whom each of the browser's cookies still admits."""
    gate: Gate = request.app.state.gate
    seats = []
    for name, token in request.cookies.items():
        if name.startswith(cookie_name("")):
            with suppress(Unidentified, TooMany, Damaged):
                seats.append(gate.admit(Credential(token, client_of(request)), None))
    return seats


@door.get("/")
def front_page(request: Request) -> Response:
    language, seats = language_of(request, request.query_params.get("lang")), _seats(request)
    if not seats:
        return render("sign_in.html", language)
    diary: Diary = request.app.state.diary
    admin = any(view is None for _, view in seats)
    ids = diary.campaigns()[::-1] if admin else [view.id for _, view in seats if view]
    asked = request.query_params.get("skip", "")
    skip = int(asked) if asked.isdecimal() and len(asked) < 10 else 0
    return render(
        "campaigns.html",
        language,
        admin=admin,
        campaigns=[as_listed(diary, id) for id in ids[skip : skip + CAMPAIGNS_A_PAGE]],
        older=skip + CAMPAIGNS_A_PAGE if skip + CAMPAIGNS_A_PAGE < len(ids) else None,
        reach=reach_of(request),
    )


@door.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render("sign_in.html", language_of(request, request.query_params.get("lang")))


@door.post("/sign-in")
def sign_in(request: Request, sent: Sent) -> Response:
    gate: Gate = request.app.state.gate
    token = read_body(SignIn, sent).token.rpartition("/sign-in#")[2].strip()  # Or the whole link.
    _, view = gate.admit(Credential(token, client_of(request)), None)
    response = json_answer({"page": f"{PAGES}/{view.id}" if view else "/"})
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


@door.post("/sign-out")
def sign_out(request: Request, sent: Sent) -> Response:
    campaign, response = read_body(SignOut, sent).campaign, Response(status_code=204)
    if campaign and (name := cookie_name(str(campaign))) in request.cookies:
        response.delete_cookie(name)
    else:
        _forget(request, response)
    return response


def _forget(request: Request, response: Response, but: str = "") -> None:
    for name in request.cookies:
        if (
            name.startswith(cookie_name(""))
            and name != but
            and name.replace("-", "_").isidentifier()
        ):
            response.delete_cookie(name)
