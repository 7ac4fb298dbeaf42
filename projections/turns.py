"""The turns of a mission, each with the best of its throws that stand."""

from collections.abc import Iterable
from typing import NamedTuple

from domain.engine.revisions import Version
from domain.missions.turns import DeedDone
from domain.rolls.rerolls import TraitRerolled
from domain.rolls.trait_rolls import TraitRolled
from domain.roster.awards import Awarded


class Turn(NamedTuple):
    entry: int
    roll: TraitRolled
    best: TraitRolled | TraitRerolled
    counts: int  # The entry of `best`.
    deed: bool
    rerolls: tuple[int, ...] = ()
    award: int | None = None


def turns_in(versions: Iterable[Version]) -> dict[int, Turn]:
    """By entry, from a mission's entries in log order."""
    turns: dict[int, Turn] = {}
    for version in versions:
        if not version.stands:
            continue
        number, lead = version.number, version.events[0]
        deed = any(type(event) is DeedDone for event in version.events)
        if type(lead) is TraitRolled and lead.purpose == "turn":
            turns[number] = Turn(number, lead, lead, number, deed)
        elif type(lead) is TraitRerolled and (turn := turns.get(lead.of)):
            turn = turn._replace(rerolls=(*turn.rerolls, number))
            turns[lead.of] = (
                turn._replace(best=lead, counts=number, deed=deed) if lead.counts else turn
            )
        elif isinstance(lead, Awarded) and lead.deed in turns:
            turns[lead.deed] = turns[lead.deed]._replace(award=number)
    return turns
