"""Just enough HTTP, on a kept connection. A client's own time would pull every ratio towards 1."""

import socket
from collections.abc import Iterator, Sequence
from time import monotonic, perf_counter
from typing import Any, NamedTuple
from uuid import uuid4

import orjson

IDLE = 3  # seconds; uvicorn hangs up after five
PATIENCE = 600


class Answer(NamedTuple):
    seconds: float  # From the first byte sent to the last received.
    body: bytes

    def json(self) -> Any:
        return orjson.loads(self.body)


class Client:
    """Any answer but a success is an error, so a quick refusal is never timed."""

    def __init__(self, port: int, token: str, prefix: str = "") -> None:
        self.port, self._token, self._prefix = port, token, prefix
        self._connect()

    def _connect(self) -> None:
        self._socket = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._incoming = self._socket.makefile("rb")
        self._used = monotonic()

    def another(self) -> "Client":
        """The same caller, on a connection of its own."""
        return Client(self.port, self._token, self._prefix)

    def close(self) -> None:
        self._incoming.close()
        self._socket.close()

    def get(self, path: str) -> Answer:
        return self._ask("GET", path, [], b"")

    def post(self, path: str, /, **fields: object) -> Answer:
        body = orjson.dumps(fields)
        headers = [
            "Content-Type: application/json",
            f"Content-Length: {len(body)}",
            f"Idempotency-Key: {uuid4()}",
        ]
        return self._ask("POST", path, headers, body)

    def upload(self, path: str, file: bytes) -> Answer:
        return self._ask("POST", path, [f"Content-Length: {len(file)}"], file)

    def request(self, method: str, path: str, headers: Sequence[str] = ()) -> bytes:
        lines = [
            f"{method} {self._prefix}{path} HTTP/1.1",
            f"Host: 127.0.0.1:{self.port}",
            f"Authorization: Bearer {self._token}",
            *headers,
        ]
        return "\r\n".join([*lines, "", ""]).encode()

    def _ask(self, method: str, path: str, headers: list[str], body: bytes) -> Answer:
        if monotonic() - self._used > IDLE:
            self.close()
            self._connect()
        request = self.request(method, path, headers) + body
        start = perf_counter()
        self._socket.sendall(request)
        status, length = self._incoming.readline(), None
        while line := self._incoming.readline().strip():
            if line.startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        content = b"".join(self._chunks()) if length is None else self._incoming.read(length)
        seconds, self._used = perf_counter() - start, monotonic()
        if not (status.startswith(b"HTTP/1.1 2") and content):
            raise RuntimeError(f"{method} {path} was answered {status!r}: {content!r}")
        return Answer(seconds, content)

    def _chunks(self) -> Iterator[bytes]:
        while size := int(self._incoming.readline(), 16):
            yield self._incoming.read(size)
            self._incoming.readline()
        self._incoming.readline()
