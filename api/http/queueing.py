"""How requests wait: a campaign's commands in a line, and its other requests a few at a time."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from domain.base.refusals import Unavailable
from domain.engine.sweeps import Unfinished
from store.db.retries import PATIENCE, busy, database_away

T = TypeVar("T")
Gate = Literal["enter", "read", "index"]

A_STALL = 1.0  # Seconds that the database took to fail.
A_WAIT = 0.25  # Seconds that a request spent behind others.
# The threads that one campaign may have at each gate: to let callers in, to read, and to wait for
# its index.
# Python runs one at a time, so more would only slow the other campaigns down.
AT_ONCE = 3


class Queues:
    def __init__(self) -> None:
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._gates: WeakValueDictionary[tuple[str, str], asyncio.Semaphore] = WeakValueDictionary()
        self._stalled = -math.inf

    async def run(self, work: Callable[[], T]) -> T:
        return await run_in_threadpool(self._unless_stalled, work, monotonic())

    def gate(self, campaign: str, to: Gate) -> asyncio.Semaphore:
        """Waiting at it holds no thread, so a crowd at one campaign holds up no other."""
        return self._gates.setdefault((campaign.lower(), to), asyncio.Semaphore(AT_ONCE))

    async def run_at_gate(self, campaign: str, to: Gate, work: Callable[[], T]) -> T:
        arrived = monotonic()
        async with self.gate(campaign, to):
            return await run_in_threadpool(self._unless_stalled, work, arrived)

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


async def until_finished(request: Request, attempt: Callable[[], Awaitable[T]]) -> T:
    """Make an attempt again for as long as it is unfinished, and its caller still waits."""
    while True:
        try:
            return await attempt()
        except Unfinished:
            if await request.is_disconnected():
                raise ClientDisconnect from None
