"""The figures and their targets. To add one, write its function and name it in FIGURES."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from random import Random
from statistics import median

from benchmarks import reads
from benchmarks.bench import Bench, Served
from benchmarks.client import Answer, Client
from benchmarks.play import HEROES
from benchmarks.ratios import Ratio, Timed, medians, timed
from domain.rolls import TraitRolled

RECENT = 20  # entries back: about a mission ago
SLOW_ROUNDS = 3  # for what reads the whole log

_heroes = cycle(HEROES)


def roll(client: Client) -> Answer:
    """What "a command" means here: a trait roll, with the server's dice and an Idempotency-Key."""
    return client.post("/rolls", character=next(_heroes), trait="notice")


def command(client: Client) -> Timed:
    return lambda: roll(client).seconds


def rule(served: Served, entry: int, ruling: str, modifier: int = -2) -> Answer:
    dusk = {} if ruling == "undo" else {"modifiers": [{"value": modifier, "reason": "dusk"}]}
    path = f"/entries/{entry}/rulings"
    return served.gm.post(path, ruling=ruling, reason="It was dusk.", cascade=True, **dusk)


def growth(bench: Bench) -> Iterator[Ratio]:
    large, small = bench.wardiary(bench.large), bench.wardiary(bench.small)
    times = medians(command(large.player), command(small.player), bench.rounds)
    yield Ratio(f"Command at {bench.large:,} events / at {bench.small:,}", *times, 1.25)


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


def oldest_ruling(bench: Bench) -> Iterator[Ratio]:
    served = bench.wardiary(bench.large)
    log = served.view.entries(1, served.view.head)
    oldest = next(entry.number for entry in log if isinstance(entry.events[0], TraitRolled))
    modifiers = cycle((-8, 8))  # Enough to turn the outcome each time.

    def once(ruling: str) -> float:
        return rule(served, oldest, ruling, next(modifiers)).seconds

    for ruling in ("amend", "replay"):
        times = medians(partial(once, ruling), timed(served.view.replay), SLOW_ROUNDS)
        yield Ratio(f"{ruling.title()} the oldest roll / full replay", *times, 3)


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


FIGURES: dict[str, Callable[[Bench], Iterator[Ratio]]] = {
    "growth": growth,
    "overhead": overhead,
    "recent-ruling": recent_ruling,
    "oldest-ruling": oldest_ruling,
    "past": past,
    "log-page": log_page,
    "sheet": reads.sheet,
    "pages": reads.pages,
    "streams": reads.streams,
}
