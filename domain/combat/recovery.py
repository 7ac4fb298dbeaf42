"""Recovering from Shaken or Stunned, and the roll of one who is bleeding out."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Self

from pydantic import Field, StrictBool, model_validator

from domain.base.inputs import Modifiers, Narrated
from domain.base.refusals import Conflict
from domain.combat.fighters import is_shaken, is_stunned, require_turn
from domain.engine.context import Table, addressed, order, unable
from domain.engine.dice import Cup
from domain.engine.events import Event, Words
from domain.model.conditions import held_as
from domain.model.play import Attempt, OpenRoll, Outcome, Purpose
from domain.model.sheets import Character
from domain.model.state import State
from domain.model.values import Reason, own_modifiers
from domain.rolls.judging import Result
from domain.rolls.trait_rolls import STAKES, Intent, Stake, TraitRolled, coming_round, throw
from domain.rolls.turn_conditions import turn_taken
from domain.roster.changes import distinct
from domain.roster.characters import ConditionsChanged
from domain.roster.fates import FateMet
from domain.roster.tracks import spend


class ShakenOff(Event):
    """With a benny."""

    only_first: ClassVar[bool] = True
    words: ClassVar[Words] = ("story",)
    character: str
    story: str | None = None

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def at_stake(self) -> Iterable[str | None]:
        return (self.character,)

    def obstacle(self, state: State) -> Reason | None:
        return _not_shaken(state, self.character)

    def doubt(self, state: State) -> Reason | None:
        return unable(state, self.character)

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return self.character in unsettled

    def who(self) -> str | None:
        return self.character

    def happenings(self) -> Iterable[str | None]:
        return ("shaken",)


def _not_shaken(state: State, hero: str) -> Reason | None:
    return None if is_shaken(state.characters[hero]) else Reason("not_shaken", hero)


def _steadied(hero: Character) -> Event:
    return ConditionsChanged(
        target=hero.id, lost=distinct(("shaken", *held_as(hero.conditions, "shaken")))
    )


def is_bleeding(hero: Character) -> bool:
    return not hero.fate and bool(held_as(hero.conditions, "bleeding"))


def has_rolled(state: State, hero: Character, purpose: Purpose) -> bool:
    """In this round."""
    return state.round is not None and (hero.id, purpose) in state.round.rolled


class OnceARound(Stake):
    corrections = frozenset({"dice", "modifiers"})

    def note(self, state: State, attempt: Attempt, outcome: Outcome) -> None:
        # A reroll may come after the next round is dealt.
        if (round := state.round) and round.entry < attempt.entry:
            rolled = dict.fromkeys((*round.rolled, (attempt.character, attempt.purpose)))
            state.set_round(round._replace(rolled=tuple(rolled)))

    def might_fall(self, rolled: TraitRolled, unsettled: dict[str, int]) -> bool:
        return rolled.character in unsettled


class Recovering(OnceARound):
    """From being Shaken, or Stunned."""

    def __init__(self, condition: str, not_so: Callable[[str], Reason]) -> None:
        self.against, self._condition, self._not_so = condition, condition, not_so

    def _suffers(self, state: State, hero: str) -> bool:
        return bool(held_as(state.characters[hero].conditions, self._condition))

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        return coming_round(state, attempt, result, replaced, self._condition)

    def note(self, state: State, attempt: Attempt, outcome: Outcome) -> None:
        """A failure is the end of their turn, and a success leaves it to them."""
        super().note(state, attempt, outcome)
        if (round := state.round) and round.entry < attempt.entry:
            if outcome in ("failure", "critical_failure"):
                state.note_acting(attempt.character)
            elif round.acted[-1:] == (attempt.character,):
                state.set_round(round._replace(acted=round.acted[:-1]))

    def ending_the_turn(self, state: State, attempt: Attempt, result: Result) -> list[Event]:
        return [] if result.succeeded else turn_taken(state, attempt.character, attempt.heeds)

    def is_moot(self, state: State, latest: OpenRoll) -> bool:
        failed = not Result(latest.outcome, latest.total).succeeded
        return failed and not self._suffers(state, latest.attempt.character)

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        return None if self._suffers(state, rolled.character) else self._not_so(rolled.character)


class BleedingOut(OnceARound):
    against = "bleeding"

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        hero = state.characters[attempt.character]
        if not result.succeeded:
            return [FateMet(target=hero.id, fate="dead", rolled=True)]
        if result.outcome == "raise" and (bleeding := held_as(hero.conditions, "bleeding")):
            return [ConditionsChanged(target=hero.id, gained=("stable",), lost=bleeding)]
        return []

    def take_back(self, state: State, attempt: Attempt, entry: int) -> None:
        state.change(attempt.character, fate=None)

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        hero = state.characters[rolled.character]
        return None if is_bleeding(hero) else Reason("not_bleeding", hero.id)

    def doubt(self, state: State, rolled: TraitRolled) -> Reason | None:
        return None


STAKES["recovery"] = Recovering("shaken", lambda hero: Reason("not_shaken", hero))
STAKES["stun"] = Recovering("stunned", lambda hero: Reason("not_stunned", hero))
STAKES["bleeding"] = BleedingOut()


def recovery_due(hero: Character) -> tuple[str, Purpose] | None:
    """The trait and purpose of the roll. One who is both Stunned and Shaken first comes round."""
    if is_stunned(hero):
        return "vigor", "stun"
    return ("spirit", "recovery") if is_shaken(hero) else None


class RollToBleed(Narrated):
    modifiers: Modifiers = Field(default_factory=list)


class ShakeOff(RollToBleed):
    benny: StrictBool = False
    """Spend a benny, at any time, in place of the Spirit roll. It does not end Stunned."""

    @model_validator(mode="after")
    def _no_roll_with_a_benny(self) -> Self:
        if self.benny and (self.dice or self.modifiers):
            raise ValueError("a benny needs no roll, so leave out `dice` and `modifiers`")
        return self


def _roll(
    table: Table, hero: Character, trait: str, purpose: Purpose, command: RollToBleed
) -> list[Event]:
    if has_rolled(table.state, hero, purpose):
        table.manners(
            Conflict(
                "already-rolled",
                "{name} has already rolled for that in this round. Spend a benny, or have the GM "
                "force a second roll.",
                name=hero.name,
            )
        )
    return throw(table, Intent(hero.id, trait, purpose, own_modifiers(command.modifiers)), command)


@order("recovery", "player")
def shake_off(table: Table, command: ShakeOff, id: str) -> list[Event]:
    hero = table.acting_hero(addressed(table.state.characters, id).id)
    if not (due := recovery_due(hero)) or (command.benny and not is_shaken(hero)):
        raise Conflict("not-shaken", "{name} is not Shaken.", name=hero.name)
    if command.benny:
        return [ShakenOff(character=id), spend(hero, "bennies"), _steadied(hero)]
    if not has_rolled(table.state, hero, due[1]):
        require_turn(table, hero)
    return _roll(table, hero, *due, command)


@order("bleeding", "player")
def bleed(table: Table, command: RollToBleed, id: str) -> list[Event]:
    hero = addressed(table.state.characters, id)
    table.actor.require_hero(hero)
    if not is_bleeding(hero):
        raise Conflict("not-bleeding", "{name} is not bleeding out.", name=hero.name)
    return _roll(table, hero, "vigor", "bleeding", command)
