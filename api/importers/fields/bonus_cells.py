"""What a cell or a heading says of a sheet's bonuses.

The Hebrew and Russian words are model-made.
"""

import json
import re
from collections.abc import Collection

from api.importers.fields import arms_cells, cells
from domain.base.refusals import Invalid
from domain.base.text import Vocabulary, excerpt, plain
from domain.model.definitions import BONUSES_TO
from domain.model.traits import TRAITS, trait_key

_GREATEST = 100
_LONGEST = 200
_ROLLS = Vocabulary(
    {
        "traits": ("trait", "trait rolls", "תכונות", "параметры"),
        "attacks": ("attack", "to hit", "התקפה", "התקפות", "атака", "атаки", "атаке"),
        "damage": ("dmg", "נזק", "урон", "урона", "урону"),
        "soak": ("ספיגה", "поглощение", "поглощения", "поглощению"),
        "recovery": ("unshake", "התאוששות", "выход из шока", "выхода из шока", "выходу из шока"),
    }
)
_HEADING = re.compile(r"(.+) (?:bonus|mod\w*)|(?:bonus to|бонус(?: к)?|תוסף|בונוס) ל?(.+)")
_TO_HIT = re.compile(arms_cells.TO_HIT)
_PAIR = re.compile(r"(.*?[^\s:+-]):? ?([+-] ?\d+| \d+)|([+-] ?\d+) (?:to |к )?(.+)")


def headed(heading: str) -> str | None:
    """What a column's bonuses are to, if it has such a heading as "Soak bonus"."""
    if _TO_HIT.fullmatch(heading):
        return "attacks"
    match = _HEADING.fullmatch(heading)
    return _ROLLS.find(match[1] or match[2]) if match else None


def value(text: str) -> int:
    if (number := cells.whole(text)) is None or abs(number) > _GREATEST:
        raise cells.no_fit(text, -_GREATEST, _GREATEST)
    return number


def listed(text: str) -> list[tuple[str, int]]:
    """Such as `soak +2; +1 to Notice`. Wardiary's own CSV has them as JSON."""
    try:
        return [(str(each["to"]), value(str(each["value"]))) for each in json.loads(text)]
    except (ValueError, TypeError, KeyError, RecursionError):
        return [_pair(item) for item in cells.own_items(text, exported=False)]


def is_known(to: str, traits: Collection[str]) -> bool:
    """Whether it is a kind of roll, a trait of the rules, or one of the sheet's `traits`."""
    return bool(to.replace(" ", "_") in BONUSES_TO or TRAITS.find(to) or trait_key(to) in traits)


def _pair(item: str) -> tuple[str, int]:
    if len(item) > _LONGEST or not (match := _PAIR.fullmatch(plain(item))):
        raise Invalid("invalid", '"{text}" is no bonus. Write such as soak +2.', text=excerpt(item))
    to = re.sub(r" rolls?$", "", match[1] or match[4])
    return _ROLLS.find(to) or _ROLLS.find(f"to {to}") or to, value((match[2] or match[3]).strip())
