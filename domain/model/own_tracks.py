"""The tracks that a table has defined. Their holder is a sheet, or the campaign, by its id."""

from domain.model.definitions import OwnTrack, Scale
from domain.model.sheets import Character, Sheet, Unit
from domain.model.state import State


def kind_of(sheet: Sheet) -> str:
    return "character" if type(sheet) is Character else "unit" if type(sheet) is Unit else "vehicle"


def holders(state: State) -> list[str]:
    return [state.id, *state.sheets()]


def own_tracks(state: State, holder: str) -> dict[str, OwnTrack]:
    """Those in force."""
    if sheet := state.find(holder):
        return state.rulebook.tracks_on[kind_of(sheet)]
    return state.rulebook.tracks_on["campaign"] if holder == state.id else {}


def moved_on(state: State, holder: str) -> dict[str, int]:
    """Any other track is still at its start."""
    return state.tracks if holder == state.id else state.sheet(holder).tracks


def own_readings(state: State, holder: str) -> dict[str, int]:
    if not (tracks := own_tracks(state, holder)):
        return {}
    moved = moved_on(state, holder)
    return {id: each.scale.reading(moved.get(id)) for id, each in tracks.items()}


def own_moves(before: State, after: State, holder: str) -> list[tuple[str, int, int]]:
    """Each track that is in both states and has moved, with its two readings."""
    was, now = own_readings(before, holder), own_readings(after, holder)
    return [(id, was[id], value) for id, value in now.items() if was.get(id, value) != value]


def move_own(
    state: State, holder: str, track: str, scale: Scale, by: int = 0, to: int | None = None
) -> None:
    moved = moved_on(state, holder)
    moved = moved | {track: scale.hold(scale.reading(moved.get(track)) + by if to is None else to)}
    if holder == state.id:
        state.tracks = moved
    else:
        state.change(holder, tracks=moved)
