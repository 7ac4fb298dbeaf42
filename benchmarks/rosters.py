"""The figures of the pages against the size of the roster. Each is read just after a new entry."""

import sys
from collections.abc import Iterator
from itertools import cycle

from benchmarks.bench import Bench, Served
from benchmarks.ratios import Ratio, Timed, medians
from domain.housekeeping import settings
from domain.model.access import ADMIN
from domain.model.traits import SKILLS
from store.application import Diary

PAGES = (
    "", "/log", "/roster", "/characters/h0", "/vehicles/v0", "/units/u0",
    "/missions/dealt", "/missions/played", "/diary", "/honours", "/dice", "/settings",
)  # fmt: skip
DICE = ("d4", "d6", "d8", "d10", "d12")


def empty(bench: Bench, campaigns: int) -> list[Served]:
    url = bench.holding()
    with Diary(url) as diary:
        for _ in range(campaigns):
            diary.found(ADMIN, settings.found.body(name="Company"))
    return bench.serve(url, heroes=())


def enlist(served: Served, heroes: int) -> list[str]:
    """No two neighbours have the same dice."""
    skills, dice = cycle(SKILLS), cycle(DICE)
    for n in range(heroes):
        traits = {next(skills): next(dice) for _ in range(12)}
        served.gm.post("/characters", id=f"h{n}", name=f"Hero {n}", traits=traits, wounds=n % 3)
    return [f"h{n}" for n in range(heroes)]


def _deal(served: Served, id: str, heroes: list[str]) -> list[str]:
    served.gm.post("/missions", id=id, title=id, heroes=heroes)
    cards: list[str] = served.gm.post(f"/missions/{id}/deal").json()["cards"]
    return cards


def _after_an_entry(served: Served, path: str) -> Timed:
    def read() -> float:
        served.gm.post("/notes", text="Sand.")  # The cheapest row that a log page can have.
        return served.pages.get(path).seconds

    return read


def dealt_table(bench: Bench) -> Iterator[Ratio]:
    for served, (heroes, target) in zip(empty(bench, 2), ((12, 3), (52, 15)), strict=True):
        _deal(served, "dealt", enlist(served, heroes))
        reads = _after_an_entry(served, ""), _after_an_entry(served, "/log")
        times = medians(*reads, max(1, bench.rounds // 10))
        yield Ratio(f"The Play page, dealt to {heroes} heroes / log page", *times, target)


def _muster(served: Served, scale: int) -> None:
    """30 heroes a scale, with all else that a page lists in proportion."""
    post, heroes = served.gm.post, enlist(served, 30 * scale)
    for n in range(3 * scale):
        post("/vehicles", id=f"v{n}", name=f"Car {n}", crew={heroes[n]: "driver"})
        names = [f"Extra {each}" for each in range(200 * scale if n == 0 else 5)]
        post("/units", id=f"u{n}", name=f"Unit {n}", extras=names)
    _deal(served, "dealt", heroes[: 5 * scale])
    party = heroes[5 * scale : 10 * scale]
    hands = dict(zip(party, _deal(served, "played", party), strict=True))
    post("/missions/played/assignment", cards=hands)
    for hero in heroes[::3]:
        post("/members", name=f"Player {hero}", role="player", characters=[hero])
        post("/awards", character=hero, medal="Military Medal", citation="Steady.")
        post("/moves", move="strike", character=hero, target="u1", dice={"move": [4, 4]})
    for hero in heroes[1::3]:
        post("/rolls", character=hero, trait="notice")


def growth(bench: Bench) -> Iterator[Ratio]:
    small, large = empty(bench, 2)
    _muster(small, 1)
    _muster(large, 10)
    times, sizes = [], []
    for path in PAGES:
        reads = _after_an_entry(large, path), _after_an_entry(small, path)
        times.append(Ratio(path or "/", *medians(*reads, max(1, bench.rounds // 30)), 12))
        lengths = (len(served.pages.get(path).body) for served in (large, small))
        sizes.append(Ratio(path or "/", next(lengths), next(lengths), 12, "kB"))
        print(f"    {path or '/'}: {times[-1]}, {sizes[-1]}", file=sys.stderr)
    for what, ratios in (("time", times), ("bytes", sizes)):
        worst = max(ratios, key=lambda ratio: ratio.value)
        yield worst._replace(figure=f"The worst page's {what} at 300 heroes / at 30")
