"""The awards in a cell, each written as a hero, a medal or rank, and perhaps a citation.

"Malone: Silver Star (held the bridge)", "Silver Star to Malone" and "Russo promoted to Sergeant"
are all read. Whatever follows the hero and the honour is the citation.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from api.importers.fields.cells import line, says_nothing
from api.importers.past.names import LONGEST_NAME, Party
from domain.base.refusals import Invalid
from domain.base.text import excerpt, plain, unknown
from domain.model.armies import Army, vocabulary

Award = dict[str, Any]  # As `POST /past-missions` takes one.

_ITEM = re.compile(r"""(?:\([^()]*+\)|«[^«»]*+»|“[^“”]*+”|(?<!\w)"[^"]*+"|[^;\r\n])++""")
_SAME_LINE = re.compile(r";[ \t]*+(?![\r\n])")
_CLOSED = re.compile(r'[)"”»]\.?$')
_QUOTES = '"“«'
_TOKEN = re.compile(r"[:,()&+/=>—–]|(?<!\S)-+(?!\S)|[^\s:,()&+/=>—–]+")
_AND = {",", "&", "+", "/", "and", "и"}
_PROMOTED = {
    *("promoted", "promotion", "повышен", "повышена", "повышение", "произведён", "произведен"),
    *("קודם", "קודמה", "קידום"),
}
_LINKS = {
    *(":", "(", ")", "-", "--", "—", "–", "=", ">", "to", "the", "a", "an", "for", "was", "is"),
    *("got", "gets", "won", "wins", "awarded", "received", "receives", "earned", "до", "в", "за"),
    *("получил", "получила", "награжден", "награждена", "קיבל", "קיבלה", "את", "על", "לדרגת"),
    *_AND,
    *_PROMOTED,
}
_AROUND_A_CITATION = re.compile(r'\((.*)\)\.?|"(.*)"\.?|“(.*)”\.?|«(.*)»\.?', re.DOTALL)


class _Run(NamedTuple):
    """Some tokens that name a hero or an honour."""

    end: int
    hero: str = ""  # As it is written.
    honour: tuple[str, str | bool] | None = None  # A field of the award, and its value.


