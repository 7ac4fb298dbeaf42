"""Which entries hold every word of a query, as they read at one head."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from projections.base.plain_letters import fold, fold_name, words_of
from projections.base.reading import Reading, is_struck
from projections.base.translator import Translator
from projections.base.wording import as_read
from projections.indexes.index import bearing, index_of
from projections.indexes.scopes import changed_sheets
from projections.indexes.searchable import searchable
from projections.indexes.words import Reworded
from projections.log import occasions

_SPARSE = 4  # With fewer than one entry in so many left, each is looked at on its own.


class _Naming(NamedTuple):
    """A name of a sheet, and the entries that can be found by it."""

    name: str
    first: int
    last: int


class _Sought(NamedTuple):
    """A word, with whether a row's terms hold it, and the names that do, by their sheets."""

    word: str
    in_terms: Callable[[str], bool]
    named: list[tuple[str, _Naming]]


class Search:
    def __init__(self, r: Reading, query: str, languages: Sequence[Translator]) -> None:
        self.words = words_of(query)
        self._r, self._languages = r, languages
        self._index, self._labels = index_of(r).words, index_of(r).labels
        names: dict[str, list[tuple[int, str]]] = {}
        for number, id, name in self._index.names.rows(r.head):
            names.setdefault(id, []).append((number, name))
        self._namings = {id: self._named(each) for id, each in names.items()}
        self._later: dict[int, list[Reworded]] = {}
        for row in self._index.later.rows(r.head):
            self._later.setdefault(row.of, []).append(row)
        terms = self._index.vocabulary.column(1, r.head)
        self._terms = {term: fold_name("\n".join(self._shown(term))) for term in terms}
        self._sought = list(map(self._seek, self.words))

    def _seek(self, word: str) -> _Sought:
        terms = {term for term, shown in self._terms.items() if word in shown}
        named = [
            (id, naming)
            for id, namings in self._namings.items()
            for naming in namings
            if word in fold_name(naming.name)
        ]
        return _Sought(word, cache(lambda held: not terms.isdisjoint(held.split("\n"))), named)

    def among(self, numbers: list[int]) -> Iterator[int]:
        """Those that match, in the order given, which is rising or falling."""
        for sought in self._sought:
            numbers = numbers and self._holding(sought, numbers)
        later, revised = self._later, self._r.docket.revisions
        return (n for n in numbers if (n not in later and n not in revised) or self._matches(n))

    def texts(self, number: int) -> list[str]:
        """All that an entry can be found by, as written."""
        entry = self._r.entry(number)
        events = as_read(self._r, entry).events
        found = searchable(events)
        sheets = self._labels.scope(number, events).sheets | changed_sheets(events)
        namings = (naming for id in sorted(sheets) for naming in self._namings.get(id, ()))
        return [
            *found.texts,
            *(
                getattr(events[0], "title", None) or occasions.title(self._r, id)
                for id in found.titled
            ),
            *(naming.name for naming in namings if naming.first <= number <= naming.last),
            *(shown for term in found.terms for shown in self._shown(term)),
        ]

    def _holding(self, sought: _Sought, numbers: list[int]) -> list[int]:
        word, in_terms, named = sought
        low, high = sorted((numbers[0], numbers[-1]))
        written = self._index.written
        rows: Iterable[tuple[int, str, str]]
        if high - low > _SPARSE * len(numbers):
            rows = (written[number - 1] for number in numbers)
        else:
            rows = zip(*(written.column(each, high, low - 1) for each in range(3)), strict=True)
        later = (row[1:] for n in self._later.keys() & numbers for row in self._later[n])
        found = {n for n, text, terms in chain(rows, later) if word in text or in_terms(terms)}
        for id, (_, first, last) in named:
            after = max(first, low) - 1
            found.update(bearing(self._r, ("sheet", id), after=after, last=min(last, high)))
        return [n for n in numbers if n in found]

    def _matches(self, number: int) -> bool:
        text = "\n".join(map(fold, self.texts(number)))
        return all(word in text for word in self.words)

    def _shown(self, term: str) -> list[str]:
        return [language.term(term) for language in self._languages]

    def _named(self, names: Sequence[tuple[int, str]]) -> list[_Naming]:
        """The present name finds all of a sheet's entries, and an earlier one those of its time."""
        r, (created, *renamed) = self._r, names
        since, name = created
        earlier = []
        for number, new_name in renamed:
            if number <= r.head and not is_struck(r, number):
                earlier.append(_Naming(name, since, number))
                since, name = number, new_name
        return [_Naming(name, 1, r.head), *earlier]
