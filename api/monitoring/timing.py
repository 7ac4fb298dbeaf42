"""Times each request, for the log and the metrics."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})


class Timed(NamedTuple):
    """Only the scope holds anything that the caller wrote."""

    method: str
    route: str | None  # Its template.
    status: int
    seconds: float
    scope: Scope


class TimeRequests:
    """Stops when the answer begins, so a stream that lasts all night is not a slow request."""

    def __init__(self, app: ASGIApp, listeners: Sequence[Callable[[Timed], None]]) -> None:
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

        try:
            await self._app(scope, receive, watched)
        finally:
            if not answered:  # A fault is answered further out, once it has passed through here.
                self._tell(scope, 500, began)

    def _tell(self, scope: Scope, status: int, began: float) -> None:
        method = scope["method_sent"] if scope["method_sent"] in _METHODS else "other"
        timed = Timed(method, _template(scope), status, perf_counter() - began, scope)
        for listener in self._listeners:
            listener(timed)


def _template(scope: Scope) -> str | None:
    if "app_root_path" in scope:  # It went to a mounted folder of files.
        return f"{scope['root_path'].removeprefix(scope['app_root_path'])}/{{file}}"
    return getattr(scope.get("route"), "path", None)
