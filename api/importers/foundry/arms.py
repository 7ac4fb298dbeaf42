"""A Foundry actor's weapons, and the armour, Parry and Toughness that Foundry would show.

An export does not hold the values that Foundry works out by itself, so they are worked out here.
"""

import re
from typing import Any

from api.importers.fields import arms
from api.importers.fields.arms_cells import notes_apart
from api.importers.files.documents import at, has_value, is_before_swade_3, name_of, number_in
from api.importers.files.parts import Part
from api.importers.foundry.effects import Effects, keys_of
from api.importers.foundry.traits import fields_of, standard_name, type_of

_CARRIED, OFF_HAND, _EQUIPPED = 1, 2, 3  # Of `equipStatus`. The main hand and both hands follow.
_OFF_HAND_PENALTY = -2
# What adds to Parry: the kind of item, its field, and how ready to hand it must be.
_PARRYING = (
    ("shield", "parry", _EQUIPPED),
    ("weapon", "parry", _EQUIPPED),
    ("weapon", "trademark", OFF_HAND),
)
_DECORATION = re.compile(r"\[[^\[\]]*\]|[()]|(?<=\dx)=")  # Of a formula, as in `(2d6x=)[fire]`.


def of_hero(actor: Part, effects: Effects, traits: dict[str, str]) -> dict[str, Any]:
    fields, (parry, toughness) = fields_of(actor), arms.derived(traits)
    old = is_before_swade_3(actor.value)

    def typed(stat: str, field: str) -> int:
        value = whole(fields, "stats", stat, field)
        return effects.lasting(f"system.stats.{stat}.{field}", value) if old else value

    if is_typed(fields, "parry"):
        parry = typed("parry", "value")
    else:
        parry = effects.lasting("system.stats.parry.value", parry + _parrying(actor, effects))
    if is_typed(fields, "toughness"):
        toughness, armor = typed("toughness", "value"), typed("toughness", "armor")
    else:
        worn = [item for item in _held(actor, "armor", OFF_HAND) if _covers_torso(item)]
        toughness += sum(whole(item, "toughness") for item in worn)
        toughness += effects.lasting("system.stats.size", whole(fields, "stats", "size"))
        toughness += typed("toughness", "modifier") if old else 0
        armor = effects.lasting("system.stats.toughness.armor", _layered(worn))
        toughness = max(1, effects.lasting("system.stats.toughness.value", toughness) + armor)
    ticked = bool(actor.taken("flags", "swade", "ambidextrous"))
    off_hand = 0 if effects.flag("flags.swade.ambidextrous", ticked) else _OFF_HAND_PENALTY
    weapons = _weapons(actor, effects, off_hand=off_hand)
    sheet = {"parry": parry, "toughness": toughness, "armor": armor, "weapons": weapons}
    return sheet if parry else sheet | {"fixed_parry": 0}  # Worked out, and so no blank.


def of_vehicle(actor: Part, effects: Effects) -> dict[str, Any]:
    toughness, armor = (
        effects.lasting(f"system.toughness.{field}", whole(fields_of(actor), "toughness", field))
        for field in ("total", "armor")
    )
    # A vehicle has no bonuses of its own here, so its weapons carry them.
    weapons = _weapons(
        actor, effects, to_hit=effects.of_all("attack"), damage=effects.of_all("damage")
    )
    return {"toughness": toughness or None, "armor": armor, "weapons": weapons}


def is_typed(fields: Part, stat: str) -> bool:
    """Whether a stat was typed in, and is not worked out. A 0 was never filled in."""
    automatic = fields.taken("details", f"autoCalc{stat.title()}")
    return not automatic and bool(whole(fields, "stats", stat, "value"))


def whole(holder: Part, *path: str) -> int:
    """A whole number in a field. What is no number stays unused, and counts for nothing."""
    if (number := number_in(at(holder.value, *path))) is not None:
        holder.taken(*path)
    return int(number or 0)


def _items(actor: Part, kind: str) -> list[Part]:
    return [item for item in actor["items"].each() if type_of(item) == kind]


