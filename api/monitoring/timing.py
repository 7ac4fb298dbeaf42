"""Times each request, for the log and the metrics."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from starlette.types import ASGIApp, Message, Receive, Scope, Send

CALLER_LEFT = 499  # No answer was sent. The number is nginx's, which dashboards know.

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})


class Visit(NamedTuple):
    """Only the scope holds anything that the caller wrote."""

    method: str
    route: str | None  # Its template.
    status: int
    seconds: float
    scope: Scope


class Stopwatch:
    """Stops when the answer begins, so a stream that lasts all night is not a slow request."""

    def __init__(self, app: ASGIApp, listeners: Sequence[Callable[[Visit], None]]) -> None:
        self._app = app
        self._listeners = listeners

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, answered = perf_counter(), False

        async def watched(message: Message) -> None:
            nonlocal answered
            if not answered:
                answered = True
                self._tell(scope, message["status"], began)
            await send(message)

        ending = 500  # A fault is answered further out, once it has passed through here.
        try:
            await self._app(scope, receive, watched)
            ending = CALLER_LEFT
        finally:
            if not answered:
                self._tell(scope, ending, began)

    def _tell(self, scope: Scope, status: int, began: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        visit = Visit(method, _template(scope), status, perf_counter() - began, scope)
        for listener in self._listeners:
            listener(visit)


def _template(scope: Scope) -> str | None:
    if "app_root_path" in scope:  # It went to a mounted folder of files.
        return f"{scope['root_path'].removeprefix(scope['app_root_path'])}/{{file}}"
    # The switchboard knows a path's routes even when none of them takes the method.
    route = next(iter(scope["routes"].values())) if "routes" in scope else scope.get("route")
    return getattr(route, "path", None)
