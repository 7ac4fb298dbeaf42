"""One sentence for each entry, made when it is read. Every event type has a clause here."""

from collections.abc import Sequence

from domain.engine.events import Event
from projections.reading import Reading
from projections.summaries import campaign, missions, moves, rolls, roster, rulings, tracks
from projections.summaries.scene import Scene
from projections.tongue import Tongue

__all__ = [
    "campaign",
    "missions",
    "moves",
    "owed",
    "rolls",
    "roster",
    "rulings",
    "summary",
    "tracks",
]


def summary(r: Reading, events: Sequence[Event], tongue: Tongue) -> str:
    scene = Scene(r, events, tongue)
    told, debt = scene.told() + ".", moves.owed(events[0], scene)
    return f"{told} {debt}" if debt else told


def owed(r: Reading, events: Sequence[Event], tongue: Tongue) -> str | None:
    """The end of the summary, if it says what the GM owes the table."""
    return moves.owed(events[0], Scene(r, events, tongue))
