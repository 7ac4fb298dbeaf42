"""The one place where the service is wired together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.openapi.utils import get_openapi
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from api.directory import DIRECTORY, ROUTES
from api.http.auth import Gate
from api.http.broadcaster import Herald
from api.http.cors import sharing_with
from api.http.switchboard import Switchboard
from api.monitoring.logs import log_request
from api.monitoring.metrics import Meters
from api.monitoring.timing import Stopwatch
from api.openapi import describe
from api.settings import Settings, admin_token, open_diary, read_settings
from api.shutdown import when_told_to_stop
from api.web.errors import answer_trouble
from api.web.rendering import STATIC
from api.web.sign_in import door
from domain.base.refusals import Refusal
from store.application import Diary

TITLE = "Wardiary"
VERSION = version("wardiary")
STARTUP_FAILURE = 3  # The exit code after which uvicorn does not start a worker again.

open_routes = APIRouter()


class Health(TypedDict):
    status: Literal["ok"]


@open_routes.get(
    "/healthz",
    summary="Check that the server and its database answer",
    operation_id="check_health",
    tags=["server"],
    responses={503: {"$ref": "#/components/responses/Problem503"}},
)
async def health(request: Request) -> Health:
    # Anyone may ask, so all who ask meanwhile share one ping, and none waits behind another.
    state = request.app.state
    if state.ping is None or state.ping.done():
        state.ping = asyncio.ensure_future(run_in_threadpool(state.diary.ping))
    await asyncio.shield(state.ping)
    return Health(status="ok")


def create_app(settings: Settings, diary: Diary | None = None) -> FastAPI:
    """The service. A diary that is passed in stays its owner's to close."""
    token = admin_token(settings)
    in_use = diary or open_diary(settings)
    gate = Gate(in_use, token)
    switchboard = Switchboard(DIRECTORY, in_use, gate)
    herald = Herald(in_use)
    meters = Meters(in_use, herald)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        gauging = asyncio.create_task(meters.keep_gauges_fresh())
        with when_told_to_stop(herald.close):
            yield
        gauging.cancel()
        switchboard.close()
        if diary is None:
            in_use.close()

    app = FastAPIOffline(
        title=TITLE,
        redoc_url=None,
        routes=[switchboard],  # First, so that no other route is tried before it.
        middleware=sharing_with(settings.cors_origins),
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((Refusal, HTTPException, Exception), answer_trouble),
    )
    app.include_router(open_routes)
    app.include_router(door)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.openapi = _document  # type: ignore[method-assign]
    app.state.settings, app.state.diary, app.state.gate = settings, in_use, gate
    app.state.herald, app.state.meters, app.state.ping = herald, meters, None
    listeners = [meters.count_request, *([log_request] if settings.access_log else [])]
    app.add_middleware(Stopwatch, listeners)  # Last, so that it is outermost.
    return app


def app_from_environment() -> FastAPI:
    """What each worker of `wardiary serve` runs."""
    try:
        return create_app(read_settings())
    except Exception:
        # Left to Python, the traceback would go past the log and its care for secrets.
        logging.getLogger("wardiary.api").exception("This worker cannot start.")
        raise SystemExit(STARTUP_FAILURE) from None


@cache
def _document() -> dict[str, Any]:
    about = "An event-sourced campaign tracker for tabletop war games."
    begun = get_openapi(title=TITLE, version=VERSION, summary=about, routes=open_routes.routes)
    return describe(ROUTES, begun)
