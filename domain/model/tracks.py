"""The tracks of a sheet: the numbers that play moves, each with its two ends."""

from typing import NamedTuple

from domain.model.definitions import RULE_SETS, RuleSet
from domain.model.sheets import EXHAUSTED_AT, Character, ExtraStatus, Sheet, Unit, Vehicle
from domain.model.state import State

EXTRA_STATUSES: tuple[ExtraStatus, ...] = ("fit", "out", "wounded", "dead")
EXTRA_TRACKS = {f"extras.{status}": status for status in EXTRA_STATUSES}
_A_UNITS_STOCK = 3  # Of readiness, and of supplies.
_USED_BY: dict[str, tuple[RuleSet, ...]] = {
    **dict.fromkeys(("bennies", "fatigue", "power_points"), ("missions", "combat")),
    **dict.fromkeys(("supplies", "morale", "readiness"), ("missions", "moves")),
}


class Track(NamedTuple):
    lowest: int = 0
    highest: int = 9999
    spent: bool = True  # Going below the end is refused, where other tracks just stop there.

    def hold(self, value: int) -> int:
        if self.lowest <= value <= self.highest:
            return value
        return self.lowest if value < self.lowest else self.highest


# Part of the format, and tied to no rule or limit of input: the fold stops each track at these
# ends. A rule that wants another end puts it in the event, as `WoundsTaken.cap` does.
TRACKS: dict[type[Sheet], dict[str, Track]] = {
    Character: {
        "wounds": Track(highest=4, spent=False),
        "fatigue": Track(highest=3, spent=False),
        "bennies": Track(),
        "supplies": Track(),
        "power_points": Track(),
    },
    Vehicle: {"wounds": Track(spent=False)},
    Unit: {
        "morale": Track(-3, 3, spent=False),
        "readiness": Track(),
        "supplies": Track(),
        **dict.fromkeys(EXTRA_TRACKS, Track(highest=2000)),
    },
}

BUILT_IN_TRACKS = frozenset(track for tracks in TRACKS.values() for track in tracks)


def track_on(sheet: Sheet, name: str) -> Track:
    """A character who can take more wounds than usual has a longer track for them."""
    track = TRACKS[type(sheet)][name]
    if name == "wounds" and type(sheet) is Character and sheet.out_at > track.highest:
        return track._replace(highest=sheet.out_at)
    return track


def reading(sheet: Sheet, track: str) -> int:
    if track in EXTRA_TRACKS and isinstance(sheet, Unit):
        return sheet.headcount(EXTRA_TRACKS[track])
    value: int = getattr(sheet, track)
    return value


def get_up(state: State, id: str) -> None:
    """A hero who is on their feet again has the next fall to roll for."""
    hero = state.characters.get(id)
    if hero and hero.stayed_down and hero._replace(fate=None).can_act:
        state.change(id, stayed_down=False)


def usual_extent(sheet: Sheet, track: str) -> int:
    """How many boxes a sheet has for a track. The wound that puts it out is one beyond them."""
    if isinstance(sheet, Vehicle):
        return sheet.wrecked_at - 1
    if isinstance(sheet, Unit):
        return _A_UNITS_STOCK
    return {
        "wounds": sheet.out_at - 1,
        "fatigue": EXHAUSTED_AT - 1,
        "bennies": sheet.starting_bennies,
        "supplies": sheet.full_supplies,
        "power_points": sheet.full_power_points,
    }[track]


def is_in_use(state: State, track: str) -> bool:
    """Whether any of the campaign's rules has to do with a built-in track."""
    book = state.rulebook
    return book.uses(*_USED_BY.get(track, RULE_SETS)) or track in {
        *book.tracks_moved,
        *EXTRA_TRACKS,
    }
