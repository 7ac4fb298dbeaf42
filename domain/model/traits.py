"""What a sheet is written in: trait dice, attributes, skills, move stats and edges.

Most of the Hebrew and Russian names are model-made.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from domain.base.refusals import Invalid, Listed
from domain.base.text import Vocabulary, excerpt, known, normalise, plain

_ATTRIBUTES = {
    "agility": ("זריזות", "Ловкость"),
    "smarts": ("תבונה", "חוכמה", "פיקחות", "Смекалка"),
    "spirit": ("נשמה", "רוח", "Характер"),
    "strength": ("כוח", "כח", "Сила"),
    "vigor": ("vigour", "חוסן", "סיבולת", "Выносливость"),
}
_SKILLS = {
    "academics": ("השכלה", "Гуманитарные науки"),
    "athletics": ("אתלטיקה", "Атлетика"),
    "battle": ("קרב", "תורת הקרב", "Военное дело"),
    "boating": ("שיט", "שייט", "Судовождение"),
    "climbing": ("טיפוס", "Лазание", "Лазанье"),
    "common knowledge": ("ידע כללי", "Осведомлённость", "Общие знания"),
    "driving": ("נהיגה", "Вождение"),
    "electronics": ("אלקטרוניקה", "Электроника"),
    "faith": ("אמונה", "Вера"),
    "fighting": ("לחימה", "Драка"),
    "focus": ("מיקוד", "Талант", "Концентрация"),
    "gambling": ("הימורים", "Азартные игры"),
    "hacking": ("פריצת מחשבים", "Хакерство"),
    "healing": ("ריפוי", "רפואה", "Лечение"),
    "intimidation": ("הפחדה", "Запугивание"),
    "investigation": ("חקירה", "Расследование"),
    "knowledge": ("ידע", "Знание", "Знания"),
    "language": ("שפה", "Язык"),
    "lockpicking": ("פריצת מנעולים", "פריצה", "Взлом"),
    "notice": ("אבחנה", "הבחנה", "Внимание"),
    "occult": ("תורת הנסתר", "Оккультизм"),
    "performance": ("הופעה", "Выступление"),
    "persuasion": ("שכנוע", "Убеждение"),
    "piloting": ("טיסה", "הטסה", "Пилотирование"),
    "psionics": ("פסיוניקה", "Псионика"),
    "repair": ("תיקון", "Ремонт"),
    "research": ("מחקר", "Поиск информации"),
    "riding": ("רכיבה", "Верховая езда"),
    "science": ("מדע", "Естественные науки", "Наука"),
    "shooting": ("ירייה", "יריה", "ירי", "Стрельба"),
    "spellcasting": ("הטלת קסם", "Колдовство"),
    "stealth": ("הסתתרות", "התגנבות", "Маскировка", "Скрытность"),
    "streetwise": ("חכמת רחוב", "חוכמת רחוב", "Уличное чутьё"),
    "survival": ("הישרדות", "Выживание"),
    "swimming": ("שחייה", "שחיה", "Плавание"),
    "taunt": ("התגרות", "Провокация", "Насмешка"),
    "thievery": ("גניבה", "Воровство"),
    "throwing": ("הטלה", "Метание"),
    "tracking": ("גששות", "Выслеживание"),
    "weird science": ("מדע מוזר", "Безумная наука"),
}
ATTRIBUTES: tuple[str, ...] = tuple(_ATTRIBUTES)
SKILLS: tuple[str, ...] = tuple(_SKILLS)
TRAITS = Vocabulary(_ATTRIBUTES | _SKILLS)

STAT_SPELLINGS = {
    "brutal": ("ברוטלי", "Брутально"),
    "agile": ("זריז", "Проворно"),
    "smart": ("חכם", "Разумно"),
    "ardent": ("נלהב", "Пылко"),
    "steadfast": ("איתן", "Стойко"),
}
STATS = Vocabulary(STAT_SPELLINGS)
EDGES = Vocabulary(
    {
        "Ace": ("אס", "Ас"),
        "Alertness": ("ערנות", "עירנות", "Бдительность"),
        "Ambidextrous": ("דו ידי", "Амбидекстр"),
        "Brave": ("אמיץ", "Смелость"),
        "Brawny": ("חסון", "Бугай"),
        "Charismatic": ("כריזמטי", "Харизматичный"),
        "Combat Reflexes": ("רפלקסים קרביים", "Боевая закалка"),
        "Command": ("פיקוד", "Командный голос"),
        "Danger Sense": ("חוש סכנה", "Шестое чувство"),
        "Dodge": ("התחמקות", "Увёртливость"),
        "Elan": ("Élan", "תעוזה", "Кураж", "Элан"),
        "Fervor": ("Fervour", "להט", "Боевой пыл"),
        "Fleet-Footed": ("קל רגליים", "Быстроногость"),
        "Great Luck": ("מזל גדול", "Невероятное везение"),
        "Hard to Kill": ("קשה להריגה", "Несгибаемый"),
        "Hardy": ("קשוח", "Живучесть"),
        "Healer": ("מרפא", "Целитель"),
        "Hold the Line!": ("Hold the Line", "החזיקו את הקו", "Держать строй!", "Держать строй"),
        "Improved Level Headed": (
            "Level Headed (Improved)", "Level Headed (Imp)", "Level Headed, Improved",
            "קור רוח משופר", "Хладнокровие+",
        ),
        "Improved Nerves of Steel": (
            "Nerves of Steel (Improved)", "Nerves of Steel (Imp)", "Nerves of Steel, Improved",
            "עצבי פלדה משופרים", "Стальные нервы+",
        ),
        "Inspire": ("השראה", "Воодушевление"),
        "Iron Jaw": ("לסת ברזל", "Стальная челюсть"),
        "Level Headed": ("קור רוח", "Хладнокровие"),
        "Luck": ("מזל", "Везение"),
        "Marksman": ("קלע", "Меткий стрелок"),
        "Natural Leader": ("מנהיג טבעי", "Прирождённый лидер"),
        "Nerves of Steel": ("עצבי פלדה", "Стальные нервы"),
        "Quick": ("מהיר", "Стремительность"),
        "Resilient": ("עמיד", "Стойкость"),
        "Rock and Roll!": ("Rock and Roll", "רוקנרול", "Рок-н-ролл!", "Рок-н-ролл"),
        "Steady Hands": ("ידיים יציבות", "Твёрдая рука"),
        "Tactician": ("טקטיקן", "טקטיקנית", "Тактик"),
        "Unstoppable": ("בלתי ניתן לעצירה", "Неудержимость"),
        "Very Resilient": ("Resilient (Very)", "Resilient, Very", "עמיד מאוד", "Стойкость+"),
        "Woodsman": ("איש יערות", "Егерь"),
    }
)  # fmt: skip

_DIE = re.compile(r"(?:(?:1 ?)?[dкдקw] ?)?(4|6|8|10|12)(?: ?([+-]) ?([0-9]{1,2}))?")
_GREATEST_BONUS = 20


class Die(NamedTuple):
    """A trait's die and its fixed bonus."""

    sides: int
    bonus: int = 0

    def __str__(self) -> str:
        return f"d{self.sides}{self.bonus:+}" if self.bonus else f"d{self.sides}"


