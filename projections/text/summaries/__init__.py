"""One sentence for each entry, made when it is read. Every event type has a clause here."""

from collections.abc import Sequence

from domain.engine.events import Event
from domain.registry import EVENT_TYPES
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.text.summaries import (
    combat,
    housekeeping,
    missions,
    moves,
    past,
    rolls,
    roster,
    rulebook,
    rulings,
    secrets,
    tracks,
)
from projections.text.summaries.telling import CLAUSES, Telling

__all__ = ["Telling", "owed", "summary"]

# They register clauses.
SUBJECTS = (
    combat, housekeeping, missions, moves, past, rolls, roster, rulebook, rulings, secrets, tracks,
)  # fmt: skip

if _untold := [name for name, kind in EVENT_TYPES.items() if kind not in CLAUSES]:
    raise TypeError(
        f"No sentence tells the event {', '.join(_untold)}. Give it one with `says` or `@tells`, "
        f"in a module of {__name__}."
    )


def summary(r: Reading, events: Sequence[Event], translator: Translator) -> str:
    telling = Telling(r, events, translator)
    told, debt = telling.told() + ".", telling.owed()
    return f"{told} {debt}" if debt else told


def owed(r: Reading, events: Sequence[Event], translator: Translator) -> str | None:
    """The end of the summary, if it says what the GM owes the table."""
    return Telling(r, events, translator).owed()
