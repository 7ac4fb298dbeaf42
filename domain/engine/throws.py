"""A roll as every reader sees it, whatever kind of event holds it."""

from typing import Literal, NamedTuple

from domain.model.play import Purpose, Shot
from domain.model.values import Modifier, Value

RollKind = Literal["roll", "reroll", "move", "expression", "attack", "damage", "table"]


class DamageDealt(Value):
    """The damage of a 2d6 move, or of its choice: a wound for each die that reaches a number."""

    dice: int
    wounding_on: int
    wounds: int


class Throw(NamedTuple):
    """The fields after `modifiers` are for the kinds of roll that have them."""

    kind: RollKind
    total: int
    outcome: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    trait: str | None = None  # Or a move's stat.
    against: int | None = None  # The opposing total, or a target number other than the usual.
    usual_target: int | None = None  # What it is against when `against` is None.
    target: str | None = None
    target_is_a_name: bool = False  # The target is not on the roster.
    purpose: Purpose | None = None
    move: str | None = None
    formula: str | None = None
    label: str | None = None
    weapon: str | None = None
    shots: tuple[Shot, ...] = ()  # Best first.
    wounds: int | None = None  # Those that it deals, before any soak.
    mixed_sizes: tuple[str, ...] = ()  # The pools whose dice need not be of one size.
    outcome_name: str | None = None  # In the table's own words.
    succeeded: bool | None = None  # Where the table's own outcome cannot say so by its id.
