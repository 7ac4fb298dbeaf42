"""A long quotation in a sentence that runs the other way."""

import re
from unicodedata import bidirectional

from markupsafe import Markup, escape

# What a Translator has isolated, with the marks around it, if it is long enough to wrap on a phone.
_QUOTATION = re.compile('([(“”„«"]\u2068[^\u2068\u2069]{24,}\u2069[)“”»"][.,;]?)')
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}


def set_apart(sentence: str, direction: str) -> Markup:
    """Gives each such quotation lines of its own, since the eye cannot follow one that wraps."""
    html = Markup()
    for place, part in enumerate(_QUOTATION.split(sentence)):
        own = _direction_of(part) if place % 2 else None
        if own in (None, direction):
            html += escape(part)
        else:
            html += Markup('<span class="quotation" dir="{}">{}</span>').format(own, part)
    return html


def _direction_of(text: str) -> str | None:
    return next((_DIRECTIONS[way] for way in map(bidirectional, text) if way in _DIRECTIONS), None)
