"""One sentence for each entry, made when it is read. Every event type has a clause here."""

from collections.abc import Sequence

from domain.events import Event
from projections.reading import Reading
from projections.summaries import campaign, missions, moves, rolls, roster, rulings, tracks
from projections.summaries.scene import Scene
from projections.tongue import Tongue

__all__ = ["campaign", "missions", "moves", "rolls", "roster", "rulings", "summary", "tracks"]


def summary(r: Reading, events: Sequence[Event], tongue: Tongue) -> str:
    return Scene(r, events, tongue).told() + "."
