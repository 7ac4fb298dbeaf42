"""What kind of file this is, told from its content alone, and the sheets in it."""

import re
from collections.abc import Collection
from typing import Any

from api.importers import savaged, sides
from api.importers.fields import arms, background, hardiness
from api.importers.files import workbook
from api.importers.files.json_text import OPENING, opens_as_json
from api.importers.files.parts import Part
from api.importers.files.text import text_of
from api.importers.foundry import actors, compendium
from api.importers.reading import Found, RosterFile, require_rows
from api.importers.spreadsheet import rosters
from domain.base.refusals import Invalid, TooLarge
from domain.model.armies import Army
from domain.model.rulebook import NO_RULES_OF_ITS_OWN, Rulebook
from domain.model.sheets import Side, Unit

MOST_SHEETS = 1000
_OPENS_AS_EXPORT = re.compile(r'\s*\{[^\n]*"CampaignFounded\.v\d+"')


def read(
    data: bytes,
    army: Army,
    encoding: str | None = None,
    skip: Collection[int] = (),
    side: Side | None = None,
    units: Collection[Unit] = (),
    book: Rulebook = NO_RULES_OF_ITS_OWN,
) -> RosterFile:
    """The sheets of the rows that are sound and not skipped, and the problems of the others."""
    if data.startswith(b"%PDF-"):
        raise Invalid(
            "bad-roster",
            "This is a PDF. Send a CSV or XLSX file, or the JSON from savaged.us or Foundry.",
        )
    if workbook.is_workbook(data):
        file = rosters.of_workbook(data, army, skip, side, book)
    else:
        text, used, doubts = text_of(data, encoding)
        file = _of_text(text, army, skip, side, book)
        file.encoding, file.warnings = used, [*doubts, *file.warnings]
    _require_few(len(file.characters) + len(file.vehicles))
    sides.take(file, side, units)
    for hero in file.characters:
        arms.fit(hero.fields, file.warnings, book)
        hardiness.fit(hero.fields, file.warnings)
        background.fit(hero.fields, file.warnings)
    for vehicle in file.vehicles:
        arms.fit(vehicle.fields, file.warnings, book, vehicle=True)
    return file


def _of_text(
    text: str, army: Army, skip: Collection[int], side: Side | None, book: Rulebook
) -> RosterFile:
    if _OPENS_AS_EXPORT.match(text[:OPENING]):
        raise Invalid(
            "bad-roster",
            "This is the export of a whole campaign. Import it as a campaign, or send its roster "
            "as CSV.",
        )
    if opens_as_json(text):
        return _sheets_in(compendium.sheets_of(compendium.document_in(text)), skip)
    return rosters.of_text(text, army, skip, side, book)


def _sheets_in(sheets: list[Any], skip: Collection[int]) -> RosterFile:
    _require_few(len(sheets))
    require_rows(skip, len(sheets))
    file = RosterFile("foundry")
    formats: set[str] = set()
    unused: dict[str, None] = {}
    for place, sheet in enumerate(sheets, 1):
        name = sheet.get("name") if isinstance(sheet, dict) else None
        name = name if isinstance(name, str) and name.strip() else f"#{place}"
        if place not in skip:
            with file.problems.at(place, name):
                part = Part(sheet)
                formats.add(_take(part, place, file))
                unused |= dict.fromkeys(part.unused())
        if place in skip or place in file.problems.rows:
            file.left_out.append(Found(place, {"name": name}))
    file.format, file.unused = ", ".join(sorted(formats)) or file.format, list(unused)
    return file


def _take(sheet: Part, place: int, file: RosterFile) -> str:
    """Add one sheet to the file's, and say what format it was in."""
    fields = sheet.value if isinstance(sheet.value, dict) else {}
    if actors.is_document(fields):
        if actors.kind_of(sheet) == "vehicle":
            file.vehicles.append(_found(place, actors.vehicle(sheet, file.warnings)))
        else:
            file.characters.append(_found(place, actors.hero(sheet, file.warnings)))
        if actors.looks_hostile(sheet):
            file.maybe_enemies.add(place)
        return "foundry"
    savaged.refuse_save_file(fields)
    if savaged.is_export(fields):
        file.characters.append(_found(place, savaged.hero(sheet, file.warnings)))
        if savaged.is_from_bestiary(sheet):
            file.maybe_enemies.add(place)
        return "savaged.us"
    raise Invalid(
        "bad-roster",
        "This JSON is neither a savaged.us export nor a Foundry actor. Send one of those, or a "
        "CSV or XLSX file.",
    )


def _found(place: int, fields: dict[str, Any]) -> Found:
    return Found(place, {name: value for name, value in fields.items() if value is not None})


def _require_few(sheets: int) -> None:
    if sheets > MOST_SHEETS:
        raise TooLarge(
            "too-large", "The file has over {most} sheets. Send it in parts.", most=MOST_SHEETS
        )
