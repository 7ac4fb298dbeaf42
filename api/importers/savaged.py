"""A character as savaged.us exports it for other programs."""

from collections.abc import Iterator
from typing import Any

from api.importers.fields.arms import WrittenWeapon
from api.importers.fields.arms_cells import notes_apart
from api.importers.fields.background import Ability, counted, names_in
from api.importers.fields.figures import Figures
from api.importers.fields.hardiness import with_hesitant, wound_limit
from api.importers.files.documents import as_applied, at, name_of, number_in
from api.importers.files.parts import Part, is_no_skill, power_from, traits_from
from domain.base.refusals import Invalid
from domain.model.limits import MOST_WOUNDS

_KINDS_OF_GEAR = ("weapons", "armor", "shields", "gear")
_NO_GEAR = ("Unarmed", "(Unarmored)")  # The site lists them for everyone.
_USUAL_WOUNDS_BASE = 3
# Figures that change a roll and have no place here, each with the value that changes nothing.
_OF_A_HERO = {"heavyArmor": 0, "fatigueMax": 2}
_OF_A_PROFILE = {
    "additionalDamage": 0,
    "ap_vs_rigid_armor_only": 0,
    "heavy_weapon": 0,
}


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


def is_from_bestiary(sheet: Part) -> bool:
    return at(sheet.value, "playerCharacter") is False


def hero(sheet: Part, warnings: list[Invalid]) -> dict[str, Any]:
    """An export's hero. Its `rank` is experience; a trait's `mod` repeats or belies its `value`."""
    dice = []
    for trait in (*sheet["attributes"].each(), *sheet["skills"].each()):
        name = trait["name"].text()
        if is_no_skill(name):
            trait.pass_over(name)
        else:
            dice.append((name, trait["value"].text()))
    edges = [edge["name"].text() for edge in sheet["edges"].each()]
    special = [_ability(item) for item in _listed(sheet, "abilities")]
    powers = [_ability(item) for each in _listed(sheet, "abs") for item in _listed(each, "powers")]
    edges = [as_applied(edge) or edge for edge in edges]
    edges += filter(None, (as_applied(ability.name) for ability in special))
    wild = sheet.taken("wildcard") is not False
    traits = traits_from(dice)
    _warn_of_figures(sheet, traits, Figures(sheet["name"].text(), warnings))
    return {
        "name": sheet["name"].text(),
        "wild_card": wild,
        "traits": traits,
        "edges": list(dict.fromkeys(edges)),
        "wound_limit": wound_limit(_most_wounds(sheet, wild=wild), edges, wild=wild),
        "bonuses": list(_bonuses(sheet)),
        "bennies": sheet["bennies"].number() if wild else None,
        "starting_bennies": sheet["benniesMax"].number() if wild else None,
        "wounds": sheet["wounds"].number(),
        "fatigue": sheet["fatigue"].number(),
        **power_from(sheet["abs"].each(), "powerPointsCurrent", "powerPointsMax"),
        "biography": _biography(sheet),
        "abilities": [*special, *powers],
        "hindrances": with_hesitant(names_in(_listed(sheet, "hindrances")), special),
        "gear": counted((item, item) for item in _gear(sheet)),
        "parry": _whole(sheet, "parryTotal"),
        "toughness": _whole(sheet, "toughnessTotal"),
        "armor": _whole(sheet, "armorValue"),
        "weapons": list(_weapons(sheet)),
    }


def _ability(item: Part) -> Ability:
    item.taken("name")
    said = (item.taken(field) for field in ("note", "summary", "description", "customDescription"))
    text = " ".join(dict.fromkeys(each.strip() for each in said if isinstance(each, str) and each))
    details = [*map(item.taken, ("range", "duration", "damage", "trappings"))]
    return Ability(name_of(item.value), text, item.taken("powerPoints"), details)


def _most_wounds(sheet: Part, *, wild: bool) -> int:
    """An Extra takes only what Size and abilities add to the site's base."""
    most = max(_whole(sheet, "woundsMax") or 0, 0)
    base = _whole(sheet, "woundsBase")
    return most if wild else most - (_USUAL_WOUNDS_BASE if base is None else base)


