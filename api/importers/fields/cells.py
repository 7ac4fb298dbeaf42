"""What one cell says: a number, a die, a list or a status, as people write them."""

import csv
import re
from collections.abc import Iterator
from functools import cache

from api.importers.fields.words import in_every_language
from domain.base.inputs import MAX_AMOUNT
from domain.base.refusals import Invalid
from domain.base.text import Vocabulary, excerpt, known, plain, unknown
from domain.model.armies import Army
from domain.model.limits import MOST_WOUNDS
from domain.model.sheets import INCAPACITATED_AT
from domain.model.traits import parse_die

_NOTHING = re.compile(r":?-*:?|n/a|none|нет|אין")
TICKS = ("x", "+", "✓", "✔", "v")
_BOLD = re.compile(r"^\*\*(.+)\*\*$")
_GUARDED = re.compile(r"^'(?=[=+\-@\t\r'])")
_LOST = re.compile(r"\ufffd|^\?\?\W*$")  # What a code page makes of letters that it lacks.
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,9})(?:[.,]0{1,2})?(?:e\+?00?)?")
_ITEM = re.compile(r'\s*"((?:[^"]|"")*+)"\s*(?=[,;\n]|$)|((?:\([^()]*+\)|[^,;\n])++)')
_OWN_ITEM = re.compile(_ITEM.pattern.replace("[^,;", r"(?<=\d),(?=\d{3})|[^,;"))  # And 1,000.
# Only a comma after a value ends one of these, since a name may have its own: `Smith, J.: 2`.
_NAMED_ITEM = re.compile(_ITEM.pattern.replace("[^,;", r"(?<=[^\d\s,;]),|[^,;"))
_PAIR = re.compile(
    r"(.*\S)\s*[:=]\s*(\S.*)|(.*?\S)\s+([dкдקw]?\d+(?: ?[+−-] ?\d+)?)", re.IGNORECASE
)
_UNSKILLED = re.compile(r"0|unskilled|untrained")
_OUT_OF = re.compile(r"(\d+) ?/ ?(\d+)")
_REPEATED = re.compile(r"(.+?)(?: \(?[x×х] ?([1-9])\)?| (?:and|with|&|\+) bar)", re.IGNORECASE)
_FULL = {
    "bennies": "starting_bennies",
    "supplies": "full_supplies",
    "power_points": "full_power_points",
}
_LAST_BOX = {"wounds": "3", "fatigue": "2"}
_EXPERIENCE = Vocabulary(
    {
        "novice": ("טירון", "מתחיל", "Новичок"),
        "seasoned": ("מנוסה", "Закалённый", "Закаленный"),
        "veteran": ("ותיק", "Ветеран"),
        "heroic": ("הרואי", "גיבור", "Герой"),
        "legendary": ("אגדי", "אגדה", "Легенда"),
    }
)
_SPANS = {
    "tracks": (-MAX_AMOUNT, MAX_AMOUNT),
    "stats": (-3, 3),
    **dict.fromkeys(("wound_limit", "ignores_wounds"), (0, MOST_WOUNDS)),
    "wounds": (0, MOST_WOUNDS + 1),
    "fatigue": (0, 3),
    "damage_dice": (0, 100),
    "wounding_on": (1, 6),
}
# Other people's words. The pages' own are in the catalogues.
_STATUSES = {
    "fit": ("active", "alive", "ok", "כשירה", "פעיל", "Здоров", "Жив"),
    "wounded": ("WIA", "פצועה", "Ранен", "Ранена"),
    "incapacitated": ("מנוטרלת", "При смерти", "Выведен из строя"),
    "dead": ("KIA", "killed", "מת", "מתה", "נהרג", "נהרגה", "Погиб", "Погибла", "Убит"),
    "retired": ("discharged", "פרש", "משוחרר", "Демобилизован"),
    "missing": (
        *("MIA", "missing in action", "נעדר", "נעדרת"),
        *("Пропал", "Пропала", "Пропал без вести", "Пропала без вести"),
    ),
    "captured": (
        *("POW", "prisoner", "prisoner of war", "taken prisoner", "captive"),
        *("שבוי", "שבויה", "נשבה", "נשבתה", "Плен", "Пленный", "Пленная", "Военнопленный"),
    ),
}


@cache
def _statuses() -> Vocabulary:
    words = {status: [*in_every_language(status), *others] for status, others in _STATUSES.items()}
    words["fit"] += in_every_language("Serving")
    return Vocabulary(words)


@cache
def _kinds() -> Vocabulary:
    yes = [*in_every_language("Yes", "Wild Card"), "WC", "Y", "1", "ИСТИНА", *TICKS]
    no = [*in_every_language("No", "Extra"), "E", "N", "0", "ЛОЖЬ", "✗"]
    return Vocabulary({"true": yes, "false": no})


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(plain(text)))


def is_blank(text: str, field: str) -> bool:
    """Whether a cell says nothing for this field. In Russian, "no" and "none" are one word."""
    return says_nothing(text) and not (field == "wild_card" and _kinds().find(text))


