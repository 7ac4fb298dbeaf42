"""What a rulebook is written in. The built-in rules and a table's own have this same form.

These are stored, so they carry only types and bounds. `domain/rulebook/checks.py` has the rest.
"""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StrictBool, StringConstraints

from domain.base.inputs import MAX_AMOUNT, Tactic
from domain.model.values import Value

RuleSet = Literal["missions", "combat", "moves"]
RULE_SETS: tuple[RuleSet, ...] = ("missions", "combat", "moves")
SheetKind = Literal["character", "unit", "vehicle"]
Whom = Literal["self", "target", "unit", "vehicle", "campaign"]
Ending = Literal["turn", "fight", "night"]
# What data cannot say. `domain/moves/named_rules.py` has each of them.
MoveRule = Literal["senior", "shaken_unit", "patient", "bonds"]
EffectRule = Literal[
    "weapon", "return_fire", "rally", "lose_gear", "more_bandages", "stabilise", "lasting_injury"
]
BONUSES_TO = ("traits", "attacks", "damage", "soak", "recovery", "moves", "attacks_against")

Id = Annotated[str, StringConstraints(strip_whitespace=True, max_length=64)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]
Number = Annotated[int, Field(strict=True, ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Plus = Annotated[int, Field(strict=True, ge=-100, le=100)]


class Part(Value):
    """A definition, or a part of one."""

    model_config = ConfigDict(
        serialize_by_alias=True, validate_by_name=True, use_attribute_docstrings=True
    )


class DamagePool(Part):
    """So many d6, with one wound for each that shows `wounding_on` or more."""

    dice: Annotated[int, Field(strict=True, ge=0, le=200)]
    wounding_on: Annotated[int, Field(strict=True, ge=1, le=6)] = 4


class Effect(Part):
    """It has one of `track`, `condition`, `lifts`, `next_move`, `damage` and `rule`."""

    track: Word | None = None
    by: Number | None = None
    to: Number | None = None
    condition: Word | None = None
    lifts: Word | None = None
    next_move: Plus | None = None
    damage: DamagePool | None = None
    rule: EffectRule | None = None
    on: Whom = "self"


Effects = Annotated[tuple[Effect, ...], Field(max_length=10)]


class Option(Part):
    id: Id = ""
    name: Word = ""
    text: Prose = ""
    effects: Effects = ()
    owed: Prose = ""
    """What the GM then has to tell the table."""


class MoveOutcome(Part):
    id: Id = ""
    name: Word = ""
    least: Number | None = Field(default=None, alias="from")
    """It runs from this total up to the next outcome's. The first has no lower end."""
    text: Prose = ""
    effects: Effects = ()
    picks: Annotated[int, Field(strict=True, ge=0, le=20)] = 0
    options: Annotated[tuple[Option, ...], Field(max_length=20)] = ()
    owed: Prose = ""


class Factor(Part):
    """A circumstance that the player can name, which modifies the roll."""

    id: Id = ""
    name: Word = ""
    value: Plus


class Row(Part):
    least: Number | None = Field(default=None, alias="from")
    ranks: Annotated[tuple[Word, ...], Field(max_length=14)] = ()
    suits: Annotated[tuple[Word, ...], Field(max_length=4)] = ()
    text: Prose = ""
    effects: Effects = ()


class Bonus(Part):
    to: Word
    """`traits`, one trait by name, `attacks`, `damage`, `soak`, `recovery`, `moves` or
    `attacks_against`."""
    value: Plus


class Definition(Part):
    id: Id = ""
    """Left out, it is made from the name."""
    name: Word = ""
    retired: StrictBool = False


class Described(Definition):
    text: Prose = ""


class Stat(Described):
    pass


class OwnTrack(Described):
    on: SheetKind | Literal["campaign"] = "character"
    min: Number = 0
    max: Number = MAX_AMOUNT
    start: Number | None = None
    """Left out, 0, or the end that is nearest to that."""
    players: StrictBool = False
    """Whether a player may move it on their own hero, or on the campaign."""
    when_full: Effects = ()
    when_empty: Effects = ()

    @property
    def scale(self) -> "Scale":
        start = max(self.min, min(self.start or 0, self.max))
        return Scale(lowest=self.min, highest=self.max, start=start)


class Scale(Value):
    """An own track's ends, which its events carry so that no fold reads the rulebook."""

    lowest: int
    highest: int
    start: int

    def hold(self, value: int) -> int:
        return max(self.lowest, min(value, self.highest))

    def reading(self, moved_to: int | None) -> int:
        """The track may have had other ends when it was last moved."""
        return self.start if moved_to is None else self.hold(moved_to)


class Move(Described):
    dice: Word = "2d6"
    stats: Annotated[tuple[Word, ...], Field(max_length=20)] = ()
    """The player picks one of these. With none, no stat is added."""
    any_stat: StrictBool = False
    targets: Annotated[tuple[SheetKind, ...], Field(max_length=3)] = ()
    """What its target must be. With none, a target may be left out, or be just a name."""
    question: StrictBool = False
    factors: Annotated[tuple[Factor, ...], Field(max_length=20)] = ()
    rule: MoveRule | None = None
    cost: Effects = ()
    outcomes: Annotated[tuple[MoveOutcome, ...], Field(max_length=10)] = ()

    @property
    def stat(self) -> str | None:
        """The one that it is always made with, which is empty if it takes none."""
        return None if self.any_stat or self.stats[1:] else "".join(self.stats)

    @property
    def options(self) -> dict[str, Option]:
        return {option.id: option for outcome in self.outcomes for option in outcome.options}

    @property
    def effects(self) -> list[Effect]:
        """All that it can have, whatever is rolled or picked."""
        options = [option for outcome in self.outcomes for option in outcome.options]
        parts: list[MoveOutcome | Option] = [*self.outcomes, *options]
        return [*self.cost, *(effect for part in parts for effect in part.effects)]

    def outcome_of(self, total: int) -> MoveOutcome:
        return self.outcomes[sum((each.least or 0) <= total for each in self.outcomes[1:])]


class RollTable(Described):
    dice: Word = ""
    cards: StrictBool = False
    rows: Annotated[tuple[Row, ...], Field(max_length=300)] = ()

    def place_of(self, total: int) -> int:
        return sum((row.least or 0) <= total for row in self.rows[1:])


class Edge(Described):
    bonuses: Annotated[tuple[Bonus, ...], Field(max_length=10)] = ()


class Condition(Edge):
    ends: Ending | None = None
    """Left out, it lasts until it is lifted."""


class MissionCard(Definition):
    """Its id is a rank, from `2` to `A`, or `joker`. What is left out stays as it is."""

    modifier: Plus | None = None
    casualties: Annotated[int, Field(strict=True, ge=0, le=100)] | None = None
    """The percentage of the Extras who fall when the card is theirs."""


class UsualModifier(Definition):
    """One that a form adds with a tap. In a change, what is left out stays as it is."""

    value: Plus | None = None
    to: Literal["attacks", "damage"] = "attacks"
    group: Id = ""
    """The modifiers of one group exclude each other."""
    only: Literal["ranged", "melee", ""] = ""
    tactic: Tactic | None = None
    """An attack's modifier that has one adds to the damage too."""


class Definitions(Part):
    stats: tuple[Stat, ...] = ()
    tracks: tuple[OwnTrack, ...] = ()
    moves: tuple[Move, ...] = ()
    tables: tuple[RollTable, ...] = ()
    conditions: tuple[Condition, ...] = ()
    edges: tuple[Edge, ...] = ()
    mission_cards: tuple[MissionCard, ...] = ()
    usual_modifiers: tuple[UsualModifier, ...] = ()

    def each(self) -> list[tuple[str, int, Definition]]:
        """Each definition, with the name of its list and its place there."""
        return [(kind, *placed) for kind in KINDS for placed in enumerate(getattr(self, kind))]


KINDS = tuple(Definitions.model_fields)


def effects_of(definition: Definition) -> list[Effect]:
    match definition:
        case Move():
            return definition.effects
        case RollTable():
            return [effect for row in definition.rows for effect in row.effects]
        case OwnTrack():
            return [*definition.when_full, *definition.when_empty]
    return []
