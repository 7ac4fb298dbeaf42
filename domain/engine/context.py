"""All that a decision may consult, and the list of the commands that make decisions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast, get_type_hints

from domain.base.inputs import EXTRAS, Command, Corrections, Throwing
from domain.base.refusals import Conflict, Forbidden, Missing, Refusal
from domain.base.text import slug, unknown
from domain.engine.dice import Cup, Key, Shape
from domain.engine.entries import Follow, How
from domain.engine.erasures import Blanking
from domain.engine.events import Event
from domain.engine.revisions import Past, Ruled, Version, current, fold
from domain.engine.secrets import Secret
from domain.engine.stories import story_of, with_story
from domain.engine.sweeps import Sweep, Workings
from domain.model.access import Actor, Role
from domain.model.definitions import RuleSet
from domain.model.limits import require_room_for_sheet
from domain.model.play import Mission
from domain.model.sheets import Character, Sheet, Unit, Vehicle, can_fight
from domain.model.state import State
from domain.model.values import Reason, Thrown

S = TypeVar("S")
W = TypeVar("W", bound=Sweep)
C = TypeVar("C", bound=Command)


class Decided(NamedTuple):
    """An entry that is ready to be sealed."""

    number: int
    kind: str
    follows: list[Follow]
    events: Sequence[Event]


@dataclass(slots=True)
class Table:
    state: State
    number: int  # Of the entry being decided.
    actor: Actor
    past: Past
    key: Key | None  # None while a ruling is only tried out: nothing can be drawn.
    new_secret: Callable[[], bytes]
    force: bool = False
    forced: bool = False
    known: Mapping[str, Sequence[Thrown]] = field(default_factory=dict)
    follows: list[Follow] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)
    seen: int | None = None  # The latest entry when the command was given; more may have come.
    refolded: dict[int, State] = field(default_factory=dict)  # What a ruling's fold passed through.
    kept: Callable[[int], Secret | None] = lambda _: None  # What an earlier entry sealed.
    workings: Workings | None = None  # Without them, a ruling is worked out whole however deep.
    to_keep: Secret | None = None  # What this one seals.
    new_nonce: Callable[[], str] = str
    names_of: Callable[[str], set[str]] = lambda _: set()  # Those on record for a member's id.
    blanking: Blanking | None = None  # What this one erases.
    # The entries that the command records after its own, in the same transaction.
    further: list[Decided] = field(default_factory=list)
    suffixes: dict[str, Iterator[int]] = field(default_factory=dict)  # Not yet tried on each id.

    def after(self, events: Sequence[Event]) -> "Table":
        """The table for further entries, if this one has these events. It can draw nothing."""
        fold(tuple(events), state := self.state.copy(), self.number)
        return replace(self, state=state, number=self.number + 1, key=None, follows=[])

    def record(self, kind: str, events: Sequence[Event]) -> None:
        """At a table from `after`, make a further entry of these events, and go on to the next."""
        self.further.append(self.decided(kind, events))
        fold(tuple(events), self.state, self.number)
        self.number, self.follows = self.number + 1, []

    def decided(self, kind: str, events: Sequence[Event]) -> Decided:
        creations = [] if isinstance(events[0], Ruled) else self.creations(events)
        return Decided(self.number, kind, self.follows + creations, events)

    def hero(self, id: str) -> Character:
        return _named(self.state.characters, id, "unknown-character")

    def vehicle(self, id: str) -> Vehicle:
        return _named(self.state.vehicles, id, "unknown-vehicle")

    def unit(self, id: str) -> Unit:
        return _named(self.state.units, id, "unknown-unit")

    def sheet(self, id: str) -> Sheet:
        return self.state.find(id) or _named(self.state.sheets(), id, "unknown-target")

    def acting_hero(self, id: str) -> Character:
        """A hero who is the actor's to play, and able to act."""
        hero = self.hero(id)
        self.actor.require_hero(hero)
        require_able(hero)
        return hero

    def mission(self, id: str) -> Mission:
        """The open mission that the path names."""
        if mission := self.state.missions.get(id):
            self.follow(mission.born, "step")
            return mission
        if self.past.is_taken(id) and not self.state.find(id):
            raise Conflict(
                "mission-closed",
                "The mission {id} is not open. Brief a new one, or undo what closed it.",
                id=id,
            )
        raise absent(id)

    def version(self, number: int) -> Version:
        """The entry that the path names, as the rulings have left it."""
        if not 1 <= number <= self.past.head:
            raise no_entry(number, self.past.head)
        return current(self.past, self.past.entry(number))

    def standing(self, number: int) -> Version:
        version = self.version(number)
        if not version.stands:
            raise Conflict(
                "entry-struck",
                "Entry #{number} is struck. Undo the ruling that struck it to bring it back.",
                number=number,
            )
        return version

    def follow(self, entry: int, how: How, mark: str = "") -> None:
        self.follows.append(Follow(entry=entry, how=how, mark=mark))

    def manners(self, breach: Refusal) -> None:
        """Refuse, unless the GM has said `force`."""
        if not self.force:
            raise breach.adding(forceable=True)
        self.forced = True

    def in_strides(self, first: int) -> bool:
        """Whether a ruling that reaches back to this entry is worked out beside play."""
        return bool(self.workings and self.workings.is_deep(first, self.past.head))

    def swept(self, *sweeps: W) -> list[W]:
        """These sweeps at the end of the log. A deep ruling's raise `Unfinished` on their way."""
        if self.workings and self.in_strides(sweeps[0].first):
            return cast(list[W], self.workings.finished(self.past, sweeps))
        return [sweep.run(self.past) for sweep in sweeps]

    def new_id(self, wanted: str | None, name: str, fallback: str) -> str:
        def free(id: str) -> bool:
            reserved = id in (EXTRAS, self.state.id) or id in self.claimed
            return not (reserved or self.past.is_taken(id))

        if wanted and not free(wanted):
            raise Conflict(
                "id-taken",
                "The id {id} has been used in this campaign. Choose another, or leave it out.",
                id=wanted,
            )
        id = base = wanted or slug(name) or fallback
        suffixes = self.suffixes.setdefault(base, count(2))
        while not free(id):
            id = f"{base}-{next(suffixes)}"
        self.claimed.add(id)
        return id

    def new_sheet_id(self, wanted: str | None, name: str, fallback: str) -> str:
        state = self.state
        sheets = len(state.characters) + len(state.vehicles) + len(state.units)
        require_room_for_sheet(sheets + len(self.claimed))
        return self.new_id(wanted, name, fallback)

    def cup(self, command: Throwing, shapes: Mapping[str, Sequence[Shape]]) -> Cup:
        if command.dice:
            self.require_real_dice()
        return Cup(shapes, command.dice, self.known, self.key, command.salt)

    def require_real_dice(self) -> None:
        if not self.actor.may_enter_dice(self.state):
            raise Forbidden(
                "table-dice",
                "In this campaign only the GM enters real dice. Leave them out to roll here.",
            )

    def creations(self, events: Sequence[Event]) -> list[Follow]:
        """The entries that created what `events` touch, or defined the rules that they use."""
        sheets = (self.state.find(id) for event in events for id in event.touches())
        rules = filter(None, (event.defined_in() for event in events))
        births = sorted({*rules, *(sheet.born for sheet in sheets if sheet)})
        return [Follow(entry=born, how="creation", mark="") for born in births]


