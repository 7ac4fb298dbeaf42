"""A late ruling's own ledger: what it adds to each track, to leave tonight as it was."""

from domain.engine.events import Event
from domain.model.sheets import Blow, Character, ExtraStatus, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.values import Value
from domain.roster.tracks import EXTRA_TRACKS, TRACKS, get_up, reading


class TrackKept(Value):
    target: str
    track: str
    by: int
    held: int  # Only a record of where that led: a later ruling on the past moves the track.


class TracksKept(Event):
    tracks: tuple[TrackKept, ...] = ()
    named: dict[str, dict[str, ExtraStatus | None]]  # By unit and name. None has left it.
    # By sheet: how the wounds before its latest blow move, so that tonight's hit can still be
    # soaked. None for a blow that is the ruling's doing, which is made good and so is closed.
    blows: dict[str, int | None]

    def evolve(self, state: State, entry: int) -> None:
        # A later ruling may have struck a sheet, or left a hero with no bennies to move.
        for id, names in self.named.items():
            if unit := state.units.get(id):
                state.units[id] = _renamed(unit, names, self.tracks)
        for kept in self.tracks:
            sheet = state.find(kept.target)
            if sheet and kept.track in _tracks_of(sheet) and kept.track not in EXTRA_TRACKS:
                moved = reading(sheet, kept.track) + kept.by
                state.change(sheet.id, **{kept.track: TRACKS[type(sheet)][kept.track].hold(moved)})
                get_up(state, sheet.id)
        for id, by in self.blows.items():
            if isinstance(sheet := state.find(id), Character | Vehicle):
                state.change(id, blow=_shifted(sheet, by))


def _tracks_of(sheet: Sheet) -> list[str]:
    tame = isinstance(sheet, Character) and not sheet.wild_card
    return [track for track in TRACKS[type(sheet)] if not (tame and track == "bennies")]


def _shifted(sheet: Character | Vehicle, by: int | None) -> Blow:
    if by is None:
        return sheet.blow._replace(hit=0, by=0)
    return sheet.blow._replace(before=TRACKS[type(sheet)]["wounds"].hold(sheet.blow.before + by))


def _renamed(
    unit: Unit, names: dict[str, ExtraStatus | None], tracks: tuple[TrackKept, ...]
) -> Unit:
    by = {kept.track: kept.by for kept in tracks if kept.target == unit.id}
    after = unit._replace(named={name: has for name, has in (unit.named | names).items() if has})
    unnamed = {}
    for track, status in EXTRA_TRACKS.items():
        wanted = TRACKS[Unit][track].hold(unit.headcount(status) + by.get(track, 0))
        unnamed[status] = max(0, wanted - len(after.names(status)))
    return after._replace(unnamed=unnamed)


def tracks_kept(before: State, ruled: State) -> TracksKept:
    """What takes every track in `ruled` back to where it is in `before`."""
    tracks: list[TrackKept] = []
    named: dict[str, dict[str, ExtraStatus | None]] = {}
    blows: dict[str, int | None] = {}
    for id, now in ruled.sheets().items():
        if (was := before.find(id)) is None or was == now:
            continue
        moved = [
            TrackKept(target=id, track=track, by=by, held=reading(was, track))
            for track in _tracks_of(now)
            if track in _tracks_of(was) and (by := reading(was, track) - reading(now, track))
        ]
        tracks += moved
        if isinstance(was, Unit) and isinstance(now, Unit):
            held = {name: was.named.get(name) for name in was.named | now.named}
            names = {name: has for name, has in held.items() if has != now.named.get(name)}
            if names or any(kept.track in EXTRA_TRACKS for kept in moved):
                named[id] = names
        elif not (isinstance(was, Unit) or isinstance(now, Unit)) and was.blow != now.blow:
            same = (was.blow.by, was.blow.size) == (now.blow.by, now.blow.size)
            blows[id] = was.blow.before - now.blow.before if same else None
    return TracksKept(tracks=tuple(tracks), named=named, blows=blows)
