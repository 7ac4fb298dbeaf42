"""The one event that moves any track of a table's own."""

from collections.abc import Iterable, Mapping
from typing import Literal

from domain.base.refusals import Invalid
from domain.base.text import known
from domain.engine.events import Event
from domain.model.definitions import OwnTrack, Scale
from domain.model.own_tracks import move_own, moved_on
from domain.model.rulebook import names_of
from domain.model.state import State
from domain.model.values import Reason

End = Literal["full", "empty"]


class OwnTrackChanged(Event):
    target: str | None = None  # The campaign's has none.
    track: str
    name: str
    scale: Scale
    by: int = 0
    to: int | None = None
    defined: int = 0  # 0 for what a sheet starts with, so that no hero falls with a definition.
    paid: bool = False  # It is a cost, and so needed all that it takes.
    watched: tuple[End, ...] = ()  # The ends at which something happens...
    reached: End | None = None  # ...and the one of those that it came to.
    stopped: bool = False  # When it was made, an end kept it from moving by all of `by`.

    def touches(self) -> Iterable[str | None]:
        return (self.target,)

    def defined_in(self) -> int:
        return self.defined

    def evolve(self, state: State, entry: int) -> None:
        move_own(state, self.target or state.id, self.track, self.scale, self.by, self.to)

    def held_in(self, state: State) -> int:
        return self.scale.reading(moved_on(state, self.target or state.id).get(self.track))

    def end_after(self, state: State) -> End | None:
        """The watched end that it would come to. A track that is there already comes to none."""
        was, scale = self.held_in(state), self.scale
        now = scale.hold(was + self.by if self.to is None else self.to)
        ends: dict[int, End] = {scale.highest: "full", scale.lowest: "empty"}
        return ends[now] if now != was and ends.get(now) in self.watched else None

    def doubt(self, state: State) -> Reason | None:
        if not (self.defined and (self.paid or self.watched)):
            return None
        holder = self.target or state.id
        if self.paid and self.held_in(state) + self.by < self.scale.lowest:
            return Reason("cannot_pay", holder)
        return None if self.end_after(state) == self.reached else Reason("other_end", holder)

    def typed(self) -> Iterable[str | None]:
        return (self.name,)

    def unsound(self, state: State) -> Iterable[str]:
        if not self.scale.lowest <= self.scale.start <= self.scale.highest:
            yield "scale"


def own_change(
    state: State, holder: str, track: OwnTrack, by: int, to: int | None, *, paid: bool = False
) -> OwnTrackChanged:
    watched: list[End] = ["full"] if track.when_full else []
    watched += ["empty"] if track.when_empty else []
    changed = OwnTrackChanged(
        target=None if holder == state.id else holder,
        track=track.id,
        name=track.name,
        scale=track.scale,
        by=by,
        to=to,
        defined=state.rulebook.defined_in("tracks", track.id),
        paid=paid and by < 0,
        watched=tuple(watched),
    )
    stopped = not track.min <= changed.held_in(state) + by <= track.max
    return changed.model_copy(update={"reached": changed.end_after(state), "stopped": stopped})


def require_on(lowest: int, highest: int, value: int, field: str) -> None:
    if not lowest <= value <= highest:
        raise Invalid(
            "off-the-track",
            "That track runs from {lowest} to {highest}. Give a value on it.",
            lowest=lowest,
            highest=highest,
        ).about(field)


def starting_tracks(state: State, hero: str, given: Mapping[str, int]) -> list[Event]:
    """Where a new hero's own tracks stand. Nothing happens at an end that they come with."""
    tracks = state.rulebook.tracks_on["character"]
    names, events = names_of(tracks) if given else (), list[Event]()
    for text, value in given.items():
        track = tracks[known("unknown-track", text, names)]
        try:
            require_on(track.min, track.max, value, "tracks")
        except Invalid as cause:
            named = Invalid(cause.problem, "“{name}”: {cause}", name=track.name, cause=cause)
            raise named.about(f"tracks.{track.id}") from None
        events.append(
            OwnTrackChanged(
                target=hero, track=track.id, name=track.name, scale=track.scale, to=value
            )
        )
    return events
