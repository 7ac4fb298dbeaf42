"""The sheets of an XLSX workbook, as rows of text."""

from datetime import date
from typing import NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from api.importers.files.grid import Cell, Row, trimmed
from api.importers.files.unpacking import XmlPart, damaged, other_format, unpacked
from domain.base.refusals import Invalid

_ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"  # Both old workbooks and encrypted new ones.


class Worksheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[Row]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND))


def sheets_of(data: bytes, *, with_dates: bool = False) -> list[Worksheet]:
    """The sheets that hold anything. Unless dates are expected, one is a spreadsheet's mistake."""
    if data.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Invalid("bad-roster", "The workbook has a password. Save a copy without one.")
        raise other_format("Excel 97–2003 (.xls)")
    archive, parts = unpacked(data)
    try:
        with CalamineWorkbook.from_filelike(archive) as book:
            sheets = [
                Worksheet(
                    sheet.name,
                    sheet.visible != SheetVisibleEnum.Visible,
                    _rows(book.get_sheet_by_name(sheet.name), parts[sheet.name], with_dates),
                )
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception, and cannot be imported.
        raise damaged() from error
    return [sheet for sheet in sheets if sheet.rows]


def _rows(sheet: CalamineSheet, part: XmlPart, with_dates: bool) -> list[Row]:
    grid: list[list[Cell]] = [[""] * part.width for _ in range(part.height)]
    for line, values in enumerate(sheet.to_python(skip_empty_area=False)):
        grid[line][: len(values)] = (_cell(value, with_dates) for value in values)
    uncomputed = Invalid(
        "bad-roster",
        "The formula has no saved result. Open the workbook in a spreadsheet and save it again.",
    )
    failed = Invalid("bad-roster", "The cell shows an error, such as #REF!. Type its value in.")
    for cells, fault in ((part.uncomputed, uncomputed), (part.errors, failed)):
        for number, place in cells:
            grid[number - 1][place] = fault
    rows = {line: Row(line + 1, cells) for line, cells in enumerate(grid) if any(cells)}
    _spread_merged(sheet, rows, part)
    return list(rows.values())


def _spread_merged(sheet: CalamineSheet, rows: dict[int, Row], part: XmlPart) -> None:
    """A cell merged down several rows, such as their unit, speaks for each of them."""
    room = part.height * part.width
    for (top, place), (bottom, end) in sheet.merged_cell_ranges or ():
        if top in rows and (cell := rows[top].at(place)):
            if end > place and len(rows[top].merged) < len(rows[top].cells):
                rows[top] = rows[top]._replace(merged=(*rows[top].merged, range(place, end + 1)))
            below = range(top + 1, min(bottom + 1, part.height))
            if (room := room - len(below)) < 0:
                raise damaged()  # They overlap.
            for line in below:
                if line in rows:
                    rows[line].cells[place] = cell


def _cell(value: object, with_dates: bool) -> Cell:
    if with_dates and isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str | int | float):
        return trimmed(str(value))
    return Invalid(
        "bad-roster",
        "The spreadsheet has made a date or time of this cell: {value}. "
        "Format the column as text, and type the value again.",
        value=str(value),
    )
