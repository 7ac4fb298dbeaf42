"""Recovering from Shaken, and the roll of one who is bleeding out."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pydantic import Field, StrictBool, model_validator

from domain.base.inputs import Modifiers, Narrated
from domain.base.refusals import Conflict
from domain.combat.fighters import is_shaken, require_turn
from domain.engine.context import Table, addressed, order
from domain.engine.dice import Cup
from domain.engine.events import Event, Words
from domain.model.conditions import held_as
from domain.model.play import Attempt, OpenRoll, Outcome, Purpose
from domain.model.sheets import Character
from domain.model.state import State
from domain.model.values import Reason, own_modifiers
from domain.rolls.judging import Result
from domain.rolls.trait_rolls import STAKES, Intent, Stake, TraitRolled, throw
from domain.roster.changes import distinct
from domain.roster.characters import ConditionsChanged, unable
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
    against = "shaken"

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        if result.succeeded == bool(replaced and replaced.succeeded):
            return []
        if result.succeeded:
            return [_steadied(state.characters[attempt.character])]
        return [ConditionsChanged(target=attempt.character, gained=("shaken",))]

    def note(self, state: State, attempt: Attempt, outcome: Outcome) -> None:
        """A failure is the end of their turn, and a success leaves it to them."""
        super().note(state, attempt, outcome)
        if (round := state.round) and round.entry < attempt.entry:
            if outcome in ("failure", "critical_failure"):
                state.note_acting(attempt.character)
            elif round.acted[-1:] == (attempt.character,):
                state.set_round(round._replace(acted=round.acted[:-1]))

    def is_a_turn(self, state: State, intent: Intent, result: Result) -> bool:
        return not result.succeeded

    def is_moot(self, state: State, latest: OpenRoll) -> bool:
        failed = not Result(latest.outcome, latest.total).succeeded
        return failed and not is_shaken(state.characters[latest.attempt.character])

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        return _not_shaken(state, rolled.character)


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


STAKES["recovery"], STAKES["bleeding"] = Recovering(), BleedingOut()


class RollToBleed(Narrated):
    modifiers: Modifiers = Field(default_factory=list)


class ShakeOff(RollToBleed):
    benny: StrictBool = False
    """Spend a benny, at any time, in place of the Spirit roll."""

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
    if not is_shaken(hero):
        raise Conflict("not-shaken", "{name} is not Shaken.", name=hero.name)
    if command.benny:
        return [ShakenOff(character=id), spend(hero, "bennies"), _steadied(hero)]
    if not has_rolled(table.state, hero, "recovery"):
        require_turn(table, hero)
    return _roll(table, hero, "spirit", "recovery", command)


@order("bleeding", "player")
def bleed(table: Table, command: RollToBleed, id: str) -> list[Event]:
    hero = addressed(table.state.characters, id)
    table.actor.require_hero(hero)
    if not is_bleeding(hero):
        raise Conflict("not-bleeding", "{name} is not bleeding out.", name=hero.name)
    return _roll(table, hero, "vigor", "bleeding", command)
