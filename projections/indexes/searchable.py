"""What a search can find in an entry. Each event says what it holds."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.engine.events import Event
from domain.engine.revisions import Ruled, rewrites

# What befell someone, in the words that it is remembered by. Each is translated as one term.
HAPPENINGS: dict[str, str] = {
    "dead": "death, dead, dies, died, killed",
    "retired": "retirement, retired, retires",
    "missing": "missing, lost",
    "captured": "captured, prisoner",
    "wounded": "wounds, wounded",
    "soak": "soaks, soaked",
    "reroll": "rerolls, rerolled",
    "deed": "deed, heroic",
    "attack": "attacks, attacked",
    "unarmed": "unarmed, bare hands",
    "damage": "damage, damaged",
    "shaken": "Shaken, shock",
    "bleeding": "bleeding, bleeds",
}


class Searchable(NamedTuple):
    texts: list[str]
    terms: list[str]
    titled: list[str]  # The ids of the missions and engagements whose titles are in its sentence.


def searchable(events: Sequence[Event]) -> Searchable:
    lead = events[0]
    worded = events
    if type(lead) is Ruled:  # It shows the new roll of its subject, but not that entry's story.
        anew = (new for rewritten, new in rewrites(events) if rewritten.entry == lead.entry)
        worded, events = (lead,), next(anew, ())
    texts = [text for event in worded for text in event.worded().values()]
    terms: list[str | None] = []
    for event in events:
        texts += event.typed()
        terms += event.terms()
        terms += (HAPPENINGS[what] for what in event.happenings() if what in HAPPENINGS)
    titled = (event.cites() for event in events)
    return Searchable([*filter(None, texts)], [*filter(None, terms)], [*filter(None, titled)])
