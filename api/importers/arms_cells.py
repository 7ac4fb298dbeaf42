"""What a cell says of weapons, armour, Parry or Toughness, in the manner of a stat block.

The Hebrew and Russian words are model-made.
"""

import json
import re
from collections.abc import Collection, Iterator

from api.importers import cells
from api.importers.arms import Written
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise, plain
from domain.model.limits import MOST_WEAPONS
from domain.model.traits import TRAITS, trait_key

AP = r"ap|armou?r[ -]piercing|бб|бронебойность|חודר שריון|חדירה|ח[\"״]ש"
RATE = r"rof|rate of fire|сс|скс|скорострельность|קצב אש|קצב ירי"
SHOTS = r"shots?|выстрел(?:а|ов|ы)?|יריות"
_LONGEST = 300


def _labelled(label: str) -> tuple[re.Pattern[str], ...]:
    """The number after its label, or else before it."""
    return (
        re.compile(rf"(?<!\w)(?:{label}) ?[:=]? ?(\d+(?:[.,]0)?|-)(?![\w/-])", re.IGNORECASE),
        re.compile(rf"(?<![\w+−-])(\d+) ?(?:{label})(?!\w)", re.IGNORECASE),
    )


_AP, _RATE, _SHOTS = map(_labelled, (AP, RATE, SHOTS))
_RANGE = re.compile(r"(?<![\w/])(?:(?:range|дистанция|טווח):? )?(\d+/\d+/\d+)", re.IGNORECASE)
_LEAST_STRENGTH = re.compile(r"\bmin\.? str\w*\.?:? d\d+", re.IGNORECASE)
_TERM = r"(?:@?(?:strength|str|сила|сил|כוח|כח)\.?|\d*[dкдקw](?:4|6|8|10|12|20|100)[!x]?)"
# With such as a shotgun's 1-3d6, so that no part of it is taken for the whole.
_DAMAGE = re.compile(
    rf"(?<![\w@])(?:(?:damage|dmg|урон|נזק):? )?((?:\d+ ?[+−–/-] ?)*{_TERM}"
    rf"(?: ?[+−–/*×-] ?[\w@!]+)*)(?!\w)",
    re.IGNORECASE,
)
_BARE_DIE = re.compile(r"\w\d+")
_BETWEEN = " ,;:=()-–—"
_DEFENCE = re.compile(r"(\d{1,3}) ?(?:\( ?\+?(\d{1,3}) ?\)|\+ ?(\d{1,3}))")
_WORN = re.compile(r"(.*?\S) ?(?:\( ?\+?(\d{1,2}) ?\)|\+(\d{1,2}))")


def defence(text: str) -> tuple[int, int | None]:
    """The whole of it, and the part that is armour or a shield: `7 (2)`, or `5+2`."""
    if (number := cells.whole(text)) is not None:
        return number, None
    if not (match := _DEFENCE.fullmatch(plain(text))):
        raise Invalid(
            "invalid", '"{text}" is no number. Write such as 5, or 7 (2).', text=excerpt(text)
        )
    return int(match[1]) + int(match[3] or 0), int(match[2] or match[3])


def armor(text: str) -> int | None:
    """`2`, `+2` or `Flak jacket (+2)`. Of several, it is not known which cover the body."""
    if (number := cells.whole(text)) is not None:
        return number
    match = len(text) <= _LONGEST and _WORN.fullmatch(text)
    alone = len(cells.own_items(text, exported=False)) == 1
    return int(match[2] or match[3]) if match and alone else None


def exported_weapons(text: str) -> list[Written] | None:
    """Wardiary's own CSV has them as JSON."""
    if not text.startswith("["):
        return None
    try:
        return [
            Written(
                str(each["name"]),
                each["damage"],
                str(each.get("trait") or ""),
                each.get("ap"),
                each.get("shots"),
                whole=str(each["name"]),
            )
            for each in json.loads(text)
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def listed_weapons(text: str) -> list[str]:
    """What has no name of its own tells of the weapon before it: `Rifle, 2d8, AP 2; Knife`."""
    weapons: list[str] = []
    for item in cells.own_items(text, exported=False):
        if 0 < len(weapons) <= MOST_WEAPONS and _is_detail(item, weapons[-1]):
            weapons[-1] += f", {item}"
        else:
            weapons.append(item)
    return weapons


def _is_detail(item: str, weapon: str) -> bool:
    if len(weapon) + len(item) > _LONGEST:
        return False
    details = (_DAMAGE, _RANGE, _LEAST_STRENGTH, *_AP, *_RATE, *_SHOTS)
    return bool(TRAITS.find(item)) or any(detail.match(item) for detail in details)


class WeaponText:
    """`Rifle (2d8, AP 2, RoF 1, Shooting)`, with or without the brackets, in any order."""

    def __init__(self, text: str, traits: Collection[str]) -> None:
        self._text = self._rest = " ".join(text.split())[:_LONGEST]
        self._name_ends = len(self._text)
        self.unread = list(filter(None, [self._take(_LEAST_STRENGTH, group=0)]))
        reach, ap, rate = self._take(_RANGE), self._take(*_AP), self._take(*_RATE)
        shots = self._take(*_SHOTS, group=0)
        self.unread += [shots] if shots else []
        self.unsure_of_shots = bool(shots and not rate)  # In a stat block they are its magazine.
        damage = self._damage()
        name, trait = self._name(), None
        for note in self._notes(len(name)):
            if not trait and (TRAITS.find(note) or trait_key(note) in traits):
                trait = note
            else:
                self.unread.append(note)
        self.written = Written(name, damage, trait, ap, rate, reach, whole=text)

    def _take(self, *patterns: re.Pattern[str], group: int = 1) -> str | None:
        match = next(filter(None, (pattern.search(self._rest) for pattern in patterns)), None)
        return self._blanked(match)[group] if match else None

    def _blanked(self, match: re.Match[str]) -> re.Match[str]:
        start, end = match.span()
        self._rest = self._rest[:start] + "," * (end - start) + self._rest[end:]
        self._name_ends = min(self._name_ends, start)
        return match

    def _damage(self) -> str | None:
        """A lone die may be a skill's, or part of a name, and so is the last choice."""
        found = list(_DAMAGE.finditer(self._rest))
        found.sort(key=lambda match: (not match.start(), bool(_BARE_DIE.fullmatch(match[0]))))
        return self._blanked(found[0])[1].replace(".", "") if found else None

    def _name(self) -> str:
        """Up to its first detail, or to the bracket that holds it."""
        name = self._text[: self._name_ends]
        if name.count("(") > name.count(")"):
            name = name.rpartition("(")[0]
        before, _, last = name.rstrip(" ,").rpartition(",")
        return (before if before and TRAITS.find(last) else name).rstrip(" ,;:=-–—")

    def _notes(self, start: int) -> Iterator[str]:
        notes = (note.strip(_BETWEEN) for note in re.split("[,;]", self._rest[start:]))
        return filter(normalise, notes)
