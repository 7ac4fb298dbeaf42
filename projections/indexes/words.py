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
from projections.indexes.openings import Opening, Openings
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
        filed = list(_searchable_in(entry))
        for of, found in filed:
            for id in found.titled:
                self._series(TitleRepeated, id).add(TitleRepeated(number, of))
            self._learn(number, found.terms)
        written, later = self._rows(entry, filed)
        self.written.add(written)
        for row in later:
            self.later.add(row)
        if titling := self._titling(entry):
            self._titles(titling.id).add(Titled(number, titling.title))
        elif type(events[0]) is not Ruled:
            for id, name in filter(None, (event.christens() for event in events)):
                self.names.add(Christened(number, id, name))

    def retitle(self, entry: Entry, head: int) -> Iterable[int]:
        """Take an erased title out. Gives the entries whose rows repeat it, to be filed again."""
        if not (titling := self._titling(entry)):
            return ()
        titles = self._titles(titling.id)
        titles.reword(titles.length_at(entry.number) - 1, Titled(entry.number, titling.title))
        return self._series(TitleRepeated, titling.id).column(0, head)

    def refile(self, entry: Entry) -> None:
        """Replace an entry's rows, after an erasure. It has as many as it had."""
        number, (written, later) = entry.number, self._rows(entry, _searchable_in(entry))
        self.written.reword(number - 1, written)
        for place, row in zip(self.later.places(number, number - 1), later, strict=True):
            self.later.reword(place, row)

    def repeating(self, id: str, head: int) -> Iterator[int]:
        """The entries that hold the title of a mission or engagement, with rulings that do."""
        return chain.from_iterable(self._series(TitleRepeated, id).rows(head))

    def _titles(self, id: str) -> Series[Titled]:
        return self._series(Titled, id)

    def _titling(self, entry: Entry) -> Opening | None:
        """The mission or engagement that the entry opens or gives a new title, with that title."""
        lead, openings = entry.events[0], self._openings.all
        if type(lead) is not WordsCorrected:
            return openings.of(entry.number) if lead.opens else None
        opened = openings.of(lead.entry) if lead.field == "title" else None
        return opened and opened._replace(title=lead.text)

    def _rows(
        self, entry: Entry, filed: Iterable[tuple[int, Searchable]]
    ) -> tuple[AsWritten, list[Reworded]]:
        now, lead, later = entry.number, entry.events[0], []
        for number, found in filed:
            titles = [list(self._titles(id).column(1, now - 1)) for id in found.titled]
            text = "\n".join(map(fold, chain(found.texts, *titles)))
            terms = intern("\n".join(sorted(set(found.terms))))
            if number == now:
                written = AsWritten(number, text, terms)
            if number != now or any(len(each) > 1 for each in titles):
                later.append(Reworded(now, number, text, terms))
        if type(lead) is WordsCorrected:
            titling = self._titling(entry)
            repeats = self._series(TitleRepeated, titling.id).column(1, now) if titling else ()
            later += (Reworded(now, n, fold(lead.text), "") for n in (lead.entry, *repeats))
        return written, later

    def _learn(self, now: int, terms: Iterable[str]) -> None:
        if self._terms is None:
            self._terms = set(self.vocabulary.column(1, now))
        for term in terms:
            if term not in self._terms:
                self._terms.add(term)
                self.vocabulary.add(Term(now, term))


def _searchable_in(entry: Entry) -> Iterator[tuple[int, Searchable]]:
    """For the entry itself, and for each that it rewrites, with that one's number."""
    yield entry.number, searchable(entry.events)
    if type(entry.events[0]) is Ruled:
        for rewritten, version in rewrites(entry.events):
            yield rewritten.entry, searchable(version)
