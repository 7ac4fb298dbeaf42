"""Dice as people type them: `2d6+1`, `2к6`, `d6!`, `3d6kh2`, `s8`."""

import re
from typing import Literal, NamedTuple
from unicodedata import category

from domain.base.refusals import Invalid
from domain.base.text import excerpt, plain

MAX_LENGTH = 200
MAX_WRITTEN = 3 * MAX_LENGTH  # As it is stored, `d%` has grown to `1d100`.
MAX_DICE = 500
MAX_SIDES = 1000
MAX_NUMBER = 9999
TRAIT_DICE = (4, 6, 8, 10, 12)

_TERM = re.compile(
    r"""(?P<sign>[+-])\s*(?:
        (?P<dice>[0-9]*)\s*[dwкдק]\s*(?P<sides>[0-9]+|%)\s*(?P<aces>!)?
            \s*(?:k(?P<end>[hl])(?P<keep>[0-9]*))?
      | (?P<roller>[se])(?P<trait>[0-9]+)
      | (?P<number>[0-9]+)
    )\s*""",
    re.VERBOSE,
)


class Term(NamedTuple):
    sign: int
    kind: Literal["dice", "hero", "extra"]
    dice: int
    sides: int
    aces: bool
    keep: int  # The highest so many; if negative, the lowest.

    def kept(self, dice: list[list[int]]) -> int:
        values = sorted((sum(die) for die in dice), reverse=self.keep > 0)
        return sum(values[: abs(self.keep)])

    def __str__(self) -> str:
        sign = "+" if self.sign > 0 else "-"
        if self.kind != "dice":
            return f"{sign}{'s' if self.kind == 'hero' else 'e'}{self.sides}"
        keep = "" if self.keep == self.dice else f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}"
        return f"{sign}{self.dice}d{self.sides}{'!' * self.aces}{keep}"


class Expression(NamedTuple):
    terms: tuple[Term, ...]
    bonus: int

    def __str__(self) -> str:
        bonus = f"{self.bonus:+}" if self.bonus else ""
        return "".join(map(str, self.terms)).removeprefix("+") + bonus


def parse_expression(text: str, longest: int = MAX_LENGTH) -> Expression:
    if len(text) > longest:
        raise _too_big()
    typed = plain(text).strip()
    typed = typed if typed.startswith(("+", "-")) else f"+{typed}"
    terms: list[Term] = []
    bonus = place = 0
    while match := _TERM.match(typed, place):
        place = match.end()
        if match["number"]:
            bonus += int(match["sign"] + match["number"])
        else:
            terms.append(_term(match))
    # `plain` makes ordinary digits of raised ones, and d6² is no d62.
    if place < len(typed) or not terms or any(category(sign) == "No" for sign in text):
        raise Invalid(
            "bad-expression",
            "{text} is not a dice expression. Write it like 2d6+1, d6!, 3d6kh2 or s8.",
            text=repr(excerpt(text)),
        )
    if sum(term.dice for term in terms) > MAX_DICE or abs(bonus) > MAX_NUMBER:
        raise _too_big()
    return Expression(tuple(terms), bonus)


def _term(match: re.Match[str]) -> Term:
    sign = int(match["sign"] + "1")
    if match["roller"]:
        if (sides := int(match["trait"])) not in TRAIT_DICE:
            raise Invalid(
                "bad-expression", "A trait die has 4, 6, 8, 10 or 12 sides: s8, say, or e6."
            )
        return Term(sign, "hero" if match["roller"] == "s" else "extra", 1, sides, True, 1)
    dice, sides = int(match["dice"] or 1), int(match["sides"].replace("%", "100"))
    keep = int(match["keep"] or 1) if match["end"] else dice
    if sides > MAX_SIDES:
        raise _too_big()
    if sides < 2 or not 0 < keep <= dice:
        raise Invalid(
            "bad-expression",
            "Roll at least one die, of two sides or more, and keep no more than you roll.",
        )
    return Term(
        sign, "dice", dice, sides, bool(match["aces"]), -keep if match["end"] == "l" else keep
    )


def _too_big() -> Invalid:
    return Invalid(
        "bad-expression",
        "An expression has at most {length} characters, {dice} dice of {sides} sides, and {number} "
        "to add. Roll it in parts.",
        length=MAX_LENGTH,
        dice=MAX_DICE,
        sides=MAX_SIDES,
        number=MAX_NUMBER,
    )
