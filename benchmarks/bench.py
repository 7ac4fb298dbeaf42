"""What a figure is measured with: real servers, each on a fresh copy of a played campaign."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from api.calls import CAMPAIGNS
from benchmarks import campaigns, databases
from benchmarks.client import Client
from benchmarks.play import HEROES
from store.diary import Diary
from store.view import View

WARDIARY = ("-c", "from api.cli import main; main()", "serve", "--port", "0")
BARE = ("-m", "benchmarks.bare")


@dataclass(frozen=True)
class Served:
    view: View  # The campaign as play left it, opened in this process.
    gm: Client
    player: Client  # Plays every hero.


@dataclass(frozen=True)
class Bench:
    """All that it starts lasts until `cleanup` is closed."""

    database: str
    small: int
    large: int
    rounds: int
    new_database: databases.NewDatabase
    cleanup: ExitStack

    def wardiary(self, events: int) -> Served:
        url = self.cleanup.enter_context(self.new_database())
        campaigns.copy(campaigns.played(events), url)
        databases.settle(url)
        diary = self.cleanup.enter_context(Diary(url))
        [id] = diary.campaigns()
        _, gm = diary.members.add(id, "GM", "gm", ())
        _, player = diary.members.add(id, "Player", "player", tuple(HEROES))
        port = self.cleanup.enter_context(_server(WARDIARY, url))
        clients = (self._client(port, token, f"{CAMPAIGNS}/{id}") for token in (gm, player))
        return Served(diary.open(id), *clients)

    def bare(self) -> Client:
        url = self.cleanup.enter_context(self.new_database())
        return self._client(self.cleanup.enter_context(_server(BARE, url)), "unread")

    def _client(self, port: int, token: str, prefix: str = "") -> Client:
        return self.cleanup.enter_context(closing(Client(port, token, prefix)))


@contextmanager
def _server(arguments: Sequence[str], url: str) -> Iterator[int]:
    """Run a server with the default settings, its access log going to a file. Gives its port."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("WARDIARY_")}
    env |= {"WARDIARY_DATABASE_URL": url, "WARDIARY_ADMIN_TOKEN": secrets.token_urlsafe()}
    with (
        NamedTemporaryFile(prefix="wardiary-bench-") as log,
        subprocess.Popen([sys.executable, *arguments], env=env, stdout=log, stderr=log) as process,
    ):
        try:
            yield _port_once_started(process, Path(log.name))
        finally:
            process.terminate()


def _port_once_started(process: subprocess.Popen[bytes], log: Path) -> int:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        if started := re.search(
            r"127\.0\.0\.1:(\d+).*startup complete", log.read_text(), re.DOTALL
        ):
            return int(started[1])
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
