"""What changes a roll in Foundry's SWADE system, and has no place on a sheet here."""

import re
from collections.abc import Collection, Mapping

from api.importers.fields.figures import Figures
from api.importers.files.documents import at, has_value, is_before_swade_3, name_of, number_in
from api.importers.files.parts import Part
from api.importers.foundry.arms import OFF_HAND, is_typed, readiness
from api.importers.foundry.effects import Effects
from api.importers.foundry.traits import fields_of, type_of
from domain.model.traits import ATTRIBUTES

# Each figure, with the value at which it changes nothing.
_WILD_DIE = {"wild-die.sides": 6}
_OF_A_HERO = {
    "attributes.vigor.unStunBonus": 0,
    "attributes.vigor.bleedOut.modifier": 0,
    "attributes.vigor.bleedOut.ignoreWounds": 0,
    "fatigue.ignored": 0,
    "woundsOrFatigue.ignored": 0,
    "stats.gangUpDamage": 0,
    "details.conviction.active": 0,
}
_OF_A_VEHICLE = {
    "handling": 0,
    "wounds.ignored": 0,
    **{
        f"initiative.has{each}": 0
        for each in ("Hesitant", "Quick", "LevelHeaded", "ImpLevelHeaded")
    },
}
_FLAGS = {
    "flags.swade.ignoreBleedOut": 0,
    "flags.swade.jokerBonus": 2,
    "flags.swade.wildAttackDamage": 2,
}
_OF_A_WEAPON = {"bonusDamageDice": 1, "isHeavyWeapon": 0}
_WORN = {"armor": {"isHeavyArmor": 0}, "shield": {"cover": 0}}
_OF_AN_ACTION = re.compile(r"modifier|override|ap|(skill|trait|dmg)(Mod|Override)")


def of_hero(
    actor: Part,
    effects: Effects,
    figures: Figures,
    *,
    traits: Mapping[str, str],
    edges: Collection[str],
    wild: bool,
) -> None:
    fields = fields_of(actor)
    figures.check(fields, _OF_A_HERO)
    figures.check(actor, _FLAGS | ({} if "Elan" in edges else {"flags.swade.elan": 0}))
    size = int(number_in(at(fields.value, "stats", "size")) or 0)
    figures.size("stats.size", effects.number("system.stats.size", size))
    if not is_typed(fields, "parry"):
        figures.check(fields, {"details.parryBaseSwid": "fighting"})
        if is_before_swade_3(actor.value):
            figures.check(fields, {"stats.parry.modifier": 0})
    if not is_typed(fields, "toughness"):
        figures.check(fields, {"details.toughnessTrait": "vigor"})
    if wild:
        figures.check(fields, {f"attributes.{name}.wild-die.sides": 6 for name in ATTRIBUTES})
    for item in actor["items"].each():
        kind, name = type_of(item), name_of(item.value)
        if kind == "skill" and wild:
            figures.check(fields_of(item), _WILD_DIE, name)
        elif kind == "weapon":
            _of_weapon(item, figures)
            figures.least_strength(fields_of(item).value, traits, name)
        elif kind in _WORN and readiness(item) >= OFF_HAND:
            figures.check(fields_of(item), _WORN[kind], name)
            figures.least_strength(fields_of(item).value, traits, name)


def of_vehicle(actor: Part, figures: Figures) -> None:
    figures.check(fields_of(actor), _OF_A_VEHICLE)
    figures.size("size", at(fields_of(actor).value, "size"))
    for item in actor["items"].each():
        if type_of(item) == "weapon":
            _of_weapon(item, figures)


def _of_weapon(item: Part, figures: Figures) -> None:
    """Check a weapon's figures. Its further actions, such as a charge, are other rolls of it."""
    name = name_of(item.value)
    figures.check(fields_of(item), _OF_A_WEAPON, name)
    actions = at(fields_of(item).value, "actions", "additional")
    for action in actions.values() if isinstance(actions, dict) else ():
        for field, value in action.items() if isinstance(action, dict) else ():
            if _OF_AN_ACTION.fullmatch(field) and has_value(value):
                figures.warn(field, value, f"{name}, {name_of(action)}")
