"""What the tests of the stored index share."""

import zlib

import orjson

from domain.base.series import Shelf
from projections.indexes.index import LogIndex


def stored_pages(diary, id):
    """The bookmark's entry, and the columns of each page that is in the database."""
    statement = "SELECT series, page, entry, data FROM wardiary_index WHERE campaign = ?"
    rows = diary.database.fetch(statement, [id])
    pages = {
        (*orjson.loads(name), page): orjson.loads(zlib.decompress(data))
        for name, page, _, data in rows
        if name
    }
    return next((entry for name, _, entry, _ in rows if not name), 0), pages


def pages_afresh(view, head):
    """Those of an index that is built in one pass, with nothing stored."""
    shelf = Shelf()
    index = LogIndex(shelf, view.before(1))
    for entry, state in view.walk(1, head):
        index.add(entry, state)
    return {
        (name.row.__name__, *name.key, number): list(map(list, page))
        for name, number, page in shelf.unsaved_pages()
    }


def assert_stored_as_built_afresh(diary, id):
    """Gives the entry up to which the index is stored."""
    head, stored = stored_pages(diary, id)
    assert _once_each(stored) == _once_each(pages_afresh(diary.open(id), head))
    return head


def _once_each(pages):
    """An index that saw a member's name before it was erased notes the blank as a new name."""
    _, *signed = pages.get(("Signed", 0), [[]])
    return pages | {("Signed", 0): set(zip(*signed, strict=True))}


def delete_the_index(diary):
    diary.database.change("DELETE FROM wardiary_index")
