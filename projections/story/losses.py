"""Which of a unit's named Extras an entry cost."""

from collections.abc import Iterator
from functools import cached_property

from domain.engine.revisions import Version, current
from domain.missions.casualties import CasualtiesTaken
from domain.model.state import ExtraStatus, State
from domain.roster.tracks import ExtrasMoved
from domain.roster.units import ExtrasRecovered, UnitFormed
from projections.base.reading import Reading
from projections.base.translator import Sentence, Translator

_FATES: dict[ExtraStatus, Sentence] = {
    "dead": Sentence("Killed: {names}."),
    "wounded": Sentence("Wounded: {names}."),
    "out": Sentence("Out of the fight: {names}."),
    "fit": Sentence("Fit again: {names}."),
}


class Losses:
    """A hit says only how many, and the fold picks who. Asked in order, it folds the log once."""

    def __init__(self, r: Reading) -> None:
        self._r = r
        self._state, self._next = State(), r.head + 1

    @cached_property
    def _with_names(self) -> set[str]:
        """The units that are worth a fold."""
        formed = {unit.id for _, unit in self._r.landmarks(UnitFormed) if unit.names}
        return formed | {unit.id for unit in self._r.state.units.values() if unit.named}

    def told(self, version: Version, translator: Translator) -> list[str]:
        fates = list(self._fates(version))
        return [
            sentence(translator, names=translator.series(names))
            for fate, sentence in _FATES.items()
            if (names := [name for name, met in fates if met == fate])
        ]

    def _fates(self, version: Version) -> Iterator[tuple[str, ExtraStatus]]:
        if type(lead := version.events[0]) is CasualtiesTaken:
            yield from ((each.name, each.fate) for each in lead.casualties if each.name)
            return
        moved = (e for e in version.events if type(e) in (ExtrasMoved, ExtrasRecovered))
        if units := {vars(event)["target"] for event in moved} & self._with_names:
            state = self._before(version.number)
            were = [state.units[id] for id in sorted(units)]
            version.fold(state)
            self._next += 1
            for was in were:
                now = state.units[was.id].named.items()
                yield from ((name, fate) for name, fate in now if fate != was.named.get(name))

    def _before(self, number: int) -> State:
        if number < self._next:
            self._state = self._r.state_before(number).copy()
        else:
            for entry in self._r.entries(self._next, number - 1):
                current(self._r, entry).fold(self._state)
        self._next = number
        return self._state
