"""Names as people type them: in any letter case, in any script, and with slips."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache

from domain.base.refusals import Invalid, Listed

LONGEST_SLUG = 48
_LONGEST_NAME = 200  # Longer text is nobody's name: it is neither cached nor matched loosely.
_LONGEST_QUOTE = 60
_MOST_LISTED = 20
_LONGEST_STEM = 95  # Of a name that is given a number.

_UNSEEN = re.compile(
    "["
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew vowel points and accents
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # direction marks
    "\u00ad\u200b-\u200d\u2060\ufeff"  # soft hyphen and zero-width signs
    "\ufe00-\ufe0f"  # variation selectors, which ride on emoji
    "]"
)
_ALIKE = str.maketrans(
    dict.fromkeys("\u05f3\u2018\u2019\u02bc\u2032`", "'")  # geresh and curly apostrophes
    | dict.fromkeys("\u05f4\u201c\u201d\u201e\u00ab\u00bb", '"')  # gershayim and curly quotes
    | dict.fromkeys("\u05be\u2010\u2012\u2013\u2014\u2015\u2212", "-")  # maqaf, dashes, minus
    | {"ё": "е"}
)
_GAPS = re.compile(r"[\s_-]+")


def plain(text: str) -> str:
    """The text without what differs between keyboards: case, unseen marks, kinds of dash."""
    lowered = unicodedata.normalize("NFKC", text).casefold()
    return unicodedata.normalize("NFKC", _UNSEEN.sub("", lowered)).translate(_ALIKE)


def normalise(text: str) -> str:
    """The form in which names are compared."""
    return _normalise_cached(text) if len(text) <= _LONGEST_NAME else _normalise(text)


def _normalise(text: str) -> str:
    # Two apostrophes are how many Hebrew keyboards type gershayim.
    return _GAPS.sub(" ", plain(text).replace(".", "").replace("''", '"')).strip()


_normalise_cached = lru_cache(maxsize=4096)(_normalise)


class Vocabulary:
    """Canonical names, each with its other spellings.

    Where two would share a spelling, a canonical name wins, and then whichever came first.
    """

    def __init__(self, spellings: Mapping[str, Iterable[str]]) -> None:
        self.names = tuple(spellings)
        pairs = [(normalise(name), name) for name in spellings]
        pairs += [
            (normalise(other), name) for name, others in spellings.items() for other in others
        ]
        self._meanings: dict[str, str] = {}
        self._unspaced: dict[str, str] = {}  # "Lt. Col." is also written "Lt.Col."
        for spelling, name in pairs:
            if spelling:
                self._meanings.setdefault(spelling, name)
                self._unspaced.setdefault(spelling.replace(" ", ""), name)

    def find(self, text: str) -> str | None:
        """The canonical name that the text spells, if it spells one."""
        normalised = normalise(text)
        return self._meanings.get(normalised) or self._unspaced.get(normalised.replace(" ", ""))

    def nearest(self, text: str) -> str | None:
        """The canonical name of the closest spelling, if any is close."""
        normalised = normalise(text)
        if len(normalised) > _LONGEST_NAME:
            return None
        close = get_close_matches(normalised, self._meanings, n=1)
        return self._meanings[close[0]] if close else None


def nearest(text: str, candidates: Iterable[str]) -> str | None:
    """The candidate that the text is most likely a slip for."""
    return _vocabulary(candidates).nearest(text)


def known(problem: str, text: str, candidates: Iterable[str] | Vocabulary) -> str:
    """The candidate that the text spells. Any other text is refused."""
    vocabulary = _vocabulary(candidates)
    if (name := vocabulary.find(text)) is None:
        raise unknown(problem, text, vocabulary)
    return name


def unknown(
    problem: str, text: str, candidates: Iterable[str] | Vocabulary, of: str | None = None
) -> Invalid:
    """The refusal of a name that is none of the candidates, for the caller to raise."""
    vocabulary, text_shown = _vocabulary(candidates), excerpt(text)
    of = of or problem.removeprefix("unknown-")
    if near := vocabulary.nearest(text):
        return Invalid(
            problem,
            '"{text}" is not known here. Did you mean {near}?',
            text=text_shown,
            near=Listed([near], of),
        )
    if not vocabulary.names:
        return Invalid(
            problem, '"{text}" is not known here: there are none to choose from.', text=text_shown
        )
    more = ("…",) if len(vocabulary.names) > _MOST_LISTED else ()
    return Invalid(
        problem,
        '"{text}" is not known here. Choose from: {names}.',
        text=text_shown,
        names=Listed(vocabulary.names[:_MOST_LISTED] + more, of),
    )


def _vocabulary(candidates: Iterable[str] | Vocabulary) -> Vocabulary:
    if isinstance(candidates, Vocabulary):
        return candidates
    return Vocabulary(dict.fromkeys(candidates, ()))


def excerpt(text: str) -> str:
    """What someone typed, made fit to quote back: short, on one line, and encodable."""
    shown = "".join(
        sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text[:_LONGEST_QUOTE]
    )
    return shown + "…" if len(text) > _LONGEST_QUOTE else shown


def slug(name: str) -> str:
    """An id made from a name, in the name's own script; empty if it has no letter or digit."""
    words = [""]
    for sign in _UNSEEN.sub("", unicodedata.normalize("NFC", name).lower()):
        category = unicodedata.category(sign)
        if sign.translate(_ALIKE) in ("'", '"'):
            continue  # O'Brien is one word, and so is a Hebrew name with a geresh.
        if category[0] == "L" or category == "Nd" or (category[0] == "M" and words[-1]):
            words[-1] += sign
        elif words[-1]:
            words.append("")
    return unicodedata.normalize("NFC", "-".join(words))[:LONGEST_SLUG].rstrip("-")


def numbered(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """Namesakes told apart: Guard, Guard 2. A name that comes once is left as it is."""
    used = set(map(normalise, taken))
    reserved = used | set(map(normalise, names))
    last: dict[str, int] = {}
    found = []
    for name in names:
        key, new = normalise(name), name
        while key in used and normalise(new) in reserved:
            last[key] = last.get(key, 1) + 1
            new = f"{name[:_LONGEST_STEM]} {last[key]}"
        used.add(key)
        reserved.add(normalise(new))
        found.append(new)
    return found
