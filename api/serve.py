"""Starting the server: whatever can fail does so here, once, before any worker starts."""

import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn

from api import logs
from api.demo import add_demo
from api.metrics import SHARED_FOLDER
from api.settings import Settings, admin_token, admin_token_file, open_diary
from domain.refusals import Conflict

APP = "api.app:app_from_environment"


def serve(
    settings: Settings, host: str, port: int, workers: int, *, demo: bool, app: str = APP
) -> None:
    with _metrics_folder(workers):
        _serve(settings, host, port, workers, demo, app)


def _serve(settings: Settings, host: str, port: int, workers: int, demo: bool, app: str) -> None:
    with _listen(host, port) as listener:
        port = listener.getsockname()[1]
        with closing(open_diary(settings)) as diary:
            demo_id = add_demo(diary).id if demo else None
        print(*_greeting(settings, _address(host, port), demo_id), sep="\n", flush=True)

        os.environ["WARDIARY_LISTENING_ON"] = host or "0.0.0.0"
        options: dict[str, Any] = {
            "factory": True,
            "workers": workers,
            "ws": "none",
            "log_config": logs.CONFIG,
            "access_log": False,  # The app writes its own.
            "timeout_graceful_shutdown": 5,
        }
        if workers == 1:
            uvicorn.Server(uvicorn.Config(app, host, port, **options)).run([listener])
            return
    uvicorn.run(app, host=host, port=port, **options)  # Its supervisor binds the port itself.


@contextmanager
def _metrics_folder(workers: int) -> Iterator[None]:
    """Always a new one: a folder that the environment names may hold another run's figures."""
    if workers == 1 and SHARED_FOLDER not in os.environ:
        yield
        return
    with TemporaryDirectory(prefix="wardiary-metrics-", ignore_cleanup_errors=True) as folder:
        os.environ[SHARED_FOLDER] = folder
        yield


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise Conflict(
            "cannot-listen",
            "Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.",
            host=host,
            port=port,
            cause=os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host",
        ) from error


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _greeting(settings: Settings, address: str, demo_id: str | None) -> list[str]:
    lines = [f"Wardiary is at {address}"]
    if settings.admin_token:
        # Whoever set it has it, and this output may well go to a shared log.
        lines.append("The admin token is the one in WARDIARY_ADMIN_TOKEN.")
    else:
        lines.append(f"Sign in: {address}/sign-in#{admin_token(settings)}")
        lines.append(f"The admin token is kept in {admin_token_file()}")
    if demo_id:
        lines.append(f"The demo campaign is {demo_id}")
    return lines
