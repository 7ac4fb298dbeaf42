"""The event that writes in a rulebook, and reading a definition back from its entry."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from domain.engine.events import Event
from domain.engine.revisions import Past
from domain.model.built_in import BUILT_IN_CONDITIONS, BUILT_IN_STATS
from domain.model.definitions import Definition, Definitions, Move, effects_of
from domain.model.own_tracks import holders, move_own, own_readings
from domain.model.rulebook import Rulebook
from domain.model.state import State
from domain.model.tracks import BUILT_IN_TRACKS
from domain.model.values import Reason

RULEBOOK = "rulebook"  # The kind of entry.
UNDEFINED = Reason("undefined")


class RulesDefined(Event):
    leads: ClassVar[str | None] = RULEBOOK
    told: ClassVar[bool] = False
    afield: ClassVar[bool] = False
    resets_all: ClassVar[bool] = True
    definitions: Definitions

    def evolve(self, state: State, entry: int) -> None:
        """A track that is defined anew stays where it is for each holder, within its new ends."""
        tracks = {each.id: each.scale for each in self.definitions.tracks}
        for holder in holders(state) if tracks else ():
            for id, held in own_readings(state, holder).items():
                if id in tracks:
                    move_own(state, holder, id, tracks[id], to=held)
        state.rulebook = state.rulebook.adding(self.definitions, entry)

    def obstacle(self, state: State) -> Reason | None:
        book = state.rulebook.adding(self.definitions, 0)
        return UNDEFINED if any(loose_ends(book, self.definitions)) else None

    def typed(self) -> Iterable[str | None]:
        return (each.name for *_, each in self.definitions.each())


def loose_ends(book: Rulebook, new: Definitions) -> Iterator[tuple[Definition, str]]:
    """Each rule in force that names something which is not, once `new` is in the rulebook."""
    given = [each for *_, each in new.each()]
    users = [d for *_, d in book.own.each()] if any(d.retired for d in given) else given
    for user in (each for each in users if not each.retired):
        for kind, id in _named_by(user):
            if (own := getattr(book, kind).get(id)) is None or own.retired:
                yield user, own.name if own else id


def _named_by(rule: Definition) -> Iterator[tuple[str, str]]:
    """The kind and id of each stat, track and condition that it names, but for the built-in."""
    stats = rule.stats if isinstance(rule, Move) else ()
    yield from (("stats", stat) for stat in stats if stat not in BUILT_IN_STATS)
    for effect in effects_of(rule):
        if effect.track and effect.track not in BUILT_IN_TRACKS:
            yield "tracks", effect.track
        if (id := effect.condition or effect.lifts) and id not in BUILT_IN_CONDITIONS:
            yield "conditions", id


def as_defined(past: Past, entry: int, kind: str, id: str) -> Any:
    """The definition that an entry used, whatever has been written in the rulebook since."""
    defined = past.entry(entry).events[0]
    assert isinstance(defined, RulesDefined)
    return next(each for each in getattr(defined.definitions, kind) if each.id == id)
