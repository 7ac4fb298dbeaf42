"""The column of names in a table that has no heading which is known to be for them."""

import re
from collections.abc import Sequence

from api.importers.files.grid import MOST_TITLE_ROWS, Row, in_row, letters
from api.importers.spreadsheet.columns import (
    find_header,
    meaning,
    recognised,
    whose_name,
)
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt

_SOMEONE_ELSE = re.compile(
    r"\b(?:player|user|real|gm|nick|campaign|weapon|vehicle|item|игрока|оружия|שחקן|נשק)"
)


def with_name_heading(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows, with a heading such as "Squad Member Name" made "Name" if they have no better."""
    known = find_header(rows)
    best = _worth(rows[known]) if known is not None else (0, False)
    header = None
    # Under a header of several cells there are only heroes, whatever their names end in.
    for row in rows[: known if best[1] else MOST_TITLE_ROWS + 1]:
        places = _candidates(row)
        if places and (worth := _worth(_renamed(row, places[0]))) > best:
            best, header = worth, row
    if header is None:
        return rows
    place, *others = _candidates(header)
    if others:
        labels = (f"{letters(n)} ({excerpt(header.texts()[n])})" for n in (place, *others))
        cause = Invalid(
            "bad-roster",
            "The heroes' names could be in any of these columns: {columns}. Head the right one "
            "Name.",
            columns=Listed(labels),
        )
        raise in_row(header.number, cause)
    # A printed roster repeats its header on each page.
    return [_renamed(row, place) if row.at(place) == header.at(place) else row for row in rows]


def _candidates(row: Row) -> list[int]:
    """The columns that could hold the names. A player's or a weapon's name is the last resort."""
    if recognised(row):
        return []
    owners = {n: whose_name(text) for n, text in row.texts().items() if not meaning(text)}
    places = [n for n, whose in owners.items() if whose]
    return [n for n in places if not _SOMEONE_ELSE.search(owners[n])] or places


def _worth(row: Row) -> tuple[int, bool]:
    """How good a header the row makes. A cell that stands alone may be a title."""
    return recognised(row), len(row.texts()) > 1


def _renamed(row: Row, place: int) -> Row:
    return row._replace(cells=[*row.cells[:place], "Name", *row.cells[place + 1 :]])
