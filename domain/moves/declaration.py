"""What a move declares: its rules, its options and its sentences. See docs/develop/extending.md.

Sentences are English templates. They are translated and filled in when an entry is read.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from domain.base.refusals import Conflict
from domain.engine.dice import Shape
from domain.engine.events import Event
from domain.model.sheets import Character, Sheet, Unit
from domain.model.state import State
from domain.model.values import Modifier, Reason
from domain.roster.characters import ConditionsChanged
from domain.roster.tracks import spend

Hit = Literal["full", "partial", "miss"]


def hit_of(total: int) -> Hit:
    return "full" if total >= 10 else "partial" if total >= 7 else "miss"


class Damage(NamedTuple):
    """`dice` d6, with one wound for each that shows `wounding_on` or more."""

    dice: int
    wounding_on: int

    @property
    def shape(self) -> Shape:
        return Shape(6, self.dice)


class Scene(NamedTuple):
    """Who makes a move and at what, with the details that the player has given for an option."""

    state: State
    hero: Character
    target: Sheet | None
    details: Mapping[str, str] = {}

    @property
    def unit(self) -> Unit:
        assert isinstance(self.target, Unit)
        return self.target

    @property
    def patient(self) -> Character:
        assert isinstance(self.target, Character)
        return self.target


class Detail(NamedTuple):
    """A name that goes with an option: a field of the choice's body, and of its form."""

    field: str
    label: str
    among: Callable[[Scene], Sequence[tuple[str, str]]] | None = None  # Values, as each is shown.
    blank: str = ""  # What picking none of them means, if that is allowed.
    about: str = ""  # For the API reference.


class Option(NamedTuple):
    """One pick after a move."""

    label: str = ""  # Beside its name on the page.
    told: str = ""  # In the log, with `{name}` and `{target}`.
    owed: str = ""  # What the GM then owes the table.
    effect: Callable[[Scene], Iterable[Event]] = lambda scene: ()
    payable: Callable[[Scene], object] | None = None  # If not, it is always offered.
    damage: Callable[[Scene], Damage] | None = None  # Taken by the hero.
    detail: Detail | None = None


class Factor(NamedTuple):
    """A circumstance that the player can name, which modifies the roll."""

    value: int
    label: str


class Move:
    """Unless it says more, a move takes any stat and no target, and the GM tells what it does."""

    name: ClassVar[str] = ""  # Stored in every entry of the move, so it never changes.
    spellings: ClassVar[tuple[str, ...]] = ()  # As it is typed in Russian and Hebrew.
    place: ClassVar[int] = 1000  # In lists and on the page. Equals go by name.
    stat: ClassVar[str | None] = None

    aims: ClassVar[tuple[type[Sheet], ...]] = ()  # What its target must be; () lets it be a name.
    aims_at_self: ClassVar[bool] = False
    asks_question: ClassVar[bool] = False
    factors: ClassVar[Mapping[str, Factor]] = {}
    changes_wounds: ClassVar[bool] = False  # The target's, other than by `damage`.

    picks: ClassVar[Mapping[Hit, int]] = {}
    options: ClassVar[Mapping[str, Option]] = {}
    fight_conditions: ClassVar[tuple[str, ...]] = ()  # Those it gives that end with the fight.
    lasting_conditions: ClassVar[tuple[str, ...]] = ()

    label: ClassVar[str] = ""  # Under its name on the page.
    told: ClassVar[Mapping[Hit, str]] = {}  # In the log, with `{name}`, `{target}` and `{score}`.
    owed: ClassVar[Mapping[Hit, str]] = {}  # By the GM, if not just a hard move for a miss.

    @property
    def deals_damage(self) -> bool:
        return type(self).damage is not Move.damage

    def targets(self, state: State, hero: Character) -> Sequence[Sheet]:
        """Those that the page offers."""
        return [
            sheet
            for sheet in (*in_the_field(state), *vehicles_in_service(state))
            if isinstance(sheet, self.aims) and (self.aims_at_self or sheet.id != hero.id)
        ]

    def implied_target(self, hero: Character) -> str | None:
        """The target when the command names none."""
        return None

    def usual_target(self, state: State, hero: Character) -> str | None:
        """The one that the page offers first."""
        return self.implied_target(hero)

    def check(self, scene: Scene) -> None:
        """Refuse what the rules forbid."""

    def breach(self, scene: Scene) -> Conflict | None:
        """Why the move would be bad manners, which the GM can force."""
        return None

    def doubt(self, scene: Scene) -> Reason | None:
        """Why it would be refused after a ruling on an earlier entry."""
        return None

    def modifiers(self, scene: Scene) -> Iterable[Modifier]:
        return ()

    def damage(self, scene: Scene) -> Damage | None:
        """Dealt to the target on a hit."""
        return None

    def cost(self, scene: Scene) -> Iterable[Event]:
        """Paid whatever is rolled."""
        return ()

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        """What a full or partial hit does."""
        return ()


def in_the_field(state: State) -> list[Sheet]:
    """The living heroes, then the allied units, then the enemy."""
    living = (hero for hero in state.characters.values() if not hero.fate)
    sheets: list[Sheet] = [*living, *state.units.values()]
    return sorted(sheets, key=lambda sheet: sheet.side != "allied")


def vehicles_in_service(state: State) -> list[Sheet]:
    return [vehicle for vehicle in state.vehicles.values() if not vehicle.destroyed]


def first_enemy(state: State) -> str | None:
    enemies = (unit for unit in state.units.values() if unit.side == "enemy")
    return next((unit.id for unit in enemies if unit.headcount("fit")), None)


def gains(condition: str) -> Callable[[Scene], Iterable[Event]]:
    """The effect of an option that gives the hero a condition."""
    return lambda scene: [ConditionsChanged(target=scene.hero.id, gained=(condition,))]


def own_supply(told: str) -> Option:
    return Option(
        label="Spend one of your supplies.",
        told=told,
        effect=lambda scene: [spend(scene.hero, "supplies")],
        payable=lambda scene: scene.hero.supplies,
    )
