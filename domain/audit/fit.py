"""Whether an entry's events fit the state that they come after, and the sheets that they name."""

from collections.abc import Iterator, Sequence

from domain.engine.entries import Follow
from domain.engine.events import Event, SheetKinds
from domain.engine.revisions import Version
from domain.missions.turns import CardsAssigned, DeedDone
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.roster.characters import CharacterEnlisted
from domain.roster.tracks import most_of_a_hit

# The kind of sheet that a field names, in whichever event.
_NAMES: dict[str, SheetKinds] = {
    **dict.fromkeys(("character", "commander", "giver", "heroes", "crew"), Character),
    **dict.fromkeys(("seats", "outcomes", "spent"), Character),
    "unit": Unit,
    **dict.fromkeys(("wrecks", "condemned"), Vehicle),
}
_PATIENTS: dict[str, type[Sheet]] = {
    "healing": Character,
    "natural_healing": Character,
    "repair": Vehicle,
    "soak": Vehicle,
    "turn": Vehicle,
}
_EARLIER = ("of", "hit", "because", "deed", "roll")


def fold_checked(version: Version, state: State, follows: Sequence[Follow] | None) -> str | None:
    """Fold an entry into `state`. If it cannot stand there, give the name of what is wrong.

    Without `follows` it is only folded again after a ruling, which may leave it in doubt.
    """
    number, _, events, _ = version
    event = lead = events[0]
    new = follows is not None
    try:
        if lead.obstacle(state):
            return lead.topic()
        for event in events if new else ():
            for field in _misfits(event, lead, state, number):
                return f"{event.topic()}.{field}"
        event = lead
        if follows is not None and not _grounded(events, state, follows):
            return "follows"
        version.fold(state)
        for event in events:
            if not all(state.find(id) for id in event.touches() if id is not None):
                return event.topic()
            for field in _misnamed(event, state) if new else ():
                return f"{event.topic()}.{field}"
    except (LookupError, AttributeError):  # It names what is not there, or a sheet of another kind.
        return event.topic()
    return None


def _grounded(events: Sequence[Event], state: State, follows: Sequence[Follow]) -> bool:
    """Whether it would fall with the sheets and cards that it needs, as a ruling counts on."""
    sheets = (state.find(id) for event in events for id in event.touches())
    grounds, lead = {sheet.born for sheet in sheets if sheet}, events[0]
    grounds.update(filter(None, (event.defined_in() for event in events)))
    if type(lead) is CardsAssigned:
        grounds.add(state.missions[lead.mission].deal)
    elif lead.card_played() and (mission := lead.mission_id()):
        grounds.add(state.missions[mission].assignment)
    return grounds <= {follow["entry"] for follow in follows if follow["how"] != "subject"}


def _misnamed(event: Event, state: State) -> Iterator[str]:
    def are(kind: SheetKinds, *ids: str) -> bool:
        return all(isinstance(state.find(id), kind) for id in ids)

    fields = vars(event)
    kinds = _NAMES | event.names_a
    for field in kinds.keys() & fields.keys():
        held = fields[field] or ()
        if not are(kinds[field], *([held] if type(held) is str else held)):
            yield field
    if type(event) is CharacterEnlisted and event.wounds > most_of_a_hit(state.wounded(event.id)):
        yield "wounds"
    kind = _PATIENTS.get(fields.get("purpose", ""))
    if kind and fields.get("target") and not are(kind, fields["target"]):
        yield "target"


def _misfits(event: Event, lead: Event, state: State, number: int) -> Iterator[str]:
    fields = vars(event)
    yield from (f for f in _EARLIER if type(fields.get(f)) is int and fields[f] >= number)
    yield from event.unsound(state)
    if type(event) is DeedDone:
        turn = lead.answers() or number, lead.who(), lead.mission_id()
        if (event.turn, event.character, event.mission) != turn:
            yield "turn"
