"""A real `wardiary serve`, with what it prints kept in files."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

from tests.table import ADMIN_TOKEN, bearer

WARDIARY = "from api.cli import main; main()"


def eventually(find):
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Watched:
    def __init__(self, folder):
        self.out, self.err, self.temp = folder / "out", folder / "err", folder / "temp"
        self.temp.mkdir()

    def lines(self, **wanted):
        """Every whole line of the log must be JSON."""
        lines = map(json.loads, self.err.read_text(encoding="ascii").split("\n")[:-1])
        return [line for line in lines if wanted.items() <= line.items()]

    def workers(self):
        return [line["pid"] for line in self.lines(message="Application startup complete.")]


@contextmanager
def serving(folder, database_url, workers=1, program=WARDIARY, **variables):
    server = Watched(folder)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("WARDIARY_")} | {
        "WARDIARY_ADMIN_TOKEN": ADMIN_TOKEN,
        "WARDIARY_DATABASE_URL": database_url,
        "TMPDIR": str(server.temp),
        **variables,
    }
    call = [sys.executable, "-c", program, "serve", "--port=0", f"--workers={workers}"]
    with (
        server.out.open("w") as out,
        server.err.open("w") as err,
        subprocess.Popen(call, env=environment, stdout=out, stderr=err) as process,
    ):
        server.process = process
        try:
            eventually(lambda: len(server.workers()) == workers)
            with httpx2.Client(
                base_url=server.out.read_text().split()[3],
                headers=bearer(ADMIN_TOKEN) | {"Connection": "close"},  # Any worker may be next.
                trust_env=False,
                timeout=60,
            ) as server.client:
                yield server
        finally:
            process.send_signal(signal.SIGTERM)
