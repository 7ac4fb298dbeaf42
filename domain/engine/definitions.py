"""The event that writes in a rulebook, and reading a definition back from its entry."""

from collections.abc import Iterable
from typing import Any, ClassVar

from domain.engine.events import Event
from domain.engine.revisions import Past
from domain.model.definitions import Definitions, Move, effects_of
from domain.model.own_tracks import holders, move_own, own_readings
from domain.model.rulebook import Rulebook
from domain.model.state import State
from domain.model.tracks import BUILT_IN_TRACKS
from domain.model.values import Reason

RULEBOOK = "rulebook"  # The kind of entry.


class RulesDefined(Event):
    leads: ClassVar[str | None] = RULEBOOK
    told: ClassVar[bool] = False
    afield: ClassVar[bool] = False
    resets_all: ClassVar[bool] = True
    definitions: Definitions

    def evolve(self, state: State, entry: int) -> None:
        """A track that is defined anew stays where it is for each holder, within its new ends."""
        tracks = {each.id: each.scale for each in self.definitions.tracks if not each.retired}
        for holder in holders(state) if tracks else ():
            for id, held in own_readings(state, holder).items():
                if id in tracks:
                    move_own(state, holder, id, tracks[id], to=held)
        state.rulebook = state.rulebook.adding(self.definitions, entry)

    def obstacle(self, state: State) -> Reason | None:
        book = state.rulebook.adding(self.definitions, 0)
        return None if all(_is_whole(book, d) for *_, d in self.definitions.each()) else _UNDEFINED

    def typed(self) -> Iterable[str | None]:
        return (each.name for *_, each in self.definitions.each())


_UNDEFINED = Reason("undefined")


def _is_whole(book: Rulebook, definition: Any) -> bool:
    """Whether all that it names is defined."""
    stats = definition.stats if isinstance(definition, Move) else ()
    effects = effects_of(definition)
    return definition.retired or (
        all(stat in book.stats or book.stat_names.find(stat) for stat in stats)
        and all(e.track in book.tracks or e.track in BUILT_IN_TRACKS for e in effects if e.track)
        and all(
            name in book.conditions or book.condition(name)
            for e in effects
            if (name := e.condition or e.lifts)
        )
    )


def as_defined(past: Past, entry: int, kind: str, id: str) -> Any:
    """The definition that an entry used, whatever has been written in the rulebook since."""
    defined = past.entry(entry).events[0]
    assert isinstance(defined, RulesDefined)
    return next(each for each in getattr(defined.definitions, kind) if each.id == id)
