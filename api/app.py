"""The one place where the service is wired together."""

import asyncio
import gc
import logging
import mimetypes
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect

from api.followers.indexes import IndexFollower
from api.followers.reports import ReportsFollower
from api.followers.runner import Runner, WatchedFollower
from api.followers.scrubber import Scrubber
from api.followers.webhooks.follower import WebhooksFollower
from api.http.addresses import NormaliseRequest
from api.http.auth import Authenticator
from api.http.body_limit import LimitBodies
from api.http.broadcaster import Broadcaster
from api.http.cors import sharing_with
from api.http.queueing import Queues
from api.monitoring.logs import log_request
from api.monitoring.metrics import Metrics, count_request
from api.monitoring.timing import TimeRequests
from api.routes import (
    archive,
    campaigns,
    club,
    commands,
    drafts,
    erasures,
    me,
    members,
    past_missions,
    readers,
    reads,
    roster,
    rulebook,
    secrets,
    server,
    stream,
    waiting_links,
    webhooks,
)
from api.settings import Settings, admin_token, open_diary, read_settings, reports_url
from api.shutdown import when_told_to_stop
from api.web import arrivals, pages, sign_in
from api.web import club as club_pages
from api.web.errors import answer_error
from api.web.rendering import STATIC
from domain.base.refusals import Refusal
from store.application import Diary

STARTUP_FAILURE = 3  # The exit code after which uvicorn does not start a worker again.

# FastAPI tries them in this order, so the busiest come first.
ROUTERS = (
    server.router,  # Its one route also puts the header before ?token= in the Authorize dialog.
    reads.sheets_router,
    commands.router,
    erasures.router,
    reads.other_router,
    archive.router,
    roster.router,
    past_missions.router,
    rulebook.router,
    drafts.router,
    stream.router,
    me.router,
    members.router,
    secrets.router,
    webhooks.router,
    campaigns.router,
    club.router,
    readers.router,
    waiting_links.router,
    server.open_router,
    sign_in.router,
    *pages.ROUTERS,
    club_pages.router,
    arrivals.router,
)
_ERRORS = (Refusal, RequestValidationError, HTTPException, ClientDisconnect, Exception)
# Of the static files, ours and those of /docs. Left alone, Python takes the system's word, and
# the Windows registry may call a script plain text, which a browser then refuses to run.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    state = app.state
    state.queues, state.ping = Queues(), None
    state.authenticator = Authenticator(state.diary, state.admin_token)
    state.broadcaster = Broadcaster(state.diary)
    reports = reports_url(state.settings, state.diary)
    followers: list[WatchedFollower] = [
        ReportsFollower(state.diary, reports),
        WebhooksFollower(state.diary, state.settings),
    ]
    unwatched = IndexFollower(state.diary), Scrubber(state.diary, reports)
    state.followers = Runner(state.diary, [*followers, *unwatched])
    state.metrics = Metrics(state.diary, state.broadcaster, followers)
    if state.settings.followers:
        state.followers.start()
    gauging = asyncio.create_task(state.metrics.keep_gauges_fresh())
    with when_told_to_stop(state.broadcaster.close):
        yield
    gauging.cancel()
    await asyncio.to_thread(state.followers.close)
    if state.owns_diary:
        state.diary.close()


def create_app(settings: Settings, diary: Diary | None = None) -> FastAPI:
    """The service. A diary that is passed in stays its owner's to close."""
    listeners = [count_request, *([log_request] if settings.access_log else [])]
    app = FastAPIOffline(
        title="Wardiary",
        version=version("wardiary"),
        summary="An event-sourced campaign tracker for tabletop war games.",
        description="Each route's `security` names the least role that may call it.",
        openapi_tags=[{"name": "campaigns"}],
        redoc_url=None,
        redirect_slashes=False,
        middleware=[
            Middleware(NormaliseRequest),
            Middleware(TimeRequests, listeners),
            *sharing_with(settings.cors_origins),
            Middleware(LimitBodies),
        ],
        lifespan=_lifespan,
        exception_handlers=dict.fromkeys(_ERRORS, answer_error),
    )
    for router in ROUTERS:
        app.include_router(router)
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    list(iter_route_contexts(app.routes))  # Or the first request would wait while they are built.
    app.state.settings, app.state.admin_token = settings, admin_token(settings)
    app.state.diary, app.state.owns_diary = diary or open_diary(settings), diary is None
    return app


def app_from_environment() -> FastAPI:
    """What each worker of `wardiary serve` runs."""
    try:
        app = create_app(read_settings())
    except Exception:
        # Left to Python, the traceback would go past the log and its care for secrets.
        logging.getLogger("wardiary.api").exception("This worker cannot start.")
        raise SystemExit(STARTUP_FAILURE) from None
    gc.freeze()  # Or each full collection would stop every request, to look through the routes.
    sys.setswitchinterval(0.001)  # What a request waits beside a long fold, after each call to I/O.
    return app
