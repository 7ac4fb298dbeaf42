"""What conditions, edges and a sheet's own bonuses add to a roll by themselves.

`heeds` has those of the built-in `ADDITIONS` that count. A ruling adds none to an entry that was
made without it, since the table may then have given it by hand.
"""

from collections.abc import Container, Iterable, Iterator

from domain.base.text import normalise
from domain.model.built_in import ADDITIONS, BUILT_IN_CONDITIONS, BUILT_IN_EDGES, IMPLIED
from domain.model.definitions import Bonus, Condition, Edge
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.traits import edge_name
from domain.model.values import Modifier, ModifierKind

_Source = tuple[ModifierKind, str, Iterable[Bonus]]  # With the detail of its line.


def bonuses(state: State, sheet: Sheet, *kinds: str, heeds: Container[str] = ()) -> list[Modifier]:
    """A line for each condition and edge that adds to any of these kinds of roll."""
    if isinstance(sheet, Vehicle):
        return []
    sources = [*_of_conditions(state, sheet, heeds)] if sheet.conditions else []
    if isinstance(sheet, Character):
        sources += _of_edges(state, sheet, heeds) if sheet.edges else ()
        sources += [("sheet", "", sheet.bonuses)] if sheet.bonuses else ()
    wanted = set(map(normalise, kinds)) if sources else ()
    return [
        Modifier(value=value, kind=kind, detail=detail)
        for kind, detail, given in sources
        if (value := sum(each.value for each in given if normalise(each.to) in wanted))
    ]


def conditions_of(state: State, sheet: Character | Unit, heeds: Container[str]) -> list[Condition]:
    """Each once, with those that another brings along. The built-in ones come first."""
    book = state.rulebook
    held = {each.id: each for each in filter(None, map(book.condition, sheet.conditions))}
    held = {id: each for id, each in held.items() if is_heeded(each, heeds)}
    held |= {id: book.all_conditions[id] for cause in held for id in IMPLIED.get(cause, ())}
    built_in = [each for id, each in BUILT_IN_CONDITIONS.items() if held.get(id) is each]
    return [*built_in, *(each for each in held.values() if each.name)]


def is_heeded(rule: Edge, heeds: Container[str]) -> bool:
    """Only a table's own definition has a name."""
    return bool(rule.name) or rule.id not in ADDITIONS or rule.id in heeds


def _of_conditions(
    state: State, sheet: Character | Unit, heeds: Container[str]
) -> Iterator[_Source]:
    for each in conditions_of(state, sheet, heeds):
        if each.name:
            yield "rule", each.name, each.bonuses
        elif each.id in ADDITIONS:
            yield "condition", each.id, each.bonuses
        elif isinstance(sheet, Character) and each.bonuses:
            yield "pinned" if each.id == "pinned" else "exhausted", "", each.bonuses


def _of_edges(state: State, hero: Character, heeds: Container[str]) -> Iterator[_Source]:
    found = (BUILT_IN_EDGES.get(edge_name(e)) or state.rulebook.edge(e) for e in hero.edges)
    for edge in {each.id: each for each in found if each and is_heeded(each, heeds)}.values():
        yield "rule" if edge.name else "edge", edge.name or edge.id, edge.bonuses


def additions_held(state: State, sheet: Sheet) -> tuple[str, ...]:
    """Those that a new roll of this sheet's heeds."""
    if isinstance(sheet, Vehicle):
        return ()
    held = [*map(state.rulebook.condition_id, sheet.conditions)]
    held += map(edge_name, sheet.edges) if isinstance(sheet, Character) else ()
    return tuple(id for id in ADDITIONS if id in held) if held else ()
