"""Which other sites' pages may call the interface. They send a token: cookies never count."""

import re
from collections.abc import Sequence

from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

_ORIGIN = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?/?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def origins_in(setting: str) -> tuple[str, ...]:
    """Each as a browser would write it, since they are compared letter by letter."""
    return tuple(_origin(given.strip()) for given in setting.split(",") if given.strip())


def _origin(given: str) -> str:
    if not (found := _ORIGIN.fullmatch(given.lower())):
        raise ValueError("name each origin like https://board.example.org, with commas between")
    scheme, host, port = found.groups("")
    return f"{scheme}://{host}{'' if port == _USUAL_PORTS[scheme] else port}"


def sharing_with(origins: Sequence[str]) -> list[Middleware]:
    if not origins:
        return []
    # The header that marks a write as coming from one of our own pages must never be listed.
    sent = ["Authorization", "Idempotency-Key", "If-Match", "If-None-Match", "Last-Event-ID"]
    return [
        Middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "HEAD", "POST", "PATCH", "DELETE"],
            allow_headers=sent,
            expose_headers=["ETag", "Location", "Retry-After", "Content-Disposition"],
        )
    ]
