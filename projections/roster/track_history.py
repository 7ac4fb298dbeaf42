"""Every change to a track, as the table saw it.

Rows are never rewritten. What a ruling changes is a row of the ruling's own entry, so each row of
a track starts where the one before it ended.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal

from typing_extensions import TypedDict

from domain.engine.context import addressed
from domain.engine.revisions import Status
from domain.model.sheets import Side
from projections.base.paging import Page, last_before, page, position
from projections.base.reading import Reading, name_of, picked
from projections.base.sides import OnSide, Sides, side_of
from projections.indexes.index import index_of


class TrackChange(TypedDict):
    entry: int
    time: str
    target: str
    """A sheet's id, or the campaign's."""
    target_name: str
    track: str
    before: int
    after: int
    actor: str
    status: Status
    side: Side
    """The target's, as it is now."""


def rows(r: Reading, places: Iterable[int]) -> Iterator[TrackChange]:
    """The changes at these places in the list of all."""
    moves = list(map(index_of(r).tracks.all.__getitem__, places))
    entries = picked(r, (moved.entry for moved in moves))
    for number, target, track, before, after in moves:
        yield {
            "entry": number,
            "time": entries[number].header["time"],
            "target": target,
            "target_name": name_of(r, target),
            "track": track,
            "before": before,
            "after": after,
            "actor": entries[number].header["actor"],
            "status": r.docket.status(number, r.head),
            "side": side_of(r, target),
        }


def changes(
    r: Reading,
    limit: int,
    cursor: str | None,
    since: int | None = None,
    until: int | None = None,
    side: Sides = "all",
) -> Page[TrackChange]:
    index, first, theirs = index_of(r), position(cursor, -1) + 1, OnSide(side, r)
    moves = index.tracks.all
    places: Iterable[int] = range(first, moves.length_at(r.head))
    if places and (since is not None or until is not None):
        timely = index.times.within(since, until, r.head, moves[first].entry - 1)
        places = (at for n in timely for at in moves.places(n, n - 1) if at >= first)
    return page((at for at in places if moves[at].target in theirs), limit, partial(rows, r))


def history(
    r: Reading,
    kind: Literal["characters", "vehicles", "units"],
    id: str,
    limit: int,
    cursor: str | None,
) -> Page[TrackChange]:
    addressed(getattr(r.state, kind), id)
    after, tracks = position(cursor, -1), index_of(r).tracks
    start = _entry_at(r, after) - 1 if after >= 0 else 0
    places = (at for at in tracks.of(id).column(1, r.head, start) if at > after)
    return page(places, limit, partial(rows, r))


def latest(r: Reading, id: str, limit: int, cursor: str | None) -> Page[TrackChange]:
    """A sheet's history from the other end: the newest change first."""
    tracks = index_of(r).tracks
    last = last_before(cursor, tracks.all.length_at(r.head) - 1)
    end = _entry_at(r, last) if last >= 0 else 0
    places = (at for at in tracks.of(id).column(1, end, falling=True) if at <= last)
    return page(places, limit, partial(rows, r))


def _entry_at(r: Reading, place: int) -> int:
    """The entry of the change at that place, or the head if there is none so far."""
    moves = index_of(r).tracks.all
    return moves[place].entry if place < moves.length_at(r.head) else r.head
