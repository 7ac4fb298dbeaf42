"""Dates as people type them, in any of the three languages."""

import re
from datetime import date
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from babel.dates import get_month_names

from domain.base.text import plain

DateOrder = Literal["day_first", "month_first"]

_CLOCK = re.compile(r"(?:t|\b)\d{1,2}:\d\d.*")
_PIECE = re.compile(r"(\d+)(?:st|nd|rd|th|-?го|-?е)?|([^\W\d_]+)")
_TURN_OF_THE_CENTURY = 70  # A year of two digits is this or more in the twentieth.


class TypedDate(NamedTuple):
    """It may lack its day, or its month too."""

    year: int
    month: int = 0
    day: int = 0

    def near(self, year: int) -> "TypedDate":
        """A year of two digits is given the century that puts it nearest to this one."""
        if self.year >= 100:
            return self
        return self._replace(year=self.year + 100 * round((year - self.year) / 100))

    def as_date(self) -> date:
        """The first day that it could mean."""
        year = self.year
        if year < 100:
            year += 1900 if year >= _TURN_OF_THE_CENTURY else 2000
        return date(year, self.month or 1, self.day or 1)


@cache
def _months() -> dict[str, int]:
    names = {"sept": 9, "מרס": 3, "מארס": 3, "сен": 9, "ноя": 11, "фев": 2}
    for language in ("en", "ru", "he"):
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for month, name in get_month_names(width, context, language).items():
                    names[plain(name).strip(".'")] = month
    # Hebrew writes "in March" and "of March" as one word.
    return {f"{prefix}{name}": m for name, m in names.items() for prefix in ("ב", "ל", "")}


@lru_cache(maxsize=16_384)
def readings(text: str) -> dict[DateOrder | None, TypedDate]:
    """What the text can mean. A date in figures that starts with its day or its month is under
    each order that it fits, and any other is under None. Text that is no date has no reading.
    """
    pieces = _PIECE.findall(_CLOCK.sub("", plain(text)))
    figures = [digits for digits, _ in pieces if digits]
    months = [_months()[word] for _, word in pieces if word in _months()]
    if len(figures) > 3 or len(months) > 1 or any(len(each) > 4 for each in figures):
        return {}
    year_first = bool(figures) and len(figures[0]) > 2
    found: dict[DateOrder | None, TypedDate] = {}
    match months, [*map(int, figures)]:
        case [month], [year] if year > 31:
            found = {None: TypedDate(year, month)}
        case [month], [one, other]:
            found = {
                None: TypedDate(one, month, other) if year_first else TypedDate(other, month, one)
            }
        case [], [year, *rest] if year_first and all(rest):
            found = {None: TypedDate(year, *rest)}
        case [], [month, year] if len(figures[1]) > 2 and month:
            found = {None: TypedDate(year, month)}
        case [], [one, other, year] if one and other:
            found = {
                "day_first": TypedDate(year, other, one),
                "month_first": TypedDate(year, one, other),
            }
    return {order: each for order, each in found.items() if _is_in_the_calendar(each)}


def _is_in_the_calendar(typed: TypedDate) -> bool:
    try:
        typed.as_date()
    except ValueError:
        return False
    return True
