"""What a figure is measured with: real servers, each on a fresh copy of a played campaign."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile

from api.calls import CAMPAIGNS
from api.web.page import PAGES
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
    pages: Client  # The GM, at the web pages.
    process: int

    def peak_memory(self) -> int:
        """The most bytes that the server has had resident. Only Linux tells."""
        status = Path(f"/proc/{self.process}/status").read_text()
        return 1024 * int(status.partition("VmHWM:")[2].split()[0])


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
        port, process = self.cleanup.enter_context(_server(WARDIARY, url))
        clients = (self._client(port, token, f"{CAMPAIGNS}/{id}") for token in (gm, player))
        gm_at_api, player_at_api = clients
        pages = self._client(port, gm, f"{PAGES}/{id}")
        return Served(diary.open(id), gm_at_api, player_at_api, pages, process)

    def bare(self) -> Client:
        url = self.cleanup.enter_context(self.new_database())
        port, _ = self.cleanup.enter_context(_server(BARE, url))
        return self._client(port, "unread")

    @contextmanager
    def apart(self) -> Iterator["Bench"]:
        """The same bench, for servers that are stopped sooner."""
        with ExitStack() as cleanup:
            yield replace(self, cleanup=cleanup)

    def _client(self, port: int, token: str, prefix: str = "") -> Client:
        return self.cleanup.enter_context(closing(Client(port, token, prefix)))


@contextmanager
def _server(arguments: Sequence[str], url: str) -> Iterator[tuple[int, int]]:
    """Run a server with the default settings and its log in a file. Gives its port and pid."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("WARDIARY_")}
    env |= {"WARDIARY_DATABASE_URL": url, "WARDIARY_ADMIN_TOKEN": secrets.token_urlsafe()}
    with (
        NamedTemporaryFile(prefix="wardiary-bench-") as log,
        subprocess.Popen([sys.executable, *arguments], env=env, stdout=log, stderr=log) as process,
    ):
        try:
            yield _port_once_started(process, Path(log.name)), process.pid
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
