"""A throwaway PostgreSQL server, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from typing import Any, Self

import psycopg

HOW_TO_INSTALL = (
    "PostgreSQL's initdb and pg_ctl were not found. Install them with "
    "`apt install postgresql`, `dnf install postgresql-server` or `brew install postgresql@17`."
)


class NotInstalled(Exception):
    """PostgreSQL's programs are not on this machine."""


def find_programs() -> Path | None:
    """The folder that holds initdb and pg_ctl."""
    folders = []
    if initdb := shutil.which("initdb"):
        folders.append(Path(initdb).resolve().parent)
    if pg_config := shutil.which("pg_config"):
        asked = subprocess.run([pg_config, "--bindir"], capture_output=True, text=True, check=False)
        folders += map(Path, asked.stdout.splitlines())
    for pattern in (
        "usr/lib/postgresql/*/bin",
        "usr/pgsql-*/bin",
        "opt/homebrew/opt/postgresql*/bin",
        "usr/local/opt/postgresql*/bin",
    ):
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for folder in folders:
        if shutil.which("initdb", path=folder) and shutil.which("pg_ctl", path=folder):
            return folder
    return None


class Postgres:
    """A server on a free loopback port. `with Postgres() as server:` starts it and clears up.

    Unless it is `durable` it never waits for the disk, which suits tests but not measurements.
    """

    def __init__(self, *, durable: bool = False) -> None:
        programs = find_programs()
        if programs is None:
            raise NotInstalled(HOW_TO_INSTALL)
        self.programs = programs
        self.durable = durable
        self.running = False
        self.port = free_port()
        self._numbers = count(1)
        self._folder = Path(tempfile.mkdtemp(prefix="wardiary-postgres-"))
        self._account = _unprivileged_account()
        if self._account:
            os.chown(self._folder, self._account["user"], self._account["group"])

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        if not (self._folder / "data").exists():
            self._create()
        if not self.running:
            self._run("pg_ctl", "start", "--wait", "--log=log")
            self.running = True

    def stop(self, mode: str = "fast") -> None:
        """Stop, keeping the data. The mode `immediate` is as good as a crash."""
        if self.running:
            self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")
            self.running = False

    def restart(self, mode: str = "fast") -> None:
        self.stop(mode)
        self.start()

    def close(self) -> None:
        self.stop("immediate")
        shutil.rmtree(self._folder, ignore_errors=True)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://wardiary@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """The URL of a new, empty database."""
        name = f"diary_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop_database(self, url: str) -> None:
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _create(self) -> None:
        self._run("initdb", "-U", "wardiary", "--auth=trust", "-E", "UTF8", "--no-locale", "-N")
        settings = [
            "listen_addresses = '127.0.0.1'",
            f"port = {self.port}",
            "unix_socket_directories = ''",
        ]
        if not self.durable:
            settings += ["fsync = off", "full_page_writes = off"]
        with (self._folder / "data" / "postgresql.conf").open("a") as file:
            file.write("\n".join([*settings, ""]))

    def _run(self, program: str, *arguments: str) -> None:
        # The developer's own PGPORT or PGDATA must not reach this server.
        env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        done = subprocess.run(
            [self.programs / program, *arguments, "-D", self._folder / "data"],
            cwd=self._folder,
            env=env | {"LC_ALL": "C"},
            capture_output=True,
            text=True,
            check=False,
            **self._account,
        )
        if done.returncode:
            log = self._folder / "log"
            logged = log.read_text()[-2000:] if log.exists() else ""
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}{logged}")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _unprivileged_account() -> dict[str, Any]:
    """Whom to run the server as, since it refuses to run as root."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
