"""The lists that an index is made of: each only grows, and each row names the entry that added it.

So any past moment is a bisection away, and readers need no lock: they leave out the rows that lie
past their own head. Rows are held in pages, with an array to a column.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, MutableSequence, Sequence
from functools import cache
from itertools import chain
from typing import Any, Generic, TypeVar, get_type_hints

ROWS = 512  # In a page.

# A NamedTuple whose first field is `entry`. The others are of int, float, bool or str.
Row = TypeVar("Row", bound=tuple[Any, ...])
Page = Sequence[MutableSequence[Any]]

_TYPECODES = {int: "i", float: "d", bool: "b", str: ""}
_BYTES_A_SERIES, _BYTES_A_TEXT = 1000, 16


@cache
def _typecodes(row: type) -> tuple[str, ...]:
    return tuple(_TYPECODES[kind] for kind in get_type_hints(row).values())


def page_of(row: type, columns: Sequence[list[Any]] = ()) -> Page:
    """A page with these columns of values, or else an empty one."""
    codes = _typecodes(row)
    filled = zip(codes, columns or [[] for _ in codes], strict=True)
    return [array(code, values) if code else values for code, values in filled]


class Series(Generic[Row]):
    """One writer at a time adds to it, in the order of the log."""

    __slots__ = ("_key", "_length", "_row", "_shelf", "pages")

    def __init__(self, shelf: "Shelf", row: type[Row], key: tuple[str | int, ...]) -> None:
        self._shelf, self._row, self._key, self._length = shelf, row, key, 0
        self.pages: dict[int, Page] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: int) -> Row:
        number, at = divmod(place, ROWS)
        return tuple.__new__(self._row, [column[at] for column in self._page(number)])

    def cell(self, place: int, column: int) -> Any:
        """One value of a row, which is quicker to get than the whole."""
        return self._page(place // ROWS)[column][place % ROWS]

    def add(self, row: Row) -> None:
        if not self._length:
            self._shelf.hold(self._row, self._key, self)
        number, at = divmod(self._length, ROWS)
        page = self.pages[number] if at else page_of(self._row)
        for column, value in zip(page, row, strict=True):
            column.append(value)
        if not at:
            self.pages[number] = page
        elif at == ROWS - 1:
            self._shelf.weigh(page)
        self._length += 1  # Last, so that a reader never finds half a row.

    def length_at(self, head: int) -> int:
        """How many rows it had after that entry."""
        if not self._length or head < 1:
            return 0
        number = (self._length - 1) // ROWS
        if self._page(number)[0][0] > head:
            number = max(bisect_right(range(number), head, key=self._first_entry) - 1, 0)
        return number * ROWS + bisect_right(self._page(number)[0], head)

    def latest(self, head: int) -> Row | None:
        """Its last row after that entry."""
        count = self.length_at(head)
        return self[count - 1] if count else None

    def of(self, entry: int) -> Row | None:
        """The last row that the entry added, if any."""
        row = self.latest(entry)
        return row if row and row[0] == entry else None

    def places(self, last: int, after: int = 0) -> range:
        """The places of the rows that were added by the entries above `after` and up to `last`."""
        return range(self.length_at(after), self.length_at(last))

    def rows(self, last: int, after: int = 0, *, falling: bool = False) -> Iterator[Row]:
        for page, part in self._parts(self.places(last, after), falling):
            for values in zip(*(column[part] for column in page), strict=True):
                yield tuple.__new__(self._row, values)

    def column(
        self, column: int, last: int, after: int = 0, *, falling: bool = False
    ) -> Iterator[Any]:
        """One value from each of the same rows. Column 0 has their entries."""
        parts = self._parts(self.places(last, after), falling)
        return chain.from_iterable(page[column][part] for page, part in parts)

    def _parts(self, places: range, falling: bool) -> Iterator[tuple[Page, slice]]:
        numbers = range(places.start // ROWS, -(-places.stop // ROWS)) if places else range(0)
        for number in reversed(numbers) if falling else numbers:
            start, stop = (
                max(places.start - number * ROWS, 0),
                min(places.stop - number * ROWS, ROWS),
            )
            backwards = slice(stop - 1, start - 1 if start else None, -1)
            yield self._page(number), backwards if falling else slice(start, stop)

    def _first_entry(self, number: int) -> int:
        entry: int = self._page(number)[0][0]
        return entry

    def _page(self, number: int) -> Page:
        return self.pages[number]


class Shelf:
    """The series of one index. Each is known by the type of its rows, and a key."""

    def __init__(self) -> None:
        self._held: dict[tuple[type, tuple[object, ...]], Series[Any]] = {}
        self.weight = 0  # About the bytes that it holds.

    def series(self, row: type[Row], *key: str | int) -> Series[Row]:
        """One that has no rows is not held, so a reader may ask by any key."""
        found = self._held.get((row, key))
        return Series(self, row, key) if found is None else found

    def hold(self, row: type[Row], key: tuple[str | int, ...], series: Series[Row]) -> None:
        self._held[row, key] = series
        self.weight += _BYTES_A_SERIES

    def weigh(self, page: Page) -> None:
        """Count a page that is full."""
        for column in page:
            if isinstance(column, array):
                self.weight += column.itemsize * len(column)
            else:
                self.weight += _BYTES_A_TEXT * len(column) + sum(map(len, set(column)))
