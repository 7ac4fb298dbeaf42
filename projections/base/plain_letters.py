"""Text as a search compares it, and where in the text as written a word was found."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from domain.base.text import plain

_ACCENTS = re.compile("[\u0300-\u036f]")
_MARKS = str.maketrans("", "", "'`\"")  # As in don't, O'Brien and Hebrew abbreviations.
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_PHRASE = re.compile(r'(?<!\w)"([^"]+)"(?!\w)')
_WORD = re.compile(r"[^\s,;]+")
_PUNCTUATION = " .,:;!?-()[]"
_STROKED = {"ø": "o", "ł": "l", "đ": "d"}  # Unicode does not take these apart.
_LETTER = re.compile(".[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\ufe0f]*", re.DOTALL)


def fold(text: str) -> str:
    """On one line, without case, accents, vowel points, quotes, or keyboards' differences."""
    text = _SPACES.sub(" ", text)
    if text.isascii():
        return text.lower().translate(_MARKS)
    apart = unicodedata.normalize("NFD", plain(text))
    folded = _ACCENTS.sub("", apart.replace("и\u0306", "й"))  # A letter in its own right.
    for stroked, bare in _STROKED.items():
        folded = folded.replace(stroked, bare)
    return folded.translate(_MARKS)


fold_name = lru_cache(maxsize=8192)(fold)  # For what is short, and asked for again and again.


def words_of(query: str) -> list[str]:
    """Its words and quoted phrases, the longest first, since it is likely to rule out the most.

    `"dry well", wadi?` gives `dry well` and `wadi`. With no word, punctuation but quotes counts.
    """
    parts = _PHRASE.split(plain(query))
    phrases = (" ".join(fold(phrase).split()) for phrase in parts[1::2])
    typed = [*phrases, *_WORD.findall(fold(" ".join(parts[::2])))]
    words = [*filter(None, (word.strip(_PUNCTUATION) for word in typed))] or plain(query).split()
    return sorted(dict.fromkeys(words), key=len, reverse=True)


def places(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """The start and end of each stretch that folds to any of the words, in order.

    A stretch never parts a letter from its accents.
    """
    folded = fold(text)
    if not (present := [word for word in words if word in folded]):
        return []
    letters = _LETTER.findall(text)
    parts = list(map(fold_name, letters))
    written, compared = ([0, *accumulate(map(len, each))] for each in (letters, parts))
    folded = "".join(parts)
    patterns = (" +".join(map(re.escape, word.split(" "))) for word in present)
    found = (hit.span() for pattern in patterns for hit in re.finditer(pattern, folded))
    stretches: list[tuple[int, int]] = []
    for first, last in sorted(found):
        start = written[bisect_right(compared, first) - 1]
        end = written[bisect_left(compared, last)]
        if stretches and start <= stretches[-1][1]:
            start, reached = stretches.pop()
            end = max(end, reached)
        stretches.append((start, end))
    return stretches