class AwardCell:
    """`promoting` is for a column of promotions, in which a hero alone is promoted."""

    def __init__(self, party: Party, army: Army, *, promoting: bool = False) -> None:
        self._party, self._promoting = party, promoting
        self._kinds = {"medal": vocabulary(army.medals), "rank": vocabulary(army.ranks)}

    def read(
        self, text: str, recipients: Sequence[str], doubt: Callable[[Invalid], None]
    ) -> list[Award]:
        """`recipients` are the ids from another column, for what names no hero."""
        found: list[Award] = []
        unclosed: list[Award] = []  # Those whose citation may go on after a semicolon.
        for match in _ITEM.finditer(text):
            if says_nothing(item := match[0].strip()):
                continue
            tokens = list(_TOKEN.finditer(item))
            if unclosed and not self._is_an_award(tokens, 0):
                for award in unclosed:
                    award["citation"] += f"; {item}"
                doubt(
                    Invalid(
                        "bad-roster",
                        '"{text}" is read as a part of the citation before it.',
                        text=excerpt(item),
                    )
                )
            else:
                at: int | None = 0
                while at is not None:
                    unclosed, at = self._awards(tokens, at, recipients)
                    found += unclosed
            goes_on = _SAME_LINE.match(text, match.end()) and not _CLOSED.search(item)
            unclosed = [award for award in unclosed if goes_on and "citation" in award]
        return found

    def _awards(
        self, tokens: Sequence[re.Match[str]], start: int, recipients: Sequence[str]
    ) -> tuple[list[Award], int | None]:
        """Those that begin at a token, and where the next begin, if any do."""
        runs, at = self._runs(tokens, start)
        heroes = [self._party.one(run.hero) for run in runs if run.hero] or recipients
        honours = [run.honour for run in runs if run.honour]
        promoted = self._promoting or any(_word(t) in _PROMOTED for t in tokens[start : at + 3])
        if not honours:
            rest = _past_links(tokens, at)
            if heroes and promoted and (rest == len(tokens) or self._is_cited(tokens[at:rest])):
                honours, at = [("promotion", True)], _past(tokens, at, _PROMOTED)
            else:
                raise self._unknown(tokens, rest if runs else start, promoted=promoted)
        if not heroes:
            if (rest := _past_links(tokens, at)) < len(tokens) and _word(tokens[at]) != "(":
                self._party.one(_phrase(tokens, rest))
            raise Invalid(
                "invalid",
                '"{text}" does not say whose it is. Write such as Malone: Silver Star (citation).',
                text=excerpt(tokens[0].string),
            )
        awards = [{"character": hero, field: value} for hero in heroes for field, value in honours]
        if at < len(tokens) and _word(tokens[at]) in _AND and self._is_an_award(tokens, at + 1):
            return awards, at + 1
        if citation := _citation(tokens, at):
            awards = [award | {"citation": citation} for award in awards]
        return awards, None

    def _runs(self, tokens: Sequence[re.Match[str]], at: int) -> tuple[list[_Run], int]:
        """Heroes and then honours, or honours and then heroes; and where they end."""
        runs: list[_Run] = []
        while run := self._next_run(tokens, at):
            sorts = {bool(each.hero) for each in runs}
            if len(sorts) == 2:
                goes_on = _word(tokens[at]) in _AND and bool(run.hero) == bool(runs[-1].hero)
                ends = run.end == len(tokens) or _word(tokens[run.end]) in {*_AND, "(", ":", "-"}
                if not (goes_on and ends) or self._begins_another(tokens, run):
                    break
            runs.append(run)
            at = run.end
        return runs, at

    def _begins_another(self, tokens: Sequence[re.Match[str]], run: _Run) -> bool:
        """In "Malone: MM, DCM: Russo" the second medal is not Malone's."""
        following = self._next_run(tokens, run.end)
        joined = following and _word(tokens[run.end]) not in _AND
        return bool(following and joined and bool(following.hero) != bool(run.hero))

    def _is_an_award(self, tokens: Sequence[re.Match[str]], at: int) -> bool:
        """Whether a hero and an honour begin there, or a hero and a colon."""
        if not (first := self._next_run(tokens, at)):
            return any(_word(token) == ":" for token in tokens[at : at + LONGEST_NAME])
        second = self._next_run(tokens, first.end)
        marked = any(
            _word(token) in {":", *_PROMOTED} for token in tokens[first.end : first.end + 2]
        )
        return bool(second or marked or first.end == len(tokens))

    def _next_run(self, tokens: Sequence[re.Match[str]], at: int) -> _Run | None:
        """The longest, past any linking words. It may not end in the middle of a name."""
        for start in range(at, min(_past_links(tokens, at) + 1, len(tokens))):
            for end in range(min(start + LONGEST_NAME, len(tokens)), start, -1):
                run = self._run(tokens, start, end)
                if run and (end == len(tokens) or self._may_end_before(tokens, run)):
                    return run
        return None

    def _may_end_before(self, tokens: Sequence[re.Match[str]], run: _Run) -> bool:
        token, last = tokens[run.end], min(run.end + LONGEST_NAME, len(tokens))
        if _word(token) in _LINKS or token[0][0] in _QUOTES or tokens[run.end - 1][0].endswith("."):
            return True
        others = (self._run(tokens, run.end, end) for end in range(last, run.end, -1))
        return any(other and bool(other.hero) != bool(run.hero) for other in others)

    def _run(self, tokens: Sequence[re.Match[str]], start: int, end: int) -> _Run | None:
        text, words = _text(tokens, start, end), [*map(_word, tokens[start:end])]
        if all(word in _LINKS for word in words):
            return None
        for field, names in self._kinds.items():
            # Hebrew writes "to Sergeant" as one word.
            if name := names.find(text) or names.find(text.removeprefix("ל")):
                return _Run(end, honour=(field, name))
        is_a_name = words[0] not in _LINKS and words[-1] not in _LINKS and ":" not in words
        return _Run(end, hero=text) if is_a_name and self._party.fitting(text) else None

    def _is_cited(self, links: Sequence[re.Match[str]]) -> bool:
        """Whether these links lead to the reason for a promotion, and not to its rank."""
        return any(_word(token) in {"(", "for", "за", "על"} for token in links)

    def _unknown(self, tokens: Sequence[re.Match[str]], at: int, *, promoted: bool) -> Invalid:
        """What stands at a token is neither a hero nor an honour. Which was it meant for?"""
        text = _phrase(tokens, at)
        if not text:
            return Invalid(
                "invalid",
                '"{text}" names no medal or rank. Write such as Malone: Silver Star (citation).',
                text=excerpt(tokens[0].string),
            )
        later = (self._next_run(tokens, n) for n in range(at + 1, min(at + 30, len(tokens))))
        other = next(filter(None, later), None)
        before_a_colon = tokens[0].string.removeprefix(text).lstrip().startswith(":")
        if at == 0 and (other.honour if other else before_a_colon):
            self._party.one(text)
        field = "rank" if promoted else "medal"
        return unknown(f"unknown-{field}", line(text), self._kinds[field]).adding(name=text)


def _word(token: re.Match[str]) -> str:
    return token[0] if token[0] in "—–" else plain(token[0]).rstrip(".")


def _text(tokens: Sequence[re.Match[str]], start: int, end: int) -> str:
    return tokens[start].string[tokens[start].start() : tokens[end - 1].end()]


def _past(tokens: Sequence[re.Match[str]], at: int, words: set[str]) -> int:
    """Just after the first of these words that comes soon, or else `at`."""
    soon = range(at, min(at + 3, len(tokens)))
    return next((place + 1 for place in soon if _word(tokens[place]) in words), at)


def _past_links(tokens: Sequence[re.Match[str]], at: int) -> int:
    soon = range(at, min(at + LONGEST_NAME, len(tokens)))
    return next((place for place in soon if _word(tokens[place]) not in _LINKS), soon.stop)


def _phrase(tokens: Sequence[re.Match[str]], at: int) -> str:
    """The words from a token up to the next sign, or up to what links them to something else."""
    stops = {"to", "for", *_PROMOTED}
    ends = (
        n
        for n in range(at, len(tokens))
        if _word(tokens[n]) in stops
        or _is_sign(tokens[n])
        or (n > at and tokens[n][0][0] in _QUOTES)
    )
    end = next(ends, len(tokens))
    return _text(tokens, at, end).rstrip(".") if end > at else ""


def _is_sign(token: re.Match[str]) -> bool:
    return not any(map(str.isalnum, token[0]))


def _citation(tokens: Sequence[re.Match[str]], at: int) -> str:
    text = _text(tokens, at, len(tokens)) if at < len(tokens) else ""
    text = text.lstrip(")-–—:,=> \t")
    around = _AROUND_A_CITATION.fullmatch(text)
    return next(filter(None, around.groups()), "").strip() if around else text
