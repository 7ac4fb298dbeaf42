"""A sheet's weapons, armour, Parry and Toughness, from any file. No fault in them costs a sheet.

A reader gives `parry` and `toughness` as its file shows them, and each of `weapons` as written.
"""

import re
from typing import Any, NamedTuple

from api.importers.fields import background, cells
from api.importers.fields.figures import not_applied
from api.importers.files.documents import at
from domain.base.inputs import MAX_SHOTS
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise, numbered, plain
from domain.model.limits import MOST_WEAPONS
from domain.model.rulebook import Rulebook, in_force
from domain.model.sheets import Unit
from domain.model.traits import find_trait
from domain.model.weapons import parry_of, parse_damage, toughness_of

_GREATEST = 200
_ANYONE = Unit("", 0, "", "allied", {}, {}, "d6", 0, 0, 0, 0, ())
_GREATEST_PLUS = 100
_SUM = re.compile(r"[+-]?\d{1,3}(?:\.0)?(?:[+-]\d{1,3}){0,20}")
_RAISE_DIE = re.compile(r"\+?1?[dкдק]?(4|6|8|10|12)")
_RANGED = re.compile(r"\d+ ?/ ?\d+")


class WrittenWeapon(NamedTuple):
    """A weapon as a file has it."""

    name: str
    damage: object
    trait: str | None = None
    ap: object = None
    shots: object = None
    range: object = None
    whole: str = ""  # What to keep as gear if it cannot be read, unless the gear has it already.
    doubtful: bool = False  # Its damage may be only a part of what was meant.
    note: str = ""  # What is said of it that may change a roll, and is not read.
    to_hit: object = None  # A number, or a sum of numbers.
    raise_die: object = None
    spends: object = None  # Only Wardiary's own CSV says it.


def derived(traits: dict[str, str]) -> tuple[int, int]:
    """The Parry, and the Toughness without armour, that follow from these traits."""
    sheet = _ANYONE._replace(traits=traits, vigor=traits.get("vigor", _ANYONE.vigor))
    return parry_of(sheet), toughness_of(sheet) or 0


def too_many() -> Invalid:
    return Invalid("invalid", "A sheet has at most {most} weapons.", most=MOST_WEAPONS)


def fit(
    fields: dict[str, Any], warnings: list[Invalid], book: Rulebook, *, vehicle: bool = False
) -> None:
    """Leave in a sheet's fields what its command takes, and warn of the rest."""
    fitting = _Fitting(fields, warnings, vehicle=vehicle)
    fitting.defences()
    fitting.weapons(("supplies", "power_points", *in_force(book.tracks)))


