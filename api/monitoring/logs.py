"""The server's log: one JSON object a line on standard error, and never a secret."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

from api.monitoring.timing import Timed
from api.settings import admin_token, read_settings

HIDDEN = "[hidden]"
LONGEST_PATH = 200

CONFIG: dict[str, Any] = {  # Uvicorn applies it in each of its processes.
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"lines": {"()": "api.monitoring.logs.take_over"}},
    "root": {"handlers": ["lines"], "level": "WARNING"},
    "loggers": {"uvicorn": {"level": "INFO"}, "wardiary": {"level": "INFO"}},
}

_SHAPED_LIKE_A_SECRET = (
    r"(?:[0-9a-f]{32}_[0-9a-f]+|[0-9a-f]{48,})"  # A member's token, or most of one.
    r"|(?<=bearer )[^\s'\"]+"
    r"|(?<=token=)[^\s'\"&]+"
)
# A stray path may hold a mistyped token, or another server's. Only a campaign's id is as long.
_LONG_WORD = re.compile(r"(?<![\w-])(?![0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/)[\w-]{20,}")
_PASSWORD_IN_URL = re.compile(r"://[^:/@]*:([^@/]*)@|[?&](?:ssl)?password=([^&]*)")

_requests = logging.getLogger("wardiary.requests")
_uncaught = logging.getLogger("wardiary.uncaught")


def log_request(timed: Timed) -> None:
    if not _requests.isEnabledFor(logging.INFO):
        return
    campaign, role = timed.scope.get("admitted", (None, None))
    # Made by hand, to spare each request the search for the line that logged it.
    record = logging.LogRecord(_requests.name, logging.INFO, "", 0, "request", None, None)
    record.request = {
        "method": timed.method,
        "route": timed.route,
        "status": timed.status,
        "ms": round(timed.seconds * 1000, 2),
        "campaign": campaign,
        "role": role,
    }
    if timed.route is None:
        record.stray_path = timed.scope["path"]
    _requests.handle(record)


class JsonLines(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        spellings = {form for secret in secrets if secret for form in _spellings(secret)}
        known = map(re.escape, sorted(spellings, key=len, reverse=True))
        self._secret = re.compile("|".join([*known, _SHAPED_LIKE_A_SECRET]), re.IGNORECASE)

    def format(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None) if record.name == _requests.name else None
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.msg if request else self._hide(record.getMessage().strip()),
            **(request or {}),
        }
        if path := getattr(record, "stray_path", None):
            # Cut last: half a secret would no longer be recognised.
            line["path"] = _LONG_WORD.sub(HIDDEN, self._hide(path))[:LONGEST_PATH]
        if record.exc_info:
            line["traceback"] = self._hide(self.formatException(record.exc_info))
        return json.dumps(line)  # All ASCII: no text can end the line, or steer a terminal.

    def _hide(self, text: str) -> str:
        return self._secret.sub(HIDDEN, text)


def _spellings(secret: str) -> tuple[str, ...]:
    return secret, unquote(secret), quote(secret, "", errors="replace"), repr(secret)[1:-1]


def passwords_in(url: str) -> list[str]:
    return ["".join(groups) for groups in _PASSWORD_IN_URL.findall(url)]


def take_over() -> logging.Handler:
    """The process's one handler, which also gets what Python would print by itself."""
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # Its report of a failed line would show the raw arguments.
    threading.excepthook = lambda fault: _uncaught.error("A thread died.", exc_info=fault.exc_value)
    sys.unraisablehook = lambda fault: _uncaught.error("Ignored.", exc_info=fault.exc_value)

    settings = read_settings()
    passwords = [os.environ.get("PGPASSWORD", ""), *passwords_in(settings.database_url or "")]
    passwords += passwords_in(settings.reports_url or "")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines([admin_token(settings), *passwords]))
    return handler
