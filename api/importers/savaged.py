"""A character as savaged.us exports it for other programs."""

from collections.abc import Iterator
from typing import Any

from api.importers.background import counted, names_in
from api.importers.foundry_effects import at, name_of
from api.importers.parts import Part, is_no_skill, power_from, traits_from
from domain.base.refusals import Invalid

_KINDS_OF_GEAR = ("weapons", "armor", "shields", "gear")
_NO_GEAR = ("Unarmed", "(Unarmored)")  # The site lists them for everyone.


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
        "biography": _biography(sheet),
        "hindrances": names_in(_listed(sheet, "hindrances")),
        "gear": counted((item, item) for item in _gear(sheet)),
    }


def _biography(sheet: Part) -> str | None:
    if not isinstance(text := at(sheet.value, "background"), str):
        return None
    sheet["background"].take()
    return text


def _listed(holder: Part, name: str) -> list[Part]:
    """What is of another shape is left unused."""
    return holder[name].each() if isinstance(at(holder.value, name), list) else []


def _gear(holder: Part) -> Iterator[Part]:
    for kind in _KINDS_OF_GEAR:
        for item in _listed(holder, kind):
            if at(item.value, "innate") or name_of(item.value) in _NO_GEAR:
                item.pass_over(name_of(item.value))
                continue
            yield item
            if isinstance(at(item.value, "contains"), dict):
                yield from _gear(item["contains"])
