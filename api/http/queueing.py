"""How requests wait for the database: a campaign's commands in a line, and none for long."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic
from typing import TypeVar
from weakref import WeakValueDictionary

from fastapi.concurrency import run_in_threadpool

from domain.base.refusals import Unavailable
from store.db.retries import PATIENCE, busy, database_away

T = TypeVar("T")

A_STALL = 1.0  # Seconds that the database took to fail.
A_WAIT = 0.25  # Seconds that a request spent behind others.


class Queues:
    def __init__(self) -> None:
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._stalled = -math.inf

    async def run(self, work: Callable[[], T]) -> T:
        return await run_in_threadpool(self._unless_stalled, work, monotonic())

    async def run_in_turn(self, campaign: str, work: Callable[[], T]) -> T:
        """Waiting here holds no thread, so one slow campaign cannot starve the others."""
        arrived, line = monotonic(), self._lines.setdefault(campaign, asyncio.Lock())
        try:
            async with asyncio.timeout(PATIENCE):
                await line.acquire()
        except TimeoutError:
            raise busy() from None
        try:
            return await run_in_threadpool(self._unless_stalled, work, arrived)
        finally:
            line.release()

    def _unless_stalled(self, work: Callable[[], T], arrived: float) -> T:
        """When the database is slow to fail, those who queued meanwhile share that one failure.

        If each found out for itself, its wait for the database would be added to its wait in line.
        """
        began = monotonic()
        if arrived < self._stalled and began - arrived > A_WAIT:
            raise database_away()
        try:
            return work()
        except Unavailable as refusal:
            if refusal.problem == "database-unavailable" and monotonic() - began > A_STALL:
                self._stalled = monotonic()
            raise
