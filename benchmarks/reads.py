"""The figures of what dashboards and spreadsheets ask for."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.client import Client
from benchmarks.play import HEROES
from benchmarks.ratios import Ratio, Timed, medians

BIG_LISTS = ("/entries", "/changes", "/rolls", "/missions", "/totals/missions")
STREAMS = ("/entries?format=csv", "/changes?format=csv", "/export")
PAGE = 100


def _reading(client: Client, path: str) -> Timed:
    return lambda: client.get(path).seconds


def sheet(bench: Bench) -> Iterator[Ratio]:
    read = _reading(bench.wardiary(bench.large).player, f"/characters/{HEROES[0]}")
    yield Ratio("Sheet / empty route", *medians(read, _reading(bench.bare(), "/"), bench.rounds), 3)


def pages(bench: Bench) -> Iterator[Ratio]:
    client = bench.wardiary(bench.large).player
    for path in BIG_LISTS:
        first, *later = _full_pages(client, path)
        for last in later[-1:]:  # A small campaign has no other page.
            times = medians(
                _reading(client, last), _reading(client, first), max(1, bench.rounds // 10)
            )
            yield Ratio(f"Last page of {path} / first", *times, 1.5)


def _full_pages(client: Client, path: str) -> Iterator[str]:
    """Without the short one at the end, which would flatter the figure."""
    address = first = f"{path}?limit={PAGE}"
    yield first
    found = client.get(first).json()
    while found["next"]:
        address = f"{first}&cursor={found['next']}"
        found = client.get(address).json()
        if len(found["items"]) == PAGE:
            yield address


def streams(bench: Bench) -> Iterator[Ratio]:
    """Each is a new server's first answer."""

    def peak(events: int, path: str) -> float:
        with bench.apart() as own:
            served = own.wardiary(events)
            served.player.get(path)
            return served.peak_memory()

    for path in STREAMS:
        figure = f"Peak memory of {path} at {bench.large:,} events / at {bench.small:,}"
        yield Ratio(figure, peak(bench.large, path), peak(bench.small, path), 1.15, "MB")
