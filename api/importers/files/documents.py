"""Looking into another program's JSON, whatever its shape, without counting anything as read."""

import re
from typing import Any

from domain.base.text import normalise
from domain.model.built_in import BUILT_IN_EDGES
from domain.model.traits import EDGES

_NUMBER = re.compile(r"[+-]?([0-9]{1,9}(\.[0-9]*)?|\.[0-9]+)")
_IMPROVED = re.compile(r"imp(?:roved)? (.+)|(.+?),? \(?imp(?:roved)?\)?")


def at(value: object, *names: str) -> Any:
    """What lies at a path, or None if anything on the way is of another shape."""
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def name_of(document: object) -> str:
    """The name of an item or an effect. Until Foundry 11 an effect's name was its label."""
    name = at(document, "name") or at(document, "label")
    return " ".join(name.split()) if isinstance(name, str) else ""


def number_in(value: object) -> float | None:
    text = str(value).strip()
    return float(text) if _NUMBER.fullmatch(text) else None


def has_value(value: object) -> bool:
    """Whether anything in a value is filled in. An export has every field, mostly 0 or blank."""
    if isinstance(value, dict | list):
        return any(map(has_value, value.values() if isinstance(value, dict) else value))
    return bool(value) and bool(str(value).strip()) and number_in(value) != 0


def is_before_swade_3(actor: object) -> bool:
    """Until SWADE 3 an item's effects were copied to the actor, and the copies counted."""
    version = at(actor, "flags", "exportSource", "systemVersion")
    version = at(actor, "_stats", "systemVersion") or version
    return at(actor, "system") is None or bool(re.match(r"v?[012]\.", str(version)))


def applied_edge(item: object) -> str | None:
    """The edge that Wardiary applies for an edge or a special ability, if there is one.

    A translated one keeps its English id.
    """
    if normalise(str(at(item, "type"))) not in ("edge", "ability"):
        return None
    spellings = (name_of(item), str(at(item, "system", "swid")))
    return next(filter(None, map(as_applied, spellings)), None)


def as_applied(name: str) -> str | None:
    """Compendiums write `Level Headed (Imp)`, `Imp. Level Headed` and more."""
    if match := _IMPROVED.fullmatch(normalise(name[:100])):
        name = f"Improved {match[1] or match[2]}"
    found = EDGES.find(name)
    return found if found in BUILT_IN_EDGES else None
