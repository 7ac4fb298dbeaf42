"""What a column's heading means, and which row holds the headings.

The Hebrew and Russian headings are model-made.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from api.importers.grid import Row
from domain.base.text import Vocabulary, plain
from domain.model.traits import ATTRIBUTES, STATS, TRAITS

MOST_TITLE_ROWS = 30
_LONGEST_HEADING = 100

_FIELDS = Vocabulary(
    {
        "id": (),
        "name": (
            "names", "hero", "character", "hero name", "character name", "full name", "soldier",
            "שם", "שם מלא", "שם הדמות", "שם דמות", "שם הגיבור", "דמות", "גיבור", "חייל",
            "Имя", "ФИО", "Полное имя", "Имя персонажа", "Имя героя", "Персонаж", "Герой", "Боец",
        ),
        "first_name": ("given name", "forename", "שם פרטי"),
        "middle_name": ("patronymic", "שם אמצעי", "Отчество"),
        "last_name": ("surname", "family name", "שם משפחה", "משפחה", "Фамилия"),
        "rank": ("military rank", "דרגה", "Звание", "Воинское звание", "Чин"),
        "unit": (
            "squad", "platoon", "יחידה", "כיתה", "מחלקה",
            "Подразделение", "Отряд", "Часть", "Отделение", "Взвод",
        ),
        "status": ("מצב", "סטטוס", "Статус", "Состояние"),
        "bennies": ("benny", "bennys", "בניז", "בני", "בנים", "אסימונים", "Фишки", "Бенни"),
        "starting_bennies": ("max bennies", "בניז התחלתיים", "Начальные фишки"),
        "wounds": ("wound", "פצעים", "Ранения", "Раны"),
        "fatigue": ("תשישות", "עייפות", "Усталость"),
        "supplies": ("supply", "אספקה", "Припасы", "Снабжение", "Запасы"),
        "full_supplies": ("max supplies", "אספקה מלאה", "Полные припасы"),
        "power_points": ("PP", "נקודות כוח", "נקודות עוצמה", "Пункты силы", "ПС"),
        "full_power_points": ("max power points", "max PP", "נקודות כוח מלאות", "Максимум ПС"),
        "damage_dice": ("קוביות נזק", "Кости урона"),
        "wounding_on": ("פוצע על", "Ранит на"),
        "edges": ("edge", "יתרונות", "יתרון", "Черты", "Черта"),
        "conditions": ("condition", "מצבים", "Состояния"),
        "injuries": ("injury", "פציעות", "Увечья", "Травмы"),
        "medals": ("medal", "decorations", "עיטורים", "מדליות", "Медали", "Награды"),
        "bonds": ("קשרים", "Узы", "Связи"),
        "traits": ("Параметры",),
        "attributes": ("תכונות", "Характеристики"),
        "skills": ("מיומנויות", "כישורים", "Навыки"),
    }
)  # fmt: skip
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
    r"\b(?:damage|dmg|weapons?|wild|run|running|pace|wealth|урон|оружие|дикий|бег|נזק|נשק|ריצה)\b"
)
LISTS = ("edges", "conditions", "injuries", "medals")


class Meaning(NamedTuple):
    """A field of the sheet; with a key, one stat, one trait or one numbered item of a list."""

    field: str
    key: str | None = None


NAME = Meaning("name")
NAME_PARTS = (Meaning("first_name"), NAME, Meaning("middle_name"), Meaning("last_name"))


def meaning(heading: str) -> Meaning | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    bare = _PREFIX.sub("", heading).strip("#*: ")
    if field := _FIELDS.find(bare):
        return Meaning(field)
    if trait := _trait(bare):
        return Meaning("traits", trait)
    if stat := STATS.find(bare):
        return Meaning("stats", stat)
    if (match := _NUMBERED.fullmatch(bare)) and (field := _FIELDS.find(match[1])) in LISTS:
        return Meaning(field, match[2])
    if (match := _QUALIFIED.fullmatch(bare)) and (trait := _trait(match[1])):
        # "Shooting (Agility)" is Shooting, but "Knowledge (Battle)" is a skill of its own.
        return Meaning("traits", trait) if not match[2] or _trait(match[2]) in ATTRIBUTES else None
    return None


def _trait(name: str) -> str | None:
    return TRAITS.find(name) or _ABBREVIATED.find(name)


def is_other_die(heading: str) -> bool:
    """Whether it names one of the dice on a sheet that are no traits."""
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
