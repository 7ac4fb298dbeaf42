"""The rows of a service record, as the API gives them."""

from typing import Literal

from typing_extensions import TypedDict

from domain.missions.conclusions import Verdict
from domain.model.built_in_moves import Hit
from domain.model.play import Outcome
from domain.model.sheets import Seat
from projections.awards import Award
from projections.roster.career import Cause, Turning


class Dated(TypedDict):
    entry: int
    time: str
    date_in_game: str | None
    """That of the game night on which the entry was made, or the one that is reported."""
    reported: bool
    played_on: str | None
    """Of what is reported from before the log."""


class MissionServed(Dated):
    """A mission that the hero was sent on, or an engagement in which they fought."""

    kind: Literal["mission", "engagement"]
    id: str
    title: str
    status: Literal["open", "concluded", "aborted"]
    verdict: Verdict | None
    turn: int | None
    """The entry of the hero's turn in a mission."""
    card: str | None
    trait: str | None
    outcome: Outcome | None
    """That of the throw that counts."""
    withdrawal: int | None
    """The entry that took the hero off the mission."""
    moves: dict[Hit, int]
    """In an engagement, how many of the hero's moves had each outcome. An outcome of the table's
    own counts as a miss if it is the move's worst, and otherwise as a full hit."""
    rounds: int
    """Those in which the hero was dealt a card."""
    attacks: int
    hits: int
    """The attacks in which a shot hit, by the throw that counts."""


class Inflicted(TypedDict):
    by: str | None
    """The character or unit whose attack did it."""
    weapon: str | None


class WoundSuffered(Dated, Inflicted):
    cause: Cause
    """The wounds of the hits add up to the hero's total. `healing` is one that went wrong."""
    wounds: int
    """Less what was soaked, and at most 4. For a lasting injury, 0."""
    soaked: int
    injury: str | None
    reason: str | None
    occasion: str | None
    """The mission or engagement that the story tells it in."""


class PutDown(Dated):
    """Damage that took a character, a vehicle or one of a unit's Extras out of the fight."""

    target: str
    weapon: str
    occasion: str | None


class DeedOnRecord(Dated):
    mission: str | None
    card: str | None
    trait: str
    total: int
    outcome: Outcome
    story: str | None
    award: int | None


class AwardOnRecord(Award):
    """One that was given in play has the `date_in_game` of its game night."""


class Posting(Dated):
    """To a unit, or to a seat in a vehicle."""

    unit: str | None
    vehicle: str | None
    seat: Seat | None
    until: Dated | None


class FateOnRecord(Dated, Inflicted):
    fate: Turning
    occasion: str | None
    """Where the fatal hit was dealt, or else where the story tells of this."""


class ServiceRecord(TypedDict):
    id: str
    name: str
    rank: str | None
    """An enemy has none."""
    status: str
    joined: Dated
    missions: list[MissionServed]
    wounds: list[WoundSuffered]
    deeds: list[DeedOnRecord]
    awards: list[AwardOnRecord]
    """Medals and changes of rank."""
    postings: list[Posting]
    fate: list[FateOnRecord]
    put_down: list[PutDown]
