"""Items as rows of CSV. The columns come from the items' type, so no content can change them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import orjson
from typing_extensions import get_type_hints, is_typeddict

from api.http.csv_headings import HEADINGS

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
# The csv module quotes only for its own separator. A spreadsheet may be set to split at
# semicolons or tabs too, and what followed one would be a cell that nothing had guarded.
_SPLITS_A_ROW = re.compile(r'[,;\t"\r\n]')
_SPLITS_A_LIST = re.compile(r'[;"]')


class Column(NamedTuple):
    path: tuple[str, ...]
    flatten: Callable[[Any], object]  # To a number, a truth or text.

    def cell(self, item: Any) -> str:
        for name in self.path:
            if (item := item.get(name)) is None:
                return ""
        value = self.flatten(item)
        if not isinstance(value, str):
            return str(value).lower()
        return _quoted(f"'{value}" if value.startswith(_FORMULA_STARTS) else value, _SPLITS_A_ROW)


@cache
def columns_of(kind: Any) -> tuple[Column, ...]:
    """Where an item is one of several types, it has the columns of them all."""
    columns = {".".join(column.path): column for column in _columns(kind, ())}
    declared = " ".join(HEADINGS.get(each, "") for each in get_args(kind) or [kind]).split()
    return tuple(columns[name] for name in dict.fromkeys([*declared, *columns]))


def heading(columns: Sequence[Column]) -> bytes:
    """With a byte order mark, without which Excel takes UTF-8 for the local code page."""
    return (",".join(".".join(column.path) for column in columns) + "\r\n").encode("utf-8-sig")


def rows(columns: Sequence[Column], items: Iterable[object]) -> bytes:
    lines = (",".join([column.cell(item) for column in columns]) + "\r\n" for item in items)
    return "".join(lines).encode()


def _columns(kind: Any, path: tuple[str, ...]) -> Iterator[Column]:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            if part is not NoneType:
                yield from _columns(part, path)
    elif is_typeddict(kind):
        for name, part in get_type_hints(kind).items():
            yield from _columns(part, (*path, name))
    elif origin in (dict, Mapping) and (keys := _known_keys(parts[0])):
        for name in keys:
            yield from _columns(parts[1], (*path, name))
    elif origin in (dict, Mapping) and _is_plain(parts[1]):
        yield Column(path, lambda pairs: _joined(f"{key}: {each}" for key, each in pairs.items()))
    elif origin in (list, Sequence) and _is_plain(parts[0]):
        yield Column(path, lambda items: _joined(map(str, items)))
    elif _is_plain(kind):
        yield Column(path, lambda value: value)
    else:
        yield Column(path, lambda value: orjson.dumps(value).decode())


def _known_keys(kind: Any) -> tuple[str, ...]:
    literals = (each for each in (kind, *get_args(kind)) if get_origin(each) is Literal)
    return get_args(next(literals, None))


def _is_plain(kind: Any) -> bool:
    return kind in (str, int, float, bool) or get_origin(kind) is Literal


def _joined(items: Iterable[str]) -> str:
    return "; ".join(_quoted(item, _SPLITS_A_LIST) for item in items)


def _quoted(text: str, splits: re.Pattern[str]) -> str:
    return '"' + text.replace('"', '""') + '"' if splits.search(text) else text
