"""What a rule is called: a built-in one in the reader's language, and a table's own as written."""

from collections.abc import Mapping

from domain.model.built_in import USUAL_MODIFIERS
from domain.model.definitions import Definition
from domain.model.rulebook import Rulebook
from projections.base.translator import Translator


class RuleNames:
    def __init__(self, book: Rulebook, translator: Translator) -> None:
        self.book, self.translator = book, translator

    def _of(self, own: Mapping[str, Definition], id: str) -> str:
        found = own.get(id)
        return found.name if found and found.name else self.translator.term(id.replace("_", " "))

    def move(self, id: str) -> str:
        return self._of(self.book.moves, id)

    def stat(self, id: str) -> str:
        return self._of(self.book.stats, id)

    def track(self, id: str) -> str:
        return self._of(self.book.tracks, id)

    def usual(self, id: str, name: str) -> str:
        return usual_name(id, name, self.translator)

    def condition(self, held: str) -> str:
        found = self.book.conditions.get(held) or self.book.condition(held)
        return found.name if found and found.name else self.translator.term(held)

    def edge(self, held: str) -> str:
        found = self.book.edges.get(held) or self.book.edge(held)
        return found.name if found else self.translator.term(held)


def usual_name(id: str, name: str, translator: Translator) -> str:
    """A built-in usual modifier whose value has been changed has its name in each language."""
    built_in = USUAL_MODIFIERS["adventure"].get(id)
    declared = built_in.name if built_in else ""
    return translator.say(declared) if declared and declared == name else name
