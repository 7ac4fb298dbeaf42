"""How a late ruling puts the record right, and leaves the tracks as the table saw them.

Each entry that it revises keeps its former effects at its own place, so the play in between is
weighed as it was. What still differs at the end, such as the bennies of a hero who did not die
after all, is put back at the ruling's place.
"""

from dataclasses import dataclass, field

from domain.engine.events import Event
from domain.engine.revisions import Past, Version
from domain.model.kept_tracks import (
    EffectsKept,
    NamedExtras,
    TrackKept,
    blows_of,
    closed,
    gaps,
    put_back,
    shifted,
    statuses_of,
)
from domain.model.own_tracks import holders
from domain.model.state import State


class TracksKept(Event):
    tracks: tuple[TrackKept, ...] = ()
    named: NamedExtras
    # By sheet: how the wounds before its latest blow move, so that tonight's hit can still be
    # soaked. None for a blow that is the ruling's doing, which is made good and so is closed.
    blows: dict[str, int | None]

    def evolve(self, state: State, entry: int) -> None:
        put_back(state, self.tracks, self.named)
        for id in blows_of(state, self.blows):
            sheet, by = state.wounded(id), self.blows[id]
            state.change(id, blow=closed(sheet) if by is None else shifted(sheet, by))


def tracks_kept(seen: State, ruled: State) -> TracksKept:
    """What takes every track in `ruled` back to where it is in `seen`."""
    tracks, named = gaps(seen, ruled, holders(ruled))
    were, blows = blows_of(seen, ruled.sheets()), dict[str, int | None]()
    for id, now in blows_of(ruled, were).items():
        if (was := were[id]) != now:
            blows[id] = (
                was.before - now.before if (was.by, was.size) == (now.by, now.size) else None
            )
    return TracksKept(tracks=tracks, named=named, blows=blows)


def fold_keeping(new: Version, ruled: State, old: Version, seen: State) -> EffectsKept | None:
    """Fold an entry's two versions, each into its state, and keep the tracks of `ruled` in step.

    The answer is what had to be added to the new version for that, if anything.
    """
    ids = list(ruled.sheets())
    seen_before, ruled_before = blows_of(seen, ids), blows_of(ruled, ids)
    old.fold(seen)
    new.keeping(None).fold(ruled)
    unhurt, unsoakable = [], []
    for id, was in blows_of(seen, seen_before).items():
        now = ruled.wounded(id).blow
        if was == seen_before[id]:
            unhurt += [id] * (now != ruled_before[id])
        elif now == ruled_before[id] or now.hit != was.hit:
            unsoakable.append(id)
    tracks, named = gaps(seen, ruled, holders(ruled))
    if not (tracks or named or unhurt or unsoakable):
        return None
    kept = EffectsKept(
        tracks=tracks,
        named=named,
        instead_of=statuses_of(ruled, named),
        unhurt=tuple(unhurt),
        unsoakable=tuple(unsoakable),
    )
    kept.apply(ruled, {id: ruled_before[id] for id in unhurt})
    return kept


def keep_in_step(entry: Version, ruled: State, seen: State) -> EffectsKept | None:
    """Make up for an entry that stands as it was and yet did otherwise, as a soak of a lesser hit.

    The entry has been folded into both states.
    """
    at_stake = {id: None for event in entry.events for id in event.at_stake() if id}
    tracks, named = gaps(seen, ruled, holders(ruled) if entry.events[0].resets_all else at_stake)
    if not (tracks or named):
        return None
    kept = EffectsKept(tracks=tracks, named=named, instead_of=statuses_of(ruled, named))
    kept.apply(ruled, {})
    return kept


@dataclass
class LettingGo:
    """The kept effects that go when a ruling without `keep_tracks` replaces or fells an entry.

    What one ruling kept goes together: half of it would leave tracks that neither the table nor
    the record gives. So does what is kept for an entry that follows one whose own has gone.
    """

    kept: list[tuple[int, EffectsKept]] = field(default_factory=list)
    gone: set[int] = field(default_factory=set)

    def copy(self) -> "LettingGo":
        return LettingGo(self.kept.copy(), self.gone.copy())

    def replace(self, past: Past, old: Version) -> None:
        """Note that this version of an entry no longer stands."""
        docket = past.docket
        if old.kept:
            self.gone.add(old.number)
        for number in docket.about(old.number, past.head):
            if (ruled := docket.rulings.get(number)) and docket.subject(number) == old.number:
                self.kept += [(each.entry, each.kept) for each in ruled.revisions if each.kept]

    def takes(self, later: Version) -> bool:
        """Whether what is kept for this entry goes. Entries are asked about in their order."""
        if later.kept and (
            (later.number, later.kept) in self.kept
            or any(follow["entry"] in self.gone for follow in later.follows)
        ):
            self.gone.add(later.number)
            return True
        return False
