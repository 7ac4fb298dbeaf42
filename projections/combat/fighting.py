"""One fighter's part in the fighting: their attacks, and whom those put down."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from domain.combat.attacks import AttackMade, Fired
from domain.combat.damage import DamageRolled, DamageThrown
from domain.combat.going_down import GoingDown, thins_a_unit
from domain.engine.revisions import Version, current
from domain.engine.throws import Throw
from domain.model.state import State
from projections.base.reading import Reading, picked
from projections.indexes.index import bearing, index_of
from projections.log.outcomes import outcomes

_NEAR = 50  # Entries, over which folding on is quicker than starting from a snapshot.


def attacks_by(id: str, standing: Iterable[Version]) -> dict[int, Throw]:
    """By entry, each with the throw that counts."""
    return {
        number: outcome.throw
        for number, outcome in outcomes(standing).items()
        if type(lead := outcome.first.events[0]) is AttackMade and lead.character == id
    }


def throws_by(r: Reading, id: str, after: int, last: int) -> list[int]:
    """Their attacks, those rerolled and their damage, struck or not."""
    numbers = (
        number
        for kind in ("attack", "reroll", "damage")
        for number in bearing(r, ("sheet", id), ("kind", kind), after=after, last=last)
    )
    return [
        number
        for number, _, (lead, *_) in picked(r, numbers).values()
        if isinstance(lead, Fired | DamageThrown) and lead.character == id
    ]


def resisted(r: Reading, hits: Mapping[int, DamageRolled]) -> set[int]:
    """Their targets' soaks, incapacitation rolls and rerolls of those, struck or not."""
    threads = index_of(r).threads
    attacks = {threads.beats[number] for number in hits}
    return {
        number
        for target in {hit.target for hit in hits.values()}
        for kind in ("soak", "incapacitation", "reroll")
        for number in bearing(r, ("sheet", target), ("kind", kind), after=min(hits))
        if threads.beats[number] in attacks
    }


def last_soak(r: Reading, damage: int) -> int:
    """The last entry that may be a soak of that damage or its reroll; with none, the damage."""
    threads = index_of(r).threads
    later = (n for n in threads.answers(threads.roots[damage], r.head) if n > damage)
    soaks = (
        number
        for number in later
        for kind in ("soak", "reroll")
        if any(bearing(r, ("kind", kind), after=number - 1, last=number))
    )
    return max(soaks, default=damage)


def put_down_by(
    r: Reading, id: str, standing: Iterable[Version]
) -> Iterator[tuple[int, DamageRolled]]:
    """The damage that, after any soak, took a character, a vehicle or an Extra out of the fight.

    The entries are in order. Only the stretches of the log around their hits are folded.
    """
    going_down, state, reached = GoingDown(), State(), 0
    for number, tried in outcomes(standing).items():
        hit, version = tried.first.events[0], tried.counts
        if type(hit) is not DamageRolled or hit.character != id or not tried.throw.wounds:
            continue
        if hit.target in r.state.units:
            if thins_a_unit(version, partial(r.state_before, version.number)):
                yield number, hit
            continue
        if not reached or number - reached > _NEAR:
            state, reached = r.state_before(number).copy(), number - 1
        for entry in r.entries(reached + 1, last_soak(r, number)):
            with going_down.watching(later := current(r, entry), state):
                later.fold(state)
            reached = entry.number
        if going_down.settled_in(number):
            yield number, hit
