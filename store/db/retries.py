"""When to wait, when to try again, and what the caller is told on giving up."""

import logging
import math
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

from eventsourcing.persistence import PersistenceError

from domain.base.refusals import Unavailable

PATIENCE = 4.0  # seconds
FEWEST_TRIES = 3  # however long each of them takes
LONGEST_PAUSE = 0.004
A_STALL = 1.0  # seconds that the database took to fail
A_WAIT = 0.25  # seconds that a request spent behind others

T = TypeVar("T")

logger = logging.getLogger("wardiary.database")


class ConnectionLost(PersistenceError):
    """The connection broke, with no word of what became of the request."""


def retry_once(request: Callable[[], T]) -> T:
    """Make a request that is safe to repeat: a pooled connection may have outlived its server."""
    try:
        try:
            return request()
        except ConnectionLost:
            return request()
    except PersistenceError as error:
        raise unavailable(error) from error


@contextmanager
def turn(lock: Lock) -> Iterator[None]:
    # Waiting for ever would let one slow campaign tie up every thread of the server.
    if not lock.acquire(timeout=PATIENCE):
        raise busy()
    try:
        yield
    finally:
        lock.release()


def tries() -> Iterator[int]:
    """Count a writer's tries from 0, with a random pause so that rivals fall out of step."""
    deadline = time.monotonic() + PATIENCE
    count = 0
    while count < FEWEST_TRIES or time.monotonic() < deadline:
        if count > 1:
            time.sleep(random.uniform(0, LONGEST_PAUSE))
        yield count
        count += 1


class Stalls:
    """When the database is slow to fail, those who queued meanwhile share that one failure.

    If each found out for itself, its wait for the database would be added to its wait in line.
    """

    def __init__(self) -> None:
        self._latest = -math.inf

    @contextmanager
    def after_waiting(self, since: float) -> Iterator[None]:
        began = time.monotonic()
        if since < self._latest and began - since > A_WAIT:
            raise database_away()
        try:
            yield
        except Unavailable as refusal:
            if refusal.problem == "database-unavailable" and time.monotonic() - began > A_STALL:
                self._latest = time.monotonic()
            raise


def unavailable(error: Exception) -> Unavailable:
    # The cause names hosts and files: that is for the operator's log, not for the caller.
    logger.warning("The database is unavailable: %s", first_line(error))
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
