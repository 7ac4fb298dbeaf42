"""That each use of a rule is what the definition that it names would have given."""

from domain.engine.definitions import RulesDefined
from domain.engine.events import Event
from domain.model.built_in_moves import MOVES
from domain.model.definitions import Definition, Move, OwnTrack, RollTable
from domain.moves.moves import MoveMade, Rule
from domain.roster.own_tracks import OwnTrackChanged
from domain.rulebook.tables import TableRolled

_KINDS = {"CharacterEnlisted": "character", "UnitFormed": "unit", "VehicleAdded": "vehicle"}


class Uses:
    """It is given the entries in order. `made` has the event that made each id."""

    def __init__(self, made: dict[str, type[Event]]) -> None:
        self._made, self._defined = made, dict[tuple[int, str, str], Definition]()

    def note(self, entry: int, lead: Event) -> None:
        if type(lead) is RulesDefined:
            every = lead.definitions.each()
            self._defined |= {(entry, kind, d.id): d for kind, _, d in every if not d.retired}

    def misfit(self, event: Event) -> str | None:
        """The name of the first field that does not fit."""
        if type(event) is MoveMade:
            move = self._find(event, "moves", event.move) if event.own else MOVES[event.move]
            if not isinstance(move, Move):
                return "own"
            target = _KINDS.get(self._made.get(event.target or "", Event).__name__)
            return event.misfit(Rule(move, event.defined_in()), target)
        if type(event) is TableRolled:
            rule = self._find(event, "tables", event.table_id)
            return event.misfit(rule) if isinstance(rule, RollTable) else "defined"
        if type(event) is OwnTrackChanged and event.defined:
            track = self._find(event, "tracks", event.track)
            fits = isinstance(track, OwnTrack) and (track.name, track.scale) == (
                event.name,
                event.scale,
            )
            return None if fits else "defined"
        return None

    def _find(self, event: Event, kind: str, id: str) -> Definition | None:
        return self._defined.get((event.defined_in(), kind, id))
