"""A character as savaged.us exports it for other programs."""

from typing import Any

from api.importers.parts import Part, is_no_skill, power_from, traits_from
from domain.base.refusals import Invalid


def is_export(sheet: dict[str, Any]) -> bool:
    return isinstance(sheet.get("attributes"), list) and "skills" in sheet


def refuse_save_file(sheet: dict[str, Any]) -> None:
    """The site's own save has numbers for edges and skills, which only the site can look up."""
    edges = sheet.get("edges")
    numbered = isinstance(edges, list) and any(type(edge) is int for edge in edges)
    if numbered or "attribute_assignments" in sheet:
        raise Invalid(
            "bad-roster",
            "This is a savaged.us save file, which has numbers in place of names. On savaged.us, "
            "take the character's Generic JSON export, which spells out skills and edges.",
        )


def hero(sheet: Part) -> dict[str, Any]:
    """Its `rank` is experience, and a trait's `mod` repeats or contradicts its `value`."""
    dice = []
    for trait in (*sheet["attributes"].each(), *sheet["skills"].each()):
        name = trait["name"].text()
        if is_no_skill(name):
            trait.pass_over(name)
        else:
            dice.append((name, trait["value"].text()))
    return {
        "name": sheet["name"].text(),
        "traits": traits_from(dice),
        "edges": [edge["name"].text() for edge in sheet["edges"].each()],
        "bennies": sheet["bennies"].number(),
        "starting_bennies": sheet["benniesMax"].number(),
        "wounds": sheet["wounds"].number(),
        "fatigue": sheet["fatigue"].number(),
        **power_from(sheet["abs"].each(), "powerPointsCurrent", "powerPointsMax"),
    }
