"""The small values that events and the state are made of."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from domain.base.inputs import GivenModifier, Tactic

ModifierKind = Literal[
    "own", "wounds", "fatigue", "exhausted", "unskilled", "bonus", "card", "mission", "patient",
    "stat", "help", "hinder", "pinned", "bond", "factor", "edge", "joker", "reroll", "weapon",
    "rule", "condition", "sheet",
]  # fmt: skip
TYPED_KINDS = ("own", "mission", "reroll")  # The modifiers whose reasons someone has typed.

T = TypeVar("T")


class Value(BaseModel):
    """Part of a stored event. Defaults are not stored, so they are part of the format too."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def unless_set(default: T) -> T:
    """For a field that a released event has gained: the log shows it only where it is used."""
    return Field(default=default, exclude_if=lambda value: value == default)


class Modifier(Value):
    value: int
    kind: ModifierKind = "own"
    detail: str = ""  # The reason as typed, or the card, stat or helper that it comes from.
    tactic: Tactic | None = Field(default=None, exclude_if=lambda tactic: tactic is None)


class Pool(Value):
    name: str
    sides: int
    faces: tuple[int, ...]
    table: bool = False


class Spending(Value):
    """What each shot of a weapon takes from a track."""

    track: str
    by: int


class Weapon(Value):
    name: str
    trait: str
    damage: str  # Such as `2d6+1` or `str+d4`.
    ap: int = 0
    shots: int = 1
    to_hit: int = unless_set(0)
    raise_die: str | None = unless_set(None)  # In place of a d6.
    spends: Spending | None = unless_set(None)


class Hand(Value):
    """A fighter's card for a round."""

    fighter: str
    card: str
    drawn: tuple[str, ...] = ()  # All that an edge had them draw, in order, if that was several.


class Thrown(NamedTuple):
    """One face of a die, or one card as its place among those left in the deck."""

    pool: str
    sides: int
    face: int
    table: bool


class Reason(NamedTuple):
    """Why an entry falls or is affected. It is put into words only when it is read."""

    code: str
    subject: str | None = None
    was: int | None = None
    now: int | None = None


STEP_TAKEN = Reason("step_taken")
TOO_LATE = Reason("too_late")


def own_modifiers(given: Iterable[GivenModifier]) -> tuple[Modifier, ...]:
    return tuple(Modifier(value=m.value, detail=m.reason, tactic=m.tactic) for m in given)


def total_of(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.value for modifier in modifiers)


def other_modifiers(hero: str, was: Sequence[Modifier], now: Sequence[Modifier]) -> Reason | None:
    if was == now or unworded(was) == unworded(now):
        return None
    return Reason("other_modifiers", hero, total_of(was), total_of(now))


def unworded(modifiers: Iterable[Modifier]) -> list[Modifier]:
    """The modifiers as a rule may compare them: without typed reasons, which can be erased."""
    return [m.model_copy(update={"detail": ""}) if m.kind in TYPED_KINDS else m for m in modifiers]


def typed_reasons(modifiers: Iterable[Modifier]) -> list[str]:
    """The reasons of those modifiers that someone typed, where the rules gave the others."""
    return [each.detail for each in modifiers if each.kind in TYPED_KINDS]
