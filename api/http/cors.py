"""Which other sites' pages may call the interface. They send a token: cookies never count."""

from collections.abc import Sequence

from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware


def sharing_with(origins: Sequence[str]) -> list[Middleware]:
    if not origins:
        return []
    # The header that marks a write as coming from one of our own pages must never be listed.
    sent = ["Authorization", "Idempotency-Key", "If-Match", "If-None-Match", "Last-Event-ID"]
    return [
        Middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
            allow_headers=sent,
            expose_headers=["ETag", "Location", "Retry-After", "Content-Disposition"],
        )
    ]
