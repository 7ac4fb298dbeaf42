"""The sheets of the roster: characters, vehicles and units. Each is immutable."""

from operator import countOf
from typing import Literal, NamedTuple

from domain.model.definitions import Bonus
from domain.model.values import Weapon

Seat = Literal["driver", "commander", "crew"]
Side = Literal["allied", "enemy"]
Fate = Literal["dead", "retired"]
Absence = Literal["missing", "captured"]  # Like a fate, but the unit keeps their place.
ExtraStatus = Literal["fit", "out", "wounded", "dead"]
InjuryKind = Literal["passing", "until_healed", "lasting"]

# Part of the format: every stored sheet gets its status from these when it is read.
INCAPACITATED_AT = 4
EXHAUSTED_AT = 3
WRECKED_AT = 4  # Unless the vehicle has a number of its own.
PANIC_AT = -3
VITALS = ("bleeding", "stable")  # The conditions that come and go with wounds.


def usual_wound_limit(resilience: int, *, wild: bool) -> int:
    """The wounds that a character can take and stand, unless their sheet says otherwise."""
    return INCAPACITATED_AT - 1 if wild else resilience


class Injury(NamedTuple):
    name: str
    kind: InjuryKind
    entry: int


class Hit(NamedTuple):
    """One that wounded, as a soak sees it."""

    entry: int
    before: int
    size: int
    soaked: bool  # Or it can no longer be.
    for_shaken: bool
    kept: int


class Blow(NamedTuple):
    """The latest change to a sheet's wounds, kept so that a soak or reroll can work on it."""

    at: int = 0  # The entry that last changed the wounds...
    by: int = 0  # ...and the roll that it did so for, which for a reroll is an earlier entry.
    before: int = 0
    hit: int = 0  # The hit's entry, or 0 if the change was no hit.
    size: int = 0
    cap: int | None = None
    soaked: bool = False
    vitals: tuple[str, ...] = ()  # The hero's before it, for when it is taken back.
    undone: tuple[int, int] | None = None  # The `at` and the wounds that a reroll took back.
    mended: tuple[Injury, ...] = ()  # Those that a full healing ended, for when it is taken back.
    occasion: int = 0  # The entry that opened the mission or engagement of the hit, if any.
    burst: int = 0  # The entry of the attack, if that had several shots...
    earlier: tuple[Hit, ...] = ()  # ...and those of its hits that came just before this one.
    for_shaken: bool = False  # It is a wound only because the target was Shaken already.
    kept: int = 0  # The wounds that a ruling keeps just after a burst's hit, which no soak cancels.

    @property
    def hits(self) -> tuple[Hit, ...]:
        latest = Hit(self.hit, self.before, self.size, self.soaked, self.for_shaken, self.kept)
        return (*self.earlier, latest) if self.hit else self.earlier

    def hit_of(self, entry: int | None) -> Hit | None:
        return next((each for each in self.hits if each.entry == entry), None)


class Aid(NamedTuple):
    """Help or hindrance that waits for the next move."""

    giver: str  # Empty if it comes of nobody's roll.
    value: int
    source: str = ""  # The name of the table's own rule that gave it.


