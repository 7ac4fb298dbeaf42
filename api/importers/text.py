"""The text of a file that does not say how it is encoded.

A roster is too short for statistics of letters, so its words decide: first those that a roster
is known to use, then whether the rest are spelled as words of that script can be.
"""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from api.importers.columns import meaning
from domain.base.refusals import Invalid
from domain.base.text import excerpt

_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_MOST_WORDS = 2000
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
# The code pages agree on the bytes that this leaves out: dashes, quotation marks and the like.
_WORD = re.compile(rb"[A-Za-z\x81\x83\x88\x8a\x8c-\x90\x98\x9a\x9c-\x9f\xa1-\xa5\xa8\xaa\xaf"
                   rb"\xb2-\xb4\xb8-\xba\xbc-\xff]+")  # fmt: skip
_NOT_RUSSIAN = re.compile("^[ъыь]|^й[^ео]|[аеёиоуыэюяй][ъыь]|[^аеёиоуыэюяіїєьъ]{6}|ъ$")
_HEBREW = re.compile("(?:(?![ךםןףץ])[א-ת][\u05b0-\u05c2׳״]*)*[א-ת][\u05b0-\u05c2׳״]*")


def decoded(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a BOM, or Windows-1251, -1252 or -1255."""
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and b"\0" in data:
        # Separators and digits are the high zero bytes of UTF-16, in any language.
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
        if not any(sign.encode(encoding) in data for sign in ",;\t\n\r{"):
            raise _not_text()
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise _not_text() from None
        text = _from_windows(data)
    if _CONTROLS.search(text):
        raise _not_text()
    return text.lstrip("\ufeff").removesuffix("\x1a")  # DOS ended a file with Ctrl-Z.


def _not_text() -> Invalid:
    return Invalid(
        "bad-roster", "The file is not text, or is damaged. Save it as CSV UTF-8 or as XLSX."
    )


def _cased(word: str) -> bool:
    return word.islower() or word.isupper() or word.istitle()


def _russian(word: str) -> bool:
    small = word.lower()
    sayable = re.search("[аеёиоуыэюяіїє]", small) or word.isupper() or small in "вкс"
    return bool(
        re.fullmatch("[а-яёіїєґў]+", small)
        and _cased(word)
        and sayable
        and not _NOT_RUSSIAN.search(small)
    )


def _hebrew(word: str) -> bool:
    # A final letter stands only at the end. Abbreviations aside, so must its other form not.
    return bool(_HEBREW.fullmatch(word)) and (len(word) == 1 or word[-1] not in "כמנ")


def _western(word: str) -> bool:
    accented = sum(not sign.isascii() for sign in word)
    parts = re.sub("^Ma?c(?=[A-Z])", "", word)
    return word.isalpha() and _cased(parts) and (accented < len(word) or word in "àéÓÉÁ")


_CODE_PAGES: dict[str, Callable[[str], bool]] = {
    "cp1251": _russian,
    "cp1255": _hebrew,
    "cp1252": _western,
}


def _from_windows(data: bytes) -> str:
    found = (match[0] for match in _WORD.finditer(data) if not match[0].isascii())
    words = list(dict.fromkeys(word[:50] for word in islice(found, _MOST_WORDS)))
    readings: dict[str, str] = {}
    for page in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            readings[page] = data.decode(page)
    if not words and readings:
        return next(iter(readings.values()))
    if not readings or _CONTROLS.search(data.decode("latin-1")):
        raise _not_text()
    fitting = [page for page in readings if _has_known_words(words, page)]
    if len(fitting) != 1:
        flaws = {page: _flaws(words, page) for page in readings}
        fewest = min(flaws.values())
        # One word in five may be an abbreviation or a slip, if every rival is far worse.
        fitting = [page for page in flaws if flaws[page] <= 2 * fewest and fewest <= len(words) / 5]
    if len(fitting) == 1:
        return readings[fitting[0]]
    raise Invalid(
        "bad-roster",
        "The file's encoding cannot be told: line {line} could say {readings}. "
        "Save it as CSV UTF-8 or as XLSX.",
        line=len(data[: data.find(words[0]) + 1].splitlines()),
        readings=" / ".join(dict.fromkeys(excerpt(words[0].decode(page)) for page in readings)),
    )


def _has_known_words(words: list[bytes], page: str) -> bool:
    known = sum(len(word) for word in words if meaning(word.decode(page)))
    return known >= 4 and _flaws(words, page) <= len(words) / 2


def _flaws(words: list[bytes], page: str) -> int:
    spelled = (word.decode(page) for word in words)
    return sum(not (_CODE_PAGES[page](word) or meaning(word) or word == "№") for word in spelled)
