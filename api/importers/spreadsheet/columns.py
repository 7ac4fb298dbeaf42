"""What a column's heading means, and which row holds the headings.

The Hebrew and Russian headings are model-made.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from api.importers.fields.arms_cells import RAISE_DIE
from api.importers.fields.words import LABELS, in_every_language, names_of
from api.importers.files.grid import MOST_TITLE_ROWS, Row
from domain.base.text import Vocabulary, normalise, plain
from domain.model.traits import ATTRIBUTES, STATS, TRAITS

_LONGEST_HEADING = 100

# Other people's words. The pages' own are in the catalogues, and win over these.
_SYNONYMS = {
    "id": (),
    "name": ("names", "full name", "שם מלא", "ФИО", "Полное имя"),
    "first_name": ("given name", "forename", "שם פרטי"),
    "middle_name": ("patronymic", "שם אמצעי", "Отчество"),
    "last_name": ("surname", "family name", "שם משפחה", "משפחה", "Фамилия"),
    "rank": ("military rank", "Воинское звание", "Чин"),
    "unit": ("squad", "platoon", "כיתה", "מחלקה", "Отряд", "Часть", "Отделение", "Взвод"),
    "status": ("סטטוס",),
    "bennies": ("bennys", "בניז", "בני", "בנים", "אסימונים", "Бенни"),
    "starting_bennies": ("max bennies", "בניז התחלתיים", "Начальные фишки"),
    "wounds": ("פצעים", "Ранения"),
    "wound_limit": (
        *("max wounds", "maximum wounds", "wounds max", "wounds limit"),
        *("מגבלת פציעות", "מקסימום פצעים", "Предел ранений", "Максимум ранений"),
    ),
    "ignores_wounds": (
        *("wounds ignored", "ignored wounds", "ignore wounds"),
        *("התעלמות מפציעות", "Игнорирует ранения"),
    ),
    "fatigue": ("תשישות",),
    "supplies": ("Снабжение", "Запасы"),
    "full_supplies": ("max supplies", "Полные припасы"),
    "power_points": ("PP", "נקודות עוצמה", "ПС"),
    "full_power_points": ("max power points", "max PP", "נקודות כוח מלאות", "Максимум ПС"),
    "wounding_on": ("פוצע על", "Ранит на"),
    "injuries": ("Травмы",),
    "medals": ("decorations", "מדליות"),
    "bonds": ("Связи",),
    "skills": ("כישורים",),
    "wild_card": ("WC", "type", "קלף פראי"),
    # Not Notes: they may be the GM's own, and everyone at the table can read a biography.
    "biography": (
        "bio",
        "background",
        "backstory",
        "רקע",
        "סיפור רקע",
        "קורות חיים",
        "Предыстория",
    ),
    "hindrances": (
        *(f"{size} hindrance{end}" for size in ("major", "minor") for end in ("", "s")),
        *("חסרונות", "מכשולים", "Недостатки"),
    ),
    "gear": ("equipment", "inventory", "kit", "חפצים", "Экипировка", "Инвентарь"),
}
_HEROES = (
    "PC", "PCs", "char", "character", "characters", "player character", "soldier", "דמות", "גיבור",
    "חייל", "Персонаж", "Боец",
)  # fmt: skip
_OF_A_HERO = ("персонажа", "героя", "бойца")
# "PC Name", "Hero's name", "Name (PC)", "Name of the unit", "שם הדמות", "Имя героя".
_NAME_OF = re.compile(r"(.+?)(?:'?s)? ?name|(?:name(?: of(?: the)?)?|имя|שם) \(?ה?(.+?)\)?")
_DAMAGE = Vocabulary({"damage": ("dmg", "נזק", "Урон")})
_ALSO_INJURIES = "פציעות"  # Wounds on the pages, and elsewhere injuries too.
_ABBREVIATED = Vocabulary(
    {
        "agility": ("agi", "Лов"),
        "smarts": ("sma", "Сме"),
        "spirit": ("spi", "Хар"),
        "strength": ("str", "Сил"),
        "vigor": ("vig", "Вын"),
    }
)
_PREFIX = re.compile(r"^(?:stats|traits)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"(.+?) ?#?(\d{1,2})")
_QUALIFIED = re.compile(r"(.+?) ?(?:\((.+)\)| die| skill)", re.IGNORECASE)
_OTHER_DICE = re.compile(
    r"\b(?:damage|dmg|weapons?|wild|run|running|pace|wealth|урон|оружие|дикий|бег|נזק|נשק|ריצה"
    rf"|{RAISE_DIE})\b"
)
LISTS = ("edges", "conditions", "injuries", "medals", "hindrances", "gear")


class Meaning(NamedTuple):
    """A field of the sheet; with a key, one stat, one trait or one numbered item of a list."""

    field: str
    key: str | None = None


NAME = Meaning("name")
NAME_PARTS = (Meaning("first_name"), NAME, Meaning("middle_name"), Meaning("last_name"))


@cache
def _fields() -> Vocabulary:
    fields = {field: names_of(field) for field in LABELS}
    others = _SYNONYMS | {"name": (*_SYNONYMS["name"], *_HEROES)}
    fields["status"].append("Состояние")  # Also one condition, which a status column takes too.
    own = Vocabulary(fields)
    for field, words in others.items():
        fields.setdefault(field, []).extend(word for word in words if not own.find(word))
    return Vocabulary(fields)


def whose_name(heading: str) -> str:
    """Whose name a heading says that it holds: "pc" for "PC Name". Empty if it holds none."""
    match = len(heading) <= _LONGEST_HEADING and _NAME_OF.fullmatch(normalise(heading))
    return match[1] or match[2] if match else ""


def _named_by(heading: str) -> str | None:
    """The field of a heading that says whose name it holds."""
    whose = whose_name(heading)
    field = "name" if whose in _OF_A_HERO else _fields().find(whose)
    return field if field in ("name", "unit") else None


def meaning(heading: str) -> Meaning | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    bare = _PREFIX.sub("", heading).strip("#*: ")
    if field := _fields().find(bare) or _named_by(bare):
        return Meaning(field)
    if trait := _trait(bare):
        return Meaning("traits", trait)
    if stat := STATS.find(bare):
        return Meaning("stats", stat)
    if (match := _NUMBERED.fullmatch(bare)) and (field := _fields().find(match[1])) in LISTS:
        return Meaning(field, match[2])
    if (match := _QUALIFIED.fullmatch(bare)) and (trait := _trait(match[1])):
        # "Shooting (Agility)" is Shooting, but "Knowledge (Battle)" is a skill of its own.
        return Meaning("traits", trait) if not match[2] or _trait(match[2]) in ATTRIBUTES else None
    return None


def meaning_over(heading: str, values: Sequence[str]) -> Meaning | None:
    """A heading's meaning, given its cells: two mean one thing over numbers, another over words."""
    counts = any(text[:1].isdecimal() and text != "0" for text in values)
    if counts and is_damage(heading):
        return Meaning("damage_dice")
    if not counts and set(values) - {"0"} and normalise(heading) == _ALSO_INJURIES:
        return Meaning("injuries")
    return meaning(heading)


