"""An HTTP client of an app that runs in this process."""

from contextlib import contextmanager

import httpx2
from starlette.testclient import TestClient


class _WholeAnswers(httpx2.BaseTransport):
    """Hands a request to the app's thread once, and waits for the whole answer.

    TestClient hands over eight times, so that it can stream, which takes as long as the app does.
    """

    def __init__(self, app, portal):
        self._asgi, self._portal = httpx2.ASGITransport(app, client=("testclient", 50000)), portal

    def handle_request(self, request):
        request.read()
        return self._portal.call(self._answer, request)

    async def _answer(self, request):
        answer = await self._asgi.handle_async_request(request)
        body = b"".join([chunk async for chunk in answer.aiter_raw()])
        return httpx2.Response(
            answer.status_code, headers=answer.headers, stream=httpx2.ByteStream(body)
        )


@contextmanager
def client_of(app):
    """Starts the app, and stops it afterwards. To read a stream, see tests/api/serving.py."""
    with (
        TestClient(app) as started,
        httpx2.Client(
            transport=_WholeAnswers(app, started.portal),
            base_url=started.base_url,
            follow_redirects=True,
        ) as client,
    ):
        yield client
