"""Campaigns as wholes: founding, listing, importing and exporting them."""

from collections.abc import Iterable, Iterator

from fastapi import Response
from typing_extensions import TypedDict

from api.http import etags
from api.http.dependencies import (
    CAMPAIGN,
    CAMPAIGNS,
    JSON_LINES,
    Call,
    Route,
    fingerprint,
    json_answer,
    streamed,
    unless_cached,
)
from api.http.lists import list_answer
from api.http.queries import AsOf, Paging
from api.routes.reads import view_asked_for
from domain.base.refusals import Damaged
from domain.housekeeping import settings
from projections import sheets
from projections.base.paging import Page, page, position
from store.admin import import_export
from store.application import Diary
from store.cache.view import View

LARGEST_IMPORT = 2**32
_CHUNK = 2**16


class Unreadable(TypedDict):
    """A damaged campaign. It is listed, and does not take the others down."""

    id: str
    damaged: str


def _found(call: Call) -> Response:
    return _created(call, call.diary.found(call.actor, call.body, call.receipt))


def _import(call: Call) -> Response:
    view = import_export.import_campaign(call.diary, call.body.file, call.actor, call.receipt)
    return _created(call, view)


def _created(call: Call, view: View) -> Response:
    headers = {"Location": call.address(view), "ETag": etags.tag(view.etag, call.language)}
    return json_answer(sheets.campaign(view), 201, headers)


def _list(call: Call) -> Response:
    ids = call.diary.campaigns() if call.campaign is None else [call.campaign.id]
    query = call.query
    start = 0 if query.format == "csv" else position(query.cursor)
    asked = ids if query.format == "csv" else ids[start : start + query.limit]
    # Heads and not views, which would keep every campaign in memory until the last is sent.
    heads = {id: _head(call.diary, id) for id in asked}

    def shown(place: int) -> sheets.Campaign | Unreadable:
        id = ids[place - 1]
        head = heads[id]
        return as_listed(call.diary, id, head[0]) if isinstance(head, tuple) else head

    def fetch(limit: int, cursor: str | None) -> Page[sheets.Campaign | Unreadable]:
        places = range(position(cursor) + 1, len(ids) + 1)
        return page(places, limit, lambda found: map(shown, found))

    return list_answer(call, '"server"', fingerprint([heads, len(ids)]), fetch)


def _head(diary: Diary, id: str) -> tuple[int, str] | Unreadable:
    try:
        view = diary.open(id)
        return view.head, view.etag
    except Damaged as damage:
        return Unreadable(id=id, damaged=str(damage))


def as_listed(diary: Diary, id: str, head: int | None = None) -> sheets.Campaign | Unreadable:
    try:
        view = diary.open(id)
        return sheets.campaign(view if head is None else view.at(head))
    except Damaged as damage:
        return Unreadable(id=id, damaged=str(damage))


def _export(call: Call) -> Response:
    view = view_asked_for(call)

    def build(headers: dict[str, str]) -> Response:
        headers["Content-Disposition"] = f'attachment; filename="wardiary-{view.id}.jsonl"'
        return streamed(call, in_chunks(import_export.export(view)), JSON_LINES, headers)

    return unless_cached(call, etags.tag(view.etag, "export"), build)


def in_chunks(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Each piece of a stream costs a visit to a thread, so lines travel together."""
    chunk = bytearray()
    for line in lines:
        chunk += line
        if len(chunk) >= _CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


CAMPAIGN_ROUTES = (
    Route(
        method="POST",
        path=CAMPAIGNS,
        role=settings.found.role,
        summary="Found a campaign",
        answer=_found,
        returns={201: sheets.Campaign},
        body=settings.found.body,
        example={"name": "The Western Desert", "army": "british-ww1"},
    ),
    Route(
        method="GET",
        path=CAMPAIGNS,
        role="viewer",
        summary="List the caller's campaigns",
        answer=_list,
        returns={200: Page[sheets.Campaign | Unreadable]},
        query=Paging,
    ),
    Route(
        method="POST",
        path="/api/v1/imports",
        role="admin",
        summary="Import a campaign from its export",
        answer=_import,
        returns={201: sheets.Campaign},
        largest_upload=LARGEST_IMPORT,
    ),
    Route(
        method="GET",
        path=CAMPAIGN + "/export",
        role="player",
        summary="Export the whole log as JSON Lines",
        answer=_export,
        returns={200: JSON_LINES},
        query=AsOf,
    ),
)
