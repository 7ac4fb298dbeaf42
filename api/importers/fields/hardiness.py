"""A character's limit of wounds, ignored wounds and bonuses, from any file.

A reader gives `bonuses` as pairs of what each is to and its value. No fault in them costs a sheet.
"""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from api.importers.fields.background import Ability
from api.importers.fields.figures import not_applied
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise
from domain.model.bonuses import read_bonus
from domain.model.definitions import Bonus
from domain.model.limits import MOST_BONUSES, MOST_WOUNDS
from domain.roster.hardiness import wound_limit_by


def wound_limit(given: int | None, edges: Iterable[str], *, wild: bool) -> int:
    """Another program's limit. A 0 was never filled in, and Resilient may not be counted in it."""
    usual = wound_limit_by(edges, wild=wild)
    return min((given or usual) if wild else max(given or 0, usual), MOST_WOUNDS)


def with_hesitant(
    hindrances: list[str], abilities: Iterable[Ability], *, ticked: bool = False
) -> list[str]:
    """The hindrances, with Hesitant among them wherever else the file says it."""
    said = ticked or any(_is_hesitant(ability.name) for ability in abilities)
    lacking = said and not any(map(_is_hesitant, hindrances))
    return [*hindrances, "Hesitant"] if lacking else hindrances


def _is_hesitant(name: str) -> bool:
    return normalise(name.partition("(")[0]) == "hesitant"


def fit(fields: dict[str, Any], warnings: list[Invalid]) -> None:
    """Leave in a character's fields what its command takes, and warn of the rest."""
    if (ignored := fields.get("ignores_wounds", 0)) < 0:
        warnings.append(not_applied(fields["name"], "wounds.ignored", ignored))
    fields["ignores_wounds"] = max(0, min(ignored, MOST_WOUNDS))
    kept: list[dict[str, Any]] = []
    for to, value in fields.pop("bonuses", ()):
        if (bonus := _bonus(to, value)) and len(kept) < MOST_BONUSES:
            kept.append(bonus.model_dump())
        elif value:
            warnings.append(not_applied(fields["name"], excerpt(to), f"{value:+}"))
    fields["bonuses"] = kept


def _bonus(to: str, value: int) -> Bonus | None:
    try:
        return read_bonus(Bonus(to=to, value=value))
    except (Invalid, ValidationError):
        return None
