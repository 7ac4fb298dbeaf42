"""A Foundry actor's attributes, skills and edges. No oddity in one of them costs the actor."""

from api.importers.files.documents import applied_edge, at, name_of
from api.importers.files.parts import Part, is_no_skill
from api.importers.foundry.effects import Effects, TraitDie
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise
from domain.model.traits import ATTRIBUTES, SKILLS, TRAITS, Die, trait_key

BACKGROUND_ITEMS = ("hindrance", "weapon", "armor", "shield", "gear", "consumable")
ABILITIES = ("ability", "power")
_MOST_SKILLS = 400  # Each change is applied to every skill of its name.
_LONGEST_NAME = 100
_GREATEST_BONUS = 20
_UNSET = TraitDie(4, 0)  # What Foundry fills in.


def fields_of(document: Part) -> Part:
    """An actor's or an item's fields. Foundry 10 renamed them from `data` to `system`."""
    return document["system" if "system" in document.names() else "data"]


def type_of(item: Part) -> str:
    return normalise(str(at(item.value, "type") or ""))


def traits_and_edges(
    actor: Part, effects: Effects, warnings: list[Invalid]
) -> tuple[dict[str, str], list[str]]:
    traits, edges, skills = _Traits(excerpt(name_of(actor.value)), warnings), [], 0
    for name in ATTRIBUTES:
        typed = traits.typed(name, fields_of(actor)["attributes"][name])
        traits.put(name, effects.attribute(name, typed))
    for item in actor["items"].each():
        name, kind = name_of(item.value), type_of(item)
        unskilled = is_no_skill(name) or at(item.value, "system", "swid") == "unskilled-attempt"
        if kind == "skill" and (skills := skills + 1) > _MOST_SKILLS:
            raise Invalid(
                "bad-roster", "It has over {most} skills. Remove some.", most=_MOST_SKILLS
            )
        if kind == "skill" and unskilled:
            effects.skill(item.value, _UNSET)
        if kind == "ability" and (edge := applied_edge(item.value)):
            edges.append(edge)
        if kind in (*BACKGROUND_ITEMS, *ABILITIES):
            continue
        if kind not in ("edge", "skill", "") or (kind == "skill" and unskilled):
            item.pass_over(f"{name} ({kind})".strip())
        elif not (kind and _is_name(name)) or (kind == "skill" and trait_key(name) in ATTRIBUTES):
            item.pass_over(name)
            traits.left_out(item, name)
        else:
            item["name"].take()
            item["type"].take()
            if kind == "edge":
                edges.append(applied_edge(item.value) or name)
            else:
                die = effects.skill(item.value, traits.typed(name, fields_of(item)))
                traits.put(standard_name(item.value), die)
    return {name: str(die) for name, die in traits.dice.items()}, edges


def strength_of(vehicle: Part, effects: Effects, warnings: list[Invalid]) -> str | None:
    """A vehicle's Strength counts only where it is enabled."""
    fields = fields_of(vehicle)
    enabled = fields.taken("attributes", "strength", "enabled") is True
    if not effects.flag("system.attributes.strength.enabled", enabled):
        return None
    traits = _Traits(excerpt(name_of(vehicle.value)), warnings)
    typed = traits.typed("strength", fields["attributes"]["strength"])
    traits.put("strength", effects.attribute("strength", typed))
    return str(traits.dice["strength"])


def standard_name(item: object) -> str:
    """A skill's name: the English id if it is translated, but its own if it has a speciality."""
    name = name_of(item)
    standard = not TRAITS.find(name) and "(" not in name and at(item, "system", "swid")
    found = TRAITS.find(standard) if isinstance(standard, str) else None
    return found if found in SKILLS and found not in ("language", "knowledge") else name


def _is_name(name: str) -> bool:
    # Marks of direction are no fault in a name, though they do not print.
    controls = any(sign < " " or "\x7f" <= sign <= "\x9f" for sign in name)
    return bool(normalise(name)) and len(name) <= _LONGEST_NAME and not controls


class _Traits:
    def __init__(self, hero: str, warnings: list[Invalid]) -> None:
        self.dice: dict[str, Die] = {}
        self._hero, self._warnings = hero, warnings

    def typed(self, name: str, trait: Part) -> TraitDie:
        sides, modifier = (_whole(trait, field) for field in TraitDie._fields)
        if sides is None or (modifier is None and at(trait.value, "die", "modifier")):
            self._warnings.append(
                Invalid(
                    "bad-roster",
                    "{name}: the die of {skill} cannot be read in full. Check the sheet.",
                    name=self._hero,
                    skill=name,
                )
            )
        return TraitDie(_UNSET.sides if sides is None else sides, modifier or 0)

    def put(self, name: str, shown: TraitDie) -> None:
        die = self._bounded(name, *shown)
        if (other := self.dice.setdefault(trait_key(name), die)) != die:
            best = max(other, die, key=lambda die: (die.sides + 2 * die.bonus, die.sides))
            self.dice[trait_key(name)] = best
            self._warnings.append(
                Invalid(
                    "bad-roster",
                    "{name} has {skill} twice. The better one is kept: {die}.",
                    name=self._hero,
                    skill=name,
                    die=str(best),
                )
            )

    def left_out(self, item: Part, name: str) -> None:
        self._warnings.append(
            Invalid(
                "bad-roster",
                "{name}: the item {item} is left out, since its name or type cannot be used.",
                name=self._hero,
                item=excerpt(name) or item.path,
            )
        )

    def _bounded(self, name: str, sides: int, modifier: int) -> Die:
        """As in SWADE, nothing is below a d4 but a flat 1, and two sides past 12 are +1."""
        bonus = modifier - 3 if sides == 1 else modifier + max(0, sides - 12) // 2
        die = Die(
            max(4, min(sides - sides % 2, 12)), max(-_GREATEST_BONUS, min(bonus, _GREATEST_BONUS))
        )
        if sides == 1 or (sides > 4 and sides % 2) or die.bonus != bonus:
            self._warnings.append(
                Invalid(
                    "bad-roster",
                    "{name}: {key} is {was} in Foundry, and can only be {now} here.",
                    name=self._hero,
                    key=name,
                    was=str(Die(sides, modifier)),
                    now=str(die),
                )
            )
        return die


def _whole(trait: Part, field: str) -> int | None:
    try:
        return trait["die"][field].number()
    except Invalid:
        return None
