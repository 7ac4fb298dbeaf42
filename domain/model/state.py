"""What a campaign holds at one moment: the roster and what is still open, never the history.

Sheets are immutable and a `State` is a few dictionaries of them. A fold changes its own copy in
place, which keeps replay fast; a state that has been handed out is never changed again.
"""

from dataclasses import dataclass, field
from operator import countOf
from typing import Any, Literal, NamedTuple, TypeVar

from domain.base.text import normalise
from domain.model.armies import Army, Rank
from domain.model.values import Hand, Modifier, Value, Weapon

Edition = Literal["deluxe", "adventure"]
TableDice = Literal["everyone", "gm"]
TurnOrder = Literal["cards", "free"]
Seat = Literal["driver", "commander", "crew"]
Side = Literal["allied", "enemy"]
Fate = Literal["dead", "retired"]
Absence = Literal["missing", "captured"]  # Like a fate, but the unit keeps their place.
ExtraStatus = Literal["fit", "out", "wounded", "dead"]
InjuryKind = Literal["passing", "until_healed", "lasting"]
Outcome = Literal["critical_failure", "failure", "success", "raise"]
Purpose = Literal[
    "trait", "turn", "soak", "healing", "natural_healing", "repair", "incapacitation",
    "recovery", "bleeding",
]  # fmt: skip

# Part of the format: every stored sheet gets its status from these when it is read.
INCAPACITATED_AT = 4
EXHAUSTED_AT = 3
WRECKED_AT = 4  # Unless the vehicle has a number of its own.
PANIC_AT = -3
VITALS = ("bleeding", "stable")  # The conditions that come and go with wounds.
OPEN_ATTACKS = 10  # How many of a fighter's latest attacks can still have their damage rolled.

JOKERS = ("RJ", "BJ")


class Injury(NamedTuple):
    name: str
    kind: InjuryKind
    entry: int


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


class Aid(NamedTuple):
    """Help or hindrance that waits for the next move."""

    giver: str
    value: int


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

    @property
    def absent(self) -> bool:
        return self.fate in ("missing", "captured")

    @property
    def posting(self) -> str | None:
        """The unit that has them on its books."""
        return None if self.fate and not self.absent else self.unit

    @property
    def out_at(self) -> int:
        return INCAPACITATED_AT if self.wild_card else 1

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

    @property
    def up_before_blow(self) -> bool:
        return not self.fate and self.fatigue < EXHAUSTED_AT and self.blow.before < self.out_at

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

    @property
    def panicking(self) -> bool:
        return self.morale <= PANIC_AT

    def names(self, status: ExtraStatus) -> list[str]:
        return [name for name, has in self.named.items() if has == status]

    def headcount(self, status: ExtraStatus) -> int:
        return self.unnamed.get(status, 0) + countOf(self.named.values(), status)


Sheet = Character | Vehicle | Unit


class Turn(NamedTuple):
    entry: int
    outcome: Outcome


class Detachment(NamedTuple):
    unit: str
    strength: int
    names: tuple[str, ...]


class Mission(NamedTuple):
    id: str
    born: int
    title: str
    heroes: tuple[str, ...]  # Without those withdrawn.
    commander: str
    extras: tuple[Detachment, ...]
    modifiers: tuple[Modifier, ...]
    seats: dict[str, tuple[str, Seat]]
    medic: bool
    unwounded: tuple[str, ...]
    hands: dict[str, str]  # Holder to card, once assigned.
    turns: dict[str, Turn]
    cards: tuple[str, ...] = ()
    deal: int = 0  # The entries that took each step, 0 until then.
    assignment: int = 0
    casualties: int = 0
    withdrawals: tuple[int, ...] = ()


