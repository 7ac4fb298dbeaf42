"""A file's sheets as drafts, each of which must be playable by itself."""

from typing import Any

from api.importers.reading import Found, RosterFile
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt
from domain.model.state import State


def make_each_playable_alone(file: RosterFile, state: State) -> None:
    """Whoever may be an enemy is drafted as one, so that playing them shows no biography."""
    public = []
    for place, (row, fields) in enumerate(file.characters):
        sheet = _on_its_own(fields, file, state)
        if row in file.maybe_enemies and "side" not in sheet:
            sheet = {k: v for k, v in sheet.items() if k not in ("rank", "medals")} | {
                "side": "enemy"
            }
        if "side" not in sheet and sheet.get("biography"):
            public.append(excerpt(sheet["name"]))
        file.characters[place] = Found(row, sheet)
    if public:
        file.warnings.append(
            Invalid(
                "bad-roster",
                "These are drafted as allies, so bringing them in shows their biographies to the "
                "table: {names}. For enemies, choose the Side.",
                names=Listed(public),
            )
        )


def _on_its_own(fields: dict[str, Any], file: RosterFile, state: State) -> dict[str, Any]:
    """Without the unit and the bonds that name what is not on the roster."""
    sheet = {name: value for name, value in fields.items() if name not in ("unit", "bonds")}
    unit = state.called(fields["unit"]) if fields.get("unit") else None
    bonds = {name: state.called(name) for name in fields.get("bonds", ())}
    if unit:
        sheet["unit"] = unit.id
    if any(bonds.values()):
        sheet["bonds"] = {other.id: fields["bonds"][name] for name, other in bonds.items() if other}
    lost = [name for name, other in bonds.items() if not other]
    for name in [fields["unit"], *lost] if fields.get("unit") and not unit else lost:
        file.warnings.append(
            Invalid(
                "bad-roster",
                "{other} is not on the roster, so the draft of {name} leaves it out.",
                name=excerpt(fields["name"]),
                other=excerpt(name),
            )
        )
    return sheet
