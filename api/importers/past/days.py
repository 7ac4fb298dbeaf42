"""A column of dates: which of the two dates it holds, and whether its days come first."""

from collections.abc import Sequence
from datetime import date, timedelta

from domain.base.refusals import Invalid
from domain.base.text import excerpt
from projections.base.dates import DateOrder, TypedDate, readings

_FIRST_PLAYED = 1974  # Nobody's campaign is older, so an earlier date is one in the game.
_SERIALS = range(27_000, 80_000)  # A spreadsheet's own numbers for the days since then.
_SERIAL_ZERO = date(1899, 12, 30)


def _readings(text: str) -> dict[DateOrder | None, TypedDate]:
    if len(text) == 5 and text.isdecimal() and int(text) in _SERIALS:
        day = _SERIAL_ZERO + timedelta(days=int(text))
        return {None: TypedDate(day.year, day.month, day.day)}
    return readings(text) if len(text) <= 100 else {}


def are_days_of_play(cells: Sequence[str], today: date) -> bool:
    """For a column that is only headed "Date"."""
    days = (next(iter(_readings(text).values()), None) for text in cells)
    real = sum(bool(day and _FIRST_PLAYED <= day.as_date().year <= today.year) for day in days)
    return real * 2 > len(cells)


class Days:
    """The order of day and month is the one that was `chosen`, or that the file's dates show."""

    def __init__(self, cells: Sequence[str], chosen: DateOrder | None) -> None:
        found = [(text, _readings(text)) for text in cells]
        shown = {order for _, each in found if len(each) == 1 for order in each if order}
        unsure = [text for text, each in found if len(set(each.values())) > 1]
        self.order = chosen or (shown.pop() if len(shown) == 1 else None)
        # Whoever writes dots puts the day first.
        self.is_assumed = (
            bool(unsure) and not (self.order or shown) and all("." in t for t in unsure)
        )
        if self.is_assumed:
            self.order = "day_first"
        self.example = next(iter(unsure), None)  # Of a date that could be read either way.

    def require_an_order(self) -> None:
        if self.example and not self.order:
            raise Invalid(
                "ambiguous-dates",
                'In "{text}" the day and the month could be swapped. Say which comes first, with '
                "`dates` set to day_first or month_first.",
                text=excerpt(self.example),
            ).about("dates")

    def _typed(self, text: str) -> TypedDate | None:
        found = _readings(text)
        return found.get(self.order) or next(iter(found.values()), None)

    def played_on(self, text: str) -> tuple[str, bool]:
        """The day, and whether the text names it exactly."""
        if not (typed := self._typed(text)):
            raise Invalid(
                "invalid",
                '"{text}" is not a date. Write the day, month and year, such as 2025-03-14.',
                text=excerpt(text),
            )
        return typed.as_date().isoformat(), bool(typed.day)

    def in_game(self, text: str) -> str:
        """As it is typed, unless that would lose the order of day and month."""
        typed = self._typed(text)
        if not typed or self.order != "month_first" or len(set(_readings(text).values())) < 2:
            return text
        if typed.year < 100:
            return f"{typed.day}.{typed.month}.{typed.year:02}"
        return typed.as_date().isoformat()
