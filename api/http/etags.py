"""Entity tags.

A tag names a moment of a campaign and, after a tilde, the variant of the answer, such as its
language. A cache needs both; a command asks only whether anything has happened since the moment.
"""

import re

_VARIANT = re.compile(r'~[^",]*"')


def tag(moment: str, variant: str) -> str:
    return f'{moment[:-1]}~{variant}"'


def moments(if_match: str) -> str:
    """The header, with each tag cut down to its moment."""
    return _VARIANT.sub('"', if_match)


def among(wanted: str, header: str) -> bool:
    return any(given.strip() in (wanted, "*") for given in header.split(","))


def is_cached(wanted: str, if_none_match: str | None) -> bool:
    # A proxy that compresses an answer marks its tag as weak.
    return if_none_match is not None and among(wanted, if_none_match.replace('W/"', '"'))
