"""Moving a track by hand: an adjustment, a player's spending, or a hit that the GM deals."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from domain.base.inputs import MAX_AMOUNT, Amount, Command, EntryNumber, Name, Text
from domain.base.refusals import Forbidden, Invalid
from domain.base.text import normalise, unknown
from domain.engine.context import Table, order
from domain.engine.events import Event, Words
from domain.model.sheets import Character, Sheet, Unit
from domain.model.tracks import EXTRA_TRACKS, TRACKS, reading
from domain.roster.characters import no_bennies
from domain.roster.tracks import Targeted, change_of, require_held, wound
from domain.roster.units import require_nameless

PLAYERS_SPEND = ("bennies", "supplies", "power_points")


class TrackAdjusted(Targeted):
    leads: ClassVar[str | None] = "adjustment"
    words: ClassVar[Words] = ("reason",)
    track: str
    reason: str  # Empty if none was given.
    because: int | None = None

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
    target: Name
    track: Name
    """As on the sheet: `wounds`, `bennies`, `morale`, `extras.fit`..."""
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


def _track_name(sheet: Sheet, text: str) -> str:
    tracks = TRACKS[type(sheet)]
    names = {normalise(form): t for t in tracks for form in (t, t.removeprefix("extras."))}
    if normalise(text) not in names:
        raise unknown("unknown-track", text, tracks)
    return names[normalise(text)]


@order("adjustment", "player")
def adjust(table: Table, command: Adjust) -> list[Event]:
    sheet = table.sheet(command.target)
    name = _track_name(sheet, command.track)
    track, by, to = TRACKS[type(sheet)][name], command.by or 0, command.to
    if not table.actor.is_gm:
        spends = by < 0 if to is None else to < reading(sheet, name)
        if not (isinstance(sheet, Character) and name in PLAYERS_SPEND and spends):
            raise Forbidden(
                "forbidden",
                "A player only spends their own hero's bennies, supplies and power points. "
                "Ask the GM.",
            )
        table.actor.require_hero(sheet)
    if to is not None and to != track.hold(to):
        raise Invalid(
            "off-the-track",
            "That track runs from {lowest} to {highest}. Give a value on it.",
            lowest=track.lowest,
            highest=track.highest,
        ).about("to")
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


@order("hit", "gm")
def deal_hit(table: Table, command: DealHit) -> list[Event]:
    sheet = table.sheet(command.target)
    cite(table, command.because)
    dealt = HitDealt(
        target=sheet.id, wounds=command.wounds, reason=command.reason, because=command.because
    )
    return [dealt, wound(sheet, command.wounds)]
