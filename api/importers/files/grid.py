"""Rows of cells, whatever kind of file they came from, and how many of them a table may have."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.base.refusals import Invalid, Refusal, TooLarge

MOST_ROWS = 2000
MOST_COLUMNS = 200
MOST_TITLE_ROWS = 30  # Above the header.
LONGEST_CELL = 10_000

# A cell that holds no usable text is a refusal in waiting: it matters only if its column is read.
Cell = str | Invalid


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    merged: Sequence[range] = ()  # The places of each of its cells that spans columns.

    def at(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else ""

    def texts(self) -> dict[int, str]:
        """The cells that hold text, by their place."""
        return {n: cell for n, cell in enumerate(self.cells) if cell and isinstance(cell, str)}


def letters(place: int) -> str:
    """A column's letters, from its place: A is 0."""
    before, last = divmod(place, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def trimmed(text: str) -> str:
    """The text without the spaces and unseen marks that gather at the ends of a cell."""
    return text.strip().strip("\u200b\u200e\u200f\u202a\u202b\u202c\ufeff").strip()


def in_row(row: int, cause: Refusal) -> Invalid:
    return Invalid(cause.problem, "Row {row}: {cause}", row=row, cause=cause).adding(row=row)


def in_cell(row: int, column: str, cause: Refusal) -> Invalid:
    return Invalid(
        cause.problem, "Row {row}, column {column}: {cause}", row=row, column=column, cause=cause
    ).adding(**cause.facts, row=row, column=column)


def out_of_bounds(row: int, place: int) -> TooLarge:
    return TooLarge(
        "too-large",
        "Cell {cell} is filled, but a table has at most {rows} rows and {columns} columns. "
        "Clear what lies beyond them.",
        cell=f"{letters(place)}{row}",
        rows=MOST_ROWS,
        columns=MOST_COLUMNS,
    )


def overlong(most: int = LONGEST_CELL) -> TooLarge:
    return TooLarge("too-large", "A cell holds more than {most} characters. Shorten it.", most=most)
