"""The words of the game that reach `Translator.term`, read from the domain's own tables."""

from collections.abc import Iterable
from typing import Any, get_args, get_type_hints

from api.importers.fields.words import SINGULARS
from domain.base.inputs import PoolName
from domain.engine.revisions import Status
from domain.missions import cards
from domain.missions.conclusions import Verdict
from domain.model import play, sheets
from domain.model.built_in_moves import FACTORS, MOVES, Hit
from domain.model.conditions import CONDITIONS
from domain.model.presets import PRESETS
from domain.model.tracks import TRACKS
from domain.model.traits import EDGES, STATS, TRAITS
from domain.rolls.incapacitation import INJURIES
from projections.indexes.searchable import HAPPENINGS
from projections.missions.missions import MissionHistory
from projections.roster.sheets import CharacterSheet, UnitSheet, VehicleSheet


def terms() -> dict[str, list[str]]:
    """Each kind of word, as a translator should know it, with the words of that kind."""
    armies = PRESETS.values()
    return {
        "trait, to be typed back": [name.capitalize() for name in TRAITS.names],
        "stat, to be typed back": list(STATS.names),
        "edge, to be typed back": list(EDGES.names),
        "rank, to be typed back": [rank.name for army in armies for rank in army.ranks],
        "medal, to be typed back": [medal.name for army in armies for medal in army.medals],
        "move, to be typed back": _words(MOVES),
        "joker, to be typed back": [cards.pretty(c) for c in cards.DECK if not cards.suit(c)],
        "theme of a suit": [cards.theme(card) for card in cards.DECK],
        "outcome of a roll": _choices(play.Outcome),
        "outcome of a damage roll": _choices(play.Effect),
        "outcome of a move": _choices(Hit),
        "verdict of a mission": _choices(Verdict),
        "status of a mission": _statuses(MissionHistory),
        "status of an entry": [*_choices(Status), "upheld", "disputed", "undone", "erased"],
        "status of a dispute": ["open", "settled"],
        "status of a hero": _statuses(CharacterSheet),
        "status of a vehicle": _statuses(VehicleSheet),
        "status of Extras": _choices(sheets.ExtraStatus),
        "side of a unit": _choices(sheets.Side),
        "seat in a vehicle": _choices(sheets.Seat),
        "track": _words(track for tracks in TRACKS.values() for track in tracks),
        "pool of dice": [*_choices(PoolName), "cards"],
        "modifier of a roll": ["wounds", "fatigue", "exhausted", "unskilled", "pinned"],
        "option of a move": _words(name for move in MOVES.values() for name in move.options),
        "factor of a move": list(FACTORS),
        "condition, to be typed back": list(CONDITIONS.names),
        "injury": [name for _, name in INJURIES.values()],
        "heading of a roster, in the singular": list(SINGULARS.values()),
        "never shown: the forms of a word that a search should find": list(HAPPENINGS.values()),
        "field of a sheet": _words(_fields()),
    }


def _words(codes: Iterable[str]) -> list[str]:
    return [code.replace("_", " ") for code in codes]


def _choices(literal: Any) -> list[str]:
    return _words(get_args(literal))


def _statuses(shown: type) -> list[str]:
    return _choices(get_type_hints(shown)["status"])


def _fields() -> set[str]:
    """What the preview of a ruling can show as changed."""
    kept = {*sheets.Character._fields, *sheets.Vehicle._fields, *sheets.Unit._fields}
    shown = {*CharacterSheet.__annotations__, *UnitSheet.__annotations__, "wrecked_at"}
    return (kept & shown | {"status", "extras", "named_extras", "next_move"}) - {"id", "aid"}
