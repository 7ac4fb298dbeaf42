"""The log as server-sent events: one for each entry, with its number as the id."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Annotated

import orjson
from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.types import Receive, Scope, Send

from api.http.auth import Gate, credential
from api.http.broadcaster import Herald, Post
from api.http.dependencies import CAMPAIGN, Call, Route
from api.http.queries import Query, number_in
from domain.base.inputs import MAX_ENTRY
from domain.base.refusals import Invalid, Refusal, Unavailable
from projections import log

EVENT_STREAM = "text/event-stream"
KEEP_ALIVE = 15  # Seconds: less than any proxy's patience with a silent connection.
BATCH = 100
TRY_AGAIN = 0.5  # Seconds, while the database is away.

_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class Resuming(Query):
    after: Annotated[int, Field(ge=0, le=MAX_ENTRY)] | None = None
    """Begin after this entry, not with the next to be recorded. `Last-Event-ID` overrides it."""


class _Stream(StreamingResponse):
    """Takes its place before the answer begins, and gives it back however the answer ends."""

    def __init__(self, call: Call, after: int) -> None:
        self._call, self._events = call, _events(call, after)
        super().__init__(self._events, 200, _HEADERS, EVENT_STREAM)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        herald: Herald = self._call.request.app.state.herald
        with herald.place_for(self._call.actor.member):
            async with aclosing(self._events):
                await super().__call__(scope, receive, send)


def _open(call: Call) -> Response:
    after = call.view.head if call.query.after is None else call.query.after
    if seen := call.request.headers.get("last-event-id"):
        after = number_in(seen.strip())
        if after is None:
            raise Invalid("invalid", "Give the number of an entry as the Last-Event-ID.")
    if call.request.method == "HEAD":
        return Response(None, 200, _HEADERS, EVENT_STREAM)
    return _Stream(call, min(after, call.view.head))


async def _events(call: Call, sent: int) -> AsyncGenerator[bytes, None]:
    herald: Herald = call.request.app.state.herald
    gate: Gate = call.request.app.state.gate
    campaign, vouched = call.view.id, None
    shown = credential(call.request, call.request.query_params.get("token"))
    # Once the answer has begun, a refusal can only end it. The client's retry is told why.
    with herald.listen(campaign) as post, suppress(Refusal):
        yield b": listening\n\n"
        while not herald.closed:
            try:
                if vouched != (members := post.members):
                    await asyncio.to_thread(gate.admit, shown, campaign)
                    vouched = members
                elif sent < post.head:
                    last = min(post.head, sent + BATCH)
                    yield await _shared_frames(call, post, sent, last)
                    sent = last
                else:
                    async with asyncio.timeout(KEEP_ALIVE):
                        await post.news.wait()
            except TimeoutError:
                yield b": still listening\n\n"
            except Unavailable:  # A browser that came back to a 503 would not try again.
                await asyncio.sleep(TRY_AGAIN)


def _shared_frames(call: Call, post: Post, after: int, last: int) -> asyncio.Future[bytes]:
    key = (call.language, after, last)
    shared = post.frames if last == post.head else {}  # A backlog is not worth keeping.
    if key not in shared or _failed(shared[key]):
        shared[key] = asyncio.create_task(asyncio.to_thread(_frames, call, after, last))
    return asyncio.shield(shared[key])


def _failed(frames: asyncio.Future[bytes]) -> bool:
    return frames.done() and frames.exception() is not None


def _frames(call: Call, after: int, last: int) -> bytes:
    view = call.diary.open(call.view.id)
    return b"".join(
        b"id: %d\ndata: %s\n\n"
        % (entry.number, orjson.dumps(log.shown(view, entry, call.translator)))
        for entry in view.entries(after + 1, last)
    )


STREAM = Route(
    method="GET",
    path=CAMPAIGN + "/stream",
    role="viewer",
    summary="Listen for entries as they are recorded",
    answer=_open,
    returns={200: EVENT_STREAM},
    query=Resuming,
)
