"""A roster kept as a table: a header, and under it a row for each hero."""

from collections.abc import Collection, Sequence

from api.importers.fields import cells
from api.importers.files import delimited, workbook
from api.importers.files.grid import Row
from api.importers.past.columns import of_past_missions, unmistakable_header
from api.importers.reading import RosterFile, require_rows
from api.importers.spreadsheet import vehicles
from api.importers.spreadsheet.columns import find_header, meaning, recognised
from api.importers.spreadsheet.heroes import HeroTable, quoted
from api.importers.spreadsheet.name_column import with_name_heading
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt
from domain.model.armies import Army
from domain.model.rulebook import Rulebook
from domain.model.sheets import Side

_OF_MISSIONS_TOO = {"id", "name", "medals", "rank", "status", "unit", "biography"}


def of_text(
    text: str, army: Army, skip: Collection[int], side: Side | None, book: Rulebook
) -> RosterFile:
    return _table("csv", delimited.rows_of(text, _worth), army, skip, side, book)


def _worth(top: list[Row]) -> tuple[int, ...]:
    try:
        named = with_name_heading(top)
    except Invalid:  # Two headings could be the name's, which is still a header.
        return 1, False, 2
    if (place := find_header(named)) is None:
        return ()
    width = len(named[place].cells)
    # Under a wrong separator, any piece of the header may happen to end in "name".
    return recognised(named[place]), named == top and width > 1, width


def of_workbook(
    data: bytes, army: Army, skip: Collection[int], side: Side | None, book: Rulebook
) -> RosterFile:
    sheets = workbook.sheets_of(data)
    chosen = _only_roster(sheets)
    roster = _table("xlsx", chosen.rows, army, skip, side, book)
    roster.unused += [f"[{excerpt(sheet.name)}]" for sheet in sheets if sheet is not chosen]
    return roster


def _only_roster(sheets: Sequence[workbook.Worksheet]) -> workbook.Worksheet:
    sheets = [sheet for sheet in sheets if not _is_of_missions(sheet.rows)] or sheets[:1]
    if sheets and _is_of_missions(sheets[0].rows):
        raise of_past_missions()
    rosters = [sheet for sheet in sheets if find_header(sheet.rows) is not None]
    # Beside a plain roster, a sheet headed "Item Name" is none.
    rosters = rosters or [s for s in sheets if find_header(with_name_heading(s.rows)) is not None]
    if not rosters:
        raise _no_header(sheets[0].rows if sheets else [])
    if hidden := next((sheet for sheet in rosters if sheet.hidden), None):
        raise Invalid(
            "bad-roster",
            'The hidden sheet "{name}" holds a roster. Unhide it, and keep only the sheet to read.',
            name=excerpt(hidden.name),
        )
    if len(rosters) > 1:
        raise Invalid(
            "bad-roster",
            "Several sheets hold a roster: {names}. Keep one, or save each as a file of its own.",
            names=Listed(excerpt(sheet.name) for sheet in rosters),
        )
    return rosters[0]


def _table(
    format: str,
    whole: Sequence[Row],
    army: Army,
    skip: Collection[int],
    side: Side | None,
    book: Rulebook,
) -> RosterFile:
    if _is_of_missions(whole):
        raise of_past_missions()
    whole = with_name_heading(whole)
    if (first := find_header(whole)) is not None and whole[first].number in skip:
        raise Invalid(
            "bad-roster",
            "Row {row} holds the headings, and cannot be left out.",
            row=whole[first].number,
        )
    rows = [row for row in whole if row.number not in skip]
    place = find_header(rows)
    if place is None:
        raise _no_header(rows)
    require_rows(skip, whole[-1].number)
    if vehicles.is_header(rows[place]):
        return vehicles.read(format, rows[place], rows[place + 1 :])
    table = HeroTable(format, rows[place], rows[place + 1 :], army, side, book)
    roster = table.read()
    roster.unused += map(quoted, rows[:place])
    left_out = roster.problems.rows.union(skip)
    roster.left_out = [table.identified(row) for row in whole if row.number in left_out]
    return roster


def _is_of_missions(rows: Sequence[Row]) -> bool:
    """A roster may have a column for a hero's title or mission too, among its ranks and traits."""
    header = unmistakable_header(rows)
    meanings = map(meaning, header.texts().values()) if header else None
    return meanings is not None and all(each.field in _OF_MISSIONS_TOO for each in meanings if each)


def _no_header(rows: Sequence[Row]) -> Invalid:
    if not rows:
        return Invalid("bad-roster", "The file is empty. Choose one with a row for each hero.")
    # Headings whose letters were lost in saving are refused for that.
    opening = ", ".join(map(cells.line, rows[0].texts().values()))
    return Invalid(
        "bad-roster",
        'No header was found: the file starts with "{text}". Above the heroes, put a row of '
        "headings with one called Name, שם or Имя.",
        text=excerpt(opening),
    )
