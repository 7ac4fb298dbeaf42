"""The language in which a request is answered, and the catalogues of the sentences."""

import re
from dataclasses import replace
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from typing import get_args

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from fastapi import Request

from api.http.queries import Language
from projections.base.translator import ENGLISH, Translator

CATALOGUES = Path(__file__).parents[1] / "locales"
LANGUAGES: dict[str, Language] = {code: code for code in get_args(Language)}
LANGUAGE_COOKIE = "wardiary_language"

_WISH = re.compile(r"\s*([a-z]+)[a-z0-9-]*\s*(?:;\s*q=([01](?:\.[0-9]{0,3})?))?\s*")


@cache
def translator_for(language: Language, *, isolate: bool = False) -> Translator:
    """Catalogues are compiled when first needed, so there is no build step to forget."""
    if isolate:
        return replace(translator_for(language), isolate=True)
    if language == "en":
        return ENGLISH
    compiled = BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Translator(language, GNUTranslations(compiled))


def language_of(request: Request) -> Language:
    """The `?lang=`, else the choice made on a page, else the browser's."""
    asked = request.query_params.get("lang")
    if asked not in LANGUAGES and "cookie" in request.headers:
        asked = request.cookies.get(LANGUAGE_COOKIE)
    return LANGUAGES.get(asked or "") or _preferred(request.headers.get("accept-language", ""))


def _preferred(accept_language: str) -> Language:
    wishes = filter(None, map(_WISH.fullmatch, accept_language.lower().split(",", 20)))
    known = [(float(wish[2] or 1), LANGUAGES[wish[1]]) for wish in wishes if wish[1] in LANGUAGES]
    best = max(known, key=lambda pair: pair[0], default=None)
    return best[1] if best and best[0] else "en"
