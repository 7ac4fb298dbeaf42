"""What can be done to one sheet, outside any turn."""

from collections.abc import Iterator

from domain.model.access import Actor
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.tracks import EXTRA_TRACKS, reading, track_on
from domain.offers.checks import passes
from domain.offers.offer import Offer
from domain.roster.adjustments import PLAYERS_SPEND, tracks_of
from domain.roster.tracks import require_held

# By a hero's fate: the statuses that the war can still bring them to.
_NEXT_STATUSES = {
    None: ("missing", "captured", "retired", "dead"),
    "missing": ("fit", "captured", "retired", "dead"),
    "captured": ("fit", "missing", "retired", "dead"),
    "retired": ("fit", "dead"),
    "dead": ("fit",),
}


def spending(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """A serving hero spends one of what they hold."""
    if isinstance(sheet, Character) and not sheet.fate:
        held = tuple(track for track in PLAYERS_SPEND if passes(require_held, sheet, track, 1))
        if held:
            yield Offer("spending", sheet.id, options=held)


def _movable(sheet: Sheet, by: int) -> tuple[str, ...]:
    """Extras are left out, since moving one may take their name or another count."""
    ends = {t: track_on(sheet, t) for t in tracks_of(sheet) if t not in EXTRA_TRACKS}
    return tuple(t for t in ends if ends[t].hold(moved := reading(sheet, t) + by) == moved)


def raising(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """The GM adds one to a track that is not at its end."""
    if viewer.is_gm and (tracks := _movable(sheet, 1)):
        yield Offer("raising", sheet.id, options=tracks)


def lowering(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """The GM takes one from a track that is not at its end."""
    if viewer.is_gm and (tracks := _movable(sheet, -1)):
        yield Offer("lowering", sheet.id, options=tracks)


def edit(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    yield Offer("edit", sheet.id)


def fate(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """The GM takes a hero or a vehicle out of the war, or brings them back."""
    if viewer.is_gm and isinstance(sheet, Character):
        yield Offer("fate", sheet.id, options=_NEXT_STATUSES[sheet.fate])
    elif viewer.is_gm and isinstance(sheet, Vehicle):
        yield Offer("fate", sheet.id, options=("operational" if sheet.destroyed else "destroyed",))


def decoration(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """The GM gives one of the party a medal or a rank with no deed. Its option is the next rank."""
    if viewer.is_gm and isinstance(sheet, Character) and sheet.side == "allied":
        yield Offer("decoration", sheet.id, options=(state.army.step(sheet.rank, 1),))


def return_of_extras(state: State, viewer: Actor, sheet: Sheet) -> Iterator[Offer]:
    """A unit's wounded Extras return to duty."""
    if isinstance(sheet, Unit) and sheet.headcount("wounded"):
        yield Offer("return_of_extras", sheet.id)
