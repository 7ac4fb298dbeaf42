"""That each use of a rule is what the definition that it names would have given."""

from domain.engine.definitions import RulesDefined
from domain.engine.events import Event
from domain.model.built_in_moves import MOVES
from domain.model.definitions import Definition, Move, OwnTrack, RollTable
from domain.model.traits import STATS
from domain.moves.moves import MoveMade, Rule
from domain.roster.characters import CharacterChanged, CharacterEnlisted
from domain.roster.own_tracks import OwnTrackChanged
from domain.rulebook.tables import TableRolled

_KINDS = {"CharacterEnlisted": "character", "UnitFormed": "unit", "VehicleAdded": "vehicle"}


class Uses:
    """It is given the entries in order. `made` has the event that made each id."""

    def __init__(self, made: dict[str, type[Event]]) -> None:
        self._made, self._defined = made, dict[tuple[int, str, str], Definition]()
        self._stats = set(STATS.names)  # A sheet keeps one whose definition is later struck.

    def note(self, entry: int, lead: Event) -> None:
        if type(lead) is RulesDefined:
            self._stats.update(stat.id for stat in lead.definitions.stats)
            every = lead.definitions.each()
            self._defined |= {(entry, kind, d.id): d for kind, _, d in every if not d.retired}

    def misfit(self, event: Event) -> str | None:
        """The name of the first field that does not fit."""
        if type(event) is MoveMade:
            move = self._find(event, "moves", event.move) if event.own else MOVES[event.move]
            if not isinstance(move, Move):
                return "own"
            return event.misfit(Rule(move, event.defined_in()), self._kind_of(event.target))
        if type(event) is TableRolled:
            rule = self._find(event, "tables", event.table_id)
            return event.misfit(rule) if isinstance(rule, RollTable) else "defined"
        if type(event) is OwnTrackChanged and event.defined:
            track = self._find(event, "tracks", event.track)
            holder = self._kind_of(event.target) if event.target else "campaign"
            told = event.name, event.scale, holder
            fits = isinstance(track, OwnTrack) and (track.name, track.scale, track.on) == told
            return None if fits else "defined"
        if isinstance(event, CharacterEnlisted | CharacterChanged):
            return None if self._stats >= event.stats.keys() else "stats"
        return None

    def _kind_of(self, id: str | None) -> str | None:
        return _KINDS.get(self._made.get(id or "", Event).__name__)

    def _find(self, event: Event, kind: str, id: str) -> Definition | None:
        return self._defined.get((event.defined_in(), kind, id))
