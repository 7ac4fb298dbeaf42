"""The members of a campaign and their tokens, which are kept outside the log."""

from collections.abc import Callable
from typing import Any, Literal

from fastapi import Response
from pydantic import Field
from typing_extensions import TypedDict

from api.http import etags
from api.http.dependencies import (
    CAMPAIGN,
    Call,
    Route,
    fingerprint,
    json_answer,
    require_unchanged,
    unless_cached,
)
from api.http.lists import list_answer
from api.http.queries import Paging
from domain.base.inputs import Form, Name, Names
from domain.engine.context import addressed
from projections.base.paging import Page, page, position
from store.members import Member

MemberRole = Literal["gm", "player", "viewer"]

_SECRET = {"Cache-Control": "no-store"}


class AddMember(Form):
    name: Name
    role: MemberRole
    characters: Names = Field(default_factory=list)
    """The heroes whom a player acts for. Members can share one."""


class ChangeMember(Form):
    name: Name | None = None
    role: MemberRole | None = None
    characters: Names | None = None
    """The whole new list."""


class MemberShown(TypedDict):
    id: str
    name: str
    role: str
    characters: list[str]


class MemberWithToken(MemberShown):
    """The token is shown this once: only its hash is kept."""

    token: str


def _shown(member: Member) -> MemberShown:
    return MemberShown(
        id=member.id, name=member.name, role=member.role, characters=list(member.characters)
    )


def _with_token(call: Call, member: Member, token: str) -> Response:
    headers = {"Location": call.address(call.view, f"/members/{member.id}"), **_SECRET}
    return json_answer(MemberWithToken(**_shown(member), token=token), 201, headers)


def _list(call: Call) -> Response:
    members = [_shown(member) for member in call.diary.members.list(call.view.id)]

    def fetch(limit: int, cursor: str | None) -> Page[MemberShown]:
        places = range(position(cursor) + 1, len(members) + 1)
        return page(places, limit, lambda found: [members[place - 1] for place in found])

    return list_answer(call, call.view.etag, fingerprint(members), fetch)


def _read(call: Call) -> Response:
    members = {member.id: member for member in call.diary.members.list(call.view.id)}
    member = _shown(addressed(members, _id(call)))
    tag = etags.tag(call.view.etag, fingerprint(member))
    return unless_cached(call, tag, lambda headers: json_answer(member, headers=headers))


def _add(call: Call) -> Response:
    _require_unchanged_or_repeated(call)
    new, members = call.body, call.diary.members
    added = members.add(
        call.view.id, new.name, new.role, new.characters, call.receipt, by=call.actor
    )
    return _with_token(call, *added)


def _renew(call: Call) -> Response:
    _require_unchanged_or_repeated(call)
    renewed = call.diary.members.renew(call.view.id, _id(call), call.receipt, by=call.actor)
    return _with_token(call, *renewed)


def _change(call: Call) -> Response:
    require_unchanged(call)
    changed = call.diary.members.change(call.view.id, _id(call), **call.body.model_dump())
    return json_answer(_shown(changed))


def _revoke(call: Call) -> Response:
    require_unchanged(call)
    call.diary.members.revoke(call.view.id, _id(call))
    return Response(status_code=204)


def _id(call: Call) -> str:
    return str(call.subject[0])


def _require_unchanged_or_repeated(call: Call) -> None:
    """A repeat is told that it is one, however stale its If-Match has become."""
    if not call.diary.members.was_answered(call.view.id, call.receipt, call.actor):
        require_unchanged(call)


def _route(
    method: str, path: str, answer: Callable[[Call], Response], summary: str, **rest: Any
) -> Route:
    path = f"{CAMPAIGN}/members{path}"
    return Route(method=method, path=path, role="gm", summary=summary, answer=answer, **rest)


# fmt: off
MEMBER_ROUTES = (
    _route("GET", "", _list, "List the members", returns={200: Page[MemberShown]}, query=Paging),
    _route("POST", "", _add, "Add a member", returns={201: MemberWithToken},
           body=AddMember, example={"name": "Dana", "role": "player", "characters": ["lucas"]}),
    _route("GET", "/{id}", _read, "Read a member", returns={200: MemberShown}),
    _route("PATCH", "/{id}", _change, "Change a member", returns={200: MemberShown},
           body=ChangeMember, example={"characters": ["lucas"]}),
    _route("DELETE", "/{id}", _revoke, "Remove a member and their token", returns={204: None}),
    _route("POST", "/{id}/token", _renew, "Replace a member's token",
           returns={201: MemberWithToken}, body=Form),
)
# fmt: on