class Repeatable(Protocol):
    """An entry's first event, if a ruling can have the entry decided again."""

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        """Decide the entry once more at its own place, without asking who may act."""


def decide_again(table: Table, version: Version, corrections: Corrections) -> list[Event]:
    events = cast(Repeatable, version.events[0]).again(table, corrections)
    return with_story(events, story_of(version.events))


def _named(sheets: Mapping[str, S], id: str, problem: str) -> S:
    if id not in sheets:
        raise unknown(problem, id, sheets)
    return sheets[id]


def addressed(sheets: Mapping[str, S], id: str) -> S:
    """What a path names: unknown there is not found, where unknown in a body is invalid."""
    if id not in sheets:
        raise absent(id)
    return sheets[id]


def absent(id: str) -> Missing:
    return Missing(
        "not-found", "This campaign has no {id} of that kind. Check the id.", id=repr(id[:100])
    )


def no_entry(number: int, head: int) -> Missing:
    return Missing(
        "not-found",
        "There is no entry #{number}: the log ends at #{head}.",
        number=number,
        head=head,
    )


def require_able(sheet: Sheet) -> None:
    if can_fight(sheet):
        return
    if isinstance(sheet, Character):
        raise cannot_act(sheet)
    raise Conflict("cannot-act", "{name} is out of the fight, and cannot act.", name=sheet.name)


def unable(state: State, id: str) -> Reason | None:
    """The same, as a doubt about an entry that a ruling has put in another light."""
    return None if can_fight(state.sheet(id)) else Reason("cannot_act", id)


def cannot_act(hero: Character) -> Conflict:
    if hero.absent:
        return Conflict(
            "cannot-act",
            "{name} is missing or captured, and cannot act until back.",
            name=hero.name,
        )
    if hero.fate:
        return Conflict("cannot-act", "{name} is dead or retired, and cannot act.", name=hero.name)
    return Conflict(
        "cannot-act", "{name} is incapacitated, and cannot act until healed.", name=hero.name
    )


@dataclass(frozen=True, slots=True)
class Order(Generic[C]):
    """A command: the kind of entry that it records, who may give it, its body and its rule."""

    kind: str
    role: Role
    body: type[C]
    decide: Callable[..., list[Event]]  # (table, body, what the path names, if anything)
    when_closed: bool = False  # Whether a closed campaign takes it.


def order(
    kind: str, role: Role, *, when_closed: bool = False
) -> Callable[[Callable[..., list[Event]]], Order[Any]]:
    return lambda decide: Order(kind, role, get_type_hints(decide)["command"], decide, when_closed)


def require_in_play(state: State) -> None:
    if state.closed:
        raise Conflict(
            "campaign-closed",
            "This campaign was closed in #{number}. The GM can reopen it in Settings.",
            number=state.closed,
        )


def require_rule_set(state: State, rule_set: RuleSet) -> None:
    if not state.rulebook.uses(rule_set):
        raise Conflict(
            "rule-set-off",
            "This campaign does not use those rules. The GM can add them in Settings.",
        )
