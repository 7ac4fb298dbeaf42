"""Every message that can be shown, found in the source, the templates and the domain's tables.

Syntax trees are read, and not tokens, since sentences are often made inside other sentences.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from babel.messages import Catalog
from jinja2 import Environment, nodes

from api.locales.terms import terms
from api.web.rendering import TEMPLATES
from domain.base.refusals import Refusal
from domain.model import built_in
from domain.model.built_in_moves import MOVES
from domain.rulings.reasons import REASONS
from projections.base.translator import TERM

Wording = tuple[str, ...]  # A sentence, or its singular and its plural.

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("api", "domain", "projections", "store")
_REFUSALS: list[type[Refusal]] = [Refusal, *Refusal.__subclasses__()]
# Which arguments of a call are its wording.
_SPEAKERS = {
    **dict.fromkeys(("say", "Sentence"), slice(0, 1)),
    **dict.fromkeys(("count", "Plural"), slice(0, 2)),
    **dict.fromkeys(("invalid", *(kind.__name__ for kind in _REFUSALS)), slice(1, 2)),
    "_require_room": slice(2, 3),
}
_VALIDATORS = ("api/http/queries.py", "domain/")  # Their ValueErrors are shown to users.
_JINJA = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


def extract() -> Catalog:
    found = Catalog()
    for wording, place in _wordings():
        message = found.add(wording if wording[1:] else wording[0])
        message.locations = sorted({*message.locations, (place, 0)})
    for kind, words in terms().items():
        for word in words:
            found.add(word, context=TERM, auto_comments=[kind])
    return found


def _wordings() -> Iterator[tuple[Wording, str]]:
    sources = [file for package in _PACKAGES for file in (_ROOT / package).rglob("*.py")]
    for file in sorted([*sources, *TEMPLATES.rglob("*.html")]):
        place, text = file.relative_to(_ROOT).as_posix(), file.read_text(encoding="utf-8")
        for wording in _in_python(text, place) if file.suffix == ".py" else _in_template(text):
            yield wording, place
    yield from (((text,), "domain/rulings/reasons.py") for text in REASONS.values())
    for move in MOVES.values():
        parts = (move, *move.outcomes, *move.options.values(), *move.factors)
        yield from _in_definitions(parts, "domain/model/built_in_moves.py")
    others = (
        built_in.BUILT_IN_CONDITIONS,
        built_in.BUILT_IN_EDGES,
        built_in.USUAL_MODIFIERS["deluxe"],
    )
    for listed in others:
        yield from _in_definitions(listed.values(), "domain/model/built_in.py")


def _in_definitions(parts: Iterable[object], place: str) -> Iterator[tuple[Wording, str]]:
    texts = (getattr(part, field, "") for part in parts for field in ("name", "text", "owed"))
    return (((text,), place) for text in texts if text)


def _in_python(source: str, place: str) -> Iterator[Wording]:
    speakers = _SPEAKERS | ({"ValueError": slice(0, 1)} if place.startswith(_VALIDATORS) else {})
    for call in ast.walk(ast.parse(source)):
        match call:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), args) if name in speakers:
                given = [a.value if isinstance(a, ast.Constant) else a for a in args]
                yield from _wording(given, speakers[name])
            case ast.Call(ast.Name("says"), args):
                yield from ((str(a.value),) for a in args if isinstance(a, ast.Constant))


def _in_template(source: str) -> Iterator[Wording]:
    for call in _JINJA.parse(source).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and (name := call.node.name) in _SPEAKERS:
            given = [a.value if isinstance(a, nodes.Const) else a for a in call.args]
            yield from _wording(given, _SPEAKERS[name])


def _wording(arguments: Sequence[object], places: slice) -> Iterator[Wording]:
    literals = tuple(each for each in arguments[places] if isinstance(each, str))
    if len(literals) == places.stop - places.start:  # Lists and strings have a `count` too.
        yield literals
