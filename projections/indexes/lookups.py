"""Two ways of looking rows up by an entry's number."""

from collections.abc import Iterator
from typing import Any, Generic

from domain.base.series import Row, Series, Shelf

_NEIGHBOURS = 512  # The entries that share a series of `ByEarlierEntry`.


class ByEntry:
    """One field, a number or a flag, of a series with a row for every entry. Entry 0 has 0."""

    __slots__ = ("_cell", "_column")

    def __init__(self, series: Series[Any], column: int) -> None:
        self._cell, self._column = series.cell, column

    def __getitem__(self, entry: int) -> int:
        return self._cell(entry - 1, self._column) if entry else 0


class ByEarlierEntry(Generic[Row]):
    """Rows whose second field names the entry that they follow, which is never a later one."""

    def __init__(self, shelf: Shelf, row: type[Row]) -> None:
        self._shelf, self._row = shelf, row

    def add(self, row: Row) -> None:
        self._shelf.series(self._row, row[1] // _NEIGHBOURS).add(row)

    def of(self, first: int, head: int) -> Iterator[Row]:
        """Those that follow an entry, up to `head`."""
        series = self._shelf.series(self._row, first // _NEIGHBOURS)
        places = series.places(head, first - 1)
        followed = zip(places, series.column(1, head, first - 1), strict=True)
        return (series[place] for place, number in followed if number == first)
