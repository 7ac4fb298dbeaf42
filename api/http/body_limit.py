"""The limit on a body is Starlette's. Its refusal is plain text, and becomes a problem here."""

from fastapi import Request
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.problems import answer_problem, too_large

LARGEST_BODY = 2**20  # Bytes, unless a route has its own `max_body_size`.

_PLAIN = (b"content-type", b"text/plain; charset=utf-8")


class LimitBodies:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._limited = app, RequestBodyLimitMiddleware(app, LARGEST_BODY)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def reworded(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == 413 and _PLAIN in message["headers"]:
                replaced = True
                await answer_problem(Request(scope), too_large(scope))(scope, receive, send)
            elif not replaced:
                await send(message)

        # No read takes a body, and Starlette cannot refuse one while an answer is streamed.
        app = self._app if scope.get("method") == "GET" else self._limited
        await app(scope, receive, reworded)
