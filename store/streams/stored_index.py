"""A campaign's index as it is kept in the database. All of it can be lost without harm.

Each page of each series is a row, with the entry of its first row. One more row, the bookmark, has
the entry up to which they are all written, that entry's hash, the number of pages and the version
of the index. The same log always gives the same pages, and they only grow. So any worker may write
them, and a reader of an earlier bookmark just leaves out the later rows.
Whoever takes in an erasure writes the pages with its words again, and nobody who is further behind
can then write.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import orjson
from pydantic_core import from_json

from domain.base.refusals import Damaged, Unavailable
from domain.base.series import Name, Page, page_of
from store.db.database import Database, Run
from store.db.index_table import INDEX, INSERT_PAGE
from store.db.retries import retry_once
from store.streams.entries import EntryLog

_BOOKMARK = "campaign = ? AND series = '' AND page = -1"
_READ = f"SELECT page, entry, data FROM {INDEX} WHERE"
# Pages are read together with the bookmark, to tell one that is gone from one that never was.
_LAST_PAGE = (
    f"{_READ} {_BOOKMARK} UNION ALL SELECT * FROM"
    f" ({_READ} campaign = ? AND series = ? AND entry <= ? ORDER BY page DESC LIMIT 1) AS found"
)
_PAGES = (
    f"{_READ} {_BOOKMARK} UNION ALL {_READ} campaign = ? AND series = ? AND page BETWEEN ? AND ?"
)
_COUNT = f"SELECT count(*) FROM {INDEX} WHERE campaign = ? AND page >= 0"
_OPEN = f"SELECT entry, data, ({_COUNT}) FROM {INDEX} WHERE {_BOOKMARK}"
_WRITE_PAGE = f"{INSERT_PAGE} UPDATE SET entry = excluded.entry, data = excluded.data"


class IndexLostError(Exception):
    """What was stored has been deleted, replaced or damaged since it was opened."""


class StoredIndex:
    def __init__(self, database: Database, log: EntryLog, version: str) -> None:
        self.database, self.log, self._version = database, log, f"{version} ".encode()
        self._id = str(log.stream)
        self.head = 0  # The entry as of which it is read.

    def open(self) -> None:
        """Go by the stored bookmark. An index of another version or log, or with gaps, goes."""
        for entry, data, pages in self._read(_OPEN, self._id, self._id):
            with suppress(Damaged):
                if data == self._naming(entry) + _counted(pages):
                    self.head = entry
                    return
            with suppress(Unavailable):
                drop_index(self.database, self._id)

    def last_page(self, name: Name) -> dict[int, Page]:
        if not (head := self.head):
            return {}
        rows = self._read(_LAST_PAGE, self._id, self._id, _text(name), head)
        return {number: up_to(page, head) for number, page in self._unpacked(name, rows, head)}

    def pages(self, name: Name, numbers: range) -> dict[int, Page]:
        head = self.head
        rows = self._read(_PAGES, self._id, self._id, _text(name), numbers[0], numbers[-1])
        if len(pages := dict(self._unpacked(name, rows, head))) < len(numbers):
            raise IndexLostError
        return pages

    def save(self, pages: Iterable[tuple[Name, int, Page]], head: int) -> None:
        """Write, all or nothing, the pages that have grown on the way to a later entry."""
        rows = [
            (self._id, _text(name), number, page[0][0], _packed(page))
            for name, number, page in pages
        ]
        retry_once(partial(self._write, rows, head, self._naming(head)))
        self.head = head

    def _write(self, rows: Sequence[Sequence[object]], head: int, naming: bytes) -> None:
        with self.database.transaction() as run:
            if self._take_bookmark(run) < head:  # Or another worker has written all this and more.
                run(_WRITE_PAGE, rows)
                run(_WRITE_PAGE, [(self._id, "", -1, head, naming + self._count(run))])

    def _count(self, run: Run) -> bytes:
        return _counted(run(_COUNT, [(self._id,)])[0][0])

    def _take_bookmark(self, run: Run) -> int:
        """Lock the bookmark, making one at entry 0 if there is none, and give its entry."""
        lock = f"{INSERT_PAGE} UPDATE SET page = -1 RETURNING entry, data"
        [(entry, data)] = run(lock, [(self._id, "", -1, 0, self._version)])
        self._require_own(entry, data, self.head)
        if not entry:
            run(f"DELETE FROM {INDEX} WHERE campaign = ?", [(self._id,)])
        elif not data.endswith(self._count(run)):
            raise IndexLostError
        return int(entry)

    def _require_own(self, entry: int, bookmark: bytes, head: int) -> None:
        if entry < head or not bookmark.startswith(self._version):
            raise IndexLostError

    def _unpacked(self, name: Name, rows: list[Any], head: int) -> list[tuple[int, Page]]:
        found = {number: (entry, data) for number, entry, data in rows}
        self._require_own(*found.pop(-1, (0, b"")), head)
        try:
            return [
                (number, page_of(name.row, from_json(zlib.decompress(data))))
                for number, (_, data) in found.items()
            ]
        except (zlib.error, TypeError, ValueError) as damage:
            with suppress(Unavailable):
                drop_index(self.database, self._id)
            raise IndexLostError from damage

    def _naming(self, entry: int) -> bytes:
        return self._version + self.log.header(entry)["hash"].encode()

    def _read(self, statement: str, *values: object) -> list[Any]:
        return retry_once(partial(self.database.fetch, statement, values))


def bookmarks(database: Database, version: str) -> dict[str, int]:
    """By campaign, the entry up to which an index of this version is stored."""
    statement = f"SELECT campaign, entry, data FROM {INDEX} WHERE series = ''"
    rows = retry_once(partial(database.fetch, statement))
    return {id: entry for id, entry, data in rows if data.startswith(f"{version} ".encode())}


def drop_index(database: Database, campaign: str) -> None:
    retry_once(partial(database.change, f"DELETE FROM {INDEX} WHERE campaign = ?", [campaign]))


def up_to(page: Page, head: int) -> Page:
    """A copy of a page, without the rows of later entries."""
    rows = bisect_right(page[0], head)
    return [column[:rows] for column in page]


def _counted(pages: int) -> bytes:
    return f" {pages}".encode()


def _text(name: Name) -> str:
    return orjson.dumps([name.row.__name__, *name.key]).decode()


def _packed(page: Page) -> bytes:
    return zlib.compress(orjson.dumps(list(map(list, page))), 1)
