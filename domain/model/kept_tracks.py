"""What a ruling adds to the tracks, so that they stay as the table saw them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import Field

from domain.model.definitions import Scale
from domain.model.own_tracks import move_own, own_readings, own_tracks
from domain.model.sheets import Blow, Character, ExtraStatus, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.tracks import EXTRA_TRACKS, TRACKS, get_up, reading, track_on
from domain.model.values import Value, unless_set

NamedExtras = dict[str, dict[str, ExtraStatus | None]]  # By unit and name. None has left the unit.


class TrackKept(Value):
    target: str
    track: str
    by: int
    held: int  # Only a record of where that led: a later ruling on the past moves the track.
    scale: Scale | None = unless_set(None)  # Only a table's own track has one.


class EffectsKept(Value):
    """What is added just after a revised entry, so that it moves the tracks as it did before."""

    tracks: tuple[TrackKept, ...] = ()
    named: NamedExtras
    # Those of `named` who were in the unit anyway, with the status that they would have had.
    instead_of: NamedExtras = Field(default_factory=dict, exclude_if=lambda named: not named)
    unhurt: tuple[str, ...] = ()  # The sheets whose wounds only the entry's new version changes.
    unsoakable: tuple[str, ...] = ()  # The sheets that keep wounds from a hit that is gone.

    @property
    def sheets(self) -> set[str]:
        return {*(kept.target for kept in self.tracks), *self.named, *self.unhurt, *self.unsoakable}

    @property
    def doing(self) -> object:
        """What it does, without the record of where that led."""
        moves = [(kept.target, kept.track, kept.by) for kept in self.tracks]
        return moves, self.named, self.instead_of, self.unhurt, self.unsoakable

    def apply(self, state: State, blows_before: Mapping[str, Blow]) -> None:
        put_back(state, self.tracks, self.named, self.instead_of)
        for id, blow in blows_before.items():
            state.change(id, blow=blow)
        for id in blows_of(state, self.unsoakable):
            state.change(id, blow=closed(state.wounded(id)))


def blows_of(state: State, ids: Iterable[str]) -> dict[str, Blow]:
    """The latest blow of each of these sheets that is there and has a wound track."""
    sheets = map(state.find, ids)
    return {sheet.id: sheet.blow for sheet in sheets if isinstance(sheet, Character | Vehicle)}


def closed(sheet: Character | Vehicle) -> Blow:
    """Its blow, with nothing left for a soak or a reroll to work on but a burst's other hits."""
    blow = sheet.blow
    if blow.burst and blow.hit:
        return shifted(sheet, 0)._replace(by=0)
    return blow._replace(hit=0, by=0, earlier=())


def shifted(sheet: Character | Vehicle, by: int) -> Blow:
    """Its blow after so many more wounds, with a burst's hits made to add up to the track."""
    blow, hold = sheet.blow, track_on(sheet, "wounds").hold
    if not (blow.burst and blow.hit):
        return blow._replace(before=hold(blow.before + by), earlier=())
    hits = [hit._replace(before=hold(hit.before + by)) for hit in blow.hits]
    for place, after in enumerate([*(hit.before for hit in hits[1:]), sheet.wounds]):
        if not (hit := hits[place]).soaked:
            is_less = after < hold(hit.before + hit.size)
            size = max(0, after - hit.before) if is_less else hit.size
            hits[place] = hit._replace(size=size, kept=after - hold(hit.before + size))
    *earlier, last = hits
    return blow._replace(earlier=tuple(earlier), before=last.before, size=last.size, kept=last.kept)


def put_back(
    state: State,
    tracks: Sequence[TrackKept],
    named: NamedExtras,
    instead_of: NamedExtras | None = None,
) -> None:
    # A later ruling may have struck a sheet, or left a hero with no bennies to move.
    for id, names in named.items():
        if unit := state.units.get(id):
            state.units[id] = _with_extras(unit, names, tracks, (instead_of or {}).get(id, {}))
    for kept in tracks:
        sheet = state.find(kept.target)
        if kept.scale:
            if sheet or kept.target == state.id:
                move_own(state, kept.target, kept.track, kept.scale, kept.by)
        elif sheet and kept.track in _tracks_of(sheet) and kept.track not in EXTRA_TRACKS:
            moved = reading(sheet, kept.track) + kept.by
            state.change(sheet.id, **{kept.track: track_on(sheet, kept.track).hold(moved)})
            get_up(state, sheet.id)


def gaps(
    seen: State, ruled: State, ids: Iterable[str]
) -> tuple[tuple[TrackKept, ...], NamedExtras]:
    """What `put_back` needs, to take these sheets' tracks from `ruled` to where `seen` has them."""
    tracks: list[TrackKept] = []
    named: NamedExtras = {}
    for id in ids:
        tracks += _own_gaps(seen, ruled, id) if ruled.rulebook.tracks else ()
        was, now = seen.find(id), ruled.find(id)
        if was is None or now is None or was == now:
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
    return tuple(tracks), named


def _own_gaps(seen: State, ruled: State, holder: str) -> Iterator[TrackKept]:
    """As far as the tracks' ends allow, which the ruling may have moved."""
    was, tracks = own_readings(seen, holder), own_tracks(ruled, holder)
    for id, now in own_readings(ruled, holder).items():
        scale = tracks[id].scale
        if (held := scale.hold(was.get(id, now))) != now:
            yield TrackKept(target=holder, track=id, by=held - now, held=held, scale=scale)


def statuses_of(state: State, named: NamedExtras) -> NamedExtras:
    """How it stands with those of these Extras who are in their units."""
    present: NamedExtras = {
        id: {name: has for name, has in state.units[id].named.items() if name in names}
        for id, names in named.items()
    }
    return {id: names for id, names in present.items() if names}


def _tracks_of(sheet: Sheet) -> list[str]:
    extra = isinstance(sheet, Character) and not sheet.wild_card
    return [track for track in TRACKS[type(sheet)] if not (extra and track == "bennies")]


def _with_extras(
    unit: Unit,
    names: Mapping[str, ExtraStatus | None],
    tracks: Sequence[TrackKept],
    instead_of: Mapping[str, ExtraStatus | None],
) -> Unit:
    by = Counter({kept.track: kept.by for kept in tracks if kept.target == unit.id})
    names = dict(names)
    for name in instead_of.keys() - unit.named.keys():  # A later ruling has undone their joining.
        by[f"extras.{instead_of[name]}"] += 1
        by[f"extras.{names.pop(name, None)}"] -= 1
    after = unit._replace(named={n: has for n, has in {**unit.named, **names}.items() if has})
    unnamed = {}
    for track, status in EXTRA_TRACKS.items():
        wanted = TRACKS[Unit][track].hold(unit.headcount(status) + by[track])
        unnamed[status] = max(0, wanted - len(after.names(status)))
    return after._replace(unnamed=unnamed)