class _Fitting:
    def __init__(self, fields: dict[str, Any], warnings: list[Invalid], *, vehicle: bool) -> None:
        self._fields, self._warnings, self._vehicle = fields, warnings, vehicle
        self._name, self._traits = excerpt(fields["name"]), fields.get("traits", {})

    def defences(self) -> None:
        """What follows from the traits is not given outright, so that an advance still moves it."""
        armor = self._defence("armor") or 0
        # A 0 that is only shown was never filled in.
        shown = {field: self._defence(field) or None for field in ("parry", "toughness")}
        fixed = {field: self._defence(f"fixed_{field}") for field in shown}
        try:
            parry, toughness = derived(self._traits)
        except Invalid:  # The sheet is refused for that die.
            return
        usual = {} if self._vehicle else {"parry": parry, "toughness": toughness + armor}
        for field, value in shown.items():
            given = value if fixed[field] is None and value != usual.get(field) else fixed[field]
            if given is not None and field == "toughness" and given < armor:
                self._warn_of_armor(given, armor)
                given = min(given + armor, _GREATEST)
                given = None if given == usual.get(field) else given
            if given is not None:
                self._fields[field] = given
        self._fields["armor"] = armor

    def weapons(self, tracks: tuple[str, ...]) -> None:
        found: dict[str, dict[str, Any]] = {}
        for written in self._fields.pop("weapons", ()):
            try:
                if len(found) == MOST_WEAPONS:
                    raise too_many()
                weapon = self._weapon(written)
            except Invalid as cause:
                self._set_aside(written, cause)
            else:
                weapon |= self._further_figures(written, tracks)
                found.setdefault(str(weapon), weapon)
                if written.doubtful:
                    self._warn_of_damage(written, weapon["damage"])
                if written.note:
                    self._warn_of_note(written)
        names = numbered([weapon["name"] for weapon in found.values()])
        self._fields["weapons"] = [
            weapon | {"name": name} for weapon, name in zip(found.values(), names, strict=True)
        ]

    def _defence(self, field: str) -> int | None:
        value: int | None = self._fields.pop(field, None)
        if value is None or 0 <= value <= _GREATEST:
            return value
        self._warnings.append(
            Invalid(
                "bad-roster",
                "{name}: `{field}` is left out, since {value} is not from 0 to {most}.",
                name=self._name,
                field=field,
                value=value,
                most=_GREATEST,
            )
        )
        return None

    def _weapon(self, written: WrittenWeapon) -> dict[str, Any]:
        name, text = background.as_item(written.name), str(written.damage or "").strip()
        if not normalise(name) or cells.says_nothing(text):
            raise Invalid("invalid", "A weapon needs a name and its damage, as in Rifle (2d8).")
        damage = parse_damage(text[:_GREATEST])
        thrown = "strength" in damage.dice and _RANGED.search(str(written.range)[:_GREATEST])
        return {
            "name": name,
            "damage": str(damage),
            "ap": _count(written.ap, 0, _GREATEST),
            "shots": _count(written.shots, 1, MAX_SHOTS),
            "trait": self._trait(name, written.trait) or (self._throwing() if thrown else None),
        }

    def _further_figures(self, written: WrittenWeapon, tracks: tuple[str, ...]) -> dict[str, Any]:
        """A figure that cannot be used is left out, and the weapon is kept."""
        read = {
            "to_hit": _plus(written.to_hit or 0),
            "raise_die": _die(written.raise_die or "d6"),
            "spends": _spending(written.spends, tracks),
        }
        for figure, value in read.items():
            if value is None and (given := getattr(written, figure)):
                of = f"{figure} ({excerpt(written.name)})"
                self._warnings.append(not_applied(self._name, of, at(given, "track") or given))
        return {figure: value for figure, value in read.items() if value}

    def _trait(self, weapon: str, written: str | None) -> str | None:
        if not (trait := background.as_item(written or "")):
            return None
        try:
            return find_trait(self._traits, trait, unskilled=self._vehicle).name
        except Invalid:
            self._warnings.append(
                Invalid(
                    "bad-roster",
                    '{name}: {weapon} is used with "{skill}", which is not on the sheet. It gets '
                    "the usual skill instead.",
                    name=self._name,
                    weapon=excerpt(weapon),
                    skill=excerpt(trait),
                )
            )
            return None

    def _throwing(self) -> str:
        return "throwing" if "throwing" in self._traits else "athletics"

    def _set_aside(self, written: WrittenWeapon, cause: Invalid) -> None:
        said = {"name": self._name, "weapon": excerpt(written.name), "cause": cause}
        if self._vehicle:
            warning = Invalid("bad-roster", '{name}: "{weapon}" is left out. {cause}', **said)
        else:
            warning = Invalid(
                "bad-roster", '{name}: "{weapon}" is kept as gear, not as a weapon. {cause}', **said
            )
            if written.whole:
                self._fields.setdefault("gear", []).append(written.whole)
        self._warnings.append(warning)

    def _warn_of_damage(self, written: WrittenWeapon, damage: str) -> None:
        self._warnings.append(
            Invalid(
                "bad-roster",
                '{name}: the damage of "{weapon}" is read as {damage}. If that is wrong, write '
                "it whole, such as 2d8 or Str+d6.",
                name=self._name,
                weapon=excerpt(written.whole),
                damage=damage,
            )
        )

    def _warn_of_note(self, written: WrittenWeapon) -> None:
        self._warnings.append(
            Invalid(
                "bad-roster",
                '{name}: "{weapon}" is read without its note "{note}". If that changes a roll, '
                "allow for it by hand.",
                name=self._name,
                weapon=excerpt(written.name),
                note=excerpt(written.note),
            )
        )

    def _warn_of_armor(self, toughness: int, armor: int) -> None:
        self._warnings.append(
            Invalid(
                "bad-roster",
                "{name}: a Toughness of {toughness} cannot include armour {armor}, so the two are "
                "added up.",
                name=self._name,
                toughness=toughness,
                armor=armor,
            )
        )


def _plus(value: object) -> int | None:
    if not _SUM.fullmatch(text := plain(str(value)).replace(" ", "")):
        return None
    total = sum(map(int, re.findall(r"[+-]?\d+", text.replace(".0", ""))))
    return total if abs(total) <= _GREATEST_PLUS else None


def _die(value: object) -> str | None:
    match = _RAISE_DIE.fullmatch(plain(str(value)))
    return f"d{match[1]}" if match else None


def _spending(value: object, tracks: tuple[str, ...]) -> dict[str, object] | None:
    track, by = at(value, "track"), at(value, "by")
    usable = track in tracks and type(by) is int and 1 <= by <= _GREATEST_PLUS
    return {"track": track, "by": by} if usable else None


def _count(value: object, least: int, most: int) -> int:
    """A count within its bounds. A blank, a dash and 0 all mean the least."""
    if not value or cells.says_nothing(str(value).strip()):
        return least
    number = cells.whole(str(value).strip())
    if number is None or not 0 <= number <= most:
        raise cells.no_fit(str(value), least, most)
    return max(number, least)
