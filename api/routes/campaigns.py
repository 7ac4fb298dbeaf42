"""Campaigns as wholes: founding, listing, importing, exporting and deleting them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from fastapi import Body, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from typing_extensions import TypedDict

from api.http import etags
from api.http.addresses import CAMPAIGN, CAMPAIGNS
from api.http.bodies import TAKES_A_FILE, Upload
from api.http.dependencies import (
    TOKEN_IN_ADDRESS,
    Admin,
    AdminOfOne,
    AnyRole,
    Caller,
    Player,
    Viewer,
)
from api.http.etags import CACHEABLE, Cache
from api.http.lists import download, in_chunks, list_answer, pages_of, read_returning
from api.http.queries import AsOf, NoQuery, Paging, Parameters
from api.http.routing import new_router
from api.http.writes import CONDITIONAL, Write
from api.http.zones import zone_of
from domain.base.refusals import Conflict, Damaged, Missing
from domain.housekeeping.settings import FoundCampaign
from projections.base.paging import Page, page, position
from projections.roster import sheets
from projections.service_record.inheritance import inheritance
from store.admin import import_export
from store.admin.deleting import delete_campaign
from store.application import Diary
from store.cache.view import View
from store.sequels import sequels_of

LARGEST_IMPORT = 2**32
JSON_LINES = "application/x-ndjson"
_EXAMPLE = {"name": "The Western Desert", "army": "british-ww1"}
_FILE = {"schema": {"type": "string", "format": "binary"}}

router = new_router(tags=["campaigns"])


class Exporting(AsOf):
    secrets: bool = False
    """GM only: with the drafts and the content of the secrets, for a move to another server."""


class Deleting(Parameters):
    name: Annotated[str, Field(max_length=1000)]
    """The campaign's name, so that a slip in the id deletes nothing."""


class ImportedCampaign(sheets.Campaign):
    secrets_left_behind: int
    """Sealed secrets whose content is not here. Import an export that has them to add them."""


class Sequel(TypedDict):
    id: str


class Unreadable(TypedDict):
    """A damaged campaign. It is listed, and does not take the others down."""

    id: str
    damaged: str


@router.post(
    CAMPAIGNS,
    status_code=201,
    operation_id="found_a_campaign",
    summary="Found a campaign, or a sequel",
)
def found(
    caller: Admin,
    query: NoQuery,
    body: Annotated[FoundCampaign, Body(examples=[_EXAMPLE])],
    write: Write,
) -> sheets.Campaign:
    inherited = None
    if body.sequel_of:
        earlier = caller.diary.open(body.sequel_of)
        inherited = inheritance(earlier, body.characters, zone_of(caller.request))
    return _created(caller, caller.diary.found(caller.actor, body, write.receipt(body), inherited))


@router.post(
    "/api/v1/imports",
    status_code=201,
    operation_id="import_a_campaign_from_its_export",
    summary="Import a campaign from its export",
    max_body_size=LARGEST_IMPORT,
    openapi_extra=TAKES_A_FILE,
)
def import_(caller: Admin, file: Upload, query: NoQuery, write: Write) -> ImportedCampaign:
    receipt = write.receipt(file)
    done = import_export.import_campaign(caller.diary, file.content, caller.actor, receipt)
    return {**_created(caller, done.view), "secrets_left_behind": done.secrets_left_behind}


def _created(caller: Caller, view: View) -> sheets.Campaign:
    caller.created(view)
    caller.response.headers["ETag"] = etags.tag(view.etag, caller.language)
    return sheets.campaign(view)


