"""The enemies of fights gone by. There are ever more of them, so the pages leave them out."""

from domain.model.sheets import can_fight
from projections.base.reading import Reading, unstruck
from projections.indexes.firefights import Firefights
from projections.indexes.index import bearing
from projections.indexes.labels import Label

_FIGHTING = ("round", "attack", "move")
LATELY = 5  # Entries. With no engagement open, they stand in for one.


def beaten(r: Reading) -> set[str]:
    """The enemies who cannot fight, and whom no entry of this engagement concerns."""
    state = r.state
    since = state.engagement.born if state.engagement else max(r.head - LATELY, 0)
    enemies = (sheet for sheet in state.sheets().values() if sheet.side == "enemy")
    out = (sheet.id for sheet in enemies if not can_fight(sheet))
    return {id for id in out if not any(unstruck(r, bearing(r, ("sheet", id), after=since)))}


def left_over(r: Reading) -> set[str]:
    """The enemies who fought before the last engagement closed, and whom nothing concerns since."""
    ended = Firefights(r).last_conclusion()
    if not ended:
        return set()

    def concerned(id: str, *kind: Label, after: int = 0) -> bool:
        return any(unstruck(r, bearing(r, ("sheet", id), *kind, after=after, falling=True)))

    enemies = (s.id for s in r.state.sheets().values() if s.side == "enemy" and can_fight(s))
    idle = (id for id in enemies if not (r.state.card_of(id) or concerned(id, after=ended)))
    return {id for id in idle if any(concerned(id, ("kind", kind)) for kind in _FIGHTING)}
