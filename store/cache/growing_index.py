"""A campaign's index in this process: opened where it was last stored, and caught up when read."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from time import monotonic
from typing import Any, Protocol, Self

from domain.base.refusals import Unavailable
from domain.base.series import Name, Page, Series, Shelf
from domain.engine.entries import Entry
from domain.engine.erasures import WordsErased
from domain.model.state import State
from store.db.database import Database
from store.streams.entries import EntryLog
from store.streams.snapshots import FOLD
from store.streams.stored_index import IndexLostError, StoredIndex, up_to

SAVE_EVERY = 100  # Entries. A restart has fewer than these to take in again.
SAVE_A_LONG_PASS_EVERY = 4000
LONG_PASS = 1000  # entries

_IMPATIENT = ContextVar("impatient", default=False)

logger = logging.getLogger("wardiary.index")


class IndexBehindError(Exception):
    """The index has first to be built, which takes seconds."""


@contextmanager
def without_waiting_for_an_index() -> Iterator[None]:
    """Within it, a read that would have to wait long raises `IndexBehindError`."""
    token = _IMPATIENT.set(True)
    try:
        yield
    finally:
        _IMPATIENT.reset(token)


class _View(Protocol):
    head: int

    def apart(self, head: int) -> Self: ...
    def before(self, number: int) -> Self: ...
    def walk(self, first: int, last: int) -> Iterator[tuple[Entry, State]]: ...


class Kind(Protocol):
    """The class of an index. An instance has `add`, for each entry with the state after it.

    It also has `erase`, for each erasure with a view that holds it.
    """

    @property
    def version(self) -> str: ...
    def __call__(self, shelf: Shelf, start: Any) -> Any: ...


def version_of(kind: Kind) -> str:
    return f"{kind.version}/{FOLD}"


class _Opened:
    """An index with its shelf, whose source this is."""

    def __init__(self, kind: Kind, stored: StoredIndex, view: _View) -> None:
        stored.open()
        self._kind, self._stored = kind, stored
        self._view = view
        self.head = self.tried = stored.head  # As far as it has come, and as it was last saved.
        self.is_lost = False
        self._rebuilding = Lock()
        self._successor: _Opened | None = None
        self.shelf = Shelf(self)
        self.index = kind(self.shelf, view.before(self.head + 1))

    def serves(self, head: int) -> bool:
        return self.head >= head and not self.is_lost

    def last_page(self, name: Name) -> dict[int, Page]:
        try:
            return self._stored.last_page(name)
        except IndexLostError:
            head = self._stored.head
            return {n: up_to(page, head) for n, page in self._rebuilt(name).last_page(head).items()}

    def pages(self, name: Name, numbers: range) -> dict[int, Page]:
        try:
            return self._stored.pages(name, numbers)
        except IndexLostError:
            return {number: self._rebuilt(name).page(number) for number in numbers}

    def _rebuilt(self, name: Name) -> Series[Any]:
        """From an index that is built and stored anew, for readers who are under way."""
        if _IMPATIENT.get():
            self.is_lost = True
            raise IndexBehindError
        with self._rebuilding:
            if not self._successor:
                # Another worker may have stored it further on than this one has read.
                view = self._view.apart(self._stored.head)
                self._successor = GrowingIndex(self._stored.database, self._stored.log).opened_at(
                    view, self._kind
                )
                self.is_lost = True
        return self._successor.shelf.series(name.row, *name.key)

    def save(self) -> bool:
        """Try to. Whatever goes wrong is no reason to fail the work in hand."""
        self.tried = self.head
        if self.is_lost:
            return False
        try:
            self._stored.save(self.shelf.unsaved_pages(), self.head)
        except IndexLostError:
            self.is_lost = True
        except Unavailable as trouble:
            logger.warning("The index was not stored at entry %d: %r", self.head, trouble)
        else:
            self.shelf.note_saved()
        return not self.shelf.unsaved


class GrowingIndex:
    """Of the readers who find it behind, one catches it up and the others wait for that."""

    def __init__(self, database: Database, log: EntryLog) -> None:
        self._database, self._log = database, log
        self._opening, self._growing = Lock(), Lock()
        self._opened: _Opened | None = None
        self._used = monotonic()

    def up_to(self, view: _View, kind: Kind, between: Callable[[], None] | None = None) -> Any:
        """`between` is called after each entry taken in, and may raise to stop there."""
        return self.opened_at(view, kind, between).index

    def opened_at(
        self, view: _View, kind: Kind, between: Callable[[], None] | None = None
    ) -> _Opened:
        self._used = monotonic()
        if (opened := self._opened) and opened.serves(view.head):
            return opened
        with self._opening:
            if not (opened := self._opened) or opened.is_lost:
                stored = StoredIndex(self._database, self._log, version_of(kind))
                self._opened = opened = _Opened(kind, stored, view)
        if _IMPATIENT.get() and view.head - opened.head > LONG_PASS:
            raise IndexBehindError
        with self._growing:
            if opened is self._opened:
                self._grow(opened, view, between)
                return opened
        return self.opened_at(view, kind, between)

    def is_near(self, head: int) -> bool:
        """Whether it is open, and would not take long to catch up with that entry."""
        return bool((opened := self._opened) and opened.serves(head - LONG_PASS))

    def _grow(self, opened: _Opened, view: _View, between: Callable[[], None] | None) -> None:
        saving = True  # Until it fails, or each try would make the pass wait for the database.
        erased = False
        for entry, state in view.walk(opened.head + 1, view.head):
            try:
                opened.index.add(entry, state)
                if type(erasure := entry.events[0]) is WordsErased:
                    opened.index.erase(erasure, view)
                    erased = True
            except BaseException:
                self._opened = None  # It may hold half of an entry.
                raise
            opened.head = entry.number
            if (
                saving
                and opened.head - opened.tried >= SAVE_A_LONG_PASS_EVERY
                and (saving := opened.save())
            ):
                opened.shelf.lighten()
            if between:
                between()
        if not saving:
            opened.tried = opened.head
        elif erased or opened.head // SAVE_EVERY > opened.tried // SAVE_EVERY:
            opened.save()

    def drop_if_unused_since(self, moment: float) -> None:
        if self._used < moment:
            self._opened = None

    @property
    def weight(self) -> int:
        return opened.shelf.weight if (opened := self._opened) else 0
