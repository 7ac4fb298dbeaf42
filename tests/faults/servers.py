"""`wardiary serve` in processes of its own, and plain HTTP to it."""

import json
import multiprocessing
import os
import re
import signal
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil

from api import cli

WARDIARY = Path(sys.executable).with_name("wardiary")
TOKEN = "the-admin-of-a-server-in-trouble"
PATIENCE = 60  # seconds, for what is sure to happen

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["pytest", "api.app", "api.serve", __name__])


def until(happened):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := happened()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return outcome


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes
    seconds: float

    def json(self):
        assert self.status in (200, 201), self.body
        return json.loads(self.body)

    @property
    def problem(self):
        return self.status, json.loads(self.body).get("type", "").rpartition(":")[2]


class Server:
    """`with Server(url, folder) as server:` starts it, and kills it at the end.

    One with a single worker is forked from a process that has done the imports and no more,
    since they take most of a start. One with several is run as the installed command.
    """

    def __init__(self, url, folder, *options, workers=1, settings=None):
        self.url, self.folder, self.workers = url, folder, workers
        self._arguments = ["serve", "--port", "0", "--workers", str(workers), *options]
        self._log = folder / f"server-{id(self)}.log"
        self._process, self._settings = None, settings or {}

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.launch()
        until(self._is_ready)
        self.port = int(re.search(r"is at http://127.0.0.1:(\d+)", self.log)[1])

    def launch(self):
        env = {name: text for name, text in os.environ.items() if not name.startswith("WARDIARY_")}
        env |= {
            "WARDIARY_DATABASE_URL": self.url,
            "WARDIARY_ADMIN_TOKEN": TOKEN,
            "WARDIARY_ACCESS_LOG": "false",
            "TMPDIR": str(self.folder),  # A server that is killed clears nothing up.
            **self._settings,
        }
        self._log.write_text("")
        self._process = _FORKS.Process(
            target=_become, args=(self._arguments, env, self._log, self.workers > 1)
        )
        self._process.start()
        self.pid = self._process.pid

    def _is_ready(self):
        assert self._process.is_alive(), self.log
        return self.log.count("Application startup complete") >= self.workers

    def exit_code(self):
        self._process.join(PATIENCE)
        return self._process.exitcode

    def kill(self):
        """kill -9, for its workers too."""
        if self._process and self._process.is_alive():
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self._process.kill()
            self._process.join()

    def restart(self):
        self.kill()
        self.start()

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def processes(self):
        """Those that answer requests."""
        parent = psutil.Process(self.pid)
        if self.workers == 1:
            return [parent]
        return [child for child in parent.children() if "--multiprocessing-fork" in child.cmdline()]

    @contextmanager
    def through(self, worker):
        """Leave new connections to one worker, by pausing the others."""
        others = [process for process in self.processes() if process != worker]
        try:
            for other in others:
                other.suspend()
            yield self
        finally:
            for other in others:
                other.resume()

    def ask(self, method, path, body=None, *, token=TOKEN, key=None):
        began = time.monotonic()
        with closing(self._send(method, path, body, token, key)) as connection:
            response = connection.getresponse()
            content = response.read()
        headers = {name.lower(): value for name, value in response.getheaders()}
        return Answer(response.status, headers, content, time.monotonic() - began)

    def get(self, path, **how):
        return self.ask("GET", path, **how)

    def post(self, path, body, **how):
        return self.ask("POST", path, body, **how)

    @contextmanager
    def listening(self, campaign, token=TOKEN):
        """The entries of a stream, which is open by the time this yields."""
        with closing(self._send("GET", f"{campaign}/stream", None, token, None)) as connection:
            response = connection.getresponse()
            assert response.readline() == b": listening\n"
            yield (json.loads(line[6:]) for line in response if line.startswith(b"data: "))

    def _send(self, method, path, body, token, key):
        headers = {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers)
        except OSError:
            connection.close()
            raise
        return connection


def _become(arguments, env, log, installed):
    os.setsid()
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    if installed:
        os.execve(WARDIARY, [WARDIARY, *arguments], env)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["wardiary", *arguments]
    cli.main()
