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

from api.http.addresses import CAMPAIGNS, PAGES
from benchmarks import campaigns, databases
from benchmarks.client import Client
from benchmarks.play import HEROES
from store.application import Diary
from store.cache.view import View

WARDIARY = ("-c", "from api.cli import main; main()")
SERVE = (*WARDIARY, "serve", "--port", "0")
BARE = ("-m", "benchmarks.bare")
ADMIN_TOKEN = secrets.token_urlsafe()


@dataclass(frozen=True)
class Served:
    view: View  # The campaign as play left it, opened in this process.
    gm: Client
    player: Client  # Plays every hero.
    pages: Client  # The GM, at the web pages.
    process: int

    def peak_memory(self) -> int:
        return peak_memory(self.process)


@dataclass(frozen=True)
class Bench:
    """All that it starts lasts until `cleanup` is closed."""

    database: str
    small: int
    large: int
    huge: int
    campaigns: int
    rounds: int
    new_database: databases.NewDatabase
    cleanup: ExitStack

    def wardiary(self, events: int) -> Served:
        [served] = self.serve(self.holding(events))
        return served

    def holding(self, *sizes: int) -> str:
        """The URL of a new database with a played campaign of each size."""
        url = self.cleanup.enter_context(self.new_database())
        for events in sizes:
            campaigns.copy(campaigns.played(events), url)
        databases.settle(url)
        return url

    def reported(self, *sizes: int) -> str:
        """The same, with their reports up to date."""
        rebuild_reports(url := self.holding(*sizes))
        databases.settle(url)
        return url

    def serve(
        self, url: str, heroes: Sequence[str] = HEROES, *, followers: bool = False
    ) -> list[Served]:
        """Every campaign of a database, oldest first, on one new server that has opened none."""
        diary = self.cleanup.enter_context(Diary(url))
        port, process = self.cleanup.enter_context(_server(SERVE, url, followers))

        def seated(id: str) -> Served:
            name = secrets.token_hex(4)  # An earlier server's members are still there.
            _, gm = diary.members.add(id, f"GM {name}", "gm", ())
            _, player = diary.members.add(id, f"Player {name}", "player", heroes)
            gm_at_api = self._client(port, gm, f"{CAMPAIGNS}/{id}")
            player_at_api = self._client(port, player, f"{CAMPAIGNS}/{id}")
            pages = self._client(port, gm, f"{PAGES}/{id}")
            return Served(diary.open(id), gm_at_api, player_at_api, pages, process)

        return [seated(id) for id in diary.campaigns()]

    def admin(self, url: str, *, followers: bool = False) -> tuple[Client, int]:
        """The admin at the list of campaigns of a new server, and the server's pid."""
        port, process = self.cleanup.enter_context(_server(SERVE, url, followers))
        return self._client(port, ADMIN_TOKEN, CAMPAIGNS), process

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


def peak_memory(process: int) -> int:
    """The most bytes that a process has had resident. Only Linux tells."""
    return _peak_in(Path(f"/proc/{process}/status").read_text())


def _peak_in(status: str) -> int:
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def environment(url: str) -> dict[str, str]:
    """The default settings, on that database."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("WARDIARY_")}
    return env | {"WARDIARY_DATABASE_URL": url, "WARDIARY_ADMIN_TOKEN": ADMIN_TOKEN}


def rebuild_reports(url: str) -> int:
    """Run the command, and give its peak memory in bytes."""
    tell = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    command = [sys.executable, "-c", f"{tell}; {WARDIARY[1]}", "rebuild", "--reports"]
    ran = subprocess.run(command, env=environment(url), check=True, capture_output=True, text=True)
    return _peak_in(ran.stdout)


@contextmanager
def _server(
    arguments: Sequence[str], url: str, followers: bool = False
) -> Iterator[tuple[int, int]]:
    """Run a server with its log in a file. Gives its port and pid."""
    # Or a new copy of a campaign would have its reports written in the middle of a measurement.
    env = environment(url) | {
        "WARDIARY_FOLLOWERS": str(followers),
        "WARDIARY_WEBHOOK_HOSTS": "127.0.0.1",
    }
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
