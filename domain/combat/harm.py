"""The damage table, and the edges that bend it."""

from typing import Literal, NamedTuple

from domain.combat.errata import ADDITIONS_FROM, ERRATA, Errata
from domain.combat.fighters import is_shaken
from domain.engine.events import Event
from domain.model.play import Attack, Effect
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.traits import has_edge, parse_die
from domain.model.values import Modifier
from domain.rolls.judging import RAISE
from domain.roster.characters import ConditionsChanged
from domain.roster.hardiness import HardinessSet, resilience_of
from domain.roster.tracks import wound

BONUS_DIE = 6


class Harm(NamedTuple):
    outcome: Effect
    wounds: int = 0


class DamageDue(NamedTuple):
    """One hit's damage, before its dice are thrown."""

    attack: Attack
    shot: int  # Which of the attack's blows, from 0.
    target: Sheet
    dice: tuple[int, ...]  # The sides of each, without the raise's.
    modifiers: tuple[Modifier, ...]
    against: int
    errata: Errata = ERRATA

    @property
    def raised(self) -> bool:
        return self.attack.blows[self.shot].outcome == "raise"

    @property
    def raise_die(self) -> int:
        own = self.attack.weapon.raise_die
        return parse_die(own).sides if own else BONUS_DIE

    @property
    def all_dice(self) -> tuple[int, ...]:
        return (*self.dice, self.raise_die) if self.raised else self.dice

    def _edges(self) -> tuple[str, ...]:
        applies = self.errata >= ADDITIONS_FROM
        return self.target.edges if applies and isinstance(self.target, Character) else ()

    def harm(self, margin: int) -> Harm:
        """`margin` is the damage less the Toughness."""
        if margin < 0:
            return Harm("unharmed")
        target, edges = self.target, self._edges()
        wounds = margin // RAISE or int(is_shaken(target) and not has_edge(edges, "Hardy"))
        if not wounds:
            return Harm("unharmed" if isinstance(target, Vehicle) else "shaken")
        has_a_joker = any(line.kind == "joker" for line in self.attack.modifiers)
        only_one = isinstance(target, Unit) or (has_edge(edges, "Unstoppable") and not has_a_joker)
        return Harm("wounded", 1 if only_one else wounds)

    def lessened_by(self, margin: int) -> Literal["Hardy", "Unstoppable"] | None:
        """The target's edge, if the harm would be worse without it."""
        if self.harm(margin) == self._replace(errata=0).harm(margin):
            return None
        return "Hardy" if margin < RAISE else "Unstoppable"

    def consequences(self, total: int, first: int | None = None) -> list[Event]:
        """`first` is the entry of the damage, if this is its reroll."""
        target, margin, events = self.target, total - self.against, list[Event]()
        outcome, wounds = self.harm(margin)
        if wounds and isinstance(target, Unit):
            events.append(wound(target, wounds))
        elif wounds:
            is_a_burst = self.errata >= ADDITIONS_FROM and len(self.attack.results) > 1
            burst = {"burst": self.attack.entry, "for_shaken": margin < RAISE} if is_a_burst else {}
            taken = wound(target, wounds)
            events += [*self._resilience(), taken.model_copy(update={"roll": first, **burst})]
        if outcome != "unharmed" and isinstance(target, Character):
            # Even one who is Shaken already: they stay so if the earlier hit is struck.
            events.append(ConditionsChanged(target=target.id, gained=("shaken",)))
        return events

    def _resilience(self) -> list[Event]:
        """For a sheet that got the edge before Wardiary applied it."""
        due = resilience_of(self._edges())
        if due and isinstance(self.target, Character) and not self.target.resilience:
            return [HardinessSet(target=self.target.id, hardiness={"resilience": due})]
        return []
