"""The index of words: each entry's folded text, for a search to run through.

Any part of a word can be asked for, and three languages inflect, so a list of the words would be
larger than the text and would have to be run through too.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from sys import intern
from typing import NamedTuple

from domain.base.series import Series, Shelf
from domain.engine.entries import Entry
from domain.engine.revisions import Ruled, WordsCorrected, rewrites
from projections.base.plain_letters import fold
from projections.indexes.openings import Openings
from projections.indexes.searchable import Searchable, searchable


class AsWritten(NamedTuple):
    """What an entry was written with. Both have new lines between, which no word of a query has."""

    entry: int
    text: str
    terms: str


class Reworded(NamedTuple):
    """What a correction or a ruling adds to entry `of`."""

    entry: int
    of: int
    text: str
    terms: str


class Term(NamedTuple):
    """A word of the game comes up for the first time."""

    entry: int
    term: str


class Christened(NamedTuple):
    entry: int
    id: str
    name: str


class Titled(NamedTuple):
    """A title that a mission or an engagement has had."""

    entry: int
    title: str


class TitleRepeated(NamedTuple):
    entry: int
    of: int


class Words:
    """An entry has here all the words that it has ever had.

    So one that is `Reworded`, or that a ruling has revised, has to be read to be sure of a hit.
    """

    def __init__(self, shelf: Shelf, openings: Openings) -> None:
        self._series, self._openings = shelf.series, openings
        self.written, self.later = shelf.series(AsWritten), shelf.series(Reworded)
        self.names, self.vocabulary = shelf.series(Christened), shelf.series(Term)
        self._terms: set[str] | None = None

    def add(self, entry: Entry) -> None:
        number, _, events = entry
        lead = events[0]
        self._file(number, number, searchable(events))
        if type(lead) is Ruled:
            for rewritten, version in rewrites(events):
                self._file(number, rewritten.entry, searchable(version))
        elif type(lead) is WordsCorrected:
            for corrected in self._corrected(number, lead):
                self.later.add(Reworded(number, corrected, fold(lead.text), ""))
        elif opened := self._openings.all.of(number) if lead.opens else None:
            self._titles(opened.id).add(Titled(number, opened.title))
        else:
            for id, name in filter(None, (event.christens() for event in events)):
                self.names.add(Christened(number, id, name))

    def repeating(self, id: str, head: int) -> Iterator[int]:
        """The entries that hold the title of a mission or engagement, with rulings that do."""
        return chain.from_iterable(self._series(TitleRepeated, id).rows(head))

    def _titles(self, id: str) -> Series[Titled]:
        return self._series(Titled, id)

    def _file(self, now: int, number: int, found: Searchable) -> None:
        retitled = False
        for id in found.titled:
            self._series(TitleRepeated, id).add(TitleRepeated(now, number))
            found.texts.extend(titles := list(self._titles(id).column(1, now)))
            retitled |= len(titles) > 1
        self._learn(now, found.terms)
        text = "\n".join(map(fold, found.texts))
        terms = intern("\n".join(sorted(set(found.terms))))
        if now == number:
            self.written.add(AsWritten(number, text, terms))
        if now != number or retitled:
            self.later.add(Reworded(now, number, text, terms))

    def _learn(self, now: int, terms: Iterable[str]) -> None:
        if self._terms is None:
            self._terms = set(self.vocabulary.column(1, now))
        for term in terms:
            if term not in self._terms:
                self._terms.add(term)
                self.vocabulary.add(Term(now, term))

    def _corrected(self, now: int, correction: WordsCorrected) -> Iterator[int]:
        """The entry that is corrected and, for a title, those that repeat it."""
        yield correction.entry
        if correction.field == "title" and (opened := self._openings.all.of(correction.entry)):
            self._titles(opened.id).add(Titled(now, correction.text))
            yield from self._series(TitleRepeated, opened.id).column(1, now)
