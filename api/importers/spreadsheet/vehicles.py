"""The table of vehicles that `GET /vehicles?format=csv` gives."""

from collections.abc import Sequence
from typing import Any

from api.importers.fields import arms_cells, cells
from api.importers.files.grid import Row, in_cell, letters
from api.importers.reading import Found, RosterFile
from domain.base.refusals import Invalid
from domain.base.text import excerpt

_TELLTALE = "wrecked_at"
_NUMBERS = ("wounds", "wrecked_at", "armor", "toughness", "fixed_toughness")
_READ = ("id", "name", "status", "side", "strength", "weapons", *_NUMBERS)
_WORKED_OUT = ("parry",)


def is_header(row: Row) -> bool:
    return {"name", _TELLTALE} <= set(row.texts().values())


def read(format: str, header: Row, body: Sequence[Row]) -> RosterFile:
    """A crew is not read, since its heroes are not in the file."""
    file, headings = RosterFile(format), header.texts()
    columns = {place: heading for place, heading in headings.items() if heading in _READ}
    for row in filter(Row.texts, body):
        try:
            file.vehicles.append(Found(row.number, _vehicle(row, columns)))
        except Invalid as fault:
            file.problems.add(fault)
    file.unused = [
        excerpt(heading)
        for place, heading in headings.items()
        if heading not in (*_READ, *_WORKED_OUT) and any(row.at(place) for row in body)
    ]
    return file


def _vehicle(row: Row, columns: dict[int, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": ""}
    for place, field in columns.items():
        try:
            if isinstance(cell := row.at(place), Invalid):
                raise cell
            if cell:
                fields[field] = _value(field, cells.unguarded(cell))
        except Invalid as fault:
            raise in_cell(row.number, f"{letters(place)} ({field})", fault) from None
    if fields.get("status") != "destroyed":  # Any other follows from the wounds.
        fields.pop("status", None)
    return fields


def _value(field: str, text: str) -> object:
    if field in _NUMBERS:
        return cells.number(text, "vehicle")
    if field != "weapons":
        return cells.line(text)
    if (exported := arms_cells.exported_weapons(text)) is not None:
        return exported
    return [arms_cells.WeaponText(each, ()).written for each in arms_cells.listed_weapons(text)]
