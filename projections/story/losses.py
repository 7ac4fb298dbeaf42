"""What an entry cost that its own words leave out: which named Extras, and who went down."""

from functools import cached_property

from domain.combat.going_down import GoingDown, hit_in
from domain.engine.revisions import Version, current
from domain.missions.casualties import CasualtiesTaken
from domain.model.sheets import Character, ExtraStatus, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.roster.tracks import ExtrasMoved
from domain.roster.units import UnitFormed
from projections.base.reading import Reading
from projections.base.translator import Sentence, Translator
from projections.combat.fighting import last_soak
from projections.indexes.index import bearing

Fates = list[tuple[str, ExtraStatus]]

_FATES: dict[ExtraStatus, Sentence] = {
    "dead": Sentence("Killed: {names}."),
    "wounded": Sentence("Wounded: {names}."),
    "out": Sentence("Out of the fight: {names}."),
    "fit": Sentence("Fit again: {names}."),
}
_DOWN: dict[type[Sheet], Sentence] = {
    Character: Sentence("{name} goes down."),
    Vehicle: Sentence("{name} is knocked out."),
    Unit: Sentence("{name} has nobody left to fight."),
}


class Losses:
    """A hit says only how many, and the fold picks who. So this folds the log, from `first` on."""

    def __init__(self, r: Reading, first: int) -> None:
        self._r, self._next = r, first
        self._found: dict[int, Fates] = {}
        self._going_down = GoingDown()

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
        told = [
            sentence(translator, names=translator.series(names))
            for fate, sentence in _FATES.items()
            if (names := [name for name, met in fates if met == fate])
        ]
        if sheet := self._r.state.find(self._felled(version)):
            told.append(_DOWN[type(sheet)](translator, name=sheet.name))
        return told

    def _felled(self, version: Version) -> str | None:
        if not (blow := hit_in(version)):
            return None
        hit, target = blow
        if not any(bearing(self._r, ("kind", "damage"), after=hit - 1, last=hit)):
            return None
        self._fold_to(last_soak(self._r, hit))
        return target if self._going_down.settled_in(hit) == version.number else None

    def _fates(self, version: Version) -> Fates:
        if type(lead := version.events[0]) is CasualtiesTaken:
            return [(each.name, each.fate) for each in lead.casualties if each.name]
        if self._units(version):
            self._fold_to(version.number)
        return self._found.get(version.number, [])

    def _units(self, version: Version) -> set[str]:
        moved = (event.target for event in version.events if isinstance(event, ExtrasMoved))
        return {id for id in moved if id in self._with_names}

    def _fold_to(self, last: int) -> None:
        for entry in self._r.entries(self._next, last):
            self._fold(current(self._r, entry))

    def _fold(self, version: Version) -> None:
        units = self._state.units
        were = [units[id] for id in sorted(self._units(version)) if id in units]
        with self._going_down.watching(version, self._state):
            version.fold(self._state)
        self._next = version.number + 1
        for was in were:
            now = units[was.id].named.items()
            if fates := [(name, fate) for name, fate in now if fate != was.named.get(name)]:
                self._found.setdefault(version.number, []).extend(fates)
