"""What a cell says of weapons, armour, Parry or Toughness, in the manner of a stat block.

The Hebrew and Russian words are model-made.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from api.importers.fields import cells
from api.importers.fields.arms import WrittenWeapon
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise, plain
from domain.model.limits import MOST_WEAPONS
from domain.model.traits import TRAITS, trait_key

AP = r"ap|armou?r[ -]piercing|бб|бронебойность|חודר שריון|חדירה|ח[\"״]ש"
RATE = r"rof|rate of fire|сс|скс|скорострельность|קצב אש|קצב ירי"
SHOTS = r"shots?|выстрел(?:а|ов|ы)?|יריות"
TO_HIT = r"to.hit(?: bonus| mod\w*)?|hit (?:bonus|mod\w*)|(?:к )?попадани[юе]|(?:תוסף )?לפגיעה"
RAISE_DIE = r"raise(?: die)?|bonus damage die|кубик (?:за )?подъ[её]ма?|קובי+ת העלאה"
_LONGEST = 300


def _labelled(label: str) -> tuple[re.Pattern[str], ...]:
    """The number after its label, or else before it."""
    return (
        re.compile(rf"(?<!\w)(?:{label}) ?[:=]? ?(\d+(?:[.,]0)?|-)(?![\w/-])", re.IGNORECASE),
        re.compile(rf"(?<![\w+−-])(\d+) ?(?:{label})(?!\w)", re.IGNORECASE),
    )


_AP, _RATE, _SHOTS = map(_labelled, (AP, RATE, SHOTS))
_TO_HIT = (
    re.compile(rf"(?<!\w)(?:{TO_HIT}) ?[:=]? ?([+−–-]? ?\d+(?:\.0)?)(?![\w/])", re.IGNORECASE),
    re.compile(rf"(?<!\w)([+−–-] ?\d+) (?:{TO_HIT})(?!\w)", re.IGNORECASE),
)
_RAISE_DIE = re.compile(rf"(?<!\w)(?:{RAISE_DIE}) ?[:=]? ?(\+?1?[dкдק]?\d+)(?!\w)", re.IGNORECASE)
_SKILL_AND_BONUS = re.compile(r"(.+?) ?([+−–-] ?\d+)")
_RANGE = re.compile(r"(?<![\w/])(?:(?:range|дистанция|טווח):? )?(\d+/\d+/\d+)", re.IGNORECASE)
_LEAST_STRENGTH = re.compile(r"\bmin\.? str\w*\.?:? d\d+", re.IGNORECASE)
_TERM = r"(?:@?(?:strength|str|сила|сил|כוח|כח)\.?|\d*[dкдקw](?:4|6|8|10|12|20|100)[!x]?)"
# With all that is joined to it, as in 1-3d6 or St+d6, so that no part is taken for the whole.
_DAMAGE = re.compile(
    rf"(?<![\w@])(?:(?:damage|dmg|урон|נזק):? )?((?:\d+ ?[−–/-] ?|@?\w+\.? ?[+＋&*×] ?)*{_TERM}"
    rf"(?: ?[+−–/*×-] ?[\w@!]+(?:\.\d+)?)*)(?!\w)",
    re.IGNORECASE,
)
_LONE_DIE = re.compile(r"[^\W\d]\d+(?: ?[+−–-] ?\d+)?")
# The rest of a sum, beyond a bracket or a comma: `(St)+d6`, `2d6 (+1)`.
_SUM_BEFORE = re.compile(r"\(?[\w.]*\)? ?\+ ?\(?$")
_SUM_AFTER = re.compile(r"[ ()]*(?:\+|[−–-](?=\d))[^,;]*|, ?[+−–-] ?\d+ ?(?=[,;)]|$)")
_NOTE_ENDS = re.compile(r"[,;()]")
_NEXT_WEAPON = re.compile(r"(?<=\)) ?(?:[/&+.] ?|(?:and|or|и|или) )?(?=\w[^()]*\()")
# What ends a formula: a stop, or a word or a bracket that no sign joins to it.
_FORMULA_ENDS = re.compile(r"[,\n]|\.(?= \w|$)|(?<=[\w\])])(?: \(?|\()(?=[^\W\d]{2})")
_FLAVOUR = re.compile(r"\[[^\[\]]*\]")  # Foundry's label of a term: `2d6[cold iron]`.
_MODIFIER = re.compile(r"(?<![\w/])[+−–-] ?\d|\b(?:hw|heavy weapon)\b", re.IGNORECASE)
_DETAILS = (_DAMAGE, _RANGE, _LEAST_STRENGTH, *_AP, *_RATE, *_SHOTS, *_TO_HIT, _RAISE_DIE)
_PROVISO = re.compile(
    r"(?:if|when|while|unless|only|vs|versus|against|at|with|если|против|при|אם|נגד|רק)\b",
    re.IGNORECASE,
)
_BETWEEN = " ,;:=()-–—"
_DEFENCE = re.compile(r"(\d{1,3}) ?(?:\( ?\+?(\d{1,3}) ?\)|\+ ?(\d{1,3}))")
_WORN = re.compile(r"(.*?\S) ?(?:\( ?\+?(\d{1,2}) ?\)|\+(\d{1,2}))")


def defence(text: str) -> tuple[int, int | None]:
    """A Parry or Toughness, and the part of it that is armour or a shield: `7 (2)`, or `5+2`."""
    if (number := cells.whole(text)) is not None:
        return number, None
    if not (match := _DEFENCE.fullmatch(plain(text))):
        raise Invalid(
            "invalid", '"{text}" is no number. Write such as 5, or 7 (2).', text=excerpt(text)
        )
    return int(match[1]) + int(match[3] or 0), int(match[2] or match[3])


def armor(text: str) -> int | None:
    """One armour: `2`, `+2` or `Flak jacket (+2)`. Of several, which cover the body is unknown."""
    if (number := cells.whole(text)) is not None:
        return number
    match = len(text) <= _LONGEST and _WORN.fullmatch(text)
    alone = len(cells.own_items(text, exported=False)) == 1
    return int(match[2] or match[3]) if match and alone else None


def exported_weapons(text: str) -> list[WrittenWeapon] | None:
    """The weapons in a cell of Wardiary's own CSV, which has them as JSON."""
    if not text.startswith("["):
        return None
    try:
        return [
            WrittenWeapon(
                str(each["name"]),
                each["damage"],
                str(each.get("trait") or ""),
                each.get("ap"),
                each.get("shots"),
                whole=str(each["name"]),
                to_hit=each.get("to_hit"),
                raise_die=each.get("raise_die"),
                spends=each.get("spends"),
            )
            for each in json.loads(text)
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def notes_apart(weapon: WrittenWeapon) -> WrittenWeapon:
    """A program's field for damage may hold the rest of a stat block: `Str+d6; AP 2, Reach 1`."""
    damage, _, note = _FLAVOUR.sub("", str(weapon.damage or "").strip()).partition(";")
    end = _FORMULA_ENDS.search(damage)
    if end and not _DAMAGE.search(damage[end.start() : _LONGEST]):  # `3d6 or 2d6` stays whole.
        damage, note = damage[: end.start()], f"{damage[end.start() :]};{note}"
    note, counts = note[:_LONGEST], [weapon.ap, weapon.shots]
    for place, (label, _) in enumerate((_AP, _RATE)):
        if (said := label.search(note)) and str(counts[place] or 0) in ("0", said[1]):
            counts[place], note = said[1], note.replace(said[0], "", 1)
    ap, shots = counts
    return weapon._replace(damage=damage.strip(), ap=ap, shots=shots, note=note.strip(" ,;.()\n"))


def listed_weapons(text: str) -> list[str]:
    """A list of weapons. An item with no name describes the one before: `Rifle, 2d8, AP 2`."""
    weapons: list[str] = []
    for item in chain.from_iterable(map(_apart, cells.own_items(text, exported=False))):
        if 0 < len(weapons) <= MOST_WEAPONS and _is_detail(item, weapons[-1]):
            weapons[-1] += f", {item}"
        else:
            weapons.append(item)
    return weapons


def _apart(item: str) -> list[str]:
    """Weapons with no comma between them: `Rifle (2d8) Knife (Str+d4)`."""
    parts = _NEXT_WEAPON.split(item) if len(item) <= _LONGEST else [item]
    return parts if all(map(_DAMAGE.search, parts)) else [item]


def _is_detail(item: str, weapon: str) -> bool:
    if len(weapon) + len(item) > _LONGEST:
        return False
    return bool(TRAITS.find(item)) or any(detail.match(item) for detail in _DETAILS)


class WeaponText:
    """One weapon, such as `Rifle (2d8, AP 2, RoF 1, Shooting)`, in any order, brackets or none."""

    def __init__(self, text: str, traits: Collection[str]) -> None:
        self._text = self._rest = " ".join(text.split())[:_LONGEST]
        self._name_ends, self._traits = len(self._text), traits
        self._doubtful = len(self._text) == _LONGEST
        self.unread = list(filter(None, [self._take(_LEAST_STRENGTH, group=0)]))
        self._provisos: list[str] = []
        to_hit = self._figure(_TO_HIT, self._has_other_words)
        raise_die = self._figure([_RAISE_DIE], self._has_other_words)
        reach = self._take(_RANGE)
        # Such words as Snapfire often follow these two with no comma between.
        ap, rate = self._figure(_AP, _PROVISO.match), self._figure(_RATE, _PROVISO.match)
        shots = self._take(*_SHOTS, group=0)
        self.unread += [shots] if shots else []
        self.unsure_of_shots = bool(shots and not rate)  # In a stat block they are its magazine.
        damage = self._damage()
        name, trait = self._name(), None
        for note in self._notes(len(name)):
            skilled = None if to_hit else _SKILL_AND_BONUS.fullmatch(note)
            if not trait and self._is_trait(note):
                trait = note
            elif not trait and skilled and self._is_trait(skilled[1]):
                trait, to_hit = skilled.groups()
            else:
                self.unread.append(note)
        note = ", ".join((*self._provisos, *filter(_MODIFIER.search, self.unread)))
        self.written = WrittenWeapon(
            name, damage, trait, ap, rate, reach, text, self._doubtful, note, to_hit, raise_die
        )

    def _take(self, *patterns: re.Pattern[str], group: int = 1) -> str | None:
        match = self._search(patterns)
        return self._blanked(match)[group] if match else None

    def _search(self, patterns: Iterable[re.Pattern[str]]) -> re.Match[str] | None:
        return next(filter(None, (pattern.search(self._rest) for pattern in patterns)), None)

    def _figure(
        self, patterns: Iterable[re.Pattern[str]], qualifies: Callable[[str], object]
    ) -> str | None:
        """One that words beside it qualify, as in `+2 to hit if braced`, is only noted."""
        if not (match := self._search(patterns)):
            return None
        before, after = self._beside_but_the_name(match)
        self._blanked(match)
        if not (qualifies(before) or qualifies(after)):
            return match[1]
        start = match.string.rindex(before, 0, match.start())
        end = match.string.index(after, match.end()) + len(after)
        self._provisos.append(self._text[start:end])
        return None

    def _has_other_words(self, text: str) -> bool:
        for detail in _DETAILS:
            text = detail.sub("", text)
        return bool(text := text.strip(f"{_BETWEEN}.")) and not self._is_trait(text)

    def _blanked(self, match: re.Match[str]) -> re.Match[str]:
        start, end = match.span()
        self._rest = self._rest[:start] + "," * (end - start) + self._rest[end:]
        self._name_ends = min(self._name_ends, start)
        return match

    def _damage(self) -> str | None:
        """The damage. Several that differ, or a sum in pieces, are kept whole, to be refused."""
        found = [match for match in _DAMAGE.finditer(self._rest) if not self._is_a_skills(match)]
        if len(found) > 1 and self._is_in_name(found[0], found[1]):
            found, self._doubtful = found[1:], True
        if not found:
            return None
        start, end = found[0].start(1), found[-1].end(1)
        before, after = _SUM_BEFORE.search(self._rest, 0, start), _SUM_AFTER.match(self._rest, end)
        for match in found:
            self._blanked(match)
        if before or after or len({normalise(match[1]) for match in found}) > 1:
            return self._text[before.start() if before else start : after.end() if after else end]
        self._doubtful |= self._is_doubtful(found[0])
        return re.sub(r"\.(?!\d)", "", found[0][1])

    def _beside(self, match: re.Match[str]) -> tuple[str, str]:
        """The text before and after the match, within the note that holds it."""
        text = match.string
        return (
            _NOTE_ENDS.split(text[: match.start()])[-1].strip(_BETWEEN),
            _NOTE_ENDS.split(text[match.end() :])[0].strip(_BETWEEN),
        )

    def _beside_but_the_name(self, match: re.Match[str]) -> tuple[str, str]:
        before, after = self._beside(match)
        return before if _NOTE_ENDS.search(self._rest[: match.start()]) else "", after

    def _is_a_skills(self, match: re.Match[str]) -> bool:
        """`Shooting d8` names the skill, whose die is the sheet's to give."""
        skill = " ".join(self._beside(match)).strip()
        if not _LONE_DIE.fullmatch(match[0]) or _DAMAGE.search(skill) or not self._is_trait(skill):
            return False
        self.unread.append(self._blanked(match)[0])
        return True

    def _is_in_name(self, first: re.Match[str], second: re.Match[str]) -> bool:
        """Whether a die is part of the weapon's name, as the W8 of `Carbine W8 (2d6)` is."""
        alone = _LONE_DIE.fullmatch(first[0]) and not _NOTE_ENDS.search(self._rest[: first.start()])
        return bool(alone) and not self._beside(second)[0]

    def _is_doubtful(self, match: re.Match[str]) -> bool:
        """Few weapons throw one die, and a word beside the dice may be part of the sum."""
        words = filter(normalise, self._beside_but_the_name(match))
        return bool(_LONE_DIE.fullmatch(match[1])) or not all(map(self._is_trait, words))

    def _is_trait(self, text: str) -> bool:
        return bool(text) and bool(TRAITS.find(text) or trait_key(text) in self._traits)

    def _name(self) -> str:
        """The weapon's name: the text up to its first detail, or to that detail's bracket."""
        name = self._text[: self._name_ends]
        if name.count("(") > name.count(")"):
            name = name.rpartition("(")[0]
        before, _, last = name.rstrip(" ,").rpartition(",")
        return (before if before and TRAITS.find(last) else name).rstrip(" ,;:=-–—")

    def _notes(self, start: int) -> Iterator[str]:
        notes = (note.strip(_BETWEEN) for note in re.split("[,;]", self._rest[start:]))
        return filter(normalise, notes)
