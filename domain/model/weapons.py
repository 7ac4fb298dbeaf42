"""A weapon's damage as people write it, and the Parry and Toughness that it is up against."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from domain.base.refusals import Invalid
from domain.base.text import Vocabulary, excerpt, plain, unknown
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.traits import ATTRIBUTES, TRAITS, parse_die
from domain.model.values import Weapon

MOST_DAMAGE_DICE = 20
GREATEST_DAMAGE_BONUS = 100
UNARMED = Weapon(name="Unarmed", trait="fighting", damage="str")
MANOEUVRING = ("driving", "piloting", "boating")
UNSKILLED_PARRY = 2  # That of a vehicle with no driver too.

_UNARMED_AS_TYPED = ("fists", "ללא נשק", "Без оружия")
_SHORT = {"сил": "strength", **{name[:3]: name for name in ATTRIBUTES}}
_TERM = re.compile(
    r"(?P<sign>[+-]?)(?:@?(?P<attribute>[^\W\d_]{2,})"
    r"|(?P<dice>[1-9][0-9]?)?[dкдקw](?P<sides>4|6|8|10|12)(?![0-9])[!x]?|(?P<bonus>[0-9]{1,3}))"
    r"(?=[+-]|$)"
)


class DamageFormula(NamedTuple):
    dice: tuple[int | str, ...]  # As written: the sides of each, or the name of an attribute.
    bonus: int = 0

    def __str__(self) -> str:
        runs: list[tuple[int | str, int]] = []
        for sides in self.dice:
            more = runs.pop()[1] if type(sides) is int and runs and runs[-1][0] == sides else 0
            runs.append((sides, more + 1))
        terms = (
            die.replace("strength", "str")
            if isinstance(die, str)
            else f"{n if n > 1 else ''}d{die}"
            for die, n in runs
        )
        return "+".join(terms) + (f"{self.bonus:+}" if self.bonus else "")


@lru_cache(maxsize=512)
def parse_damage(text: str) -> DamageFormula:
    """A sum of dice, attributes' dice and a number, however it was typed."""
    dice: list[int | str] = []
    rest, bonus = re.sub(r" ?([+-]) ?", r"\1", " ".join(plain(text).split())), 0
    while term := _TERM.match(rest):
        if term["bonus"]:
            bonus += int(term["sign"] + term["bonus"])
        elif term["sign"] == "-":
            break
        elif not (word := term["attribute"]):
            dice += [int(term["sides"])] * int(term["dice"] or 1)
        elif (attribute := _SHORT.get(word) or TRAITS.find(word) or "") in ATTRIBUTES:
            dice.append(attribute)
        else:
            break
        rest = rest[term.end() :]
    if rest or not 0 < len(dice) <= MOST_DAMAGE_DICE or abs(bonus) > GREATEST_DAMAGE_BONUS:
        raise Invalid(
            "unknown-damage",
            '"{text}" is not a weapon\'s damage. Write a sum such as 2d8, 2d6+1 or str+d4, of at '
            "most {most} dice from d4 to d12.",
            text=excerpt(text),
            most=MOST_DAMAGE_DICE,
        )
    return DamageFormula(tuple(dice), bonus)


def traits_of(sheet: Sheet) -> Mapping[str, str]:
    if isinstance(sheet, Vehicle):
        return {}
    return sheet.traits | {"vigor": sheet.vigor} if isinstance(sheet, Unit) else sheet.traits


@lru_cache(maxsize=256)
def half_of(die: str) -> int:
    """Only a bonus past d12 counts."""
    sides, bonus = parse_die(die)
    return (sides + (max(bonus, 0) if sides == 12 else 0)) // 2


def driving_skill(driver: Character) -> str:
    """The best that they have of those that drive a vehicle."""
    dice = {
        skill: parse_die(driver.traits[skill]) for skill in MANOEUVRING if skill in driver.traits
    }
    return max(dice, key=dice.__getitem__, default=MANOEUVRING[0])


def parry_of(sheet: Sheet) -> int:
    if isinstance(sheet, Vehicle):
        return UNSKILLED_PARRY
    if sheet.fixed_parry is not None:
        return sheet.fixed_parry
    fighting = sheet.traits.get("fighting")
    return UNSKILLED_PARRY + (half_of(fighting) if fighting else 0)


def toughness_of(sheet: Sheet) -> int | None:
    """With its armour. A vehicle has none until it is given one."""
    if sheet.fixed_toughness is not None or isinstance(sheet, Vehicle):
        return sheet.fixed_toughness
    return 2 + half_of(traits_of(sheet).get("vigor", "d6")) + sheet.armor


def weapons_at_hand(state: State, fighter: Sheet) -> list[Weapon]:
    """Their own, then those of the vehicle that they crew, then bare hands. No name comes twice."""
    hero = state.characters.get(fighter.id)
    seat = hero and state.seat_of(hero)
    guns = car.weapons if seat and not (car := state.vehicles[seat[0]]).wrecked else ()
    found: dict[str, Weapon] = {}
    for weapon in (*fighter.weapons, *guns, UNARMED):
        found.setdefault(weapon.name.casefold(), weapon)
    return list(found.values())


def mounted_on(state: State, fighter: Sheet, weapon: Weapon) -> Vehicle | None:
    """The vehicle whose weapon it is, if it is not the fighter's own."""
    seat = state.seat_of(fighter) if isinstance(fighter, Character) else None
    vehicle = state.vehicles[seat[0]] if seat and weapon not in fighter.weapons else None
    return vehicle if vehicle and weapon in vehicle.weapons else None


def find_weapon(state: State, fighter: Sheet, name: str | None) -> Weapon:
    """The first at hand, if none is named."""
    weapons = {weapon.name: weapon for weapon in weapons_at_hand(state, fighter)}
    if name is None or name in weapons:
        return weapons[name or next(iter(weapons))]
    names = Vocabulary({n: _UNARMED_AS_TYPED * (w is UNARMED) for n, w in weapons.items()})
    if found := names.find(name):
        return weapons[found]
    raise unknown("unknown-weapon", name, names).about("weapon")
