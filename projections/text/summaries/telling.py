"""What a clause is made from, and the registry of the functions that make them."""

from collections.abc import Callable, Iterable, Sequence
from string import Formatter
from typing import Any, TypeVar

from domain.engine.events import Event
from domain.missions import cards
from domain.model.traits import trait_term
from projections.base.reading import Reading, name_of
from projections.base.rule_names import RuleNames
from projections.base.translator import Translator

Teller = Callable[[Any, "Telling"], str]
F = TypeVar("F", bound=Teller)

CLAUSES: dict[type[Event], Teller] = {}
PREDICATES: dict[type[Event], Teller] = {}
DEBTS: dict[type[Event], Teller] = {}
ALONE: set[type[Event]] = set()
_LONGEST_QUOTE = 200


def tells(*kinds: type[Event], alone: bool = False) -> Callable[[F], F]:
    """Register an event's clause, which is empty if it adds nothing to the sentence.

    `alone` marks one that, leading an entry, says all that is worth saying of the rest.
    """

    def register(teller: F) -> F:
        CLAUSES.update(dict.fromkeys(kinds, teller))
        if alone:
            ALONE.update(kinds)
        return teller

    return register


def says(kind: type[Event], *sentences: str, alone: bool = False) -> None:
    """Register a clause made of the event's fields: the first sentence that it has all those of."""
    choices = [(each, [g for _, g, _, _ in Formatter().parse(each) if g]) for each in sentences]

    @tells(kind, alone=alone)
    def clause(event: Event, telling: Telling) -> str:
        fields = {"name": vars(event).get("target") or vars(event).get("character")} | vars(event)
        sentence, gaps = next((c for c in choices if all(map(fields.get, c[1]))), choices[-1])
        return telling.say(
            sentence, **{gap: telling.field(event, gap, fields[gap]) for gap in gaps}
        )


def befalls(kind: type[Event]) -> Callable[[F], F]:
    """Register the clause with no subject, for when it happens to the hero who acted."""

    def register(teller: F) -> F:
        PREDICATES[kind] = teller
        return teller

    return register


def owes(kind: type[Event]) -> Callable[[F], F]:
    """Register what the GM owes the table after such an entry: whole sentences, or nothing."""

    def register(teller: F) -> F:
        DEBTS[kind] = teller
        return teller

    return register


class Telling:
    """The events of one entry, with the words and names to tell them in."""

    __slots__ = ("count", "events", "r", "say", "series", "term", "translator")
    with_arithmetic = True  # Of an attack and its damage. The story does without.

    def __init__(self, r: Reading, events: Sequence[Event], translator: Translator) -> None:
        self.r, self.events, self.translator = r, events, translator
        self.say, self.count = translator.say, translator.count
        self.term, self.series = translator.term, translator.series

    def told(self) -> str:
        """What was done, then what came of it: first to the hero who did it, then to others."""
        lead, *consequences = self.events
        own, others = [self.clause(lead)], []
        hero = lead.who()
        for event in () if type(lead) in ALONE else consequences:
            if type(event) in PREDICATES and getattr(event, "target", None) == hero:
                own.append(PREDICATES[type(event)](event, self))
            else:
                others.append(self.clause(event))
        return "; ".join(filter(None, (self.series(filter(None, own)), *others)))

    def owed(self) -> str | None:
        lead = self.events[0]
        return (type(lead) in DEBTS and DEBTS[type(lead)](lead, self)) or None

    def clause(self, event: Event) -> str:
        return CLAUSES[type(event)](event, self)

    def field(self, event: Event, gap: str, value: Any) -> object:
        if gap == "unit" or gap not in vars(event):
            return self.name(value)
        if gap in ("reason", "citation", "text"):
            return self.quote(value or "")
        return self.term(value) if gap in ("rank", "medal") else value

    def name(self, id: str | None) -> str:
        return self.translator.aliases.get(id or "") or name_of(self.r, id or "")

    def names(self, ids: Iterable[str]) -> str:
        return self.series(map(self.name, ids))

    def word(self, code: str) -> str:
        return self.term(code.replace("_", " "))

    @property
    def rules(self) -> RuleNames:
        return RuleNames(self.r.state.rulebook, self.translator)

    def trait(self, key: str) -> str:
        return self.term(trait_term(key))

    def card(self, card: str) -> str:
        return self.term(cards.pretty(card))

    def quote(self, text: str) -> str:
        """Users' prose cut down to fit in a sentence. The whole of it is in the entry's events."""
        line = " ".join(text.split()).removesuffix(".")
        return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1].rstrip() + "…"
