"""The language in which a request is answered."""

from fastapi import Request

from api.queries import Language
from projections.tongue import ENGLISH, Tongue

TONGUES: dict[Language, Tongue] = {"en": ENGLISH}


def language_of(request: Request, asked: Language | None) -> Language:
    """The one place where a request's language is chosen; `asked` is its `?lang=`."""
    return asked or "en"
