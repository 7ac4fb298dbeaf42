"""What conditions and edges add to a roll by themselves, and the end of a turn's conditions."""

from collections.abc import Iterable, Iterator

from domain.base.text import normalise
from domain.engine.events import Event
from domain.model.built_in import BUILT_IN_CONDITIONS
from domain.model.definitions import Edge
from domain.model.sheets import Character, Sheet, Vehicle
from domain.model.state import State
from domain.model.values import Modifier
from domain.roster.characters import ConditionsChanged


def bonuses(state: State, sheet: Sheet, *kinds: str) -> list[Modifier]:
    """A line for each of the sheet's conditions and edges that adds to any of these."""
    book = state.rulebook
    if isinstance(sheet, Vehicle) or not (sheet.conditions or book.edges):
        return []
    wanted, lines = set(map(normalise, kinds)), []
    for held, is_built_in in _held(state, sheet):
        if value := sum(each.value for each in held.bonuses if normalise(each.to) in wanted):
            line = {"kind": held.id} if is_built_in else {"kind": "rule", "detail": held.name}
            lines.append(Modifier.model_validate({"value": value, **line}))
    return lines


def _held(state: State, sheet: Sheet) -> Iterator[tuple[Edge, bool]]:
    """Each once. The built-in conditions come first, and count only for a character."""
    assert not isinstance(sheet, Vehicle)
    book, is_hero = state.rulebook, isinstance(sheet, Character)
    held = {each.id: each for each in filter(None, map(book.condition, sheet.conditions))}
    for id, built_in in BUILT_IN_CONDITIONS.items():
        if held.get(id) is built_in and held.pop(id) and is_hero:
            yield built_in, True
    edges = filter(None, map(book.edge, sheet.edges if isinstance(sheet, Character) else ()))
    for own in (*held.values(), *{edge.id: edge for edge in edges}.values()):
        yield own, False


def turn_ended(state: State, fighters: Iterable[str]) -> list[Event]:
    """What lifts the conditions that last until the end of these sheets' turn."""
    if not state.rulebook.conditions:
        return []
    sheets = (state.characters.get(id) or state.units.get(id) for id in fighters)
    return [
        ConditionsChanged(target=sheet.id, lost=lost)
        for sheet in sheets
        if sheet and (lost := state.rulebook.ending_with(sheet.conditions, "turn"))
    ]