def _bonuses(sheet: Part) -> Iterator[tuple[str, int]]:
    """The site leaves the bonus of a language or a field of knowledge out of its `value`."""
    for skill in sheet["skills"].each():
        name = name_of(skill.value)
        if "(" in name and not is_no_skill(name) and skill["value"].text().isalnum():
            yield name, _whole(skill, "mod") or 0


def _warn_of_figures(sheet: Part, traits: dict[str, str], figures: Figures) -> None:
    figures.check(sheet, _OF_A_HERO)
    figures.size("size", at(sheet.value, "size"))
    if (number_in(most := at(sheet.value, "woundsMax")) or 0) > MOST_WOUNDS:
        figures.warn("woundsMax", most)
    for item in _listed(sheet, "weapons"):
        name, usual = name_of(item.value), _usual_profile(item)
        figures.least_strength(item.value, traits, name)
        for profile in _listed(item, "profiles"):
            of = ", ".join(dict.fromkeys(filter(None, (name, name_of(profile.value)))))
            figures.check(profile, _OF_A_PROFILE, of)
            if profile is not usual:
                figures.check(profile, {"toHitMod": 0}, of)
            for field in ("damage", "ap"):  # Of another way to use it, such as a thrown spear's.
                if (value := at(profile.value, field)) not in (None, "", at(item.value, field)):
                    figures.warn(field, value, of)


def _whole(sheet: Part, name: str) -> int | None:
    if (number := number_in(at(sheet.value, name))) is None:
        return None
    sheet[name].take()
    return int(number)


def _weapons(sheet: Part) -> Iterator[WrittenWeapon]:
    """A sheet's weapons, the equipped ones first. A weapon's `shots` there are its magazine."""
    for item in sorted(_listed(sheet, "weapons"), key=lambda item: not at(item.value, "equipped")):
        name = name_of(item.value)
        if _is_anyones(item) or not name or number_in(at(item.value, "quantity")) == 0:
            continue
        profile = _usual_profile(item)
        skill = str(profile.taken("skillName") or "")
        innate = item.taken("innate")  # Claws are no gear, and the site has them as Shooting.
        written = WrittenWeapon(
            str(item.taken("name")),
            item.taken("damage"),
            None if innate else skill,
            ap=item.taken("ap"),
            shots=item.taken("rof"),
            range=item.taken("range"),
            whole=name if innate else "",
            to_hit=profile.taken("toHitMod"),
        )
        yield notes_apart(written)


def _usual_profile(item: Part) -> Part:
    """Of the ways to use a weapon, the first that does the weapon's own damage."""
    damage = at(item.value, "damage")
    same = (each for each in _listed(item, "profiles") if at(each.value, "damage") == damage)
    return next(same, Part(None))


def _is_anyones(item: Part) -> bool:
    """Whether a weapon is the bare hands that anyone has. A martial artist's are not."""
    damage = str(at(item.value, "damage") or "Str")
    bonus = number_in(at(_usual_profile(item).value, "toHitMod"))
    return name_of(item.value) in _NO_GEAR and damage.lower() == "str" and not bonus


def _biography(sheet: Part) -> str | None:
    if not isinstance(text := at(sheet.value, "background"), str):
        return None
    sheet["background"].take()
    return text


def _listed(holder: Part, name: str) -> list[Part]:
    """The items of a list in the export. A field of another shape is left unused."""
    return holder[name].each() if isinstance(at(holder.value, name), list) else []


def _gear(holder: Part) -> Iterator[Part]:
    for kind in _KINDS_OF_GEAR:
        for item in _listed(holder, kind):
            if at(item.value, "innate") or name_of(item.value) in _NO_GEAR:
                if kind != "weapons" or _is_anyones(item):
                    item.pass_over(name_of(item.value))
                continue
            yield item
            if isinstance(at(item.value, "contains"), dict):
                yield from _gear(item["contains"])
