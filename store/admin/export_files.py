"""An export's lines, however the file was saved."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from domain.audit.export_format import LONGEST_LINE


def lines_of(file: IO[bytes]) -> Iterator[bytes]:
    """A file's lines from its start. One that is too long is cut short, never read whole."""
    file.seek(0)
    return _in_utf8(iter(lambda: file.readline(LONGEST_LINE + 1), b""))


def _in_utf8(lines: Iterable[bytes]) -> Iterator[bytes]:
    rest = iter(lines)
    first = next(rest, b"")
    if not first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from chain([first.removeprefix(codecs.BOM_UTF8)], rest)
        return
    # Windows PowerShell saves a command's output so. Its "lines" break in mid-character.
    begun = bytearray()
    for text in codecs.iterdecode(chain([first], rest), "utf-16", "replace"):
        *ended, last = text.encode().split(b"\n")
        for piece in ended:
            yield bytes(begun + piece)
            begun.clear()
        begun += last
        if len(begun) > LONGEST_LINE:
            break
    yield bytes(begun)
