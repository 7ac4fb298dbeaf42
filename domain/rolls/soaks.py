"""A benny buys a Vigor roll against the latest hit."""

from collections.abc import Iterable

from pydantic import Field

from domain.base.inputs import Modifiers, Narrated
from domain.base.refusals import Conflict
from domain.engine.context import Table, cannot_act, order
from domain.engine.dice import Cup
from domain.engine.events import Event
from domain.engine.scores import Score
from domain.model.conditions import held_as
from domain.model.play import Attempt
from domain.model.sheets import Character
from domain.model.state import State
from domain.model.tracks import get_up
from domain.model.values import TOO_LATE, Reason, own_modifiers
from domain.rolls.judging import RAISE, TARGET_NUMBER, Result
from domain.rolls.lateness import is_late, moment_passed
from domain.rolls.trait_rolls import STAKES, Intent, Stake, TraitRolled, TraitThrown, throw
from domain.roster.tracks import (
    BenniesChanged,
    Targeted,
    WoundsTaken,
    restore_vitals,
    spend,
    unsettle,
    wounds_after,
)


class WoundsSoaked(Targeted):
    """Names the hit and how much of it is cancelled; what is left is worked out in the fold."""

    hit: int
    wounds: int
    spare: int = 0  # What the roll had left over, which counts if a ruling makes the hit worse.
    roll: int | None = None

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        hero = state.characters[self.target]
        if hero.blow.hit == self.hit:
            blow = hero.blow._replace(at=entry, by=self.roll or entry, soaked=True)
            cancelled = self.wounds + self.spare
            state.change(hero.id, wounds=wounds_after(hero, blow, cancelled), blow=blow)
            get_up(state, hero.id)
            if cancelled >= blow.size and "stable" in blow.vitals:
                restore_vitals(state, hero.id)
            elif state.characters[hero.id].wounds > hero.wounds:  # A reroll has spoiled the soak.
                unsettle(state, hero.id)

    def happenings(self) -> Iterable[str | None]:
        return ("soak",)

    def score(self) -> Score | None:
        return Score(wounds=((self.target, self.wounds + self.spare),))


class Steadied(Targeted):
    """A Shaken hero's soak, which ends that if it cancels the whole hit, at whatever size."""

    hit: int
    wounds: int  # All that the roll could cancel...
    before: int = 0  # ...and that the roll which it replaces could.
    lifted: tuple[str, ...]
    whole: bool = False  # Only a record of what came of it then.

    def evolve(self, state: State, entry: int) -> None:
        hero = state.characters[self.target]
        kept = tuple(name for name in hero.conditions if name not in self.lifted)
        if hero.blow.hit == self.hit and hero.blow.size <= max(self.wounds, self.before):
            again = () if hero.blow.size <= self.wounds else self.lifted[:1]
            state.change(hero.id, conditions=kept + again)

    def happenings(self) -> Iterable[str | None]:
        return ("shaken",) if self.whole else ()


def _cancels(result: Result | None) -> int:
    return 1 + (result.total - TARGET_NUMBER) // RAISE if result and result.succeeded else 0


class Soaking(Stake):
    corrections = frozenset({"dice", "modifiers"})

    def wounds_felt(self, hero: Character) -> int:
        return hero.blow.before

    def heeds(self, hero: Character) -> tuple[str, ...]:
        return super().heeds(hero) + held_as(hero.conditions, "shaken")

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        cancelled, size = _cancels(result), state.characters[attempt.character].blow.size
        soaked = WoundsSoaked(
            target=attempt.character,
            hit=attempt.hit or 0,
            wounds=min(cancelled, size),
            spare=max(0, cancelled - size),
            roll=attempt.entry if replaced else None,
        )
        events = [soaked] if replaced else [BenniesChanged(target=soaked.target, by=-1), soaked]
        if shaken := held_as(attempt.heeds, "shaken"):
            steadied = Steadied(
                target=soaked.target,
                hit=soaked.hit,
                wounds=cancelled,
                before=_cancels(replaced),
                lifted=shaken,
                whole=cancelled >= size,
            )
            return [*events, steadied]
        return [*events]

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        blow = state.characters[rolled.character].blow
        if blow.hit == rolled.hit and not blow.soaked:
            return None
        overtaken = blow.at > (rolled.hit or 0) and blow.by != rolled.hit
        return TOO_LATE if overtaken else Reason("hit_gone")

    def doubt(self, state: State, rolled: TraitRolled) -> Reason | None:
        hero = state.characters[rolled.character]
        return None if hero.up_before_blow else Reason("cannot_act", hero.id)

    def might_fall(self, rolled: TraitRolled, unsettled: dict[str, int]) -> bool:
        return unsettled.get(rolled.character, 0) >= (rolled.hit or 0)


STAKES["soak"] = Soaking()


def open_to_soak(state: State, hero: Character) -> int | None:
    """The entry whose hit a benny could soak now."""
    blow = hero.blow
    if not blow.hit or blow.soaked or not hero.up_before_blow:
        return None
    return None if is_late(state, blow.hit, blow.occasion) else blow.hit


class Soak(Narrated):
    modifiers: Modifiers = Field(default_factory=list)


@order("soak", "player")
def soak(table: Table, command: Soak, number: int) -> list[Event]:
    events = table.standing(number).events
    lead = events[0]
    hit = lead.rethrows() or number
    # A reroll may have replaced the hit of a roll, or given it one.
    named = [e.target for e in events if isinstance(e, WoundsTaken)]
    named += [lead.character] if isinstance(lead, TraitThrown) else []
    hero = next((table.hero(id) for id in named if id in table.state.characters), None)
    if hero:
        table.actor.require_hero(hero)
    if hero is None or (hero.blow.hit != hit and hero.blow.at <= number):
        raise Conflict(
            "nothing-to-soak",
            "Entry #{number} wounded no hero: there is nothing to soak.",
            number=number,
        )
    if hero.blow.hit != hit or hero.blow.soaked:
        raise Conflict(
            "too-late",
            "The hit of #{number} cannot be soaked now: only the latest can, once, until the "
            "hero's wounds change.",
            number=number,
        )
    if not hero.up_before_blow:
        raise cannot_act(hero)
    if is_late(table.state, hit, hero.blow.occasion):
        table.manners(moment_passed(hit))
    spend(hero, "bennies")
    table.follow(hit, "hit")
    intent = Intent(hero.id, "vigor", "soak", own_modifiers(command.modifiers), hit=hit)
    return throw(table, intent, command)
