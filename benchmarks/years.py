"""The figures of a very old campaign, and of a club's many."""

from collections.abc import Iterator

from benchmarks import campaigns, databases
from benchmarks.bench import Bench, Served, peak_memory
from benchmarks.commands import command
from benchmarks.play import HEROES, UNITS
from benchmarks.progress import Progress
from benchmarks.ratios import Amount, Ratio, Result, medians

CLUB_CAMPAIGN = 10_000  # events

SHEET = f"/characters/{HEROES[0]}"
A_VISIT = (SHEET, f"/entries?character={HEROES[0]}", f"{SHEET}/history")
LISTS = ("/characters", "/vehicles", "/units", "/missions", "/awards", "/changes", "/rolls")
TALLIES = ("/totals/characters", "/dice/stats")


def years(bench: Bench) -> Iterator[Result]:
    [served], size = bench.serve(bench.holding(bench.huge)), f"{bench.huge:,} events"
    times = medians(
        command(served.player), command(bench.wardiary(bench.small).player), bench.rounds
    )
    yield Ratio(f"Command at {size} / at {bench.small:,}", *times, 1.25)
    yield Amount(f"Memory at {size}", _memory_once_read(served), 500e6, "MB")


def memory(bench: Bench) -> Iterator[Result]:
    [served] = bench.serve(bench.reported(bench.large), followers=True)
    peak = _memory_once_read(served, *TALLIES)
    yield Amount(f"Memory at {bench.large:,} events", peak, 150e6, "MB")


def _memory_once_read(served: Served, *more: str) -> int:
    sheets = [f"/characters/{id}" for id in HEROES] + [f"/units/{id}" for id in UNITS]
    for path in (*A_VISIT, *LISTS, *more, *sheets, *(f"{sheet}/history" for sheet in sheets)):
        served.player.get(path)
    return served.peak_memory()


def club(bench: Bench) -> Iterator[Result]:
    url = bench.holding()
    ids = campaigns.multiply(campaigns.played(CLUB_CAMPAIGN), url, bench.campaigns)
    databases.settle(url)
    admin, process = bench.admin(url)
    progress = Progress(f"Reading {len(ids):,} campaigns", len(ids))
    for done, id in enumerate(ids, start=1):
        for path in A_VISIT:
            admin.get(f"/{id}{path}")
        progress(done)
    figure = f"Memory with {len(ids):,} campaigns of {CLUB_CAMPAIGN:,} events, read in turn"
    yield Amount(figure, peak_memory(process), 500e6, "MB")
