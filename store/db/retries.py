"""When to wait, when to try again, and what the caller is told on giving up."""

import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from eventsourcing.persistence import OperationalError, PersistenceError

from domain.base.refusals import Unavailable

PATIENCE = 4.0  # seconds
FEWEST_TRIES = 3  # however long each of them takes
LONGEST_PAUSE = 0.004

T = TypeVar("T")

logger = logging.getLogger("wardiary.database")


class ConnectionLost(PersistenceError):
    """The connection broke, with no word of what became of the request."""


class FileGone(OperationalError):
    """A file of the database is no longer the one that was opened, so waiting will not help."""


def retry_once(request: Callable[[], T]) -> T:
    """Make a request that is safe to repeat: a pooled connection may have outlived its server."""
    try:
        try:
            return request()
        except ConnectionLost:
            return request()
    except PersistenceError as error:
        raise unavailable(error) from error


def tries() -> Iterator[int]:
    """Count a writer's tries from 0, with a random pause so that rivals fall out of step."""
    deadline = time.monotonic() + PATIENCE
    count = 0
    while count < FEWEST_TRIES or time.monotonic() < deadline:
        if count > 1:
            time.sleep(random.uniform(0, LONGEST_PAUSE))
        yield count
        count += 1


@contextmanager
def giving_way() -> Iterator[None]:
    """Pause for as long as a write took. SQLite keeps no queue: writers only look in at times."""
    began = time.monotonic()
    yield
    time.sleep(min(time.monotonic() - began, 0.2))


def unavailable(error: Exception) -> Unavailable:
    # The cause names hosts and files: that is for the operator's log, not for the caller.
    logger.warning("The database is unavailable: %s", first_line(error))
    if isinstance(error, FileGone):
        return Unavailable(
            "database-unavailable",
            "A file of the database has gone, so nothing can be recorded. Tell whoever runs the "
            "server: its log says more.",
        )
    return database_away()


def first_line(error: object) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")


def database_away() -> Unavailable:
    return Unavailable(
        "database-unavailable", "The database is not available just now. Try again shortly."
    )


def busy() -> Unavailable:
    return Unavailable(
        "busy", "Other writes kept this one waiting, and nothing was recorded. Try again shortly."
    )
