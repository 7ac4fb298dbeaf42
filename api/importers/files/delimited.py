"""The rows of a CSV file, whichever separator it has."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from api.importers.files.grid import (
    MOST_COLUMNS,
    MOST_ROWS,
    MOST_TITLE_ROWS,
    Row,
    out_of_bounds,
    overlong,
    trimmed,
)
from domain.base.refusals import Invalid, TooLarge

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 50_000  # The roster's own CSV has a hero's whole gear in one.
_OPENING = 2**16
_DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # `_rows` has a limit of its own, with a refusal that says so.


def rows_of(text: str, worth: Callable[[list[Row]], tuple[int, ...]]) -> list[Row]:
    """The rows that hold anything. Like Excel, it does not count a `sep=` line.

    `worth` says how good a header the first rows have, since cells are too full of commas to count
    those. It is empty if they have none.
    """
    if declared := _DECLARED.match(text):
        return list(_rows(text[declared.end() :], declared[1]))
    opening = text[:_OPENING]

    def fit(separator: str) -> tuple[int, ...]:
        top: list[Row] = []
        with suppress(Invalid, TooLarge):  # The real reading will say so, if it meets the same.
            for row in islice(_rows(opening, separator), MOST_TITLE_ROWS + 1):
                top.append(row)  # noqa: PERF402 - a list made at once would lose them all.
        return worth(top) or (0, opening.count(separator))

    return list(_rows(text, max(_SEPARATORS, key=fit)))


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text.rstrip("\r\n"), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not "".join(cells).strip():
                continue
            last = next(place for place in reversed(range(len(cells))) if cells[place].strip())
            if number > MOST_ROWS or last >= MOST_COLUMNS:
                raise out_of_bounds(number, last)
            if max(map(len, cells)) > _LONGEST_CELL:
                raise overlong(_LONGEST_CELL)
            yield Row(number, [trimmed(cell) for cell in cells[:MOST_COLUMNS]])
    except csv.Error:
        raise Invalid(
            "bad-roster",
            "Row {row} has a quotation mark that is not closed, or text after the closing one. "
            "Put the whole cell in quotation marks, and double those inside it.",
            row=number + 1,
        ).adding(row=number + 1) from None
