"""Whose side a file's sheets are on, and what of an enemy the players must not read."""

from collections.abc import Iterable

from api.importers.reading import Found, RosterFile
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt, normalise, numbered
from domain.model.sheets import Side, Unit


def take(file: RosterFile, side: Side | None, units: Iterable[Unit]) -> None:
    """Settle each sheet's side. A side that is given for the whole file wins over the sheet's."""
    for sheets in (file.characters, file.vehicles):
        for sheet in sheets if side else ():
            sheet.fields["side"] = side
        _tell_enemies_apart(sheets, file)
    _suspect_members_of_enemy_units(file, units)


def _suspect_members_of_enemy_units(file: RosterFile, units: Iterable[Unit]) -> None:
    """The campaign's units, and those in which the file puts an enemy."""
    members = [(row, fields) for row, fields in file.characters if fields.get("unit")]
    names = [name for unit in units if unit.side == "enemy" for name in (unit.id, unit.name)]
    names += [fields["unit"] for _, fields in members if fields.get("side") == "enemy"]
    theirs = set(map(normalise, names))
    file.maybe_enemies |= {row for row, fields in members if normalise(fields["unit"]) in theirs}


def withhold_biographies(file: RosterFile) -> None:
    """An enemy's biography holds the GM's secrets, and so goes to the GM's notes, not the log."""
    enemies: list[str] = []
    unsure: list[str] = []
    for row, fields in file.characters:
        side = fields.get("side")
        hidden = side == "enemy" or (not side and row in file.maybe_enemies)
        if hidden and (biography := fields.pop("biography", "").strip()):
            file.private_notes[row] = biography
            (enemies if side else unsure).append(excerpt(fields["name"]))
    if enemies:
        file.warnings.append(
            Invalid(
                "bad-roster",
                "Every player can read a sheet, so an enemy's biography goes to the GM's notes: "
                "{names}.",
                names=Listed(enemies),
            )
        )
    if unsure:
        file.warnings.append(
            Invalid(
                "bad-roster",
                "Every player can read a sheet, so the biography of anyone who may be an enemy "
                "goes to the GM's notes: {names}. They would join the party. Choose the Side and "
                "preview again.",
                names=Listed(unsure),
            )
        )


def _tell_enemies_apart(sheets: list[Found], file: RosterFile) -> None:
    """Rows that are left out count too, so that leaving one out renames no other."""
    enemies = [s for s in sheets if s.fields.get("side") == "enemy" and not s.fields.get("id")]
    rows = sorted([*enemies, *file.left_out], key=lambda sheet: sheet.row)
    others = [s.fields["name"] for s in sheets if s.fields.get("side") != "enemy"]
    names = numbered([sheet.fields["name"] for sheet in rows], taken=others)
    renamed = {sheet.row: name for sheet, name in zip(rows, names, strict=True)}
    for row, fields in enemies:
        if renamed[row] != fields["name"]:
            file.warnings.append(
                Invalid(
                    "bad-roster",
                    "The file has {name} more than once. The one in row {row} is called {other}.",
                    name=excerpt(fields["name"]),
                    row=row,
                    other=excerpt(renamed[row]),
                )
            )
            fields["name"] = renamed[row]
