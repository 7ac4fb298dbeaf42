"""The figures and their targets. To add one, write its function and name it in FIGURES."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from random import Random
from statistics import median

from benchmarks import (
    book,
    combat,
    crowds,
    deep_rulings,
    dice_check,
    erasures,
    followers,
    game_night,
    past_missions,
    reads,
    rosters,
    rulebook,
    search,
    textbook,
    years,
)
from benchmarks.bench import Bench, Served
from benchmarks.commands import command, roll, rule
from benchmarks.play import HEROES
from benchmarks.ratios import SLOW_ROUNDS, Ratio, Result, Timed, medians

RECENT = 20  # entries back: about a mission ago


def overhead(bench: Bench) -> Iterator[Ratio]:
    times = medians(
        command(bench.wardiary(bench.large).player), command(bench.bare()), bench.rounds
    )
    yield Ratio("Command / bare route", *times, 2.5 if bench.database == "sqlite" else 3.5)


def recent_ruling(bench: Bench) -> Iterator[Ratio]:
    served = bench.wardiary(bench.large)
    for ruling in ("undo", "amend", "replay"):
        rulings, commands = [], []
        for _ in range(max(SLOW_ROUNDS, bench.rounds // 10)):
            rolls = [roll(served.player) for _ in range(RECENT)]
            commands += [one.seconds for one in rolls]
            rulings.append(rule(served, rolls[0].json()["number"], ruling).seconds)
        figure = f"{ruling.title()} {RECENT} entries back / command"
        yield Ratio(figure, median(rulings), median(commands), 10)


def past(bench: Bench) -> Iterator[Ratio]:
    """Each read is of a moment that the server has not been asked for before."""
    served = bench.wardiary(bench.large)
    enlisted = served.view.state.characters[HEROES[0]].born
    moments = list(range(enlisted, served.view.head))
    Random(0).shuffle(moments)
    unasked = cycle(moments)  # Only a very small campaign runs out.

    def read(path: str, *, then: bool) -> float:
        return served.player.get(f"{path}?at={next(unasked)}" if then else path).seconds

    for name, path in (("Sheet", f"/characters/{HEROES[0]}"), ("Roster", "/characters")):
        then, now = partial(read, path, then=True), partial(read, path, then=False)
        yield Ratio(f"{name} ?at= a random entry / now", *medians(then, now, bench.rounds), 10)


def log_page(bench: Bench) -> Iterator[Ratio]:
    def shown(served: Served) -> Timed:
        return lambda: served.pages.get("/log").seconds

    large, small = bench.wardiary(bench.large), bench.wardiary(bench.small)
    times = medians(shown(large), shown(small), bench.rounds)
    yield Ratio(f"Log page at {bench.large:,} events / at {bench.small:,}", *times, 1.5)


FIGURES: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "first-looks": game_night.first_looks,
    "crowd": game_night.crowd,
    "old-ruling": game_night.old_ruling,
    "service-record": game_night.service_record,
    "rename": game_night.rename,
    "erasures": erasures.erasures,
    "overhead": overhead,
    "combat": combat.combat,
    "own-move": rulebook.own_move,
    "years": years.years,
    "replay": textbook.replay,
    "memory": years.memory,
    "club": years.club,
    "listeners": crowds.listeners,
    "neighbours": crowds.neighbours,
    "recent-ruling": recent_ruling,
    "deep-rulings": deep_rulings.growth,
    "past": past,
    "log-page": log_page,
    "dealt-table": rosters.dealt_table,
    "roster-growth": rosters.growth,
    "past-missions": past_missions.growth,
    "sheet": reads.sheet,
    "pages": reads.pages,
    "streams": reads.streams,
    "followers": followers.commands,
    "reports": followers.rebuild,
    "idle": followers.idle,
    "search": search.search,
    "book": book.book,
    "dice-check": dice_check.dice_check,
}
