"""The figures of a game night's start, and of a ruling on a roll from long ago."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import median

import orjson

from benchmarks.bench import Bench, Served
from benchmarks.client import Client
from benchmarks.commands import oldest_roll, roll
from benchmarks.crowds import PROMPT, waits_during
from benchmarks.play import HEROES
from benchmarks.ratios import SLOW_ROUNDS, Amount, Ratio, Result, medians, percentile, timed

PAGES = {
    "the Play page": "",
    "a hero": f"/characters/{HEROES[0]}",
    "a search": "/log?q=ridge",
    "Dice": "/dice",
    "the Diary": "/diary",
    "the board": "/board",
    "the Log": "/log",
    "Honours": "/honours",
}
CROWD = 40
ROLL_EVERY = 1.0  # seconds


def first_looks(bench: Bench) -> Iterator[Ratio]:
    """Each page is the first thing that a new server is asked for."""

    def first_look(url: str, path: str) -> float:
        with bench.apart() as own:
            [served] = own.serve(url, followers=True)
            return served.pages.get(path).seconds

    small = bench.reported(bench.small)
    older = [
        (size, bench.reported(size), most) for size, most in ((bench.large, 2), (bench.huge, 3))
    ]
    for name, path in PAGES.items():
        urls = [small, *(url for _, url, _ in older)]
        rounds = [[first_look(url, path) for url in urls] for _ in range(SLOW_ROUNDS)]
        young, *times = map(median, zip(*rounds, strict=True))
        for (size, _, most), time in zip(older, times, strict=True):
            figure = (
                f"First look at {name} after a restart, at {size:,} events / at {bench.small:,}"
            )
            yield Ratio(figure, time, young, most)


def crowd(bench: Bench) -> Iterator[Result]:
    url, colds, warms, waits = bench.reported(bench.large, bench.small), [], [], []
    for _ in range(SLOW_ROUNDS):
        with bench.apart() as own:
            busy, other = own.serve(url, followers=True)
            roll(other.player)
            colds.append(_looks_at_once(busy))
            warms.append(_looks_at_once(busy))
        with bench.apart() as own:
            busy, other = own.serve(url, followers=True)
            roll(other.player)
            waits += waits_during(partial(_looks_at_once, busy), other.player)
    yield Ratio(
        f"{CROWD} Play pages at once after a restart / warm", median(colds), median(warms), 2
    )
    yield Amount("Another campaign answers meanwhile: 99% within", percentile(waits, 99), PROMPT)


def _looks_at_once(served: Served) -> float:
    def look(_: int) -> None:
        with closing(served.pages.another()) as client:
            client.get("")

    with ThreadPoolExecutor(CROWD) as threads:
        return timed(lambda: list(threads.map(look, range(CROWD))))()


def old_ruling(bench: Bench) -> Iterator[Result]:
    """Two servers on one database stand for two workers, so that each request's worker is known."""
    url = bench.reported(bench.large)
    [first], [second] = (bench.serve(url, followers=True) for _ in range(2))
    oldest, times, replays = oldest_roll(first), list[float](), list[float]()
    for served in (first, second):
        served.pages.get("")

    def amend(modifier: int) -> None:
        times.append(timed(partial(_amend_from_the_page, first, oldest, modifier))())

    for round in range(SLOW_ROUNDS):
        waits_during(partial(amend, 8 if round % 2 else -8), second.player, every=ROLL_EVERY)
        replays.append(timed(first.view.replay)())
    figure = "Preview and confirm an amend of the oldest roll, beside play / full replay"
    yield Ratio(figure, median(times), median(replays), 3)
    for worker, served in (("the same", first), ("another", second)):
        found: list[float] = []
        for _ in range(SLOW_ROUNDS):
            body = {"ruling": "replay", "reason": "The die was cocked.", "cascade": True}
            job = partial(first.gm.post, f"/entries/{oldest}/rulings", **body)
            found += waits_during(job, served.player)
        figure = f"Play on {worker} worker during a replay of the oldest roll: 99% within"
        yield Amount(figure, percentile(found, 99), PROMPT)


def _amend_from_the_page(served: Served, number: int, modifier: int) -> None:
    """What a browser sends: it opens the page, asks until it has the preview, and confirms that."""
    body = {"ruling": "amend", "cascade": True, "modifiers": [{"value": modifier}]}
    served.pages.get(f"/entries/{number}?ruling=amend")
    confirm = None
    while not confirm:
        piece = served.pages.post(f"/entries/{number}/preview", **body).body
        confirm = re.search(rb'name="expected" value="([^"]*)"', piece)
        if not (confirm or b"<progress" in piece):
            raise RuntimeError(f"The preview was refused: {piece!r}")
    body |= {"reason": "The light was failing.", "expected": orjson.loads(confirm[1])}
    served.gm.post(f"/entries/{number}/rulings", **body)


def service_record(bench: Bench) -> Iterator[Ratio]:
    def shown(events: int) -> partial[float]:
        [served] = bench.serve(bench.reported(events), followers=True)
        return partial(_seconds, served.pages, f"/characters/{HEROES[0]}/record")

    times = medians(shown(bench.large), shown(bench.large // 10), 10)
    yield Ratio(f"A service record at {bench.large:,} events / at a tenth", *times, 12)


def rename(bench: Bench) -> Iterator[Ratio]:
    [served] = bench.serve(bench.reported(bench.large), followers=True)
    before = served.gm.post(f"/characters/{HEROES[0]}/changes", name="Noor").json()["number"] - 1
    for path in ("/entries?limit=100", "/rolls?limit=100"):
        synced = partial(_seconds, served.player, f"{path}&changed_since={before}")
        times = medians(synced, partial(_seconds, served.player, path), bench.rounds // 10 + 1)
        yield Ratio(
            f"A `changed_since` page of {path.split('?')[0]} after a rename / plain", *times, 3
        )


def _seconds(client: Client, path: str) -> float:
    return client.get(path).seconds