class Attempt(NamedTuple):
    """What a trait roll is for, and all that its rerolls share with it."""

    entry: int
    character: str
    trait: str
    sides: int
    purpose: Purpose
    modifiers: tuple[Modifier, ...]
    against: int | None = None
    target: str | None = None  # The patient, or the vehicle repaired or ridden in.
    mission: str | None = None
    hit: int | None = None
    injury: str | None = None
    target_number: int | None = None
    heeds: tuple[str, ...] = ()


class OpenRoll(NamedTuple):
    """A hero's latest roll with its best result so far."""

    attempt: Attempt
    outcome: Outcome
    total: int
    final: bool = False  # A reroll has ended the rerolls.


class Deed(NamedTuple):
    character: str
    mission: str


class Choice(NamedTuple):
    """A move that waits for its options to be picked."""

    character: str
    move: str
    target: str | None
    picks: int


class Shot(Value):
    total: int
    outcome: Outcome

    @property
    def hits(self) -> bool:
        return self.outcome in ("success", "raise")


class Attack(NamedTuple):
    """One with its best results so far, kept for its reroll and its damage."""

    entry: int
    character: str
    target: str
    weapon: Weapon
    sides: int
    wild: bool
    modifiers: tuple[Modifier, ...]
    against: int
    results: tuple[Shot, ...]
    final: bool = False  # Another roll, or a critical failure, has ended the rerolls.
    dealt: tuple[int, ...] = ()  # The places in `results` whose damage is rolled.

    @property
    def hits_left(self) -> list[int]:
        return [n for n, shot in enumerate(self.results) if shot.hits and n not in self.dealt]


class Round(NamedTuple):
    entry: int
    number: int
    hands: tuple[Hand, ...]
    gone: tuple[str, ...]  # The cards that the deck lacked before it.
    sidelined: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()  # The latest last.
    rolled: tuple[tuple[str, Purpose], ...] = ()  # Who has made a roll that comes once a round.


class Engagement(NamedTuple):
    id: str
    born: int
    title: str
    round: Round | None = None


Altered = TypeVar("Altered", Character, Vehicle, Unit, Mission)

_PLACES = {
    kind: {name: place for place, name in enumerate(kind._fields)}
    for kind in (Character, Vehicle, Unit, Mission)
}


def _altered(record: Altered, fields: dict[str, Any]) -> Altered:
    """What `_replace` gives, without looking up every field that stays: a fold does little else."""
    kind, values = type(record), list(record)
    places = _PLACES[kind]
    for name in fields:
        values[places[name]] = fields[name]
    return tuple.__new__(kind, values)


_NO_ARMY_YET = Army(ranks=(Rank(name="Private"),))  # The founding entry holds the real one.


