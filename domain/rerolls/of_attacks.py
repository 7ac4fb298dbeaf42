"""The reroll of a fighter's latest attack, until its damage is rolled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from domain.base.inputs import Throwing
from domain.combat.attacks import Fired, fire, trait_dice
from domain.engine.context import Table
from domain.engine.events import Event
from domain.model.play import Attack, Shot
from domain.model.sheets import Character, can_fight
from domain.model.state import State
from domain.model.values import Modifier, unworded
from domain.rerolls.rerollable import Rerollable, Rerolled, standing_of
from domain.rolls.judging import OUTCOMES
from domain.rolls.lateness import is_late


@dataclass(frozen=True)
class RerollableAttack(Rerollable):
    attack: Attack

    @classmethod
    def held(cls, state: State, fighter: str, entry: int | None = None) -> Self | None:
        latest_first = reversed(state.attacks.get(fighter, ()))
        attack = next((each for each in latest_first if entry in (None, each.entry)), None)
        return attack and cls(state, fighter, attack.entry, attack.results[0].outcome, attack)

    def is_in_time(self) -> bool:
        """Its damage, another roll or a change to the fighter's wounds ends the time."""
        attack, sheet = self.attack, self.state.find(self.fighter)
        if attack.dealt or attack.final or attack is not self.state.attacks[self.fighter][-1]:
            return False
        return not (isinstance(sheet, Character) and sheet.blow.at > self.entry)

    def is_able(self) -> bool:
        return can_fight(self.state.sheet(self.fighter))

    def moment_passed(self) -> int | None:
        return self.entry if is_late(self.state, self.entry, self.attack.occasion) else None

    def throw(
        self, table: Table, added: tuple[Modifier, ...], command: Throwing, *, free: bool
    ) -> list[Event]:
        attack = self.attack
        dice = trait_dice(len(attack.results), attack.sides, attack.wild, attack.against)
        lines = attack.modifiers + added
        pools, results = fire(table, dice, lines, command)
        better = _worth(results) > _worth(attack.results)
        counts, final = standing_of(table.state.edition, results[0].outcome, better=better)
        rerolled = AttackRerolled(
            of=attack.entry,
            character=attack.character,
            target=attack.target,
            weapon=attack.weapon,
            modifiers=lines,
            against=attack.against,
            pools=pools,
            results=results,
            total=results[0].total,
            outcome=results[0].outcome,
            best=attack.results,
            counts=counts,
            final=final,
            free=free,
        )
        return [rerolled]


def _worth(results: Sequence[Shot]) -> tuple[int, list[int], list[int]]:
    """More hits are better; then more raises, and then higher totals."""
    outcomes = [OUTCOMES.index(shot.outcome) for shot in results]
    return sum(shot.hits for shot in results), outcomes, [shot.total for shot in results]


class AttackRerolled(Rerolled, Fired):
    rerollable: ClassVar[type[Rerollable]] = RerollableAttack
    best: tuple[Shot, ...]  # The results that counted until now.

    def at_stake(self) -> Iterable[str | None]:
        return (f"#{self.of}",)

    def evolve(self, state: State, entry: int) -> None:
        if self.counts:
            state.change_attack(self.character, self.of, results=self.results, final=self.final)

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return any(unsettled.get(id, 0) >= self.of for id in (f"#{self.of}", self.character))

    def stale(self, state: State) -> bool:
        now = state.attacks[self.character][-1]
        was = (self.target, unworded(self.first_modifiers), self.against, self.best)
        return (now.target, unworded(now.modifiers), now.against, now.results) != was

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice", "modifiers"})
