"""Erasing in an old campaign, a fifth of which one member has made."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import median
from time import monotonic, sleep

from benchmarks import campaigns, databases
from benchmarks import play as ordinary
from benchmarks.bench import Bench, Served, rebuild_reports
from benchmarks.crowds import PROMPT, waits_during
from benchmarks.ratios import SLOW_ROUNDS, Amount, Ratio, Result, percentile, timed
from domain.model.access import ADMIN, Actor
from store.application import Diary
from store.streams.rewrites import unscrubbed

LEAVER = "Dana"
PATIENCE = 300  # seconds


def play(url: str, events: int, progress: Callable[[int], None]) -> None:
    ordinary.play(url, events, progress, TwoGms)


class TwoGms(ordinary.Club):
    def __init__(self, diary: Diary, chance: Random) -> None:
        super().__init__(diary, chance)
        self._leaver, _ = diary.members.add(self._view.id, LEAVER, "gm")

    @property
    def actor(self) -> Actor:
        return ADMIN if self._view.head % 5 else self._leaver.actor


def erasures(bench: Bench) -> Iterator[Result]:
    """Each round has a fresh copy, since nothing can be erased twice."""
    rounds = []
    for _ in range(SLOW_ROUNDS):
        with bench.apart() as own:
            rounds.append(_one_round(own))
    replay, entry, member, scrubbed = map(median, zip(*(times for times, _ in rounds), strict=True))
    yield Ratio("Erase the words of the oldest turn / full replay", entry, replay, 0.1)
    yield Ratio("Forget a member who made a fifth, with words / full replay", member, replay, 3)
    waits = percentile([wait for _, some in rounds for wait in some], 99)
    yield Amount("Another campaign answers while they are forgotten: 99% within", waits, PROMPT)
    yield Amount("The database is scrubbed after that, unaided", scrubbed, 60)


def _one_round(bench: Bench) -> tuple[list[float], list[float]]:
    url = bench.holding(bench.small)
    campaigns.copy(campaigns.played(bench.large, play), url)
    rebuild_reports(url)
    databases.settle(url)
    other, served = bench.serve(url, followers=True)
    diary = bench.cleanup.enter_context(Diary(url))
    [leaver] = (m["id"] for m in served.gm.get("/members").json()["items"] if m["name"] == LEAVER)
    served.pages.get("")
    times = [timed(served.view.replay)()]
    times.append(served.gm.post(f"/entries/{_oldest_turn(served)}/erasure").seconds)
    _await_scrubbing(diary)

    def forget() -> None:
        times.append(served.gm.post(f"/members/{leaver}/erasure", words=True).seconds)

    waits = waits_during(forget, other.player)
    return [*times, timed(partial(_await_scrubbing, diary))()], waits


def _oldest_turn(served: Served) -> int:
    log = served.view.entries(1, served.view.head)
    return next(entry.number for entry in log if getattr(entry.events[0], "story", None))


def _await_scrubbing(diary: Diary) -> None:
    deadline = monotonic() + PATIENCE
    while unscrubbed(diary.events):
        if monotonic() > deadline:
            raise RuntimeError("The database was never scrubbed.")
        sleep(0.1)
