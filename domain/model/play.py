"""What is still open in play: missions, rolls, choices, and a fight's round and attacks."""

from typing import Literal, NamedTuple

from domain.model.definitions import Option
from domain.model.sheets import Seat
from domain.model.values import Hand, Modifier, Value, Weapon

Outcome = Literal["critical_failure", "failure", "success", "raise"]
SUCCEEDING: tuple[Outcome, ...] = ("success", "raise")
Purpose = Literal[
    "trait", "turn", "soak", "healing", "natural_healing", "repair", "incapacitation",
    "recovery", "bleeding", "stun",
]  # fmt: skip
Effect = Literal["unharmed", "shaken", "wounded"]  # Of damage.

# Part of the format: how many of a fighter's latest attacks can still have their damage rolled.
OPEN_ATTACKS = 10

JOKERS = ("RJ", "BJ")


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
    occasion: int = 0  # The entry that opened the mission or engagement of the roll, if any.


class Deed(NamedTuple):
    character: str
    mission: str


class Choice(NamedTuple):
    """A move that waits for its options to be picked."""

    character: str
    move: str
    target: str | None
    picks: int
    lapsed: bool = False  # Someone whom it needs has left the war, and come back.
    name: str = ""  # Only a table's own move has these two, as they were when it was made.
    options: tuple[Option, ...] = ()

    @property
    def needs(self) -> tuple[str | None, ...]:
        """Those without whom it lapses. A constant of the format, since a fold may ask no move."""
        return (self.character, self.target) if self.move == "bandage" else (self.character,)


class Shot(Value):
    total: int
    outcome: Outcome

    @property
    def hits(self) -> bool:
        return self.outcome in SUCCEEDING


class OpenDamage(NamedTuple):
    """A hit's damage with its best result so far, kept for its reroll."""

    entry: int
    shot: int
    target: str
    dice: tuple[int, ...]
    raised: bool
    modifiers: tuple[Modifier, ...]
    against: int
    total: int
    outcome: Effect
    wounds: int
    conditions: tuple[str, ...] = ()  # Those that a character had before it.
    fit: int = 0  # Likewise, a unit's Extras.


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
    dealt: tuple[int, ...] = ()  # The places in `blows` whose damage is rolled, or let go.
    occasion: int = 0  # The entry that opened the mission or engagement of the attack, if any.
    damage_bonuses: tuple[Modifier, ...] = ()
    caught: tuple[str, ...] = ()  # The others in its blast.
    strength: str | None = None  # That of the vehicle whose weapon it is.
    damages: tuple[OpenDamage, ...] = ()

    @property
    def blows(self) -> tuple[Shot, ...]:
        """One for each shot, or for each who is in a blast."""
        return self.results + self.results[:1] * len(self.caught)

    def target_of(self, blow: int) -> str:
        return self.caught[blow - 1] if 0 < blow <= len(self.caught) else self.target

    @property
    def hits_left(self) -> list[int]:
        return [n for n, shot in enumerate(self.blows) if shot.hits and n not in self.dealt]

    @property
    def next_target(self) -> str:
        return self.target_of(next(iter(self.hits_left), 0))


class Round(NamedTuple):
    entry: int
    number: int
    hands: tuple[Hand, ...]
    gone: tuple[str, ...]  # The cards that the deck lacked before its latest deal.
    sidelined: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()  # The latest last.
    rolled: tuple[tuple[str, Purpose], ...] = ()  # Who has made a roll that comes once a round.
    beside: tuple[str, ...] = ()  # The cards that were in hand when newcomers were last dealt in.
    newcomers: int = 0  # How many those were. Their hands are the last.
    holding: tuple[str, ...] = ()
    held_over: tuple[str, ...] = ()  # Those who were holding at the deal, and so have no card.
    waning: tuple[
        tuple[str, str], ...
    ] = ()  # Each a fighter, and a condition that their turn ends.

    @property
    def acting(self) -> str | None:
        """Whoever is in the middle of a turn."""
        return self.acted[-1] if self.acted and self.acted[-1] not in self.holding else None

    def about_to_end(self, fighter: str) -> list[str]:
        """Their conditions that end as soon as another acts."""
        return [name for id, name in self.waning if id == fighter == self.acting]


class Engagement(NamedTuple):
    id: str
    born: int
    title: str
    round: Round | None = None
