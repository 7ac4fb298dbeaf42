"""The conditions that last until the end of their holder's next turn."""

from collections.abc import Container, Iterable, Iterator

from domain.engine.events import Event
from domain.model.sheets import Sheet, Vehicle
from domain.model.state import State
from domain.rolls.bonuses import is_heeded
from domain.roster.characters import ConditionsChanged
from domain.roster.tracks import Targeted


class ConditionsWaning(Targeted):
    """They end with the holder's turn in this round: when the next acts, or at the next deal."""

    conditions: tuple[str, ...]

    def evolve(self, state: State, entry: int) -> None:
        if round := state.round:
            waning = (*round.waning, *((self.target, name) for name in self.conditions))
            state.set_round(round._replace(waning=tuple(dict.fromkeys(waning))))


def _held(
    state: State, fighters: Iterable[str], heeds: Container[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    for sheet in (state.characters.get(id) or state.units.get(id) for id in fighters):
        if sheet and sheet.conditions:
            rules = ((name, state.rulebook.condition(name)) for name in sheet.conditions)
            ending = (name for name, c in rules if c and c.ends == "turn" and is_heeded(c, heeds))
            if names := tuple(ending):
                yield sheet.id, names


def turn_ended(state: State, fighters: Iterable[str], heeds: Container[str] = ()) -> list[Event]:
    return [ConditionsChanged(target=id, lost=lost) for id, lost in _held(state, fighters, heeds)]


def turn_to_come(state: State, fighters: Iterable[str], heeds: Container[str]) -> list[Event]:
    held = _held(state, fighters, heeds)
    return [ConditionsWaning(target=id, conditions=names) for id, names in held]


def turn_taken(state: State, fighter: str, heeds: Container[str]) -> list[Event]:
    """In a round a turn can hold several actions, and what is gained during it outlasts it."""
    if not state.round:
        return turn_ended(state, [fighter], heeds)
    return [] if state.round.acting == fighter else turn_to_come(state, [fighter], heeds)


def as_met_by(state: State, target: Sheet, actor: str) -> Sheet:
    """The target, without what ends with a turn that this actor's action brings to its close."""
    round = state.round
    ending = round.about_to_end(target.id) if round and target.id != actor else []
    if isinstance(target, Vehicle) or not ending:
        return target
    return target._replace(
        conditions=tuple(name for name in target.conditions if name not in ending)
    )
