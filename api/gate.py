"""Who is calling: the one place where a request's token is found and believed."""

from hmac import compare_digest
from typing import NamedTuple

from fastapi import Request

from domain.access import ADMIN, Actor
from domain.refusals import Forbidden, Unidentified
from store.diary import Diary, campaign_of
from store.view import View


class Credential(NamedTuple):
    token: str
    in_address: bool = False  # Addresses end up in histories and logs.


def cookie_name(campaign: str) -> str:
    """A browser holds a cookie for each campaign, since a member's token is good for one."""
    return f"wardiary_token_{campaign}"


ADMIN_COOKIE = cookie_name("admin")


def require_own_page(request: Request) -> None:
    """Another site can make a browser send its cookies here, but not with a header of ours."""
    site = request.headers.get("sec-fetch-site", "same-origin")
    if "x-wardiary-page" not in request.headers or site != "same-origin":
        raise Forbidden(
            "cross-site", "This did not come from one of Wardiary's pages. Programs send a token."
        )


def credential(request: Request, token_in_query: str | None) -> Credential:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and token.strip():
        return Credential(token.strip())
    if token_in_query:
        return Credential(token_in_query, in_address=True)
    own = request.cookies.get(cookie_name(request.path_params.get("campaign", "admin")))
    if kept := own or request.cookies.get(ADMIN_COOKIE):
        if request.method not in ("GET", "HEAD"):
            require_own_page(request)
        return Credential(kept)
    raise Unidentified("unidentified", "Send your token as `Authorization: Bearer TOKEN`.")


class Gate:
    def __init__(self, diary: Diary, admin_token: str) -> None:
        self._diary = diary
        self._admin_token = admin_token.encode(errors="surrogateescape")

    def admit(self, shown: Credential, campaign: str | None) -> tuple[Actor, View | None]:
        """The caller and the campaign addressed. Where none is, a member gets their own."""
        if compare_digest(shown.token.encode("latin-1", "replace"), self._admin_token):
            _require_header(shown, ADMIN)
            return ADMIN, None if campaign is None else self._diary.open(campaign)
        actor, view = self._diary.admit(shown.token, campaign or campaign_of(shown.token) or "")
        _require_header(shown, actor)
        return actor, view


def _require_header(shown: Credential, actor: Actor) -> None:
    if shown.in_address and actor.role != "viewer":
        raise Unidentified(
            "token-in-address",
            "Only a viewer's token works as ?token=. Send this one in the Authorization header.",
        )