def readiness(item: Part) -> int:
    """How ready to hand an item is. Until SWADE 2 an item was only equipped, or not."""
    fields = fields_of(item)
    if at(fields.value, "equipStatus") is not None:
        return whole(fields, "equipStatus")
    return _EQUIPPED if fields.taken("equipped") else _CARRIED


def _held(actor: Part, kind: str, least: int) -> list[Part]:
    return [fields_of(item) for item in _items(actor, kind) if readiness(item) >= least]


def _covers_torso(armor: Part) -> bool:
    return bool(armor.taken("locations", "torso"))


def _layered(worn: list[Part]) -> int:
    """Layers of armour: the best in full and the next by half, over all natural armour."""
    natural = sum(whole(item, "armor") for item in worn if item.taken("isNaturalArmor"))
    layers = (whole(item, "armor") for item in worn if not item.taken("isNaturalArmor"))
    best, second, *_ = *sorted(layers, reverse=True), 0, 0
    return best + second // 2 + natural


def _parrying(actor: Part, effects: Effects) -> int:
    return sum(
        effects.figure(whole(fields_of(item), field), *keys_of(kind, item.value, field))
        for kind, field, least in _PARRYING
        for item in _items(actor, kind)
        if readiness(item) >= least
    )


def _weapons(
    actor: Part, effects: Effects, *, to_hit: int = 0, damage: int = 0, off_hand: int = 0
) -> list[arms.WrittenWeapon]:
    """An actor's weapons, each with so much more to hit and to its damage.

    Those in hand come first, since an attack uses the first by default.
    """
    skills = {name_of(item.value): standard_name(item.value) for item in _items(actor, "skill")}
    found, piercing = [], effects.of_all("ap")
    for item in sorted(_items(actor, "weapon"), key=lambda item: -readiness(item)):
        weapon, name = _Weapon(item, effects), name_of(item.value)
        if not name or number_in(at(fields_of(item).value, "quantity")) == 0:
            continue
        item.taken("name")
        item.taken("type")
        # SWADE 3.1 renamed `skill` and `skillMod`.
        skill = weapon.text("actions.trait", "actions.skill")
        written = notes_apart(
            arms.WrittenWeapon(
                name,
                weapon.text("damage"),
                skills.get(skill, skill),
                ap=weapon.count("ap"),
                shots=weapon.count("rof"),
                range=fields_of(item).taken("range"),
            )
        )
        bonuses = (
            weapon.text("actions.traitMod", "actions.skillMod"),
            weapon.count("trademark"),
            to_hit + off_hand * (readiness(item) == OFF_HAND),
        )
        more = (weapon.text("actions.dmgMod"), damage)
        sides = weapon.count("bonusDamageDie", usual=6)
        found.append(
            written._replace(
                damage=_DECORATION.sub("", _sum(written.damage, *more)) if written.damage else "",
                ap=_pierces(written.ap, piercing),
                to_hit=_sum(*bonuses),
                raise_die=f"d{sides}" if has_value(sides) else None,
            )
        )
    return found


class _Weapon:
    """A weapon's fields, with the effects that change them."""

    def __init__(self, item: Part, effects: Effects) -> None:
        self._item, self._effects = item, effects

    def text(self, *paths: str) -> str:
        typed = next(filter(None, map(self._typed, paths)), "")
        keys = (key for path in paths for key in keys_of("weapon", self._item.value, path))
        return self._effects.formula(str(typed).strip(), *keys)

    def count(self, path: str, usual: int = 0) -> object:
        """A number. What was typed and is none stays as it is, to be warned of."""
        typed = self._typed(path) or usual
        if (number := number_in(typed)) is None or number % 1:
            return typed
        return self._effects.figure(int(number), *keys_of("weapon", self._item.value, path))

    def _typed(self, path: str) -> object:
        return fields_of(self._item).taken(*path.split("."))


def _sum(*terms: object) -> str:
    first, *others = [str(term) for term in terms if has_value(term)] or [""]
    return first + "".join(term if term[0] in "+-" else f"+{term}" for term in others)


def _pierces(ap: object, more: int) -> object:
    number = number_in(ap or 0)
    return max(0, int(number) + more) if more and number is not None else ap
