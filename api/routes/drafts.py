"""Drafts: what the GM prepares in private, and the heroes that players offer."""

from itertools import islice
from typing import Annotated, Any

from fastapi import Body, Query, Response
from typing_extensions import TypedDict

from api.http.addresses import CAMPAIGN, Id
from api.http.dependencies import Caller, Gm, Player
from api.http.etags import Cache, fingerprint
from api.http.lists import list_answer, read_returning
from api.http.queries import NoQuery, Paging
from api.http.routing import new_router, shared
from api.http.writes import CONDITIONAL, Write
from api.routes.commands import answered
from domain.housekeeping.drafts import Draft, DraftKind, PlayDraft, RewriteDraft, WriteDraft
from projections.base.paging import Page, page_of, position
from projections.log.log import LogEntry
from store.desk import Desk

_EXAMPLE = {"character": {"name": "Raider", "side": "enemy", "wild_card": False}}

router = new_router(CAMPAIGN + "/drafts", tags=["drafts"])


class DraftShown(TypedDict):
    """Of the five bodies, it has the one that its `kind` names."""

    id: str
    kind: DraftKind
    about: str | None
    member: str | None
    """The player who offers this hero. Null for the GM's drafts."""
    revision: int
    note: dict[str, Any] | None
    mission: dict[str, Any] | None
    character: dict[str, Any] | None
    unit: dict[str, Any] | None
    vehicle: dict[str, Any] | None


def shown(draft: Draft) -> DraftShown:
    found = DraftShown(
        id=draft.draft,
        kind=draft.kind,
        about=draft.about,
        member=draft.player,
        revision=draft.revision,
        note=None,
        mission=None,
        character=None,
        unit=None,
        vehicle=None,
    )
    found[draft.kind] = draft.body
    return found


def desk_of(caller: Caller) -> Desk:
    return Desk(caller.diary, caller.view, caller.actor)


@router.get(
    "",
    operation_id="list_the_drafts",
    summary="List the drafts: all for the GM, and a player's own",
    **read_returning(Page[DraftShown]),
)
def list_(
    caller: Player, query: Annotated[Paging, Query()], cache: Cache
) -> Page[DraftShown] | Response:
    desk = desk_of(caller)

    def fetch(limit: int, cursor: str | None) -> Page[DraftShown]:
        found = islice(desk.listed(min(position(cursor), 2**62)), limit + 1)
        return page_of(((place, shown(draft)) for place, draft in found), limit)

    # The desk's version would tell a player when the GM is at work.
    held = desk.version if caller.actor.is_gm else list(map(shown, desk.offered()))
    return list_answer(caller.request, query, cache, (caller.view.etag, fingerprint(held)), fetch)


@router.post(
    "",
    status_code=201,
    operation_id="write_a_draft",
    summary="Write a draft",
    responses=CONDITIONAL,
)
def add(
    caller: Player,
    query: NoQuery,
    body: Annotated[WriteDraft, Body(examples=[_EXAMPLE])],
    write: Write,
) -> DraftShown:
    write.require_unchanged(caller.view)
    [draft] = desk_of(caller).add([body], write.receipt(body))
    caller.created(caller.view, f"/drafts/{draft.draft}")
    return shown(draft)


@router.get(
    "/{id}", operation_id="read_a_draft", summary="Read a draft", **read_returning(DraftShown)
)
def read(caller: Player, id: Id, query: NoQuery, cache: Cache) -> DraftShown:
    draft = shown(desk_of(caller).read(id))
    cache.tag(caller.view.etag, fingerprint(draft))
    return draft


@router.put(
    "/{id}", operation_id="rewrite_a_draft", summary="Rewrite a draft", responses=CONDITIONAL
)
def rewrite(
    caller: Player,
    id: Id,
    query: NoQuery,
    body: Annotated[RewriteDraft, Body(examples=[_EXAMPLE])],
    write: Write,
) -> DraftShown:
    write.require_unchanged(caller.view)
    return shown(desk_of(caller).rewrite(id, body))


@router.delete(
    "/{id}",
    status_code=204,
    operation_id="throw_a_draft_away",
    summary="Throw a draft away",
    responses=CONDITIONAL,
)
def throw_away(caller: Player, id: Id, query: NoQuery, write: Write) -> None:
    write.require_unchanged(caller.view)
    desk_of(caller).throw_away(id)


@router.post(
    "/{id}/play",
    status_code=201,
    operation_id="play_a_draft",
    summary="Play a draft",
    response_model=shared(LogEntry),
    responses=CONDITIONAL,
    openapi_extra={"requestBody": {"required": False}},
)
async def play(
    caller: Gm,
    id: Id,
    query: NoQuery,
    body: Annotated[PlayDraft, Body(examples=[{}])],
    write: Write,
) -> LogEntry:
    receipt, desk = write.receipt(body, (id,)), desk_of(caller)
    return await caller.queues.run_in_turn(
        caller.view.id, lambda: answered(caller, desk.play(id, body, receipt, write.expected))
    )