@router.get(
    CAMPAIGNS,
    operation_id="list_the_callers_campaigns",
    summary="List the caller's campaigns",
    dependencies=[TOKEN_IN_ADDRESS],
    **read_returning(Page[sheets.Campaign | Unreadable]),
)
def list_(
    caller: AnyRole, query: Annotated[Paging, Query()], cache: Cache
) -> Page[sheets.Campaign | Unreadable] | Response:
    ids = caller.diary.listings() if caller.campaign is None else {1: caller.campaign.id}
    start = 0 if query.format == "csv" else position(query.cursor)
    later = [id for place, id in ids.items() if place > start]
    asked = later if query.format == "csv" else later[: query.limit]
    # Heads and not views, which would keep every campaign in memory until the last is sent.
    heads = {id: _head(caller.diary, id) for id in asked}

    def shown(place: int) -> sheets.Campaign | Unreadable:
        id = ids[place]
        head = heads[id]
        return as_listed(caller.diary, id, head[0]) if isinstance(head, tuple) else head

    def fetch(limit: int, cursor: str | None) -> Page[sheets.Campaign | Unreadable]:
        places = (place for place in ids if place > position(cursor))
        return page(places, limit, lambda found: map(shown, found))

    tag = '"server"', etags.fingerprint([heads, len(ids)])
    return list_answer(caller.request, query, cache, tag, fetch)


def _head(diary: Diary, id: str) -> tuple[int, str] | Unreadable:
    try:
        view = diary.open(id)
        return view.head, view.etag
    except (Damaged, Missing) as damage:  # The second if it is being deleted.
        return Unreadable(id=id, damaged=str(damage))


def as_listed(diary: Diary, id: str, head: int | None = None) -> sheets.Campaign | Unreadable:
    try:
        view = diary.open(id)
        return sheets.campaign(view if head is None else view.at(head))
    except (Damaged, Missing) as damage:
        return Unreadable(id=id, damaged=str(damage))


@router.get(
    CAMPAIGN + "/sequels",
    operation_id="list_a_campaigns_sequels",
    summary="List the campaign's sequels on this server",
    dependencies=[TOKEN_IN_ADDRESS],
    **read_returning(Page[Sequel]),
)
def sequels(
    caller: Viewer, query: Annotated[Paging, Query()], cache: Cache
) -> Page[Sequel] | Response:
    found = [Sequel(id=id) for id in sequels_of(caller.diary, caller.view.id)]
    tag = caller.view.etag, etags.fingerprint(found)
    return list_answer(caller.request, query, cache, tag, pages_of(dict(enumerate(found, 1))))


@router.get(
    CAMPAIGN + "/export",
    operation_id="export_the_whole_log_as_json_lines",
    summary="Export the whole log as JSON Lines",
    response_class=StreamingResponse,
    # The generators of clients know no JSON Lines, but can hand over bytes.
    responses={
        200: {"content": dict.fromkeys((JSON_LINES, "application/octet-stream"), _FILE)},
        **CACHEABLE,
    },
)
def export(caller: Player, query: Annotated[Exporting, Query()], cache: Cache) -> Response:
    view = caller.view_at(query)
    secrets = caller.diary.secrets(view.id, caller.actor) if query.secrets else None
    variant = "-with-secrets" if secrets else ""
    held = f"-{len(secrets.numbers())}-{secrets.drafts().version}" if secrets else ""
    cache.tag(view.etag, f"export{variant}{held}")
    disposition = f'attachment; filename="wardiary-{view.id}{variant}.jsonl"'
    chunks = in_chunks(_unless_overtaken(import_export.export(view, secrets)))
    return download(caller.request, cache, chunks, JSON_LINES, disposition)


def _unless_overtaken(lines: Iterator[bytes]) -> Iterator[bytes]:
    """An answer that has begun can only end, and its reader will miss the closing line."""
    with suppress(Conflict):
        yield from lines


@router.delete(
    CAMPAIGN,
    status_code=204,
    operation_id="delete_a_closed_campaign",
    summary="Delete a closed campaign",
    responses=CONDITIONAL,
)
def delete(caller: AdminOfOne, query: Annotated[Deleting, Query()], write: Write) -> None:
    write.require_unchanged(caller.view)
    delete_campaign(caller.diary, caller.view.id, caller.actor, query.name)
