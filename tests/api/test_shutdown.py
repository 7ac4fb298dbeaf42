"""A real server, told to stop while people listen."""

import os
import signal
from contextlib import ExitStack

import psutil
import pytest

from tests.api.watched import serving
from tests.table import answered


@pytest.mark.fault
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("told", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
def test_a_signal_ends_open_streams_and_then_the_server(told, workers, tmp_path, sqlite_url):
    with serving(tmp_path, sqlite_url, workers) as server, ExitStack() as listening:
        id = answered(server.client.post("/api/v1/campaigns", json={"name": "Siwa"}), 201)["id"]
        streams = []
        for _ in range(6):
            stream = server.client.stream("GET", f"/api/v1/campaigns/{id}/stream")
            streams.append(listening.enter_context(stream).iter_lines())
            assert next(streams[-1]) == ": listening"

        # A terminal sends Ctrl-C to the workers too.
        for pid in {server.process.pid, *(server.workers() if told == signal.SIGINT else ())}:
            os.kill(pid, told)

        # A stream that is cut off, when uvicorn's patience runs out, raises here.
        assert [list(stream) for stream in streams] == [["id: 1", ""]] * 6
        assert server.process.wait(60) == 0
    assert {line["level"] for line in server.lines()} == {"info"}
    assert not any(map(psutil.pid_exists, server.workers()))
