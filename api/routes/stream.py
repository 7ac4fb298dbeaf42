"""The log as server-sent events: one for each entry, with its number as the id."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext, suppress
from typing import Annotated

import orjson
from fastapi import Depends, Header, Query, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic import Field

from api.http.addresses import CAMPAIGN, is_head
from api.http.auth import Authenticator
from api.http.broadcaster import Broadcaster, Channel
from api.http.dependencies import TOKEN_IN_ADDRESS, Caller, Viewer
from api.http.queries import Parameters, number_in
from api.http.routing import new_router
from domain.base.inputs import MAX_ENTRY
from domain.base.refusals import Invalid, Refusal, Unavailable
from domain.model.access import Actor
from projections.log import log

KEEP_ALIVE = 15  # Seconds: less than any proxy's patience with a silent connection.
BATCH = 100
TRY_AGAIN = 0.5  # Seconds, while the database is away.

_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}

router = new_router(CAMPAIGN, tags=["stream"], dependencies=[TOKEN_IN_ADDRESS])


class Resuming(Parameters):
    after: Annotated[int, Field(ge=0, le=MAX_ENTRY)] | None = None
    """Begin after this entry, not with the next to be recorded. `Last-Event-ID` overrides it."""
    me: bool = False
    """Also send an event `me` with the caller's name, role and heroes, now and as they change."""
    desk: bool = False
    """For a GM: also send an event `desk` with a number that changes with the drafts."""


async def _listening(caller: Viewer) -> AsyncIterator[tuple[Caller, Channel]]:
    """Takes its place before the answer begins, and gives it back however the answer ends."""
    broadcaster: Broadcaster = caller.request.app.state.broadcaster
    with broadcaster.place_for(caller.actor.member), broadcaster.listen(caller.view.id) as channel:
        yield caller, channel


@router.get(
    "/stream",
    operation_id="listen_for_entries_as_they_are_recorded",
    summary="Listen for entries as they are recorded",
    response_class=Response,
    responses={200: {"content": {EventSourceResponse.media_type: {"schema": {"type": "string"}}}}},
)
async def stream(
    listening: Annotated[tuple[Caller, Channel], Depends(_listening)],
    query: Annotated[Resuming, Query()],
    seen: Annotated[str, Header(alias="Last-Event-ID", description="Begin after it.")] = "",
) -> Response:
    caller, channel = listening
    after = number_in(seen.strip()) if seen else query.after
    if seen and after is None:
        raise Invalid("invalid", "Give the number of an entry as the Last-Event-ID.")
    sent = caller.view.head if after is None else min(after, caller.view.head)
    # Returned and not yielded, since the listeners share frames that are rendered once.
    events = () if is_head(caller.request) else _events(caller, channel, sent, query)
    return EventSourceResponse(events, headers=_HEADERS)


async def _events(
    caller: Caller, channel: Channel, sent: int, query: Resuming
) -> AsyncIterator[bytes]:
    broadcaster: Broadcaster = caller.request.app.state.broadcaster
    authenticator: Authenticator = caller.request.app.state.authenticator
    vouched: tuple[int | None, int | None] = (None, None)
    is_gm, desk = False, None
    watching = broadcaster.watching_the_desk(channel) if query.desk else nullcontext()
    # Once the answer has begun, a refusal can only end it. The client's retry is told why.
    with suppress(Refusal), watching:
        # With an id and no data it is no event, but a client that drops now resumes from here.
        yield format_sse_event(comment="listening", id=str(sent))
        while not broadcaster.closed:
            try:
                if vouched != (versions := (channel.members, channel.readers)):
                    actor, _ = await asyncio.to_thread(
                        authenticator.admit, caller.credential, caller.view.id
                    )
                    vouched, is_gm = versions, actor.is_gm
                    if query.me:
                        yield format_sse_event(event="me", data_str=seat_of(actor))
                elif query.desk and is_gm and channel.desk not in (None, desk):
                    yield format_sse_event(event="desk", data_str=str(desk := channel.desk))
                elif sent < channel.head:
                    last = min(channel.head, sent + BATCH)
                    yield await _shared_frames(caller, channel, sent, last)
                    sent = last
                else:
                    async with asyncio.timeout(KEEP_ALIVE):
                        await channel.news.wait()
            except TimeoutError:
                yield format_sse_event(comment="still listening")
            except Unavailable:  # A browser that came back to a 503 would not try again.
                await asyncio.sleep(TRY_AGAIN)


def seat_of(actor: Actor) -> str:
    """Who someone is at the table, as JSON. It changes with no entry."""
    seat = {"name": actor.name, "role": actor.role, "characters": actor.characters}
    return orjson.dumps(seat).decode()


def _shared_frames(
    caller: Caller, channel: Channel, after: int, last: int
) -> asyncio.Future[bytes]:
    key = (caller.language, after, last)
    shared = channel.frames if last == channel.head else {}  # A backlog is not worth keeping.
    if key not in shared or _failed(shared[key]):
        shared[key] = asyncio.create_task(asyncio.to_thread(_frames, caller, after, last))
    return asyncio.shield(shared[key])


def _failed(frames: asyncio.Future[bytes]) -> bool:
    return frames.done() and frames.exception() is not None


def _frames(caller: Caller, after: int, last: int) -> bytes:
    view, translator = caller.diary.open(caller.view.id), caller.translator
    return b"".join(
        format_sse_event(
            data_str=orjson.dumps(log.shown(view, entry, translator)).decode(), id=str(entry.number)
        )
        for entry in view.entries(after + 1, last)
    )
