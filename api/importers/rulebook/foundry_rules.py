"""Foundry's roll tables, and the moves of its PbtA and Dungeon World systems."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from api.importers.files.documents import at, name_of, number_in
from api.importers.foundry.rich_text import text_of
from api.importers.rulebook.found import RulesFile
from api.importers.rulebook.ranges import span_of
from domain.base.refusals import Invalid, Listed, TooLarge
from domain.base.text import excerpt, numbered
from domain.model.limits import LARGEST_RULEBOOK, MOST_DEFINITIONS
from domain.model.rulebook import Rulebook
from domain.moves.dice import dice_of
from domain.rolls.notation import parse_expression
from domain.rulebook.defining import too_large

_LISTS = ("items", "tables", "documents")  # Those of an actor, an adventure, or a module's export.
# A move's file has no ranges, which are the game's settings. These are the usual ones.
_RESULTS = {
    "failure": ("miss", None),
    "partial": ("partial", 7),
    "success": ("full", 10),
    "critical": ("critical", 12),
}
_A_STAT = re.compile(r"\s*\+?\s*@(?:stats\.|abilities\.)?(\w+)(?:\.(?:value|mod))?")
_TYPED_IN = ("prompt", "bond")  # The player gives a number in place of a stat.
_MOST_ROWS = 300


def documents_in(document: Any) -> Iterator[dict[str, Any]]:
    for each in document if isinstance(document, list) else [document]:
        lists = (at(each, name) for name in _LISTS)
        within = (inner for listed in lists if isinstance(listed, list) for inner in listed)
        yield from (one for one in (each, *within) if _is_table(one) or _is_move(one))


def _is_table(document: object) -> bool:
    return isinstance(at(document, "results"), list) and bool(name_of(document))


def _is_move(document: object) -> bool:
    return at(document, "type") in ("move", "npcMove") and bool(name_of(document))


def _text(*parts: object) -> str:
    texts = (text_of(part) for part in parts if isinstance(part, str))
    return "\n".join(dict.fromkeys(filter(None, texts)))


def read(documents: list[dict[str, Any]], book: Rulebook) -> RulesFile:
    if len(documents) > 10 * MOST_DEFINITIONS:
        raise TooLarge(
            "too-large",
            "The file has over {most} tables and moves. Send it in parts.",
            most=10 * MOST_DEFINITIONS,
        )
    reader = _Reader(book)
    for kind, is_one, take in (
        ("tables", _is_table, reader.table),
        ("moves", _is_move, reader.move),
    ):
        found = [rule for each in filter(is_one, documents) if (rule := take(each))]
        unlike = [*{repr(rule): rule for rule in found}.values()]  # Each actor has the basic moves.
        names = numbered([rule["name"] for rule in unlike])
        reader.file.lists[kind] = [r | {"name": n} for r, n in zip(unlike, names, strict=True)]
    return reader.finished()


class _Reader:
    def __init__(self, book: Rulebook) -> None:
        self._book, self.file = book, RulesFile("foundry")
        self._stats: dict[str, str] = {}
        self._unrolled: list[str] = []
        self._unread: list[str] = []
        self._gapped: list[str] = []
        self._written = 0  # A result is copied into each row that it spans.

    def table(self, document: dict[str, Any]) -> dict[str, Any] | None:
        """Results whose ranges overlap are all drawn in Foundry, so a row has them all."""
        results = []
        for result in document["results"][: 10 * _MOST_ROWS]:
            ends = at(result, "range")
            ends = [number_in(end) for end in ends] if isinstance(ends, list) else []
            if len(ends) == 2 and ends[0] is not None and ends[1] is not None:
                text = _text(*(at(result, field) for field in ("name", "text", "description")))
                results.append((int(ends[0]), int(ends[1]), text or "—"))
            else:
                self._unread.append(excerpt(f"{name_of(document)}: {at(result, 'text') or '?'}"))
        last = max((most for _, most, _ in results), default=0)
        starts = sorted({edge for least, most, _ in results for edge in (least, most + 1)})[:-1]
        formula = document.get("formula") or f"1d{last}"
        try:
            parse_expression(str(formula))
        except Invalid:
            results = []
        if not results or len(starts) > _MOST_ROWS:
            self._unread.append(excerpt(name_of(document)))
            return None
        parts: list[list[str]] = [[] for _ in starts]
        for least, most, text in results:
            for part in parts[bisect_left(starts, least) : bisect_right(starts, most)]:
                part.append(text)
                self._written += len(text)
            if self._written > LARGEST_RULEBOOK:
                raise too_large()
        texts = [*map("\n".join, parts)]
        self._gapped += [] if all(texts) else [excerpt(name_of(document))]
        return {
            "name": name_of(document),
            "text": _text(document.get("description")),
            "dice": str(formula),
            "rows": [{"from": n, "text": t or "—"} for n, t in zip(starts, texts, strict=True)],
        }

    def move(self, document: dict[str, Any]) -> dict[str, Any] | None:
        name, system = name_of(document), document.get("system") or document.get("data")
        kind, formula = (
            str(at(system, field) or "").strip() for field in ("rollType", "rollFormula")
        )
        if not (kind or formula):
            self._unrolled.append(excerpt(name))
            return None
        stats = [] if kind.lower() in ("", "formula", "ask", *_TYPED_IN) else [kind]
        by_formula = formula and kind.lower() in ("", "formula")
        if by_formula:
            stats = _A_STAT.findall(formula)
        try:
            dice = dice_of(_A_STAT.sub("", formula) if by_formula else "2d6")
        except Invalid:
            dice = None
        if not dice or stats[1:] or (kind.lower() == "formula" and not formula):
            self._unread.append(excerpt(name))
            return None
        bonus = int(number_in(at(system, "rollMod")) or 0)
        return {
            "name": name,
            "text": _text(at(system, "description"), at(system, "choices")),
            "dice": f"{dice}{bonus:+}" if bonus else str(dice),
            "stats": [*map(self._stat, stats)],
            "any_stat": kind.lower() == "ask",
            "outcomes": _outcomes(at(system, "moveResults")),
        }

    def _stat(self, key: str) -> str:
        known = self._book.stat_names.find(key)
        return known or self._stats.setdefault(key.lower(), key.capitalize())

    def finished(self) -> RulesFile:
        file = self.file
        file.lists["stats"] = [{"name": name} for name in self._stats.values()]
        if file.lists["moves"]:
            file.warnings.append(
                Invalid(
                    "bad-rulebook",
                    "Foundry keeps a move's effects as text, and no ranges. Check the outcomes, "
                    "which start from 7 and 10, and add the effects that should apply.",
                )
            )
        if self._unrolled:
            file.warnings.append(
                Invalid(
                    "bad-rulebook",
                    "These moves have no roll, and are left out: {names}.",
                    names=Listed(self._unrolled[:50]),
                )
            )
        if self._unread:
            file.warnings.append(
                Invalid(
                    "bad-rulebook",
                    "These have dice or rows that cannot be read, and are left out: {names}.",
                    names=Listed([*dict.fromkeys(self._unread)][:50]),
                )
            )
        if self._gapped:
            file.warnings.append(
                Invalid(
                    "bad-rulebook",
                    "These tables have totals with no result, which get a row of “—”: {names}.",
                    names=Listed(self._gapped[:50]),
                )
            )
        return file


def _outcomes(results: object) -> list[dict[str, Any]]:
    """A result beyond the usual three is kept if it has a text, and a range that can be known."""
    given = results if isinstance(results, dict) else {}
    outcomes = []
    for key in dict.fromkeys((*_RESULTS, *given)):
        id, least = _RESULTS.get(key, (None, None))
        text, label = _text(at(given, key, "value")), _text(at(given, key, "label"))
        span = span_of(next(iter(re.findall(r"[0-9]+ ?[-–+] ?[0-9]*", label)), ""))
        if key in ("failure", "partial", "success") or (text and (id or span)):
            named = {"id": id} if id else {"name": (label or key)[:100]}
            outcomes.append(named | {"from": span.least if span else least, "text": text})
    return sorted(outcomes, key=lambda outcome: (outcome["from"] is not None, outcome["from"]))
