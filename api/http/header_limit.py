"""Uvicorn's HTTP, with a bound on a request's address and headers, which it has none of."""

import orjson
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.http.problems import MEDIA_TYPE, Problem

LARGEST_HEAD = 2**16

_TITLE = "Request Header Fields Too Large"
_PROBLEM = orjson.dumps(
    Problem(
        type="urn:wardiary:problem:too-large",
        title=_TITLE,
        status=431,
        detail=f"The address and headers are over {LARGEST_HEAD // 2**10} KB. Send less.",
    )
)
_REFUSAL = (
    f"HTTP/1.1 431 {_TITLE}\r\ncontent-type: {MEDIA_TYPE}\r\n"
    f"content-length: {len(_PROBLEM)}\r\nconnection: close\r\n\r\n"
).encode() + _PROBLEM


class BoundedHttp(HttpToolsProtocol):
    """Hangs up on a caller who sends too much without getting to a body or to a request's end."""

    _room = LARGEST_HEAD

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing():
            fitting, data = data[: self._room], data[self._room :]
            self._room -= len(fitting)
            super().data_received(fitting)
            if not self._room and not self.transport.is_closing():
                self.transport.write(_REFUSAL)
                self.transport.close()

    def on_headers_complete(self) -> None:
        self._room = LARGEST_HEAD
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._room = LARGEST_HEAD
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._room = LARGEST_HEAD
        super().on_message_complete()
