"""One table, pasted from a book or kept in a spreadsheet: a range and a text on each line."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from api.importers.fields import cells
from api.importers.files import delimited
from api.importers.files.grid import MOST_ROWS, Row, in_row, out_of_bounds, trimmed
from api.importers.rulebook.found import RulesFile
from api.importers.rulebook.ranges import (
    LONGEST_KEY,
    Span,
    are_cards,
    cards_of,
    likely_dice,
    span_of,
)
from domain.base.refusals import Invalid
from domain.base.text import excerpt
from domain.rolls.notation import parse_expression

_DIE = r"[0-9]{0,2}[dкдק](?:[0-9]{1,3}|%)"
_DICE = re.compile(rf"(?<!\w)\(?({_DIE}(?: ?\+ ?{_DIE}|[+-][0-9]{{1,2}})*)\)?(?!\w)", re.IGNORECASE)
_BARS = re.compile(r"^[ \t]*\|(?:[-:| \t]+$)?|\|[ \t]*$", re.MULTILINE)  # Round a Markdown table.
_MONTH = r"[^\W\d_]{3,4}\.?"
_A_DATE = re.compile(
    rf"[0-9]{{1,2}}[-.]{_MONTH}|{_MONTH}[-.][0-9]{{1,2}}|[0-9]{{1,4}}([-./])[0-9]{{1,2}}\1[0-9]{{2,4}}"
)
_LONGEST_RANGE = 5  # Words.
_MOST_HEADINGS = 3  # Lines above the first row.


class _Line(NamedTuple):
    number: int
    key: str  # The range, or the cards.
    text: str


def _is_span(text: str) -> bool:
    return len(text) < LONGEST_KEY and bool(span_of(text))


def _is_key(text: str) -> bool:
    return len(text) < LONGEST_KEY and bool(span_of(text) or cards_of(text))


def _test_of_keys(rows: Sequence[Row]) -> Callable[[str], bool]:
    keys = (text for row in rows for text in [*row.texts().values()][:1])
    return _is_key if are_cards(keys) else _is_span


def rows_of(text: str) -> list[Row]:
    """Cells, if most lines start with a range and a separator. Otherwise, each line is split."""
    text = _BARS.sub("", "\n".join(text.splitlines()))
    lines = [(n, line) for n, line in enumerate(map(trimmed, text.splitlines()), 1) if line]
    if len(lines) > MOST_ROWS:
        raise out_of_bounds(len(lines), 0)

    def keyed(rows: Sequence[Row]) -> tuple[int, ...]:
        wide = [row.cells for row in rows if row.cells[1:]]
        return tuple(sum(_is_key(str(each[end])) for each in wide) for end in (0, -1))

    is_key = _test_of_keys([Row(number, [*_apart(line, _is_key)]) for number, line in lines])
    spaced = [Row(number, [*_apart(line, is_key)]) for number, line in lines]
    try:
        separated = delimited.rows_of(text, keyed)
    except Invalid:  # A quotation mark in prose is no cell's.
        if keyed(spaced)[0]:
            return spaced
        raise
    has_cells = max(keyed(separated)) and max(keyed(separated)) >= keyed(spaced)[0]
    return separated if has_cells else spaced


def _apart(line: str, is_key: Callable[[str], bool]) -> tuple[str, ...]:
    words = line.split(maxsplit=_LONGEST_RANGE)
    for length in range(min(_LONGEST_RANGE, len(words) - 1), 0, -1):
        key = " ".join(words[:length])
        if words[length - 1] not in ("-", "–", "—") and is_key(key):
            return key, " ".join(words[length:]).lstrip("-–—:| ")
    return (line,)


def _has_two_ends(rows: Sequence[Row]) -> bool:
    """Whether the first columns are From and To. Numbers that overlap are a column of results."""
    starts = ([*row.texts().values()][:2] for row in rows)
    ends = [span_of("-".join(two)) for two in starts if two[1:] and "".join(two).isdecimal()]
    spans = sorted((span.least or 0, span.most or 0) for span in ends if span)
    return all(ends) and all(most < least for (_, most), (least, _) in pairwise(spans))


def _lines(rows: Sequence[Row]) -> tuple[list[str], list[_Line]]:
    """The cells above the first row of the table, and its rows."""
    headings, lines = list[str](), list[_Line]()
    is_key, has_two_ends = _test_of_keys(rows), _has_two_ends(rows)
    for row in rows:
        if fault := next((cell for cell in row.cells if isinstance(cell, Invalid)), None):
            raise in_row(row.number, fault)
        if not (texts := [cells.unguarded(text) for text in row.texts().values()]):
            continue
        key, *rest = texts
        cells.line(" ".join(texts))  # For its check of lost letters.
        if _A_DATE.fullmatch(key) and not is_key(key):
            cause = Invalid(
                "bad-rulebook",
                "The spreadsheet has made a date of this range: {text}. Format the column as "
                "text, and type the ranges again.",
                text=excerpt(key),
            )
            raise in_row(row.number, cause)
        if has_two_ends and rest[1:] and key.isdecimal() and rest[0].isdecimal():
            key, rest = f"{key}-{rest[0]}", rest[1:]
        if rest and is_key(key):
            lines.append(_Line(row.number, key, " — ".join(rest)))
        elif not lines:
            headings += texts
        elif not rest and not key[0].isdecimal():  # A long row, as a book breaks it.
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {key}")
        else:
            cause = Invalid(
                "bad-rulebook",
                '"{text}" is no range with a text after it. Write such as 1-4, 17+ or 00.',
                text=excerpt(key),
            )
            raise in_row(row.number, cause)
    return headings, lines


def read(
    format: str, rows: Sequence[Row], name: str | None, dice: str | None, otherwise: str = ""
) -> RulesFile:
    """The table is called `name`, or as its first line says, or else `otherwise`."""
    file, (headings, lines) = RulesFile(format), _lines(rows)
    if not lines:  # The ranges may be in the last column.
        turned = [Row(row.number, [*reversed(row.texts().values())]) for row in rows]
        with suppress(Invalid):
            headings, lines = _lines(turned)
    if not lines:  # A plain list has a face for each line.
        if not (name and rows[1:]):
            raise Invalid(
                "bad-rulebook",
                "No rule was found. Send a rulebook, Foundry's tables or moves, or a table with a "
                "range and a text on each line. For a plain list, give its name.",
            )
        texts = (" — ".join(row.texts().values()) for row in rows)
        headings, lines = [], [_Line(n, str(n), text) for n, text in enumerate(texts, 1)]
    elif sum(row.number < lines[0].number for row in rows) > _MOST_HEADINGS:
        doubt = Invalid(
            "bad-rulebook", "The lines above row {row} are not read.", row=lines[0].number
        )
        file.warnings.append(doubt)
    titles = (_DICE.sub("", text).strip(" :-–—,") for text in headings)
    top = [row for row in rows if row.number < lines[0].number]
    is_titled = bool(top) and len(top[0].texts()) == 1
    named = [title for title in titles if title][:: 1 if is_titled else -1]
    named = named if is_titled or not otherwise else [otherwise]
    if not (name := name or next(iter(named), otherwise)):
        raise Invalid("bad-rulebook", "Give the table a name.").about("name")
    table: dict[str, Any] = {"name": name}
    spans = [span for line in lines if (span := span_of(line.key))]
    if len(spans) == len(lines):
        dice = dice or next((m[1] for text in headings if (m := _DICE.search(text))), None)
        table |= _by_dice(file, lines, spans, dice)
    else:
        table |= {"cards": True, "rows": [*map(_by_cards, lines)]}
    file.lists["tables"] = [table]
    return file


def _by_cards(line: _Line) -> dict[str, Any]:
    if not (named := cards_of(line.key)):
        cause = Invalid("bad-rulebook", "Rows go by totals for dice, and by cards for cards.")
        raise in_row(line.number, cause)
    return {**named, "text": line.text}


def _by_dice(
    file: RulesFile, lines: Sequence[_Line], spans: Sequence[Span], dice: str | None
) -> dict[str, Any]:
    if len(spans) > 1 and spans[-1] == Span(0, 0) and spans[-2].most in (9, 99):
        spans = [*spans[:-1], Span(*[(spans[-2].most or 0) + 1] * 2)]  # `00`, saved as a number.
    ordered = sorted(
        zip(spans, lines, strict=True), key=lambda row: (row[0].least is not None, row[0].least)
    )
    likely, is_a_guess = likely_dice([span for span, _ in ordered])
    if dice and likely.endswith("-1") and likely == f"{parse_expression(dice)}-1":
        dice = likely  # The rows count the faces from nought.
    digits = "66" in (dice or likely)
    for (before, _), (span, line) in pairwise(ordered):
        step = 5 if digits and (before.most or 0) % 10 == 6 else 1
        if before.most is None or span.least != before.most + step:
            cause = Invalid(
                "bad-rulebook",
                '"{text}" does not begin where the range before it ends. Leave no gap, and no '
                "overlap.",
                text=excerpt(line.key),
            )
            raise in_row(line.number, cause)
    if not dice and is_a_guess:
        doubt = Invalid(
            "bad-rulebook", "The dice are taken to be {dice}. If not, give them.", dice=likely
        )
        file.warnings.append(doubt)
    rows = [{"from": span.least, "text": line.text} for span, line in ordered]
    return {"dice": dice or likely, "rows": rows}
