"""Clauses about a table's own rules: writing them, and rolling on a table."""

from domain.engine.definitions import RulesDefined
from domain.model.definitions import Definition
from domain.rulebook.tables import TableRolled
from projections.text.summaries.moves import unwounded
from projections.text.summaries.telling import Telling, tells

_MOST_NAMED = 6


def _name(kind: str, definition: Definition, telling: Telling) -> str:
    if kind == "mission_cards":
        rank = telling.say("Joker") if definition.id == "joker" else definition.id
        return telling.say("the mission card {rank}", rank=rank)
    return telling.say("“{text}”", text=definition.name or telling.word(definition.id))


@tells(RulesDefined)
def _defined(event: RulesDefined, telling: Telling) -> str:
    def named(*, retired: bool) -> str:
        some = [
            (kind, each) for kind, _, each in event.definitions.each() if each.retired == retired
        ]
        names = [_name(kind, each, telling) for kind, each in some[:_MOST_NAMED]]
        more = [telling.say("{number} more", number=len(some) - len(names))]
        return telling.series(names + more * bool(some[_MOST_NAMED:]))

    written, retired = named(retired=False), named(retired=True)
    if written and retired:
        return telling.say(
            "The rulebook defines {names}, and retires {retired}", names=written, retired=retired
        )
    if written:
        return telling.say("The rulebook defines {names}", names=written)
    return telling.say("The rulebook retires {names}", names=retired)


@tells(TableRolled)
def _rolled(event: TableRolled, telling: Telling) -> str:
    say = telling.say
    gaps = {"table": event.name, "result": telling.card(event.card) if event.card else event.total}
    if event.character:
        told = say(
            "{name} gets {result} on the table “{table}”",
            name=telling.name(event.character),
            **gaps,
        )
    else:
        told = say("The table “{table}” gives {result}", **gaps)
    if text := telling.quote(event.row_text):
        told = say("{told}: “{text}”", told=told, text=text)
    return "; ".join((told, *unwounded(event.damage, telling)))
