"""What every domain event is, and the questions that readers and rulings can put to it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, ClassVar, Literal, Self

from domain.engine.scores import Score
from domain.engine.throws import DamageDealt, RollKind, Throw
from domain.model.sheets import Sheet
from domain.model.state import Edition, State
from domain.model.traits import trait_term
from domain.model.values import Pool, Reason, Thrown, Value, typed_reasons

EVENT_TYPES: dict[str, type[Event]] = {}

Worded = Literal[
    "text", "story", "citation", "title", "reason", "question", "date_in_game", "briefing",
    "epilogue",
]  # fmt: skip
Words = tuple[Worded, ...]
OccasionKind = Literal["mission", "engagement"]
Heading = Literal["award", "deed", "key", "ceasefire"]
SheetKinds = type[Sheet] | tuple[type[Sheet], ...]

# An event that has one of these fields must say what it means, in that member.
_SAID_BY = {"character": "who", "mission": "mission_id", "of": "answers", "because": "answers"}


class Event(Value):
    """A fact in a campaign. An entry's first event says what was done, the rest what came of it.

    The class name and `revision` are the stored name: neither may change once released. To change
    an event's fields, raise `revision` and convert the older form in `upcast`.
    """

    revision: ClassVar[int] = 1
    permanent: ClassVar[bool] = False  # An entry that starts with it can only be upheld.
    words: ClassVar[Words] = ()  # Its fields that a correction can mend.
    # The kind of entry that starts with it and with no other event. It then never comes later.
    leads: ClassVar[str | None] = None
    only_first: ClassVar[bool] = False  # It never comes later, though it starts several kinds.
    comes_after: ClassVar[type[Event] | None] = None  # The only first event that it may follow.
    opens: ClassVar[OccasionKind | None] = None  # What it starts, under the id that it `creates`.
    closes: ClassVar[OccasionKind | None] = None
    names_a: ClassVar[dict[str, SheetKinds]] = {}  # By field, for `verify`.
    told: ClassVar[bool] = True  # Whether the story tells an entry that starts with it.
    resets_all: ClassVar[bool] = False  # It can set the tracks of sheets that it does not name.
    afield: ClassVar[bool] = True  # Whether it can befall a party while a mission is in play.
    reported: ClassVar[bool] = False  # It tells of what was played elsewhere.
    is_a_part: ClassVar[bool] = False  # An entry may have several, each with words of its own.

    def __init_subclass__(cls, *, abstract: bool = False) -> None:
        super().__init_subclass__()
        if not abstract and (first := EVENT_TYPES.setdefault(cls.__name__, cls)) is not cls:
            raise TypeError(
                f"{first.__module__} already has an event called {cls.__name__}, and stored "
                "campaigns know an event by its name alone. Give this one another."
            )

    @classmethod
    def __pydantic_init_subclass__(cls, *, abstract: bool = False, **_: Any) -> None:
        if not abstract and (missing := list(cls.left_unsaid())):
            del EVENT_TYPES[cls.__name__]
            raise TypeError(
                f"The event {cls.__name__}, in {cls.__module__}: {'; '.join(missing)}. "
                "See docs/develop/extending.md."
            )

    @classmethod
    def left_unsaid(cls) -> Iterator[str]:
        """What readers or rulings will ask of this event, and it has no answer to."""
        for field, member in _SAID_BY.items():
            if field in cls.model_fields and getattr(cls, member) is getattr(Event, member):
                yield f"it has a `{field}`, so define `{member}`"
        repeatable = (cls.stale, cls.correctable) != (Event.stale, Event.correctable)
        if repeatable and not hasattr(cls, "again"):
            yield "a ruling can decide it again, so define `again`"
        for field in {"story", "citation", "question"}.intersection(cls.model_fields):
            if field not in cls.words:
                yield f"people type its `{field}`, so list that in `words`"

    @classmethod
    def topic(cls) -> str:
        return f"{cls.__name__}.v{cls.revision}"

    @classmethod
    def upcast(cls, data: dict[str, Any], revision: int) -> dict[str, Any]:
        """Turn the data of an earlier revision into today's."""
        raise ValueError(f"{cls.__name__} has no revision {revision}")

    def evolve(self, state: State, entry: int) -> None:
        """Fold the event into `state`. It never refuses, rolls or consults a rule table."""

    def touches(self) -> Iterable[str | None]:
        """The ids of the sheets that it concerns."""
        return ()

    def defined_in(self) -> int:
        """The entry of the table's own definition that it uses, and falls with; 0 if none."""
        return 0

    def who(self) -> str | None:
        """The id of the character, or the unit, that acts in it or is its subject."""
        return None

    def mission_id(self) -> str | None:
        """The id of the mission that it is a part of."""
        return None

    def answers(self) -> int | None:
        """The earlier entry that it takes up, such as the hit of a soak or the cause of a note."""
        return None

    def rethrows(self) -> int | None:
        """The entry of the roll that it throws again, if it is a reroll."""
        return None

    def is_outdone(self) -> bool:
        """Whether it is a reroll that did no better, so that an earlier throw still counts."""
        return False

    def creates(self) -> str | None:
        """The id of the sheet, mission or engagement that it brings into the campaign."""
        return None

    def ending(self) -> str | None:
        """How the mission or engagement that it `closes` has ended."""
        return None

    def filed_under(self) -> Heading | None:
        """The list that its entry belongs in, if there is one for such events."""
        return None

    def hurts(self) -> str | None:
        """The id of the sheet whose wounds or fatigue it moves."""
        return None

    def score(self) -> Score | None:
        """What it adds to the totals of heroes and missions."""
        return None

    def christens(self) -> tuple[str, str] | None:
        """The id of the sheet that it gives a name, first or anew, with that name."""
        return None

    def worded(self) -> dict[Worded, str | None]:
        """Its `words`, each with its text."""
        return {field: getattr(self, field) for field in self.words}

    def typed(self) -> Iterable[str | None]:
        """What people typed into it besides its `words`, for a search to find."""
        named, throw = self.christens(), self.throw()
        if throw:
            name = throw.target if throw.target_is_a_name else None
            return (*typed_reasons(throw.modifiers), throw.weapon, throw.label, name)
        return (named[1],) if named else ()

    def terms(self) -> Iterable[str | None]:
        """The words of the game in it, which a search finds in any language."""
        return (trait_term(throw.trait),) if (throw := self.throw()) and throw.trait else ()

    def happenings(self) -> Iterable[str | None]:
        """What befell someone in it, such as `dead`. A search has the words for each of these."""
        return ()

    def cites(self) -> str | None:
        """The id of the mission or engagement whose title is in its sentence."""
        return None

    def is_paperwork(self) -> bool:
        """Whether the story leaves out an entry that has only such events."""
        return False

    def throw(self) -> Throw | None:
        """Its roll, if it has one with a single total."""
        return None

    def faces(self) -> Iterator[Thrown]:
        """Every die and card that it records, in the order thrown."""
        return iter(())

    def cards_dealt(self) -> tuple[str, ...] | None:
        """The cards that it deals, in the order in which they are shown."""
        return None

    def card_played(self) -> str | None:
        """The card that its roll was made on."""
        return None

    def further_pools(self) -> Iterable[str]:
        """The pools that it might need besides those in `faces`, if a ruling threw it again."""
        return ()

    def unsound(self, state: State) -> Iterable[str]:
        """The fields that no command could have given it after `state`, for `verify` to name."""
        return ()

    def mark(self, how: str) -> str:
        """What a later entry relies on when it follows from this one in that way."""
        return ""

    def obstacle(self, state: State) -> Reason | None:
        """Why the entry could not stand if `state` came before it."""
        return None

    def doubt(self, state: State) -> Reason | None:
        """Why, after `state`, the entry would be refused or get other modifiers."""
        return None

    def stale(self, state: State) -> bool:
        """Whether the entry was worked out from something that differs in `state`."""
        return False

    def recounted(self, state: State) -> Self:
        """The event with the figures that it only records, as they would be after `state`."""
        return self

    def at_stake(self) -> Iterable[str | None]:
        """The sheets whose wounds or fitness it changes, or might with other dice.

        A reroll also has the best result of its roll at stake, which it names as `#12`.
        """
        return ()

    def spared_by_chance(self, state: State, entry: int) -> Iterable[str]:
        """The sheets in `state`, just after it, whose wounds it only happened not to change."""
        return ()

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        """Whether it might fall if these sheets' wounds changed, each at the given entry."""
        return False

    def correctable(self) -> frozenset[str] | None:
        """The corrections that an amend or replay takes; None if there is nothing to throw.

        An event that takes any, or that can be `stale`, is also `Repeatable`.
        """
        return None


class Rolled(Event, abstract=True):
    """An event that records dice."""

    roll_kind: ClassVar[RollKind] = "roll"
    pools: tuple[Pool, ...] = ()

    @classmethod
    def left_unsaid(cls) -> Iterator[str]:
        yield from super().left_unsaid()
        if "total" in cls.model_fields and cls.throw is Event.throw:
            yield "it has a `total`, so define `throw`"

    def chance(self, edition: Edition) -> Fraction | None:
        """The chance that this roll had of succeeding, or None if it has no target number."""
        return None

    def damage_dealt(self) -> DamageDealt | None:
        """The damage that it deals with the dice of a 2d6 move, if any."""
        return None

    @property
    def has_wild_die(self) -> bool:
        return any(pool.name == "wild" for pool in self.pools)

    @property
    def trait_sides(self) -> int:
        """The sides of its trait die. It must have one."""
        return next(pool.sides for pool in self.pools if pool.name == "trait")

    def faces(self) -> Iterator[Thrown]:
        for pool in self.pools:
            for face in pool.faces:
                yield Thrown(pool.name, pool.sides, face, pool.table)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice"}) if self.pools else None
