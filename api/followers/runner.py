"""Running the followers: each in a thread of its own, in whichever process has the lead."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Event, Thread
from time import monotonic
from typing import Protocol

from domain.base.refusals import Unavailable
from store import notifications
from store.application import Diary
from store.notifications import News

LOOK_EVERY = 0.3  # Seconds, for other processes' entries. This one's wake the followers.
GATHER = 0.15  # Seconds. A command is answered before its followers stir, and a burst is one job.
VIE_EVERY = 1.0  # Seconds between tries for the lead, and between checks that it is still held.
LONGEST_PAUSE = 10.0  # Seconds, after failures.
GRACE = 5.0  # Seconds that a shutdown waits for them.

logger = logging.getLogger("wardiary.followers")


class Stopped(Exception):
    """A long job has noticed that its process is to stop following."""


class Follower(Protocol):
    """After any exception it stands down, and takes over again a little later."""

    @property
    def name(self) -> str: ...

    def take_over(self, stop: Event) -> int:
        """Make up for whatever was missed, and give the notification to go on from."""

    def follow(self, news: News, stop: Event) -> None:
        """Catch these campaigns up. It is also called when there are none, a few times a second."""

    def stand_down(self) -> None: ...


class WatchedFollower(Follower, Protocol):
    """A follower whose lag is in the metrics."""

    def lag(self) -> float:
        """Seconds for which the oldest entry has waited for it. Any process can tell."""


class Runner:
    def __init__(self, diary: Diary, followers: Sequence[Follower]) -> None:
        self._diary, self.followers = diary, followers
        self._wakes = {follower.name: Event() for follower in followers}
        self._closed = Event()
        self._vying = Thread(target=self._vie, name="followers", daemon=True)

    def start(self) -> None:
        self._diary.on_append.append(self.wake)
        self._vying.start()

    def wake(self, *_: object) -> None:
        for wake in self._wakes.values():
            wake.set()

    def close(self) -> None:
        self._closed.set()
        if self._vying.is_alive():
            self._vying.join(GRACE)

    def _vie(self) -> None:
        for _ in _paced(self._closed):
            with _surviving("The lead of the followers"), self._diary.database.lead() as is_held:
                while not (is_held() or self._closed.wait(VIE_EVERY)):
                    pass
                with self._following():
                    while not self._closed.wait(VIE_EVERY) and is_held():
                        pass

    @contextmanager
    def _following(self) -> Iterator[None]:
        """The lead is given up only once they have all stopped."""
        stop = Event()
        threads = [
            Thread(target=self._run, args=(each, stop), name=each.name, daemon=True)
            for each in (() if self._closed.is_set() else self.followers)
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            self.wake()
            for thread in threads:
                thread.join()

    def _run(self, follower: Follower, stop: Event) -> None:
        for _ in _paced(stop):
            with _surviving(f"The follower `{follower.name}`"):
                try:
                    self._keep_up(follower, stop)
                finally:
                    follower.stand_down()

    def _keep_up(self, follower: Follower, stop: Event) -> None:
        wake, place = self._wakes[follower.name], follower.take_over(stop)
        while not stop.is_set():
            wake.clear()
            news = notifications.news(self._diary, place)
            if news.place < place:
                return  # It is another log, which only taking over again can follow.
            follower.follow(news, stop)
            backlog, place = news.place - place > self._diary.log_section_size, news.place
            if not backlog and wake.wait(LOOK_EVERY):
                stop.wait(GATHER)


def _paced(stop: Event) -> Iterator[None]:
    """Again and again until stopped, with longer pauses while each try is short."""
    pause = 0.0
    while not stop.wait(pause):
        began = monotonic()
        yield
        lasted = monotonic() - began > LONGEST_PAUSE
        pause = GATHER if lasted else min(LONGEST_PAUSE, max(GATHER, 2 * pause))


@contextmanager
def _surviving(who: str) -> Iterator[None]:
    try:
        yield
    except Stopped:
        pass
    except Unavailable as trouble:
        logger.warning("%s will try again. %s", who, trouble)
    except Exception:
        logger.exception("%s failed, and will try again.", who)


def lag_behind(diary: Diary, place: int) -> float:
    since = notifications.waiting_since(diary, place)
    return max(0.0, (datetime.now(UTC) - since).total_seconds()) if since else 0.0
