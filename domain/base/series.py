"""The lists that an index is made of: each only grows, and each row names the entry that added it.

So any past moment is a bisection away, and readers need no lock: they leave out the rows that lie
past their own head. Rows are held in pages, with an array to a column. A page that is stored is
fetched when it is first needed, so a read costs what it looks at, however long the series is.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, MutableSequence, Sequence
from functools import cache
from itertools import chain, takewhile
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, get_type_hints

ROWS = 512  # In a page.
AHEAD = 16  # The pages fetched together by a reader that goes from one to the next.

# A NamedTuple whose first field is `entry`. The others are of int, float, bool or str.
Row = TypeVar("Row", bound=tuple[Any, ...])
Page = Sequence[MutableSequence[Any]]

_TYPECODES = {int: "i", float: "d", bool: "b", str: ""}
_MOST_KNOWN_EMPTY = 2000
_BYTES_A_SERIES, _BYTES_A_TEXT = 1000, 16


@cache
def _typecodes(row: type) -> tuple[str, ...]:
    return tuple(_TYPECODES[kind] for kind in get_type_hints(row).values())


def page_of(row: type, columns: Sequence[list[Any]] = ()) -> Page:
    """A page with these columns of values, or else an empty one."""
    codes = _typecodes(row)
    filled = zip(codes, columns or [[] for _ in codes], strict=True)
    return [array(code, values) if code else values for code, values in filled]


class Name(NamedTuple):
    """A series is known by the type of its rows, and a key."""

    row: type
    key: tuple[str | int, ...]


class Source(Protocol):
    """Where a shelf gets the pages that it does not hold. It gives them by their numbers."""

    def last_page(self, name: Name) -> dict[int, Page]: ...
    def pages(self, name: Name, numbers: range) -> dict[int, Page]: ...


class Series(Generic[Row]):
    """One writer at a time adds to it, in the order of the log."""

    __slots__ = ("_length", "_pages", "_row", "_shelf", "name", "unsaved")

    def __init__(self, shelf: "Shelf", name: Name, last_page: dict[int, Page]) -> None:
        self._shelf, self.name, self._pages = shelf, name, last_page
        self.unsaved: set[int] = set()  # The pages that the source does not have as they are.
        self._row: type[Row] = name.row
        self._length = sum(number * ROWS + len(page[0]) for number, page in last_page.items())

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: int) -> Row:
        number, at = divmod(place, ROWS)
        return tuple.__new__(self._row, [column[at] for column in self.page(number)])

    def cell(self, place: int, column: int) -> Any:
        """One value of a row, which is quicker to get than the whole."""
        return self.page(place // ROWS)[column][place % ROWS]

    def add(self, row: Row) -> None:
        number, at = divmod(self._length, ROWS)
        page = self._pages[number] if at else page_of(self._row)
        for column, value in enumerate(row):
            page[column].append(value)
        if not at:
            self._pages[number] = page
            if not number:
                self._shelf.hold(self)
        elif at == ROWS - 1:
            self._shelf.weigh(page)
        if number not in self.unsaved:
            self._note_unsaved(number)
        self._length += 1  # Last, so that a reader never finds half a row.

    def reword(self, place: int, row: Row) -> None:
        """Replace a row after an erasure, which is the one exception to only growing."""
        number, at = divmod(place, ROWS)
        for column, value in zip(self.page(number), row, strict=True):
            column[at] = value
        self._note_unsaved(number)

    def _note_unsaved(self, page: int) -> None:
        if not self.unsaved:
            self._shelf.unsaved.append(self)
        self.unsaved.add(page)

    def length_at(self, head: int) -> int:
        """How many rows it had after that entry."""
        if not self._length or head < 1:
            return 0
        number = (self._length - 1) // ROWS
        if (entries := self.page(number)[0])[0] <= head:
            return number * ROWS + bisect_right(entries, head)
        number = max(bisect_right(range(number), head, key=self._first_entry) - 1, 0)
        return number * ROWS + bisect_right(self.page(number)[0], head)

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
        order = numbers[::-1] if falling else numbers
        for turned, number in enumerate(order):
            if turned > 1 and number not in self._pages:
                lacking = takewhile(
                    lambda n: n not in self._pages, order[turned + 1 : turned + AHEAD]
                )
                wanted = [number, *lacking]
                self._fetch(range(min(wanted), max(wanted) + 1))
            start, stop = (
                max(places.start - number * ROWS, 0),
                min(places.stop - number * ROWS, ROWS),
            )
            backwards = slice(stop - 1, start - 1 if start else None, -1)
            yield self.page(number), backwards if falling else slice(start, stop)

    def _first_entry(self, number: int) -> int:
        entry: int = self.page(number)[0][0]
        return entry

    def page(self, number: int) -> Page:
        return self._pages.get(number) or self._fetch(range(number, number + 1))[number]

    def _fetch(self, numbers: range) -> dict[int, Page]:
        """These pages are all full, since the last is always held."""
        pages = self._shelf.source.pages(self.name, numbers)
        for number, page in pages.items():
            if self._pages.setdefault(number, page) is page:
                self._shelf.weigh(page)
        return pages

    def last_page(self, head: int) -> dict[int, Page]:
        """The page of its last row after that entry, by its number. It may hold later rows too."""
        number = (self.length_at(head) - 1) // ROWS
        return {number: self.page(number)} if number >= 0 else {}

    def keep_only_the_last_page(self) -> None:
        last = (self._length - 1) // ROWS
        self._pages = {last: self._pages[last]} if self._length else {}


class _Nowhere:
    def last_page(self, name: Name) -> dict[int, Page]:
        return {}

    def pages(self, name: Name, numbers: range) -> dict[int, Page]:
        return {}


class Shelf:
    """The series of one index."""

    def __init__(self, source: Source | None = None) -> None:
        self.source = source or _Nowhere()
        self.unsaved: list[Series[Any]] = []
        self.weight = 0  # About the bytes that it holds.
        self._held: dict[tuple[type, tuple[str | int, ...]], Series[Any]] = {}
        self._empty: set[tuple[type, tuple[str | int, ...]]] = set()  # As far as the source knows.

    def series(self, row: type[Row], *key: str | int) -> Series[Row]:
        """One that has no rows is not held, so a reader may ask by any key."""
        held, empty = self._held, self._empty  # Taken first, since `lighten` replaces them.
        if (found := held.get((row, key))) is not None:
            return found
        name = Name(row, key)
        if last_page := {} if name in empty else self.source.last_page(name):
            self.weight += _BYTES_A_SERIES
            self.weigh(*last_page.values())
            return held.setdefault(name, Series(self, name, last_page))
        if len(empty) >= _MOST_KNOWN_EMPTY:
            empty.clear()
        empty.add(name)
        return Series(self, name, {})

    def hold(self, series: Series[Any]) -> None:
        """Take in a series that has got its first row."""
        self.weight += _BYTES_A_SERIES
        self._held[series.name] = series

    def unsaved_pages(self) -> Iterator[tuple[Name, int, Page]]:
        for series in self.unsaved:
            for number in sorted(series.unsaved):
                yield series.name, number, series.page(number)

    def note_saved(self) -> None:
        for series in self.unsaved:
            series.unsaved.clear()
        self.unsaved.clear()

    def lighten(self) -> None:
        """Let go of what the source has. Only the writer may, and once all is saved.

        The series that have no key stay, with their last pages: the parts of an index hold those.
        """
        keyless = {name: series for name, series in self._held.copy().items() if not name[1]}
        for series in keyless.values():
            series.keep_only_the_last_page()
        self._empty = set()  # First, or a reader could take a series that is let go for empty.
        self._held, self.weight = keyless, 0

    def weigh(self, page: Page) -> None:
        for column in page:
            if isinstance(column, array):
                self.weight += column.itemsize * len(column)
            else:
                self.weight += _BYTES_A_TEXT * len(column) + sum(map(len, set(column)))
