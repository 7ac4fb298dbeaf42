"""A real HTTP server on loopback that takes webhooks, and answers as it is told."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple

from tests.faults.servers import until

SECRET_PATH = "/api/webhooks/1234/a-long-token-that-nobody-else-may-see"


class Got(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Each of `script` answers one request, and `usual` the rest.

    An answer is a status; a status with headers and a body; or "hang", "drip", "flood" or "drop".
    """

    def __init__(self, *script, usual=204):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.usual, self.got, self.closed = list(script), usual, [], Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}{SECRET_PATH}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()

    @property
    def numbers(self):
        return [got.json["data"]["number"] for got in self.got]

    def wait_for(self, count):
        until(lambda: len(self.got) >= count)
        return self.got


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        answer = receiver.script.pop(0) if receiver.script else receiver.usual
        receiver.got.append(Got(self.path, dict(self.headers), body))
        with suppress(OSError):
            if answer == "hang":
                receiver.closed.wait()
            elif answer == "drip":
                self._for_ever(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"z", 0.01)
            elif answer == "flood":
                self._for_ever(b"HTTP/1.1 200 OK\r\n\r\n", b"z" * 2**16, 0)
            elif answer != "drop":
                self._answer(*(answer if isinstance(answer, tuple) else (answer, {}, b"")))

    def _for_ever(self, opening, piece, pause):
        self.wfile.write(opening)
        while not self.server.closed.wait(pause):
            self.wfile.write(piece)

    def _answer(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
