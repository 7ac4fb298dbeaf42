"""Who went down, and to which damage. The book, service records and medals all ask here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from domain.combat.damage import DamageThrown
from domain.engine.revisions import Ruled, Version
from domain.model.sheets import Character, Vehicle, can_fight
from domain.model.state import State
from domain.model.tracks import usual_extent
from domain.rolls.soaks import WoundsSoaked


def hit_in(version: Version) -> tuple[int, str] | None:
    """The hit and its target, if the entry stands and is damage that wounds, or a soak."""
    if not version.stands or type(lead := version.events[0]) is Ruled:
        return None
    if isinstance(lead, DamageThrown):
        felt = lead.wounds and not lead.is_outdone()
        return (lead.rethrows() or version.number, lead.target) if felt else None
    return next(((e.hit, e.target) for e in version.events if type(e) is WoundsSoaked), None)


def thins_a_unit(version: Version, before: Callable[[], State]) -> bool:
    """Whether damage that wounds a unit leaves it with fewer fit Extras.

    No Extra soaks, so it always does, unless a ruling has kept the unit as it was.
    """
    if not (version.kept and (hit := hit_in(version))):
        return True
    state = before().copy()
    fit = state.units[hit[1]].headcount("fit")
    version.fold(state)
    return state.units[hit[1]].headcount("fit") < fit


class GoingDown:
    """Damage puts down a target who could fight before it, and cannot after any soak."""

    def __init__(self) -> None:
        # By the damage's entry: the entry, it or its last soak, that leaves the target down.
        self._settled_in: dict[int, int | None] = {}

    @contextmanager
    def watching(self, version: Version, state: State) -> Iterator[None]:
        """Fold the entry into `state` inside this. The state need hold only the hit's target."""
        hit, target = hit_in(version) or (0, "")
        if not state.find(target):
            yield
            return
        if isinstance(version.events[0], DamageThrown) and can_fight(state.sheet(target)):
            self._settled_in[hit] = None
        yield
        if hit in self._settled_in:
            self._settled_in[hit] = None if can_fight(state.sheet(target)) else version.number
        if target not in state.units and (sheet := state.wounded(target)).blow.earlier:
            self._weigh_the_burst(sheet, version)

    def _weigh_the_burst(self, sheet: Character | Vehicle, version: Version) -> None:
        """A soak of one of its earlier hits can change which hit it is that puts them down."""
        hits, limit = sheet.blow.hits, usual_extent(sheet, "wounds")
        soaked = next((e.hit for e in version.events if type(e) is WoundsSoaked), None)
        afters = (*(hit.before for hit in hits[1:]), sheet.wounds) if soaked else ()
        for hit, after in zip(hits, afters, strict=False):
            told_in = version.number if hit.entry == soaked else hit.entry
            self._settled_in[hit.entry] = told_in if hit.before <= limit < after else None

    def settled_in(self, damage: int) -> int | None:
        """The entry that leaves the target of that damage down, or None if it put nobody down."""
        return self._settled_in.get(damage)