@dataclass(slots=True)
class State:
    name: str = ""
    edition: Edition = "deluxe"
    army: Army = _NO_ARMY_YET
    table_dice: TableDice = "gm"
    engagement: Engagement | None = None
    characters: dict[str, Character] = field(default_factory=dict)
    vehicles: dict[str, Vehicle] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)
    missions: dict[str, Mission] = field(default_factory=dict)
    rolls: dict[str, OpenRoll] = field(default_factory=dict)
    deeds: dict[int, Deed] = field(default_factory=dict)  # Unsettled, by the turn's entry.
    choices: dict[int, Choice] = field(default_factory=dict)  # By the move's entry.
    turn_order: TurnOrder = "cards"
    attacks: dict[str, tuple[Attack, ...]] = field(
        default_factory=dict
    )  # By fighter, oldest first.

    def copy(self) -> "State":
        return State(
            self.name, self.edition, self.army, self.table_dice, self.engagement,
            self.characters.copy(), self.vehicles.copy(), self.units.copy(), self.missions.copy(),
            self.rolls.copy(), self.deeds.copy(), self.choices.copy(), self.turn_order,
            self.attacks.copy(),
        )  # fmt: skip

    @property
    def party(self) -> dict[str, Character]:
        """The characters who are not the enemy's."""
        return {id: hero for id, hero in self.characters.items() if hero.side == "allied"}

    @property
    def party_deeds(self) -> dict[int, Deed]:
        """Those that can be settled: one who has gone over to the enemy gets no award."""
        deeds = sorted(self.deeds.items())
        return {n: deed for n, deed in deeds if self.characters[deed.character].side == "allied"}

    def find(self, id: str | None) -> Sheet | None:
        if id is None:
            return None
        return self.characters.get(id) or self.vehicles.get(id) or self.units.get(id)

    def sheet(self, id: str) -> Sheet:
        return self.find(id) or self.units[id]

    def called(self, text: str) -> Sheet | None:
        """The sheet with that id, or else the only one of that name."""
        if sheet := self.find(text):
            return sheet
        wanted = normalise(text)
        alike = [
            s for s in self.sheets().values() if wanted in (normalise(s.id), normalise(s.name))
        ]
        return alike[0] if len(alike) == 1 else None

    def sheets(self) -> dict[str, Sheet]:
        return {**self.characters, **self.vehicles, **self.units}

    def wounded(self, id: str) -> Character | Vehicle:
        """A sheet of either kind that has a wound track."""
        return self.characters.get(id) or self.vehicles[id]

    def change(self, id: str, /, **fields: Any) -> None:
        if hero := self.characters.get(id):
            self.characters[id] = _altered(hero, fields)
        elif vehicle := self.vehicles.get(id):
            self.vehicles[id] = _altered(vehicle, fields)
        else:
            self.units[id] = _altered(self.units[id], fields)

    def change_mission(self, id: str, /, **fields: Any) -> None:
        self.missions[id] = _altered(self.missions[id], fields)

    @property
    def round(self) -> Round | None:
        return self.engagement.round if self.engagement else None

    def set_round(self, round: Round) -> None:
        if self.engagement:
            self.engagement = self.engagement._replace(round=round)

    def note_acting(self, fighter: str) -> None:
        if round := self.round:
            others = (id for id in round.acted if id != fighter)
            self.set_round(round._replace(acted=(*others, fighter)))

    def card_of(self, fighter: str) -> str | None:
        """In this round. A crew can share their vehicle's, and an Extra their unit's."""
        if not (round := self.round):
            return None
        held = {hand.fighter: hand.card for hand in round.hands}
        if fighter in held or not (hero := self.characters.get(fighter)):
            return held.get(fighter)
        seat, unit = self.seat_of(hero), None if hero.wild_card else hero.posting
        return held.get(seat[0] if seat else "") or held.get(unit or "")

    def end_rerolls(self, hero: str) -> None:
        self.rolls.pop(hero, None)
        if made := self.attacks.get(hero):
            self.change_attack(hero, made[-1].entry, final=True)

    def attack(self, fighter: str, entry: int) -> Attack | None:
        return next((each for each in self.attacks.get(fighter, ()) if each.entry == entry), None)

    def change_attack(self, fighter: str, entry: int, /, **fields: Any) -> None:
        made = self.attacks[fighter]
        self.attacks[fighter] = tuple(a._replace(**fields) if a.entry == entry else a for a in made)

    def crew_of(self, vehicle: Vehicle) -> dict[str, Seat]:
        """Whoever has a fate, or is absent, has left their seat."""
        return {id: seat for id, seat in vehicle.crew.items() if not self.characters[id].fate}

    def seat_of(self, hero: Character) -> tuple[str, Seat] | None:
        for vehicle in self.vehicles.values():
            if hero.id in vehicle.crew and not (vehicle.destroyed or hero.fate):
                return vehicle.id, vehicle.crew[hero.id]
        return None

    def seniors(self, heroes: tuple[str, ...]) -> list[str]:
        """Those of the highest rank among `heroes`."""
        standing = {id: self.army.seniority(self.characters[id].rank) for id in heroes}
        highest = max(standing.values(), default=0)
        return [id for id in heroes if standing[id] == highest]