class Trait(NamedTuple):
    """What a hero rolls. The unskilled −2 is a modifier of the roll, and not in `bonus`."""

    name: str
    sides: int
    bonus: int
    unskilled: bool


def parse_die(value: str | int) -> Die:
    """A trait die, however it was typed."""
    # Python refuses to write out a number of thousands of digits.
    text = "…" if isinstance(value, int) and value.bit_length() > 200 else str(value)
    if match := _DIE.fullmatch(" ".join(plain(text).split())):
        sides, sign, amount = match.groups("")
        die = Die(int(sides), int(sign + amount or 0))
        if abs(die.bonus) <= _GREATEST_BONUS:
            return die
    raise Invalid(
        "unknown-die",
        '"{text}" is not a trait die. Use d4, d6, d8, d10 or d12, '
        "with a bonus of at most ±{most} if it has one: d12+1.",
        text=excerpt(text),
        most=_GREATEST_BONUS,
    )


_die_on_a_sheet = lru_cache(maxsize=256)(parse_die)


def trait_key(name: str) -> str:
    """The key under which a sheet stores a trait."""
    return TRAITS.find(name) or name.strip().lower()


def find_trait(sheet: Mapping[str, str], name: str, *, unskilled: bool = False) -> Trait:
    """The die that a hero rolls for a trait.

    `unskilled` only vouches for a name that would be taken for a slip: it never lowers a die.
    """
    key = trait_key(name)
    written = key if key in sheet else Vocabulary(dict.fromkeys(sheet, ())).find(key)
    if written is not None:
        die = _die_on_a_sheet(sheet[written])
        return Trait(written, die.sides, die.bonus, unskilled=False)
    if key in _ATTRIBUTES:
        return Trait(key, 6, 0, unskilled=False)
    if key in _SKILLS or (unskilled and normalise(key)):
        return Trait(key, 4, 0, unskilled=True)
    raise _unknown_trait(sheet, name)


def _unknown_trait(sheet: Mapping[str, str], name: str) -> Invalid:
    if not normalise(name):
        return Invalid("unknown-trait", "Name the trait to roll, such as Notice or Vigor.")
    if near := Vocabulary(dict.fromkeys(sheet, ()) | _ATTRIBUTES | _SKILLS).nearest(name):
        return Invalid(
            "unknown-trait",
            '"{text}" is neither on the sheet nor a standard trait. Did you mean {near}? '
            "To roll it as it is, at d4−2, send `unskilled: true`.",
            text=excerpt(name),
            near=Listed([near], "trait"),
        )
    return Invalid(
        "unknown-trait",
        '"{text}" is neither on the sheet nor a standard trait. '
        "To roll it as it is, at d4−2, send `unskilled: true`.",
        text=excerpt(name),
    )


def find_stat(name: str, among: Vocabulary = STATS) -> str:
    """The canonical name of a move stat."""
    return known("unknown-stat", name, among)


@lru_cache(maxsize=1024)
def edge_name(text: str) -> str:
    """The canonical name of a known edge; any other stays as the table wrote it."""
    return EDGES.find(text) or text.strip()


def has_edge(edges: Iterable[str], edge: str) -> bool:
    """A sheet keeps an edge as it was written, if Wardiary did not know it then."""
    return edge in map(edge_name, edges)


def trait_term(key: str) -> str:
    """A trait's key as a word of the game, which the catalogues translate: `Notice`."""
    return key[:1].upper() + key[1:]
