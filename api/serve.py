"""Starting the server: whatever can fail does so here, once, before any worker starts."""

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

import uvicorn
from uvicorn.supervisors import Multiprocess

from api.demo import add_demo
from api.http.auth import SAFE_LENGTH
from api.http.broadcaster import MOST_STREAMS
from api.monitoring import logs
from api.monitoring.metrics import SHARED_FOLDER
from api.settings import Settings, admin_token, admin_token_file, open_diary
from domain.base.refusals import Conflict
from store.admin.keys import Renewal, renew_keys
from store.admin.links import count_waiting

APP = "api.app:app_from_environment"
WORKER_PATIENCE = 120  # Seconds of silence. A worker that is starting is silent while it imports.


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        # With the worker's end of the pipe open here too, one that died while it was being asked
        # would look merely silent, and be waited for.
        for worker in self.processes:
            worker.child_conn.close()
        super().keep_subprocess_alive()


def serve(
    settings: Settings, host: str, port: int, workers: int, *, demo: bool, app: str = APP
) -> None:
    with _metrics_folder(workers):
        _serve(settings, host, port, workers, demo, app)


def _serve(settings: Settings, host: str, port: int, workers: int, demo: bool, app: str) -> None:
    with _listen(host, port) as listener:
        port = listener.getsockname()[1]
        with closing(open_diary(settings)) as diary:
            renewal = renew_keys(diary)
            waiting = count_waiting(diary)
            demo_id = added.id if demo and (added := add_demo(diary)) else None
        greeting = _greeting(settings, _address(host, port), demo_id)
        if waiting:
            greeting.append(f"Links that wait to be let back in, at /club/links: {waiting}")
        print(*greeting, *_news_of_keys(renewal), sep="\n", flush=True)

        _allow_open_files()
        os.environ["WARDIARY_LISTENING_ON"] = host or "0.0.0.0"
        config = uvicorn.Config(
            app,
            host,
            port,
            factory=True,
            workers=workers,
            loop="api.windows_loop:new_event_loop" if sys.platform == "win32" else "auto",
            http="api.http.header_limit:BoundedHttp",
            ws="none",
            log_config=logs.CONFIG,
            access_log=False,  # The app writes its own.
            timeout_graceful_shutdown=5,
            timeout_worker_healthcheck=WORKER_PATIENCE,
        )
        if workers == 1:
            server = uvicorn.Server(config)
            # Uvicorn raises the signal again once it has stopped, which would kill the process.
            signal.signal(signal.SIGTERM, server.handle_exit)
            server.run([listener])
        else:
            _Supervisor(config, [listener]).run()


@contextmanager
def _metrics_folder(workers: int) -> Iterator[None]:
    """Always a new one: a folder that the environment names may hold another run's figures."""
    if workers == 1 and SHARED_FOLDER not in os.environ:
        yield
        return
    with TemporaryDirectory(prefix="wardiary-metrics-", ignore_cleanup_errors=True) as folder:
        os.environ[SHARED_FOLDER] = folder
        yield


def _allow_open_files() -> None:
    """Each stream is an open file, and a shell's usual allowance would run out before they do."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 4 * MOST_STREAMS if hard < 0 else min(4 * MOST_STREAMS, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Conflict(
            "cannot-listen",
            "Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.",
            host=host,
            port=port,
            cause=os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host",
        ) from error
    # Connections inherit it. Only uvloop would set it on them, and each answer would wait without.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _news_of_keys(renewal: Renewal) -> Iterator[str]:
    if renewal.renewed:
        yield f"This database is a copy. Campaigns with a new dice key: {len(renewal.renewed)}"
    for id, damage in renewal.waiting.items():
        yield f"{id} gets its new key once it is mended: {damage}"


def _greeting(settings: Settings, address: str, demo_id: str | None) -> list[str]:
    lines = [f"Wardiary is at {address}"]
    if settings.public_url:
        lines.append(f"Its public address is {settings.public_url}")
    if settings.admin_token:
        # Whoever set it has it, and this output may well go to a shared log.
        lines.append("The admin token is the one in WARDIARY_ADMIN_TOKEN.")
        if len(settings.admin_token.get_secret_value()) < SAFE_LENGTH:
            lines[-1] += f" It is short enough to guess: use {SAFE_LENGTH} characters or more."
    else:
        lines.append(f"Sign in: {settings.public_url or address}/sign-in#{admin_token(settings)}")
        lines.append(f"The admin token is kept in {admin_token_file()}")
    if demo_id:
        lines.append(f"The demo campaign is {demo_id}")
    return lines
