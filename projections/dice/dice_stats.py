"""How the dice have fallen: faces against the expected, and luck against the exact odds.

Whatever was thrown counts, struck or not, and counts once. A replay is a new throw by the GM. An
amend is none: it adds only the faces that the entry did not have before. Secret rolls are left
out, since the GM picks which of them are seen.
"""

from math import sqrt

from typing_extensions import TypedDict

from projections.base.reading import Reading, is_hero, name_of
from projections.base.sides import side_of
from projections.indexes.dice_tally import RunTotals, Tally, Whose
from projections.indexes.index import index_of
from projections.indexes.members import THE_ADMIN


class DieStats(TypedDict):
    sides: int
    thrown: int
    counts: list[int]
    """How often each face came up, from 1."""
    expected: float
    """How often each would on average."""


class Luck(TypedDict):
    id: str | None
    """The hero's or the member's. The admin has none."""
    name: str
    rolls: int
    successes: int
    """A raise is one, and so are a move's 7 or more and an attack in which any shot hits."""
    expected: float
    """The sum of each roll's chance; if opposed, that of beating what the opponent threw."""
    spread: float
    """The standard deviation of the successes, with fair dice."""


class SourceStats(TypedDict):
    dice: list[DieStats]
    players: list[Luck]
    heroes: list[Luck]
    enemies: list[Luck]
    """Their characters and units. An allied unit's rolls count only for whoever made them."""


class DiceStats(TypedDict):
    server: SourceStats
    table: SourceStats
    """A roll is the table's if any die that decided it was typed in."""


def stats(r: Reading) -> DiceStats:
    tally = index_of(r).dice
    return {"server": _of_source(r, tally, "server"), "table": _of_source(r, tally, "table")}


def _of_source(r: Reading, tally: Tally, whose: Whose) -> SourceStats:
    counts: dict[int, list[int]] = {}
    for sides, face, times in tally.faces(whose, r.head):
        if sides not in counts:
            counts[sides] = [0] * sides
        counts[sides][face - 1] = times
    found: SourceStats = {
        "dice": [
            {"sides": sides, "thrown": sum(each), "counts": each, "expected": sum(each) / sides}
            for sides, each in sorted(counts.items())
        ],
        "players": [],
        "heroes": [],
        "enemies": [],
    }
    names = index_of(r).members.at(r.head)
    for (_, role, id), totals in tally.runs(whose, r.head):
        if role == "player":
            found["players"].append(_luck(None if id == THE_ADMIN else id, names[id], totals))
        elif side_of(r, id) == "enemy":
            found["enemies"].append(_luck(id, name_of(r, id), totals))
        elif is_hero(r, id):
            found["heroes"].append(_luck(id, name_of(r, id), totals))
    return found


def _luck(id: str | None, name: str, totals: RunTotals) -> Luck:
    return {
        "id": id,
        "name": name,
        "rolls": totals.rolls,
        "successes": totals.successes,
        "expected": round(totals.expected, 4),
        "spread": round(sqrt(totals.variance), 4),
    }
