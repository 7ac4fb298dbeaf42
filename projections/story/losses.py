"""Which of a unit's named Extras an entry cost."""

from functools import cached_property

from domain.engine.revisions import Version, current
from domain.missions.casualties import CasualtiesTaken
from domain.model.state import ExtraStatus, State
from domain.roster.tracks import ExtrasMoved
from domain.roster.units import ExtrasRecovered, UnitFormed
from projections.base.reading import Reading
from projections.base.translator import Sentence, Translator

Fates = list[tuple[str, ExtraStatus]]

_FATES: dict[ExtraStatus, Sentence] = {
    "dead": Sentence("Killed: {names}."),
    "wounded": Sentence("Wounded: {names}."),
    "out": Sentence("Out of the fight: {names}."),
    "fit": Sentence("Fit again: {names}."),
}


class Losses:
    """A hit says only how many, and the fold picks who. So this folds the log, from `first` on."""

    def __init__(self, r: Reading, first: int) -> None:
        self._r, self._next = r, first
        self._found: dict[int, Fates] = {}

    @cached_property
    def _state(self) -> State:
        return self._r.state_before(self._next).copy()

    @cached_property
    def _with_names(self) -> set[str]:
        """The units that are worth a fold."""
        formed = {unit.id for _, unit in self._r.landmarks(UnitFormed) if unit.names}
        return formed | {unit.id for unit in self._r.state.units.values() if unit.named}

    def told(self, version: Version, translator: Translator) -> list[str]:
        fates = self._fates(version)
        return [
            sentence(translator, names=translator.series(names))
            for fate, sentence in _FATES.items()
            if (names := [name for name, met in fates if met == fate])
        ]

    def _fates(self, version: Version) -> Fates:
        if type(lead := version.events[0]) is CasualtiesTaken:
            return [(each.name, each.fate) for each in lead.casualties if each.name]
        if self._units(version):
            for entry in self._r.entries(self._next, version.number):
                self._fold(current(self._r, entry))
        return self._found.get(version.number, [])

    def _units(self, version: Version) -> set[str]:
        moved = (e for e in version.events if type(e) in (ExtrasMoved, ExtrasRecovered))
        return {id for event in moved if (id := vars(event)["target"]) in self._with_names}

    def _fold(self, version: Version) -> None:
        units = self._state.units
        were = [units[id] for id in sorted(self._units(version)) if id in units]
        version.fold(self._state)
        self._next = version.number + 1
        for was in were:
            now = units[was.id].named.items()
            if fates := [(name, fate) for name, fate in now if fate != was.named.get(name)]:
                self._found.setdefault(version.number, []).extend(fates)
