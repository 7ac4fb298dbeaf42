"""What all rerolls share: the roll that can be thrown again, and the event that records it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from domain.base.inputs import Corrections, GivenModifier, Throwing
from domain.engine.context import Table
from domain.engine.events import Event, Rolled
from domain.engine.throws import RollKind
from domain.model.play import Outcome
from domain.model.state import Edition, State
from domain.model.values import TOO_LATE, Modifier, Reason
from domain.roster.tracks import BenniesChanged

ELAN = Modifier(value=2, kind="edge", detail="Elan")


class RerollStanding(NamedTuple):
    counts: bool
    final: bool


def is_binding(edition: Edition, outcome: Outcome) -> bool:
    """In the adventure edition a critical failure stands, even when it comes on a reroll."""
    return edition == "adventure" and outcome == "critical_failure"


def standing_of(edition: Edition, outcome: Outcome, *, better: bool) -> RerollStanding:
    """A reroll counts if it is better than the throw that counted so far, or if it is binding."""
    final = is_binding(edition, outcome)
    return RerollStanding(final or (better and outcome != "critical_failure"), final)


@dataclass(frozen=True)
class Rerollable(ABC):
    """A roll that the state still holds, with its best result so far."""

    state: State
    fighter: str
    entry: int
    outcome: Outcome

    @classmethod
    @abstractmethod
    def held(cls, state: State, fighter: str, entry: int | None = None) -> Self | None:
        """The fighter's roll of this kind in that entry, or else their latest."""

    @abstractmethod
    def is_in_time(self) -> bool:
        """Whether it is the fighter's latest roll, and nothing has been built on it."""

    def is_moot(self) -> bool:
        """Whether play has left a reroll nothing to win."""
        return False

    @abstractmethod
    def is_able(self) -> bool:
        """Whether the fighter is fit to throw it again."""

    @abstractmethod
    def moment_passed(self) -> int | None:
        """The entry of the roll, or of its hit, if the moment to spend a benny on that is over."""

    @abstractmethod
    def throw(
        self, table: Table, added: tuple[Modifier, ...], command: Throwing, *, free: bool
    ) -> list[Event]:
        """The reroll's event, and then its consequences."""

    def is_binding(self) -> bool:
        return is_binding(self.state.edition, self.outcome)

    def bought(
        self, table: Table, added: tuple[Modifier, ...], command: Throwing, *, free: bool
    ) -> list[Event]:
        """All the events of a reroll, with the benny that it costs."""
        rerolled, *consequences = self.throw(table, added, command, free=free)
        price = [] if free else [BenniesChanged(target=self.fighter, by=-1)]
        return [rerolled, *price, *consequences]


class Rerolled(Rolled, abstract=True):
    """The reroll of a trait roll, an attack or damage."""

    roll_kind: ClassVar[RollKind] = "reroll"
    leads: ClassVar[str | None] = "reroll"
    rerollable: ClassVar[type[Rerollable]]
    character: str
    modifiers: tuple[Modifier, ...] = ()
    of: int  # The first roll's entry.
    counts: bool  # It takes the place of the throw that counted until now.
    final: bool = False  # It ends the rerolls.
    free: bool = False

    def answers(self) -> int | None:
        return self.of

    def rethrows(self) -> int | None:
        return self.of

    def is_outdone(self) -> bool:
        return not self.counts

    def happenings(self) -> Iterable[str | None]:
        return (*super().happenings(), "reroll")

    def mark(self, how: str) -> str:
        throw = self.throw()
        return (throw and throw.outcome) or ""

    def obstacle(self, state: State) -> Reason | None:
        roll = self.rerollable.held(state, self.character, self.of)
        return None if roll and roll.is_in_time() else TOO_LATE

    def doubt(self, state: State) -> Reason | None:
        if not (roll := self.roll_in(state)).is_able():
            return Reason("cannot_act", self.character)
        return Reason("critical_stands", self.character) if roll.is_binding() else None

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        if corrections.modifiers is None:
            added = tuple(filter(_is_added, self.modifiers))
        else:
            added = (ELAN,) * (ELAN in self.modifiers) + for_a_reroll(corrections.modifiers)
        return self.thrown_again(table).bought(table, added, corrections, free=self.free)

    def thrown_again(self, table: Table) -> Rerollable:
        """The roll as a ruling on this reroll throws it."""
        return self.roll_in(table.state)

    def roll_in(self, state: State) -> Rerollable:
        """The roll that it throws again, in a state that puts no obstacle in its way."""
        roll = self.rerollable.held(state, self.character, self.of)
        assert roll
        return roll

    @property
    def first_modifiers(self) -> tuple[Modifier, ...]:
        """The modifiers that it shares with the first roll."""
        return tuple(modifier for modifier in self.modifiers if not _is_added(modifier))


def _is_added(modifier: Modifier) -> bool:
    return modifier.kind == "reroll" or modifier == ELAN


def for_a_reroll(given: Iterable[GivenModifier]) -> tuple[Modifier, ...]:
    return tuple(Modifier(value=m.value, kind="reroll", detail=m.reason) for m in given)
