"""The reroll of a hit's damage, until it is soaked or its target otherwise changes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from domain.base.inputs import Throwing
from domain.combat.damage import DamageThrown, thrown
from domain.combat.fighters import is_shaken
from domain.combat.harm import DamageDue
from domain.engine.context import Table
from domain.engine.events import Event
from domain.model.play import Attack, OpenDamage
from domain.model.sheets import Character, Sheet, Unit, can_fight
from domain.model.state import State
from domain.model.values import Modifier, Reason, unworded
from domain.rerolls.rerollable import Rerollable, Rerolled
from domain.rolls.lateness import is_late
from domain.rolls.wounding import take_back_blow


@dataclass(frozen=True)
class RerollableDamage(Rerollable):
    attack: Attack
    damage: OpenDamage

    @classmethod
    def held(cls, state: State, fighter: str, entry: int | None = None) -> Self | None:
        dealt = ((d.entry, a, d) for a in state.attacks.get(fighter, ()) for d in a.damages)
        found = max((each for each in dealt if entry in (None, each[0])), default=None)
        return found and cls(state, fighter, found[0], "success", *found[1:])

    @property
    def _as_it_was(self) -> Sheet:
        target = self.state.sheet(self.damage.target)
        if isinstance(target, Character):
            return target._replace(conditions=self.damage.conditions)
        return target

    def is_in_time(self) -> bool:
        """The target must be just as the damage left it."""
        damage, target = self.damage, self.state.find(self.damage.target)
        if target is None or isinstance(target, Unit):
            fit = target.headcount("fit") if target else -1
            is_on_another_extra = fit > 0 and len(self.attack.blows) > 1
            return is_on_another_extra or fit == damage.fit - damage.wounds
        if (damage.wounds or target.blow.at > self.entry) and target.blow.by != self.entry:
            return False
        if isinstance(target, Character):
            shaken = is_shaken(self._as_it_was) or damage.outcome != "unharmed"
            has_stayed_down = target.blow.hit == self.entry and target.blow.soaked
            return is_shaken(target) == shaken and not (has_stayed_down or target.fate)
        return not target.destroyed

    def is_moot(self) -> bool:
        """No hit takes more than one of a unit's Extras."""
        return self.damage.target in self.state.units and self.damage.wounds > 0

    def is_able(self) -> bool:
        return can_fight(self.state.sheet(self.fighter))

    def moment_passed(self) -> int | None:
        return self.entry if is_late(self.state, self.entry, self.attack.occasion) else None

    def strike(self, added: tuple[Modifier, ...] = ()) -> DamageDue:
        first = self.damage
        return DamageDue(
            self.attack, first.shot, self._as_it_was, first.dice, first.modifiers + added,
            first.against,
        )  # fmt: skip

    def throw(
        self, table: Table, added: tuple[Modifier, ...], command: Throwing, *, free: bool
    ) -> list[Event]:
        first, strike = self.damage, self.strike(added)
        fields = thrown(table, strike, command, raised=first.raised)
        counts = fields["total"] > first.total
        rerolled = DamageRerolled(
            **fields, of=first.entry, best_total=first.total, counts=counts, free=free
        )
        is_felt = counts and not self.is_moot()
        return [rerolled, *(strike.consequences(rerolled.total, first.entry) if is_felt else ())]


class DamageRerolled(Rerolled, DamageThrown):
    rerollable: ClassVar[type[Rerollable]] = RerollableDamage
    best_total: int  # The one that counted until now.

    def at_stake(self) -> Iterable[str | None]:
        return (f"#{self.of}", self.target)

    def spared_by_chance(self, state: State, entry: int) -> Iterable[str]:
        return (self.target,)

    def _first(self, state: State) -> RerollableDamage:
        first = RerollableDamage.held(state, self.character, self.of)
        assert first
        return first

    def evolve(self, state: State, entry: int) -> None:
        if not self.counts:
            return
        result: dict[str, Any] = self.model_dump(include={"total", "outcome", "wounds"})
        for attack in state.attacks[self.character]:
            damages = [d._replace(**result) if d.entry == self.of else d for d in attack.damages]
            state.change_attack(self.character, attack.entry, damages=tuple(damages))
        if self.target not in state.units:
            take_back_blow(state, self.target, self.of, entry)

    def might_fall(self, unsettled: dict[str, int]) -> bool:
        return any(unsettled.get(id, 0) >= self.of for id in (f"#{self.of}", self.target))

    def stale(self, state: State) -> bool:
        now = self._first(state).damage
        was = (self.target, unworded(self.first_modifiers), self.against, self.best_total)
        return (now.target, unworded(now.modifiers), now.against, now.total) != was

    def doubt(self, state: State) -> Reason | None:
        harm = self._first(state).strike().harm(self.total - self.against)
        if self.counts and harm != (self.outcome, self.wounds):
            return Reason("other_harm", self.target)
        return super().doubt(state)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"dice", "modifiers"})
