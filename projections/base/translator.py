"""The language that sentences are made in. None is stored: each is made when it is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from gettext import NullTranslations
from typing import NamedTuple

from projections.base.direction import Direction, isolated, runs_against

TERM = "term"  # The context that keeps the edge Luck, or a tag "Log", apart from a page's heading.


class Said(str):
    """Text that runs the page's way, with each value in it already isolated."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Translator:
    """Templates are whole literal sentences, so that they can be extracted and translated.

    Users' text goes in only as a value, where braces mean nothing.
    """

    code: str = "en"
    catalogue: NullTranslations = field(default_factory=NullTranslations)
    isolate: bool = False  # Keep a value's direction of writing from disturbing the sentence's.
    aliases: Mapping[str, str] = field(default_factory=dict)  # By id, in place of sheets' names.

    @property
    def direction(self) -> Direction:
        return "rtl" if self.code == "he" else "ltr"

    def say(self, template: str, /, **values: object) -> str:
        return self._fill(self.catalogue.gettext(template), values)

    def count(self, one: str, many: str, n: int, /, **values: object) -> str:
        return self._fill(self.catalogue.ngettext(one, many, n), {"n": n, **values})

    def term(self, text: str) -> str:
        """A word of the game, such as a trait or a rank. One of the table's own stays as it is."""
        return self.catalogue.pgettext(TERM, text)

    def listed(self, parts: Iterable[str]) -> str:
        """Names as one, "A, B, C", in the order that the language is read in."""
        return Said(", ".join(map(self.isolated, parts))) if self.isolate else ", ".join(parts)

    def series(self, parts: Iterable[str]) -> str:
        """Names or whole clauses as one: "A, B and C"."""
        *others, last = list(parts) or [""]
        if not others:
            return last
        return self.say("{others} and {last}", others=self.listed(others), last=last)

    def isolated(self, value: object) -> Said:
        return value if type(value) is Said else Said(isolated(f"{value}", self.direction))

    def for_plain_text(self) -> "Translator":
        return _Sparing(self.code, self.catalogue, isolate=True)

    def _fill(self, template: str, values: dict[str, object]) -> str:
        if not self.isolate:
            return template.format_map(values)
        return Said(template.format_map({gap: self.isolated(v) for gap, v in values.items()}))


class _Sparing(Translator):
    """For text that is copied about, as Markdown is: it isolates only what runs the other way."""

    __slots__ = ()

    def isolated(self, value: object) -> Said:
        against = runs_against(self.direction, f"{value}")
        return super().isolated(value) if against else Said(value)


ENGLISH = Translator()


class Sentence(NamedTuple):
    """A template that waits in a table. Being one of these has it extracted."""

    template: str

    def __call__(self, translator: Translator, /, **values: object) -> str:
        return translator.say(self.template, **values)


class Plural(NamedTuple):
    """The same, for a template that depends on a number."""

    one: str
    many: str

    def __call__(self, translator: Translator, n: int, /, **values: object) -> str:
        return translator.count(self.one, self.many, n, **values)
