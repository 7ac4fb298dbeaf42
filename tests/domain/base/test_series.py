"""A series answers as a plain list of its rows would, across the ends of its pages."""

import random
from typing import NamedTuple

import pytest

from domain.base.series import ROWS, Shelf


class Noted(NamedTuple):
    entry: int
    word: str
    chance: float


@pytest.mark.parametrize("length", [0, 1, ROWS - 1, ROWS, ROWS + 1, 5 * ROWS + 7])
def test_a_series_reads_as_a_list(length):
    luck, series = random.Random(length), Shelf().series(Noted, "key")
    entries = sorted(luck.choices(range(1, 40), k=length))  # So an entry's rows span pages.
    rows = [Noted(entry, f"word {n}", n / 7) for n, entry in enumerate(entries)]
    for row in rows:
        series.add(row)
    assert [series[place] for place in range(len(series))] == rows
    for last in range(41):
        after = luck.randint(-1, 41)
        wanted = [row for row in rows if after < row.entry <= last]
        assert list(series.rows(last, after)) == wanted
        assert list(series.column(1, last, after, falling=True)) == [r.word for r in wanted[::-1]]
        so_far = [None, *(row for row in rows if row.entry <= last)]
        assert series.latest(last) == so_far[-1]
        assert series.of(last) == (so_far[-1] if last in entries else None)


def test_asking_for_a_series_that_has_no_rows_keeps_nothing():
    shelf = Shelf()
    assert [shelf.series(Noted, f"typo {n}").latest(5) for n in range(3)] == [None] * 3
    assert shelf.weight == 0
    shelf.series(Noted, "typo 1").add(row := Noted(2, "word", 0.5))
    assert shelf.series(Noted, "typo 1").latest(5) == row
