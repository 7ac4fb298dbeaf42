"""The first column of a table, as people type it: `1-4`, `17+`, `00`, `J-K`, `Hearts`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from domain.base.refusals import Invalid
from domain.base.text import plain
from domain.missions import cards

LONGEST_KEY = 60
_N = r"([+-]?[0-9]{1,4})"
_BETWEEN = re.compile(rf"{_N} ?(?:-{{1,2}}|\.{{2,3}}|to|до|עד) ?{_N}")
_FROM = re.compile(
    rf"{_N} ?(?:\+|or (?:more|higher|above|over)|and (?:up|above|over)|и (?:больше|выше|более)"
    rf"|ומעלה)|(?:>=|≥) ?{_N}"
)
_UP_TO = re.compile(
    rf"{_N} ?(?:-|or (?:less|lower|below|under)|and (?:below|under)|и (?:меньше|ниже|менее)|ומטה)"
    rf"|(?:<=|≤|up to|до|עד) ?{_N}"
)
_BEYOND = re.compile(rf"([<>]) ?{_N}")
_SEVERAL = re.compile(rf"{_N}(?: ?[,/] ?{_N})*")
_LISTED = re.compile(r" ?(?:[,/;]| or | или | או ) ?")


class Span(NamedTuple):
    """None is no end."""

    least: int | None
    most: int | None


def span_of(text: str) -> Span | None:
    typed = " ".join(plain(text).strip("'").split()).rstrip(".:)")
    if match := _BETWEEN.fullmatch(typed):
        least, most = int(match[1]), _number(match[2])  # `00-09` starts from nought.
        return Span(least, most) if least <= most else None
    if match := _FROM.fullmatch(typed):
        return Span(_number(match[1] or match[2]), None)
    if match := _UP_TO.fullmatch(typed):
        return Span(None, _number(match[1] or match[2]))
    if match := _BEYOND.fullmatch(typed):
        return Span(None, int(match[2]) - 1) if match[1] == "<" else Span(int(match[2]) + 1, None)
    if _SEVERAL.fullmatch(typed):
        numbers = [*map(_number, _LISTED.split(typed))]
        if numbers == [*range(numbers[0], numbers[0] + len(numbers))]:
            return Span(numbers[0], numbers[-1])
    return None


def _number(digits: str) -> int:
    """On percentile dice, `00` is a hundred."""
    return 100 if digits == "00" else int(digits)


def cards_of(text: str) -> dict[str, list[str]] | None:
    """The `ranks` or `suits` of a row."""
    found: dict[str, list[str]] = {}
    typed = " ".join(plain(text).split()).rstrip(".:)")
    with suppress(Invalid):
        if suit := cards.suit(card := cards.parse_card(typed)):
            return {"ranks": [cards.rank(card)], "suits": [suit]}
    for piece in _LISTED.split(typed):
        ends = [cards.find_rank(end) or "" for end in re.split(" ?- ?| to ", piece)]
        if suit := cards.find_suit(piece):
            found.setdefault("suits", []).append(suit)
        elif len(ends) == 2 and ends[0] == "A" and ends[1].isdecimal():  # The ace is low.
            low = cards.RANKS[: cards.RANKS.index(ends[1]) + 1]
            found.setdefault("ranks", []).extend(("A", *low))
        elif all(ends) and len(ends) <= 2:
            first, last = sorted(cards.RANKS.index(end) for end in (ends[0], ends[-1]))
            found.setdefault("ranks", []).extend(cards.RANKS[first : last + 1])
        else:
            return None
    return found


def are_cards(keys: Iterable[str]) -> bool:
    """Whether a table goes by cards. A line that starts with "A" does not make it so."""
    named = [cards_of(key) or {} for key in keys if len(key) < LONGEST_KEY and not span_of(key)]
    ranks, suits = ({*chain(*(each.get(f, ()) for each in named))} for f in ("ranks", "suits"))
    return len(suits) > 1 or len(ranks & {"J", "Q", "K", "A"}) > 1


def likely_dice(spans: Sequence[Span]) -> tuple[str, bool]:
    """The dice that the rows are for, and whether that is only a guess."""
    least, most = spans[0].least, spans[-1].most
    if (least, most) == (11, 66):
        return "d66", False
    if least == 0 and most in (9, 99):
        return f"1d{most + 1}-1", False
    if least and most and least > 0 and most % least == 0 and most > least:
        return f"{least}d{most // least}", False
    top = most or spans[-1].least or 2
    if least and 1 < least <= 4:
        sides = next((n for n in (6, 8, 10, 12, 20) if n * least >= top), -(-top // least))
        return f"{least}d{sides}", True
    return f"1d{next((n for n in (6, 8, 10, 12, 20, 100) if n >= top), top)}", True
