"""A task for each webhook that has something to send, all on an event loop of their own.

An address that hangs so costs a socket, and no thread that another could be waiting for.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Thread
from time import monotonic, time
from typing import TypeVar

from api.followers.webhooks import messages, retrying
from api.followers.webhooks.discord_api import Objection
from api.followers.webhooks.posting import Outcome, Poster
from api.settings import Settings
from domain.base.refusals import Unavailable
from domain.missions.past import import_of
from store.application import Diary
from store.webhooks import PassedOver, Webhook, Webhooks

SAVE_EVERY = 1.0  # Seconds. On SQLite a command could wait for each write of a place.
PAUSE = 1.0  # Seconds, while the database is away.
LONGEST_REST = 60.0  # Seconds that a receiver may ask for after a success.

T = TypeVar("T")

logger = logging.getLogger("wardiary.webhooks")


class Couriers:
    def __init__(self, diary: Diary, settings: Settings) -> None:
        self._diary, self._settings, self._hooks = diary, settings, Webhooks(diary)
        self._poster = Poster(settings)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._wakes: dict[str, asyncio.Event] = {}
        # Not the loop's own threads, which slow look-ups of hosts could all be holding.
        self._threads = ThreadPoolExecutor(3, "webhooks")
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="couriers", daemon=True)
        self._thread.start()

    def wake(self, ids: Iterable[str]) -> None:
        for id in ids:
            self._loop.call_soon_threadsafe(self._wake, id)

    def close(self) -> None:
        """Nothing is sent after this. A try that it cuts off is made again by the next leader."""
        asyncio.run_coroutine_threadsafe(self._finish(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._threads.shutdown()
        self._loop.close()

    async def _finish(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        await self._poster.aclose()
        await self._loop.shutdown_asyncgens()

    def _wake(self, id: str) -> None:
        self._wakes.setdefault(id, asyncio.Event()).set()
        if id not in self._tasks:
            self._tasks[id] = self._loop.create_task(self._serve(id, self._wakes[id]))

    async def _serve(self, id: str, wake: asyncio.Event) -> None:
        try:
            while wake.is_set():
                try:
                    await self._catch_up(id, wake)
                except Exception as error:
                    if not isinstance(error, Unavailable):
                        logger.exception("Webhook %s failed, and will try again.", id)
                    wake.set()
                    await asyncio.sleep(PAUSE)
        finally:
            del self._tasks[id], self._wakes[id]

    async def _catch_up(self, id: str, wake: asyncio.Event) -> None:
        """It is read again for each entry, since any worker may remove or resume it."""
        sent, save_at, last = 0, 0.0, None
        try:
            while True:
                wake.clear()
                hook = await self._in_thread(self._hooks.find, id)
                if not hook or hook.ended or (hook.due or 0) > time():
                    return None
                sent, last = max(sent, hook.delivered), hook
                outcome = await self._send(hook, sent + 1)
                if outcome and outcome.objection and outcome.objection.of_the_message:
                    last = None
                    await self._write(self._pass_over, hook, sent + 1, outcome.objection)
                    await asyncio.sleep(min(outcome.wait, LONGEST_REST))
                    continue
                if outcome and outcome.fault:
                    last = None
                    return await self._write(self._fail, hook, sent, outcome)
                sent, early = sent + bool(outcome), save_at - monotonic()
                if hook.due is not None or (sent > hook.delivered and early <= 0):
                    # Then it looks again: while it was due, no entry would have woken it.
                    await self._write(self._hooks.succeeded, hook, sent)
                    save_at = monotonic() + SAVE_EVERY if outcome else 0.0
                elif not outcome:
                    if early <= 0:
                        return None
                    with suppress(TimeoutError):  # Stay a little, so that the next shares a write.
                        async with asyncio.timeout(early):
                            await wake.wait()
                if outcome:
                    await asyncio.sleep(min(outcome.wait, LONGEST_REST))
        except asyncio.CancelledError:
            if last and sent > last.delivered:  # So that a clean stop repeats nothing answered.
                with suppress(Unavailable):
                    await self._in_thread(self._hooks.succeeded, last, sent)
            raise

    async def _send(self, hook: Webhook, number: int) -> Outcome | None:
        """None if there is no such entry yet."""
        try:
            message = await self._in_thread(self._message, hook, number)
        except Unavailable:
            raise
        except Exception:
            logger.exception("Webhook %s cannot tell entry %d.", hook.id, number)
            return Outcome("unreadable")
        if not isinstance(message, messages.Message):
            return message
        outcome = await self._poster.post(hook, message)
        if outcome.has_moved(hook):
            await self._write(self._hooks.move, hook, outcome.thread)
        return outcome

    def _message(self, hook: Webhook, number: int) -> messages.Message | Outcome | None:
        """An outcome, if the entry is as good as sent."""
        view = self._diary.open(hook.campaign)
        if number > view.head:
            return None
        if hook.format == "discord" and import_of(view.entry(number)):
            return Outcome(None)  # The import's own entry has told the channel how many there are.
        return messages.of_entry(hook, view.at(number), self._settings.public_url)

    def _pass_over(self, hook: Webhook, number: int, objection: Objection) -> None:
        self._hooks.pass_over(hook, PassedOver(entry=number, reason=objection.reason))
        told = "Webhook %s of %s passed over entry %d, which Discord refused with code %d."
        logger.warning(told, hook.id, hook.campaign, number, objection.code)

    def _fail(self, hook: Webhook, sent: int, outcome: Outcome) -> None:
        assert outcome.fault
        then = retrying.after(hook, outcome)
        self._hooks.failed(hook, sent, outcome.fault, outcome.status, then, outcome.reason)
        named, why = f"Webhook {hook.id} of {hook.campaign}", outcome.status or outcome.fault
        if isinstance(then, str):
            logger.warning("%s has ended: %s (%s).", named, then, why)
        elif not hook.failures:
            logger.warning("%s failed (%s), and will try again.", named, why)

    async def _write(self, write: Callable[..., None], *arguments: object) -> None:
        """To start over instead would repeat a message for as long as a disk stayed full."""
        while True:
            with suppress(Unavailable):
                return await self._in_thread(write, *arguments)
            await asyncio.sleep(PAUSE)

    async def _in_thread(self, work: Callable[..., T], *arguments: object) -> T:
        return await self._loop.run_in_executor(self._threads, work, *arguments)
