"""Moving a track by hand: an adjustment, a player's spending, or a hit that the GM deals."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from domain.base.inputs import MAX_AMOUNT, Amount, Command, EntryNumber, Name, Text
from domain.base.refusals import Forbidden, Invalid
from domain.base.text import excerpt, normalise, unknown
from domain.engine.context import Table, order
from domain.engine.events import Event, Words
from domain.model.access import Actor
from domain.model.definitions import OwnTrack
from domain.model.own_tracks import own_tracks
from domain.model.rulebook import names_of
from domain.model.sheets import Character, Sheet, Unit
from domain.model.state import State
from domain.model.tracks import BUILT_IN_TRACKS, EXTRA_TRACKS, TRACKS, reading, track_on
from domain.roster.effects import Consequences, require_own
from domain.roster.enlisting import no_bennies
from domain.roster.own_tracks import require_on
from domain.roster.tracks import Targeted, change_of, require_held, wound
from domain.roster.units import require_nameless

PLAYERS_SPEND = ("bennies", "supplies", "power_points")


class TrackAdjusted(Event):
    leads: ClassVar[str | None] = "adjustment"
    words: ClassVar[Words] = ("reason",)
    target: str | None = None  # A track of the campaign's has none.
    track: str
    reason: str  # Empty if none was given.
    because: int | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.target,)

    def unsound(self, state: State) -> Iterable[str]:
        if self.track not in BUILT_IN_TRACKS and self.track not in state.rulebook.tracks:
            yield "track"

    def answers(self) -> int | None:
        return self.because


class HitDealt(Targeted):
    leads: ClassVar[str | None] = "hit"
    words: ClassVar[Words] = ("reason",)
    wounds: int
    reason: str
    because: int | None = None

    def answers(self) -> int | None:
        return self.because


class Adjust(Command):
    target: Name | None = None
    """Left out for a track of the campaign's."""
    track: Name
    """As on the sheet: `wounds`, `bennies`, `morale`, `extras.fit`, or one of the table's own."""
    by: Annotated[int, Field(strict=True, ge=-MAX_AMOUNT, le=MAX_AMOUNT)] | None = None
    to: Annotated[int, Field(strict=True, ge=-MAX_AMOUNT, le=MAX_AMOUNT)] | None = None
    reason: Text | None = None
    because: EntryNumber | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.by is None) == (self.to is None) or self.by == 0:
            raise ValueError("give either `by`, other than 0, or `to`")
        return self


class DealHit(Command):
    target: Name
    wounds: Annotated[Amount, Field(ge=1, le=1000)]
    reason: Text
    because: EntryNumber | None = None


def cite(table: Table, because: int | None) -> None:
    """Make the entry follow from the one that it names as its cause."""
    if because is None:
        return
    if because > table.past.head:
        raise Invalid(
            "unknown-entry",
            "There is no entry #{number}: the log ends at #{head}.",
            number=because,
            head=table.past.head,
        ).about("because")
    table.follow(because, "cause", table.standing(because).mark("cause"))


def tracks_of(sheet: Sheet) -> tuple[str, ...]:
    """The tracks that can be adjusted on this sheet. An Extra has no bennies."""
    extra = isinstance(sheet, Character) and not sheet.wild_card
    return tuple(track for track in TRACKS[type(sheet)] if not (extra and track == "bennies"))


def _track_name(state: State, sheet: Sheet, text: str) -> str:
    tracks = TRACKS[type(sheet)]
    names = {normalise(form): t for t in tracks for form in (t, t.removeprefix("extras."))}
    if normalise(text) not in names:
        raise unknown("unknown-track", text, [*tracks, *own_tracks(state, sheet.id)])
    return names[normalise(text)]


@order("adjustment", "player")
def adjust(table: Table, command: Adjust) -> list[Event]:
    state = table.state
    holder = (
        state.id if command.target in (None, state.id) else table.sheet(command.target or "").id
    )
    own = own_tracks(state, holder)
    if own and (id := names_of(own).find(command.track)):
        return _adjust_own(table, command, holder, own[id])
    if not (sheet := state.find(holder)):
        raise Invalid(
            "unknown-track",
            'The campaign has no track "{text}". Say whose it is, as `target`.',
            text=excerpt(command.track),
        ).about("target")
    name = _track_name(state, sheet, command.track)
    track, by, to = track_on(sheet, name), command.by or 0, command.to
    if not table.actor.is_gm:
        spends = by < 0 if to is None else to < reading(sheet, name)
        if not (isinstance(sheet, Character) and name in PLAYERS_SPEND and spends):
            raise Forbidden(
                "forbidden",
                "A player only spends their own hero's bennies, supplies and power points. "
                "Ask the GM.",
            )
        table.actor.require_hero(sheet)
    if to is not None:
        require_on(track.lowest, track.highest, to, "to")
    if track.spent:
        require_held(sheet, name, -by, "by")
    if name not in tracks_of(sheet):
        raise no_bennies(sheet.name).about("track")
    if name in EXTRA_TRACKS and isinstance(sheet, Unit):
        moves_by = by if to is None else to - reading(sheet, name)
        require_nameless(table, sheet, EXTRA_TRACKS[name], moves_by)
    cite(table, command.because)
    adjusted = TrackAdjusted(
        target=sheet.id, track=name, reason=command.reason or "", because=command.because
    )
    return [adjusted, change_of(sheet, name, by, to)]


def may_adjust(actor: Actor, sheet: Sheet | None, track: OwnTrack) -> bool:
    return actor.is_gm or (track.players and (sheet is None or actor.acts_for(sheet)))


def _adjust_own(table: Table, command: Adjust, holder: str, track: OwnTrack) -> list[Event]:
    state, sheet, by = table.state, table.state.find(holder), command.by or 0
    if not may_adjust(table.actor, sheet, track):
        raise Forbidden("forbidden", "That track is not yours to move. Ask the GM.")
    if command.to is not None:
        require_on(track.min, track.max, command.to, "to")
    if not table.actor.is_gm:
        require_own(state, holder, track, -by)
    cite(table, command.because)
    done = Consequences(state, holder)
    done.move(holder, track.id, by, command.to, paid=not table.actor.is_gm)
    adjusted = TrackAdjusted(
        target=sheet.id if sheet else None,
        track=track.id,
        reason=command.reason or "",
        because=command.because,
    )
    return [adjusted, *done.events]


@order("hit", "gm")
def deal_hit(table: Table, command: DealHit) -> list[Event]:
    sheet = table.sheet(command.target)
    cite(table, command.because)
    dealt = HitDealt(
        target=sheet.id, wounds=command.wounds, reason=command.reason, because=command.because
    )
    return [dealt, wound(sheet, command.wounds)]
