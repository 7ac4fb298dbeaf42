"""The small values that events and the state are made of."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from domain.base.inputs import GivenModifier

ModifierKind = Literal[
    "own", "wounds", "fatigue", "exhausted", "unskilled", "bonus", "card", "mission", "patient",
    "stat", "help", "hinder", "pinned", "bond", "factor",
]  # fmt: skip


class Value(BaseModel):
    """Part of a stored event. Defaults are not stored, so they are part of the format too."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Modifier(Value):
    value: int
    kind: ModifierKind = "own"
    detail: str = ""  # The reason as typed, or the card, stat or helper that it comes from.


class Pool(Value):
    name: str
    sides: int
    faces: tuple[int, ...]
    table: bool = False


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


# Rulings store these, so an export that has any other is from a newer Wardiary.
REASON_CODES = {
    "basis_changed",
    "basis_struck",
    "cannot_act",
    "choice_pending",
    "could_fall",
    "critical_stands",
    "hit_gone",
    "last_hero",
    "mission_closed",
    "no_bennies",
    "no_deed",
    "no_medic",
    "no_need_to_rally",
    "no_power_points",
    "no_readiness",
    "no_supplies",
    "not_down",
    "not_eligible",
    "not_offered",
    "not_pinned",
    "not_senior",
    "nothing_to_heal",
    "other_deal",
    "other_die",
    "other_modifiers",
    "other_strength",
    "party_changed",
    "sheet_gone",
    "step_taken",
    "too_few_extras",
    "too_few_of_them",
    "too_late",
    "vehicle_destroyed",
}
STEP_TAKEN = Reason("step_taken")
TOO_LATE = Reason("too_late")


def own_modifiers(given: Iterable[GivenModifier]) -> tuple[Modifier, ...]:
    return tuple(Modifier(value=modifier.value, detail=modifier.reason) for modifier in given)


def total_of(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.value for modifier in modifiers)


def other_modifiers(hero: str, was: Sequence[Modifier], now: Sequence[Modifier]) -> Reason | None:
    return None if was == now else Reason("other_modifiers", hero, total_of(was), total_of(now))
