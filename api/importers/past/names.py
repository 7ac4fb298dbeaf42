"""The heroes whom a cell names: by their full names, or by any part that fits only one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from api.importers.fields.cells import line, says_nothing
from domain.base.refusals import Invalid, Listed
from domain.base.text import excerpt, normalise, plain, unknown
from domain.model.armies import Army, vocabulary
from domain.model.sheets import Character
from projections.base.plain_letters import fold

LONGEST_NAME = 12  # Words, with any rank.
_SHORTEST_START = 3  # Letters of a word that may stand for it, besides an initial.
_WORD = re.compile(r"\w+(?:'\w+)*")
_BETWEEN = re.compile(r"[,/&+|]|\s(?:and|и)\s|\s(?=ו)", re.IGNORECASE)
_REMARK = re.compile(r"\([^()]*\)$")
_EVERYONE = {"all", "everyone", "everybody", "все", "всё", "כולם", "כולן"}
_FELL = re.compile(
    r"[†✝]|\((?:kia|killed|dead|fell|погиб(?:ла)?|убита?|נפל|נפלה|נהרג|נהרגה)\)", re.IGNORECASE
)


class Named(NamedTuple):
    id: str
    fell: bool  # The name is marked with a cross, or with KIA.


class Party:
    def __init__(self, heroes: Iterable[Character], army: Army) -> None:
        self._heroes, self._ranks = {hero.id: hero for hero in heroes}, vocabulary(army.ranks)
        self._by_name: dict[tuple[str, ...], set[str]] = {}
        self._by_word: dict[str, set[str]] = {}
        self._by_start: dict[str, set[str]] = {}
        self._guessed: dict[str, str] = {}  # Each text that might mean something else, with its id.
        for id, hero in self._heroes.items():
            words = _words(hero.name)
            self._by_name.setdefault(tuple(sorted(words)), set()).add(id)
            for word in words:
                self._by_word.setdefault(word, set()).add(id)
                for length in (1, *range(_SHORTEST_START, len(word) + 1)):
                    self._by_start.setdefault(word[:length], set()).add(id)

    def name(self, id: str) -> str:
        return self._heroes[id].name

    def fitting(self, text: str) -> set[str]:
        """All whom the text could mean. A rank before the name is passed over, whichever it is."""
        spaced = text.split()
        if len(spaced) > LONGEST_NAME:
            return set()
        ranked = (n for n in range(1, len(spaced)) if self._ranks.find(" ".join(spaced[:n])))
        found = (self._fitting(_words(" ".join(spaced[skipped:]))) for skipped in (0, *ranked))
        fitting = next(filter(None, found), set[str]())
        # An id tells namesakes apart, but must not settle what a first name leaves open.
        namesakes = len({normalise(self.name(id)) for id in fitting}) < 2
        return {text} if text in self._heroes and namesakes else fitting

    def _fitting(self, words: Sequence[str]) -> set[str]:
        if words and (whole := self._by_name.get(tuple(sorted(words)))):
            return whole
        for index in (self._by_word, self._by_start) if any(w[1:] for w in words) else ():
            if found := set.intersection(*(index.get(word, set()) for word in words)):
                return found
        return set()

    def one(self, text: str) -> str:
        if plain(text) in _EVERYONE and plain(text) not in self._by_word:
            raise Invalid(
                "bad-roster",
                '"{text}" does not say who was in the party then. Write their names.',
                text=text,
            )
        found = self.fitting(text) or self.fitting(text.removeprefix("ו"))  # Hebrew's "and".
        if not found:
            names = (hero.name for hero in self._heroes.values())
            raise unknown("unknown-character", line(text), names, of="name")
        if len(found) > 1:
            raise Invalid(
                "ambiguous-name",
                '"{text}" could be any of these: {names}. Write more of the name, or the id.',
                text=excerpt(text),
                names=Listed(f"{self.name(id)} ({id})" for id in sorted(found)[:10]),
            )
        [id] = found
        whole = _words(self.name(id))
        cut_short = (w for w in _words(text) if w[1:] and w not in whole)
        if any(each.startswith(word) for word in cut_short for each in whole) or any(
            self.fitting(part) - found for part in text.split(",") if "," in text
        ):
            self._guessed[text] = id
        return id

    def guesses(self) -> Iterator[Invalid]:
        """`Ben` may be Bennett or a stranger, and `Anna, Lee` may be one hero or two."""
        for text, id in self._guessed.items():
            yield Invalid(
                "bad-roster", '"{text}" is read as {name}.', text=excerpt(text), name=self.name(id)
            )

    def listed(self, text: str) -> Iterator[Named]:
        """A comma or an "and" may be part of a name, so a piece is first tried whole."""
        for piece in re.split(r"[;\r\n]", text):
            is_one = len(self.fitting(_FELL.sub("", piece).strip())) == 1
            for part in [piece] if is_one else _BETWEEN.split(piece):
                if not says_nothing(name := _FELL.sub("", part).strip(" \t•*-")):
                    yield Named(self._past_a_remark(name), bool(_FELL.search(part)))

    def _past_a_remark(self, text: str) -> str:
        """Such as `Kowalski (wounded)`."""
        if self.fitting(text) or not (bare := _REMARK.sub("", text).strip()) or bare == text:
            return self.one(text)
        return self._guessed.setdefault(text, self.one(bare))


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text).replace("_", " "))
