"""What a table's own move costs, against a plain roll."""

from collections.abc import Iterator
from typing import Any

from benchmarks.bench import Bench
from benchmarks.commands import command
from benchmarks.play import HEROES
from benchmarks.ratios import Ratio, medians

EACH = 25  # Stats, tracks, conditions and edges. There are twice as many moves and tables.


def _rulebook() -> dict[str, Any]:
    some, twice = range(EACH), range(2 * EACH)
    bonuses = [{"to": "moves", "value": 1}]

    def results(n: int) -> list[dict[str, Any]]:
        effects = [{"track": f"track-{n % EACH}", "by": 1}, {"condition": f"state-{n % EACH}"}]
        return [{"from": least, "text": "So it goes.", "effects": effects} for least in (2, 7, 10)]

    return {
        "stats": [{"id": f"stat-{n}"} for n in some],
        "tracks": [{"id": f"track-{n}"} for n in some],
        "conditions": [{"id": f"state-{n}", "bonuses": bonuses} for n in some],
        "edges": [{"id": f"edge-{n}", "bonuses": bonuses} for n in some],
        "moves": [{"id": f"move-{n}", "stats": ["stat-0"], "outcomes": results(n)} for n in twice],
        "tables": [{"id": f"table-{n}", "dice": "2d6", "rows": results(n)} for n in twice],
    }


def own_move(bench: Bench) -> Iterator[Ratio]:
    """Every outcome of the move changes a track, and gives a condition that adds to the next."""
    served, rulebook = bench.wardiary(bench.large), _rulebook()
    served.gm.post("/rulebook", **rulebook)

    def move() -> float:
        return served.player.post("/moves", move="move-7", character=HEROES[0]).seconds

    figure = f"Own move, among {sum(map(len, rulebook.values()))} definitions / plain roll"
    yield Ratio(figure, *medians(move, command(served.player), bench.rounds), 1.5)