def is_damage(heading: str) -> bool:
    return bool(_DAMAGE.find(heading))


@cache
def _loose() -> Vocabulary:
    words = in_every_language("Award", "Awards", "Stat", "Stats", "Trait", "Units", "Heroes")
    words += in_every_language("attribute", "skill", "bond")
    others = ("Honours", "wild card", "PC", "PCs", "char", "characters", *_SYNONYMS["wild_card"])
    return Vocabulary({"loose": (*words, *others)})


def is_loose(heading: str) -> bool:
    """Whether people put other things under this heading, so that its cells must bear it out."""
    return bool(_loose().find(heading) or is_damage(heading))


def _trait(name: str) -> str | None:
    return TRAITS.find(name) or _ABBREVIATED.find(name)


def is_other_die(heading: str) -> bool:
    """Whether the heading names one of the dice on a sheet that are no traits."""
    return bool(_OTHER_DICE.match(plain(heading)))


def recognised(row: Row) -> int:
    """How many headings the row has, if one of them is for the name."""
    meanings = set(map(meaning, row.texts().values())) - {None}
    return 0 if meanings.isdisjoint(NAME_PARTS) else len(meanings)


def find_header(rows: Sequence[Row]) -> int | None:
    """The place of the header among the rows."""
    counts = [recognised(row) for row in rows[: MOST_TITLE_ROWS + 1]]
    # A title may say "Name:" too, so a row with other headings as well comes first.
    for least in (2, 1):
        for place, count in enumerate(counts):
            if count >= least:
                # In a header of two rows, the upper one only groups the lower.
                return place + 1 if max(counts[place : place + 2]) > count else place
    return None
