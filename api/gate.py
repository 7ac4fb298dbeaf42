"""Who is calling: the one place where a request's token is found and believed."""

from hmac import compare_digest
from typing import NamedTuple

from fastapi import Request

from domain.access import ADMIN, Actor
from domain.refusals import Unidentified
from store.diary import Diary, campaign_of
from store.view import View


class Credential(NamedTuple):
    token: str
    in_address: bool = False  # Addresses end up in histories and logs.


def credential(request: Request, token_in_query: str | None) -> Credential:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and token.strip():
        return Credential(token.strip())
    if token_in_query:
        return Credential(token_in_query, in_address=True)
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
