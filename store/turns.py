"""How writers take turns: by a lock within a process, and by trying again between processes."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from domain.refusals import Unavailable

PATIENCE = 4.0  # seconds
FEWEST_TRIES = 3  # however long each of them takes
LONGEST_PAUSE = 0.004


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


def busy() -> Unavailable:
    return Unavailable(
        "busy", "Other writes kept this one waiting, and nothing was recorded. Try again shortly."
    )