def unguarded(text: str) -> str:
    """The text without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return _GUARDED.sub("", text)


def tidied(text: str) -> str:
    """The text without the stray characters that come with copying from a page or a chat."""
    return _BOLD.sub(r"\1", text.replace("\u00a0", " "))


def line(text: str) -> str:
    """A name, which a narrow column may have made someone break over lines."""
    if _LOST.search(text):
        raise Invalid(
            "bad-roster",
            '"{text}" lost its letters when the file was saved. '
            "Save the original as CSV UTF-8 or as XLSX.",
            text=excerpt(text),
        )
    return " ".join(part.strip() for part in re.split("[\r\n\t]+", text))


def number(text: str, field: str) -> int:
    least, most = _SPANS.get(field, (0, MAX_AMOUNT))
    typed = plain(text).removesuffix("+") if field == "wounding_on" else plain(text)
    if (value := whole(typed)) is not None and least <= value <= most:
        return value
    raise no_fit(text, least, INCAPACITATED_AT if field == "wounds" else most)  # As on most sheets.


def whole(text: str) -> int | None:
    match = _WHOLE.fullmatch(plain(text))
    return int(match[1] + match[2]) if match else None


def no_fit(text: str, least: int, most: int) -> Invalid:
    return Invalid(
        "invalid",
        '"{text}" does not fit. Write a whole number from {least} to {most}.',
        text=excerpt(text),
        least=least,
        most=most,
    )


def numbers(text: str, field: str) -> dict[str, int]:
    """The fields that a cell of numbers gives: a track may come with its full value, as 2/3."""
    if match := _OUT_OF.fullmatch(text):
        if full := _FULL.get(field):
            return {field: number(match[1], field), full: number(match[2], full)}
        if _LAST_BOX.get(field) == match[2]:
            text = match[1]
        elif field == "wounds":
            raise Invalid(
                "invalid",
                '"{text}" does not fit. Write the wounds alone, and the most that can be taken in '
                'a column headed "Wound limit".',
                text=excerpt(text),
            )
    return {field: number(text, field)}


def is_number(text: str) -> bool:
    return bool(_WHOLE.fullmatch(plain(text)) or _OUT_OF.fullmatch(text))


def is_unskilled(text: str) -> bool:
    return bool(_UNSKILLED.fullmatch(plain(text)))


def is_experience(text: str, army: Army) -> bool:
    """Savage Worlds calls a hero's experience a rank too, and an army may share a word with it."""
    try:
        army.find_rank(text)
    except Invalid:
        return bool(_EXPERIENCE.find(text))
    return False


def medals(text: str, army: Army) -> list[str]:
    """One medal, as many times as it was won: "MM x2", or "MM and bar"."""
    try:
        return [army.find_medal(text)]
    except Invalid:
        if not (match := _REPEATED.fullmatch(text)):
            raise
        return [army.find_medal(match[1])] * int(match[2] or 2)


def die(text: str) -> str:
    whole = _WHOLE.fullmatch(text)
    return str(parse_die(whole[2] if whole and not whole[1] else text))


def is_die(text: str) -> bool:
    """Whether the text can be nothing but a die: a bare 8 could be anything."""
    try:
        parse_die(text)
    except Invalid:
        return False
    return any(map(str.isalpha, text))


def is_status(text: str) -> bool:
    return bool(_statuses().find(text))


def status(text: str) -> str:
    if found := _statuses().find(text):
        return found
    raise unknown("invalid", text, _STATUSES, of="status")  # DOW is no slip for POW.


def wild_card(text: str) -> bool:
    return known("invalid", text, _kinds()) == "true"


def items(text: str, *, exported: bool, of_people: bool = False) -> list[str]:
    """A cell's items. Wardiary's own export parts them by semicolons, so its commas are text."""
    if exported:
        found = next(csv.reader([line(text)], delimiter=";", skipinitialspace=True))
    else:
        listed = (_NAMED_ITEM if of_people else _ITEM).findall(text)
        found = [quoted.replace('""', '"') or bare for quoted, bare in listed]
    stripped = (item.strip() for item in found)
    kept = [line(item) for item in stripped if item and (exported or not says_nothing(item))]
    if not exported and (count := next((i for i in kept if is_number(i) and i != "0"), None)):
        raise Invalid(
            "invalid",
            '"{text}" is a number, and this column is for names. Write what it stands for.',
            text=excerpt(count),
        )
    return [item for item in kept if exported or item != "0"]


def own_items(text: str, *, exported: bool) -> list[str]:
    """A list in the table's own words, which may be anything: "Rifle, 1,000 rounds, 2"."""
    if exported:
        return next(csv.reader([" ".join(text.splitlines())], delimiter=";", skipinitialspace=True))
    found = (quoted.replace('""', '"') or bare for quoted, bare in _OWN_ITEM.findall(text))
    return [item for item in map(str.strip, found) if item != "0" and not says_nothing(item)]


def pairs(text: str, *, exported: bool, of_people: bool = False) -> Iterator[tuple[str, str]]:
    """The pairs in a list of items such as "Shooting: d8" or "Shooting d8"."""
    for item in items(text, exported=exported, of_people=of_people):
        if len(item) > 200 or not (match := _PAIR.fullmatch(item)):
            raise Invalid(
                "invalid",
                '"{text}" needs a name, a colon and a value, such as Shooting: d8.',
                text=excerpt(item),
            )
        yield match[1] or match[3], match[2] or match[4]
