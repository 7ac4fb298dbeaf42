"""The figures of a spreadsheet of past missions. Each import goes to a server of its own."""

from collections.abc import Iterator
from datetime import date, timedelta

from benchmarks.bench import Bench
from benchmarks.ratios import Ratio
from benchmarks.rosters import empty, enlist

HEROES, MISSIONS = 12, 1900  # A file has at most 2,000 rows.
PAGES = ("/past-missions", "/honours", "/characters/h0/record", "/book")


def _spreadsheet(missions: int) -> bytes:
    """Every tenth mission has a medal with its citation."""
    rows = ["Played,Mission,Heroes,Result,Story,Awards"]
    for n in range(missions):
        party = [f"Hero {(n + step) % HEROES}" for step in range(4)]
        played = date(2000, 1, 1) + timedelta(days=n * 7 % 9000)
        award = f"{party[0]}: Military Medal (He held the line.)" * (n % 10 == 0)
        story = "They went out at dusk and came back at dawn. " * 4
        rows.append(f"{played:%d/%m/%Y},Patrol {n},{'; '.join(party)},Won,{story},{award}")
    return "\n".join(rows).encode()


def _costs(bench: Bench, missions: int) -> tuple[float, float, float]:
    """The import's time, what it adds to the server's peak memory, and the pages' time after it."""
    warmed, served = empty(bench, 2)
    for each in (warmed, served):
        enlist(each, HEROES)
    warmed.gm.upload("/past-missions/imports", _spreadsheet(20))
    before = served.peak_memory()
    seconds = served.gm.upload("/past-missions/imports", _spreadsheet(missions)).seconds
    grown = served.peak_memory() - before
    for path in PAGES:
        warmed.pages.get(path)
    return seconds, grown, sum(served.pages.get(path).seconds for path in PAGES)


def growth(bench: Bench) -> Iterator[Ratio]:
    most = min(MISSIONS, bench.large // 10)
    time, memory, pages = zip(_costs(bench, most), _costs(bench, most // 10), strict=True)
    yield Ratio(f"Import {most:,} past missions / a tenth", *time, 12)
    yield Ratio("The memory that it takes / a tenth's", memory[0], max(memory[1], 1e6), 12, "MB")
    yield Ratio("Four pages that list them / a tenth", *pages, 12)
