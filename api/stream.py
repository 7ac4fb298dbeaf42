"""The log as server-sent events: one for each entry, with its number as the id."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

import orjson
from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from api.calls import CAMPAIGN, Call, Route
from api.gate import Gate, credential
from api.herald import Herald
from api.queries import Query, number_in
from domain.fields import MAX_ENTRY
from domain.refusals import Invalid, Refusal
from projections import entries

EVENT_STREAM = "text/event-stream"
KEEP_ALIVE = 15  # Seconds: less than any proxy's patience with a silent connection.
BATCH = 100

_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class Resuming(Query):
    after: Annotated[int, Field(ge=0, le=MAX_ENTRY)] | None = None
    """Begin after this entry, not with the next to be recorded. `Last-Event-ID` overrides it."""


def _open(call: Call) -> Response:
    after = call.view.head if call.query.after is None else call.query.after
    if seen := call.request.headers.get("last-event-id"):
        after = number_in(seen.strip())
        if after is None:
            raise Invalid("invalid", "Give the number of an entry as the Last-Event-ID.")
    if call.request.method == "HEAD":
        return Response(None, 200, _HEADERS, EVENT_STREAM)
    return StreamingResponse(_events(call, min(after, call.view.head)), 200, _HEADERS, EVENT_STREAM)


async def _events(call: Call, sent: int) -> AsyncIterator[bytes]:
    herald: Herald = call.request.app.state.herald
    gate: Gate = call.request.app.state.gate
    campaign, vouched = call.view.id, None
    shown = credential(call.request, call.request.query_params.get("token"))
    # Once the answer has begun, a refusal can only end it. The client's retry is told why.
    with herald.listen(campaign) as post, suppress(Refusal):
        yield b": listening\n\n"
        while not herald.closed:
            if vouched != post.members:
                vouched = post.members
                await asyncio.to_thread(gate.admit, shown, campaign)
            elif sent < post.head:
                key = (call.language, sent, last := min(post.head, sent + BATCH))
                shared = post.frames if last == post.head else {}  # A backlog is not worth keeping.
                if key not in shared or _failed(shared[key]):
                    shared[key] = asyncio.create_task(asyncio.to_thread(_frames, call, sent, last))
                yield await asyncio.shield(shared[key])
                sent = last
            else:
                try:
                    async with asyncio.timeout(KEEP_ALIVE):
                        await post.news.wait()
                except TimeoutError:
                    yield b": still listening\n\n"


def _failed(frames: asyncio.Future[bytes]) -> bool:
    return frames.done() and frames.exception() is not None


def _frames(call: Call, after: int, last: int) -> bytes:
    view = call.diary.open(call.view.id)
    return b"".join(
        b"id: %d\ndata: %s\n\n"
        % (entry.number, orjson.dumps(entries.shown(view, entry, call.tongue)))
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
