"""The wounds that a Foundry actor ignores, and its bonuses, beyond what its edges give here."""

from collections.abc import Collection
from typing import Any

from api.importers.files.documents import at
from api.importers.files.parts import Part
from api.importers.foundry.arms import whole
from api.importers.foundry.effects import Effects
from api.importers.foundry.traits import fields_of, standard_name, type_of
from domain.model.traits import ATTRIBUTES, trait_key
from domain.rolls.trait_rolls import WOUNDS_IGNORED

_GLOBAL = {
    "trait": "traits",
    "attack": "attacks",
    "damage": "damage",
    "targetAttack": "attacks_against",
}


def of_hero(
    actor: Part, effects: Effects, traits: Collection[str], edges: Collection[str]
) -> dict[str, Any]:
    def beyond(path: str, by_edges: dict[str, int]) -> int:
        typed = whole(fields_of(actor), *path.split("."))
        by_edge = max((by_edges.get(edge, 0) for edge in edges), default=0)
        return effects.beyond_edge(f"system.{path}", typed, by_edge)

    bonuses = {to: effects.of_all(rolls) for rolls, to in _GLOBAL.items()}
    bonuses["soak"] = beyond("attributes.vigor.soakBonus", {"Iron Jaw": 2})
    bonuses["recovery"] = beyond("attributes.spirit.unShakeBonus", {"Combat Reflexes": 2})
    for attribute in ATTRIBUTES:
        if value := effects.of_all(attribute):
            linked = (skill for skill in _skills_under(attribute, actor) if skill in traits)
            bonuses |= dict.fromkeys((attribute, *linked), value)
    ignored = beyond("wounds.ignored", WOUNDS_IGNORED)
    return {"ignores_wounds": ignored, "bonuses": list(bonuses.items())}


def _skills_under(attribute: str, actor: Part) -> list[str]:
    return [
        trait_key(standard_name(item.value))
        for item in actor["items"].each()
        if type_of(item) == "skill" and at(fields_of(item).value, "attribute") == attribute
    ]