class Character(NamedTuple):
    id: str
    born: int  # The entry that created the sheet.
    name: str
    rank: str
    traits: dict[str, str]
    edges: tuple[str, ...]
    stats: dict[str, int]
    bonds: dict[str, int]
    unit: str | None
    bennies: int
    starting_bennies: int
    wounds: int
    fatigue: int
    supplies: int
    full_supplies: int
    power_points: int
    full_power_points: int
    damage_dice: int
    wounding_on: int
    conditions: tuple[str, ...]
    injuries: tuple[Injury, ...]
    medals: tuple[str, ...]
    fate: Fate | Absence | None
    blow: Blow = Blow()
    aid: tuple[Aid, ...] = ()
    stayed_down: bool = False  # Has rolled for incapacitation, and not been up since.
    wild_card: bool = True
    biography: str | None = None
    hindrances: tuple[str, ...] = ()
    gear: tuple[str, ...] = ()
    side: Side = "allied"  # An enemy keeps a rank, unseen, for the day that they change sides.
    armor: int = 0
    fixed_parry: int | None = None  # Given outright, where it would follow from the traits.
    fixed_toughness: int | None = None
    weapons: tuple[Weapon, ...] = ()
    untold: tuple[str, ...] = ()  # Those of the medals that they came with, and no report explains.
    # The table's own tracks that have moved, by id. It is never changed in place.
    tracks: dict[str, int] = {}  # noqa: RUF012
    wound_limit: int | None = None  # Given outright, where it would follow from the sheet.
    resilience: int = 0  # The wounds that an Extra's edges let them take.
    ignores_wounds: int = 0
    bonuses: tuple[Bonus, ...] = ()

    @property
    def absent(self) -> bool:
        return self.fate in ("missing", "captured")

    @property
    def posting(self) -> str | None:
        """The unit that has them on its books."""
        return None if self.fate and not self.absent else self.unit

    @property
    def out_at(self) -> int:
        if self.wound_limit is not None:
            return self.wound_limit + 1
        return usual_wound_limit(self.resilience, wild=self.wild_card) + 1

    @property
    def status(self) -> str:
        if self.fate:
            return self.fate
        if self.wounds >= self.out_at or self.fatigue >= EXHAUSTED_AT:
            return "incapacitated"
        return "wounded" if self.wounds else "fit"

    @property
    def can_act(self) -> bool:
        return not self.fate and self.wounds < self.out_at and self.fatigue < EXHAUSTED_AT

    def is_up_with(self, wounds: int) -> bool:
        return not self.fate and self.fatigue < EXHAUSTED_AT and wounds < self.out_at

    @property
    def vitals(self) -> tuple[str, ...]:
        return self.conditions and tuple(name for name in self.conditions if name in VITALS)

    def with_vitals(self, vitals: tuple[str, ...]) -> "Character":
        kept = (name for name in self.conditions if name not in VITALS or name in vitals)
        return self._replace(conditions=tuple(dict.fromkeys((*kept, *vitals))))


class Vehicle(NamedTuple):
    id: str
    born: int
    name: str
    wounds: int
    crew: dict[str, Seat]
    destroyed: bool = False
    blow: Blow = Blow()
    wrecked_at: int = WRECKED_AT
    side: Side = "allied"
    armor: int = 0
    fixed_toughness: int | None = None
    weapons: tuple[Weapon, ...] = ()
    tracks: dict[str, int] = {}  # noqa: RUF012
    strength: str | None = None  # For its weapons, in place of that of whoever fires them.

    @property
    def wrecked(self) -> bool:
        return self.wounds >= self.wrecked_at

    @property
    def out_of_action(self) -> bool:
        return self.destroyed or self.wrecked

    @property
    def status(self) -> str:
        if self.destroyed:
            return "destroyed"
        if self.wrecked:
            return "wrecked"
        return "damaged" if self.wounds else "operational"


class Unit(NamedTuple):
    id: str
    born: int
    name: str
    side: Side
    unnamed: dict[ExtraStatus, int]
    named: dict[str, ExtraStatus]
    vigor: str
    size: int
    morale: int
    readiness: int
    supplies: int
    tags: tuple[str, ...]
    conditions: tuple[str, ...] = ()
    rattled: bool = False  # Has lost morale since it was last rallied.
    aid: tuple[Aid, ...] = ()
    traits: dict[str, str] = {}  # noqa: RUF012  # All but Vigor. Never changed in place.
    armor: int = 0
    fixed_parry: int | None = None
    fixed_toughness: int | None = None
    weapons: tuple[Weapon, ...] = ()
    tracks: dict[str, int] = {}  # noqa: RUF012

    @property
    def panicking(self) -> bool:
        return self.morale <= PANIC_AT

    def names(self, status: ExtraStatus) -> list[str]:
        return [name for name, has in self.named.items() if has == status]

    def headcount(self, status: ExtraStatus) -> int:
        return self.unnamed.get(status, 0) + countOf(self.named.values(), status)


Sheet = Character | Vehicle | Unit


def is_wild(sheet: Sheet) -> bool:
    """Whether it rolls a Wild Die."""
    return isinstance(sheet, Character) and sheet.wild_card


def can_fight(sheet: Sheet) -> bool:
    if isinstance(sheet, Character):
        return sheet.can_act
    return sheet.headcount("fit") > 0 if isinstance(sheet, Unit) else not sheet.out_of_action
