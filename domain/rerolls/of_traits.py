"""The reroll of a hero's latest trait roll."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from domain.base.inputs import Throwing
from domain.engine.context import Table
from domain.engine.events import Event
from domain.model.kept_tracks import blows_of
from domain.model.play import OpenRoll, Outcome
from domain.model.sheets import Unit, is_wild
from domain.model.state import State
from domain.model.values import Modifier, unworded
from domain.rerolls.rerollable import Rerollable, Rerolled, standing_of
from domain.rolls.judging import Result
from domain.rolls.lateness import is_late
from domain.rolls.trait_rolls import STAKES, TraitThrown, hero_dice, hero_shapes, result_of


@dataclass(frozen=True)
class RerollableTrait(Rerollable):
    latest: OpenRoll
    may_add_wild_die: bool = True

    @classmethod
    def held(cls, state: State, fighter: str, entry: int | None = None) -> Self | None:
        latest = state.rolls.get(fighter)
        if latest is None or entry not in (None, latest.attempt.entry):
            return None
        return cls(state, fighter, latest.attempt.entry, latest.outcome, latest)

    def is_in_time(self) -> bool:
        """Nothing else may have changed the wounds at stake since."""
        at_stake = filter(None, (self.fighter, self.latest.attempt.target))
        blows = (self.state.wounded(id).blow for id in at_stake if id not in self.state.units)
        built_on = any(blow.at > self.entry and blow.by != self.entry for blow in blows)
        return not (self.latest.final or built_on)

    def is_moot(self) -> bool:
        return STAKES[self.latest.attempt.purpose].is_moot(self.state, self.latest)

    def is_able(self) -> bool:
        """A hero who is down may still reroll what put or keeps them there."""
        hero, attempt = self.state.trooper(self.fighter), self.latest.attempt
        if isinstance(hero, Unit):
            return hero.headcount("fit") > 0
        purpose = attempt.purpose
        if hero.can_act or purpose in ("incapacitation", "bleeding"):
            return True
        if purpose == "natural_healing":
            return not hero.fate
        before = (hero.blow.hit_of(attempt.hit) or hero.blow).before
        return hero.blow.by == self.entry and hero.is_up_with(before)

    def moment_passed(self) -> int | None:
        """A soak can be rerolled only for as long as its hit could be soaked."""
        state, attempt = self.state, self.latest.attempt
        hit = attempt.hit
        late = is_late(state, self.entry, self.latest.occasion) or (
            hit and is_late(state, hit, state.wounded(attempt.target or self.fighter).blow.occasion)
        )
        return (hit or self.entry) if late else None

    def throw(
        self, table: Table, added: tuple[Modifier, ...], command: Throwing, *, free: bool
    ) -> list[Event]:
        state, latest = self.state, self.latest
        best = Result(latest.outcome, latest.total)
        attempt = latest.attempt._replace(modifiers=latest.attempt.modifiers + added)
        cup = table.cup(command, hero_shapes(attempt.sides, attempt.purpose))
        wild = self.may_add_wild_die and is_wild(state.sheet(attempt.character))
        result = result_of(state.edition, attempt, *hero_dice(cup, wild=wild))
        counts, final = standing_of(state.edition, result.outcome, better=result.beats(best))
        stake = STAKES[attempt.purpose]
        consequences = stake.consequences(state, attempt, result, cup, best) if counts else []
        rerolled = TraitRerolled(
            of=attempt.entry,
            character=attempt.character,
            trait=attempt.trait,
            purpose=attempt.purpose,
            target=attempt.target,
            mission=attempt.mission,
            modifiers=attempt.modifiers,
            against=attempt.against,
            pools=cup.pools,
            total=result.total,
            outcome=result.outcome,
            best_total=best.total,
            best_outcome=best.outcome,
            counts=counts,
            final=final,
            free=free,
            target_number=attempt.target_number,
        )
        return [rerolled, *consequences]


class TraitRerolled(Rerolled, TraitThrown):
    rerollable: ClassVar[type[Rerollable]] = RerollableTrait
    best_total: int  # The result that counted until now.
    best_outcome: Outcome

    def at_stake(self) -> Iterable[str | None]:
        return (f"#{self.of}", *(() if self.purpose == "trait" else self.touches()))

    def spared_by_chance(self, state: State, entry: int) -> Iterable[str]:
        blows = blows_of(state, filter(None, self.touches())) if self.counts else {}
        return [id for id, blow in blows.items() if blow.by == self.of and blow.at != entry]

    def evolve(self, state: State, entry: int) -> None:
        if self.counts:
            latest = state.rolls[self.character]
            attempt, stake = latest.attempt, STAKES[self.purpose]
            state.rolls[self.character] = latest._replace(
                outcome=self.outcome, total=self.total, final=self.final
            )
            stake.take_back(state, attempt, entry)
            stake.note(state, attempt, self.outcome)

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return any(unsettled.get(id, 0) >= self.of for id in (f"#{self.of}", *self.touches()) if id)

    def stale(self, state: State) -> bool:
        attempt, outcome, total, *_ = state.rolls[self.character]
        now = (attempt.trait, unworded(attempt.modifiers), attempt.against, attempt.target_number)
        was = (self.trait, unworded(self.first_modifiers), self.against, self.target_number)
        return (*now, outcome, total) != (*was, self.best_outcome, self.best_total)

    def correctable(self) -> frozenset[str] | None:
        """One that has no modifiers of its own is put right by amending its roll."""
        own = any(modifier.kind == "reroll" for modifier in self.modifiers)
        return frozenset({"dice", "modifiers"} if own else {"dice"})

    def thrown_again(self, table: Table) -> Rerollable:
        """It may be worked out again where nothing can be drawn, so it gains no die."""
        roll = self.roll_in(table.state)
        assert isinstance(roll, RerollableTrait)
        return replace(roll, may_add_wild_die=not table.known or self.has_wild_die)

    def unsound(self, state: State) -> Iterable[str]:
        first = state.rolls[self.character].attempt
        if self.purpose != first.purpose:
            yield "purpose"
        if self.mission != first.mission:
            yield "mission"
