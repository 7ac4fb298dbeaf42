"""Templates, one environment a language, and the headers that every page is sent with."""

from collections.abc import MutableMapping
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, get_args

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, pass_context

from api.http.addresses import is_head
from api.http.language import translator_for
from api.http.lists import in_chunks
from api.http.queries import Language
from api.web.bidi import IsolateValues, isolated, set_apart
from domain.combat.fighters import is_stunned
from domain.missions import cards
from domain.missions.conclusions import failed
from domain.model.built_in_moves import HITS
from domain.model.conditions import held_as
from domain.model.play import Effect
from domain.model.sheets import can_fight
from domain.model.tracks import reading
from domain.model.traits import ATTRIBUTES, EDGES, SKILLS
from domain.rolls.judging import OUTCOMES
from projections.awards import award_title
from projections.base.days import day_of, reported_day
from projections.combat.marks import marks
from store.readers import is_reader

STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"
LANGUAGE_NAMES = {"en": "English", "he": "עברית", "ru": "Русский"}

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "child-src 'self'; "  # Safari before 15.5 starts no worker on the word of `script-src`.
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_LISTS = {
    "attributes": ATTRIBUTES,
    "skills": SKILLS,
    "edges": EDGES.names,
    "of_extras": ("fighting", "shooting", "strength", "spirit"),  # What a fight asks, with Vigor.
}
_MAKING_AN_ENVIRONMENT = Lock()
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@cache
def _assets() -> str:
    """Changes with any static file, so that no browser mixes the files of two releases."""
    contents = b"".join(file.read_bytes() for file in sorted(STATIC.iterdir()))
    return sha256(contents).hexdigest()[:12]


class _CompilingOnce(FileSystemLoader):
    """Jinja would compile a template in each thread that asks for it before the first is done."""

    def __init__(self) -> None:
        super().__init__(TEMPLATES)
        self._lock, self._compiled = Lock(), dict[str, Template]()

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        with self._lock:
            if name not in self._compiled:
                self._compiled[name] = super().load(environment, name, globals)
            return self._compiled[name]


def _environment(language: Language) -> Environment:
    with _MAKING_AN_ENVIRONMENT:
        return _made_for(language)


@cache
def _made_for(language: Language) -> Environment:
    translator = translator_for(language, isolate=True)
    direction = translator.direction
    environment = Environment(
        loader=_CompilingOnce(),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols", IsolateValues],
    )
    environment.globals |= {
        "say": translator.say,
        "count": translator.count,
        "term": translator.term,
        "language": language,
        "direction": direction,
        "language_names": LANGUAGE_NAMES,
        "assets": _assets(),
        **dict.fromkeys(("prefill", "drafting", "editing", "sealing")),  # See layout/forms.html.
        "award_title": partial(award_title, translator=translator),
        "as_written": str,
        "cards": cards,
        "held_as": held_as,
        "is_reader": is_reader,
        "can_fight": can_fight,
        "is_stunned": is_stunned,
        "failed": failed,
        "lists": _LISTS,
        "marks_of": marks,
        "reading": reading,
        "stamped": {*OUTCOMES, *HITS, *get_args(Effect)},  # A table's own outcome has no stamp.
    }
    environment.filters |= {
        "signed": lambda value: f"{value:+}".replace("-", "−") if value else "0",
        "percent": _percent,
        "day": pass_context(lambda page, time: day_of(time, page["zone"], language)),
        "reported_day": partial(reported_day, language=language),
        # A code such as `critical_failure`, as a word of the game that can open a line.
        "word": lambda code: _capital(translator.term(code.replace("_", " "))),
        "capital": _capital,
        "rule_names": lambda held, named: [*map(named, held)],
        "term": translator.term,
        "listed": translator.listed,
        "isolated": partial(isolated, translator),
        "attributes": lambda given: {name.replace("_", "-"): given[name] for name in given},
        "sentence": lambda text: set_apart(text, direction),
        "trait": lambda key: translator.term(_capital(key)),
    }
    return environment


def _percent(chance: float) -> str:
    """Never rounded to a certainty that it is not."""
    rounded = round(chance * 100)
    return f"{min(max(rounded, 1), 99) if 0 < chance < 1 else rounded}%"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def render(
    template: str, language: Language, status: int = 200, /, **context: object
) -> HTMLResponse:
    page = _environment(language).get_template(template).render(context)
    return HTMLResponse(page, status, _HEADERS)


def render_in_pieces(
    request: Request, template: str, language: Language, /, **context: object
) -> Response:
    """For a page that grows with the log."""
    pieces = _environment(language).get_template(template).generate(context)
    chunks = () if is_head(request) else in_chunks(map(str.encode, pieces))
    return StreamingResponse(chunks, 200, _HEADERS, "text/html")
