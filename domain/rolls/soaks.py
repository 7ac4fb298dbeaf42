"""A benny buys a Vigor roll against the latest hit."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Self

from pydantic import Field

from domain.base.inputs import Modifiers, Name, Narrated
from domain.base.refusals import Conflict
from domain.engine.context import Table, cannot_act, order
from domain.engine.dice import Cup
from domain.engine.events import Event
from domain.engine.scores import Score
from domain.model.conditions import held_as
from domain.model.play import Attempt
from domain.model.sheets import Blow, Character, Hit, Unit, Vehicle
from domain.model.state import State
from domain.model.tracks import get_up, track_on
from domain.model.traits import has_edge
from domain.model.values import TOO_LATE, Reason, own_modifiers, unless_set
from domain.model.weapons import driving_skill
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
    spares: int | None = unless_set(None)  # Only a record of a later hit that is then no wound.

    def at_stake(self) -> Iterable[str | None]:
        return (self.target,)

    def evolve(self, state: State, entry: int) -> None:
        sheet, cancelled = state.wounded(self.target), self.wounds + self.spare
        if not (hit := sheet.blow.hit_of(self.hit)):
            return
        blow = sheet.blow._replace(at=entry, by=self.roll or entry, soaked=True, earlier=())
        if self.hit == blow.hit:
            wounds = wounds_after(sheet, blow, cancelled)
        else:
            wounds, (*earlier, last) = _and_the_rest(sheet, hit, cancelled)
            blow = blow._replace(earlier=tuple(earlier), before=last.before, soaked=last.soaked)
        state.change(sheet.id, wounds=wounds, blow=blow)
        get_up(state, sheet.id)
        if self.hit == blow.hit and cancelled >= blow.size and "stable" in blow.vitals:
            restore_vitals(state, sheet.id)
        elif wounds > sheet.wounds:  # A reroll has spoiled the soak.
            unsettle(state, sheet.id)

    def recounted(self, state: State) -> Self:
        spares = _spared(state.wounded(self.target).blow, self.hit, self.wounds + self.spare)
        return self if spares == self.spares else self.model_copy(update={"spares": spares})

    def happenings(self) -> Iterable[str | None]:
        return ("soak",)

    def score(self) -> Score | None:
        cancelled = ((self.target, self.wounds + self.spare),)
        return Score(wounds=cancelled, spared=self.target if self.spares else None)


def _spared(blow: Blow, hit: int, cancelled: int) -> int | None:
    """The burst's next hit, if it is no wound once this soak has ended Shaken."""
    for soaked, following in pairwise(blow.hits):
        if soaked.entry == hit and cancelled >= soaked.size and following.for_shaken:
            return following.entry
    return None


def _and_the_rest(sheet: Character | Vehicle, hit: Hit, cancelled: int) -> tuple[int, list[Hit]]:
    """The wounds after an earlier hit of a burst is soaked, and the hits from that one on."""
    hold, spared = track_on(sheet, "wounds").hold, _spared(sheet.blow, hit.entry, cancelled)
    wounds, hits = (
        hold(hit.before + max(0, hit.size - cancelled) + hit.kept),
        [hit._replace(soaked=True)],
    )
    for later in (each for each in sheet.blow.hits if each.entry > hit.entry):
        hits.append(later._replace(before=wounds, soaked=later.entry == spared))
        wounds = hold(wounds + later.size * (later.entry != spared) + later.kept)
    return wounds, hits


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
            is_steady = hero.blow.size <= self.wounds and not _shaken_since(
                state, hero.id, self.hit
            )
            again = () if is_steady else self.lifted[:1]
            state.change(hero.id, conditions=kept + again)

    def happenings(self) -> Iterable[str | None]:
        return ("shaken",) if self.whole else ()


def _shaken_since(state: State, id: str, hit: int) -> bool:
    """By later damage that was no wound, as on one who is Hardy."""
    damages = (d for made in state.attacks.values() for attack in made for d in attack.damages)
    return any((d.target, d.outcome) == (id, "shaken") and d.entry > hit for d in damages)


def _cancels(result: Result | None) -> int:
    return 1 + (result.total - TARGET_NUMBER) // RAISE if result and result.succeeded else 0


def _soaked_for(state: State, roll: Attempt | Intent | TraitRolled) -> Character | Vehicle:
    """An Ace soaks for the vehicle that is the roll's target."""
    return state.wounded(roll.target or roll.character)


class Soaking(Stake):
    corrections = frozenset({"dice", "modifiers"})

    def wounds_felt(self, hero: Character, intent: Intent) -> int:
        return hero.wounds if intent.target else (hero.blow.hit_of(intent.hit) or hero.blow).before

    def bonus_kind(self, intent: Intent) -> str | None:
        return None if intent.target else "soak"

    def heeds(self, state: State, sheet: Character | Unit) -> tuple[str, ...]:
        return super().heeds(state, sheet) + held_as(sheet.conditions, "shaken")

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        sheet, cancelled = _soaked_for(state, attempt), _cancels(result)
        size = (sheet.blow.hit_of(attempt.hit) or sheet.blow).size
        soaked = WoundsSoaked(
            target=sheet.id,
            hit=attempt.hit or 0,
            wounds=min(cancelled, size),
            spare=max(0, cancelled - size),
            roll=attempt.entry if replaced else None,
        ).recounted(state)
        events = [soaked] if replaced else [BenniesChanged(target=attempt.character, by=-1), soaked]
        if (shaken := held_as(attempt.heeds, "shaken")) and not attempt.target:
            steadied = Steadied(
                target=soaked.target,
                hit=soaked.hit,
                wounds=cancelled,
                before=_cancels(replaced),
                lifted=shaken,
                # A later hit of the burst has made them Shaken again.
                whole=cancelled >= size
                and not any(h.entry == soaked.hit for h in sheet.blow.earlier)
                and not _shaken_since(state, sheet.id, soaked.hit),
            )
            return [*events, steadied]
        return [*events]

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        blow = _soaked_for(state, rolled).blow
        if (hit := blow.hit_of(rolled.hit)) and not hit.soaked:
            return None
        overtaken = blow.at > (rolled.hit or 0) and blow.by != rolled.hit
        return TOO_LATE if overtaken else Reason("hit_gone")

    def doubt(self, state: State, rolled: TraitRolled) -> Reason | None:
        hero = state.characters[rolled.character]
        able = hero.is_up_with(self.wounds_felt(hero, rolled.intent()))
        return None if able else Reason("cannot_act", hero.id)

    def might_fall(self, rolled: TraitRolled, unsettled: dict[str, int]) -> bool:
        return unsettled.get(rolled.target or rolled.character, 0) >= (rolled.hit or 0)


STAKES["soak"] = Soaking()


def ace_of(state: State, vehicle: Vehicle) -> Character | None:
    """The driver who can soak for it."""
    seated = (state.characters[id] for id, seat in vehicle.crew.items() if seat == "driver")
    return next((hero for hero in seated if hero.can_act and has_edge(hero.edges, "Ace")), None)


def _is_up_for(sheet: Character | Vehicle, hit: Hit) -> bool:
    if isinstance(sheet, Character):
        return sheet.is_up_with(hit.before)
    return not sheet.destroyed and hit.before < sheet.wrecked_at


def open_to_soak(state: State, sheet: Character | Vehicle) -> list[int]:
    """The entries whose hits a benny could soak now, in their order."""
    hits = (hit for hit in sheet.blow.hits if not hit.soaked and _is_up_for(sheet, hit))
    return [hit.entry for hit in hits if not is_late(state, hit.entry, sheet.blow.occasion)]


class Soak(Narrated):
    modifiers: Modifiers = Field(default_factory=list)
    target: Name | None = None
    """The vehicle that its Ace soaks for, if the entry wounded a hero too."""


def _wounded_in(state: State, events: Sequence[Event], wanted: str | None) -> str | None:
    """A reroll may have replaced the hit of a roll, or given it one."""
    named = [e.target for e in events if isinstance(e, WoundsTaken)]
    if throw := events[0].throw():
        is_own = isinstance(events[0], TraitThrown)
        named += filter(None, (events[0].who() if is_own else None, throw.target))
        named = named[:-1] if is_own and throw.target in state.characters else named
    heroes = [id for id in named if id in state.characters]
    driven = [id for id in named if id in state.vehicles and ace_of(state, state.vehicles[id])]
    return next((id for id in (*heroes, *driven) if wanted in (None, id)), None)


@order("soak", "player")
def soak(table: Table, command: Soak, number: int) -> list[Event]:
    state, events = table.state, table.standing(number).events
    wanted = command.target and (state.called(command.target) or table.sheet(command.target)).id
    entry, id = events[0].rethrows() or number, _wounded_in(state, events, wanted)
    sheet = state.wounded(id) if id else None
    hero = ace_of(state, sheet) if isinstance(sheet, Vehicle) else sheet
    if hero:
        table.actor.require_hero(hero)
    hit = sheet and sheet.blow.hit_of(entry)
    if not (sheet and hero) or (not hit and sheet.blow.at <= number):
        raise Conflict(
            "nothing-to-soak",
            "Entry #{number} wounded no hero: there is nothing to soak.",
            number=number,
        )
    if not hit or hit.soaked:
        raise Conflict(
            "too-late",
            "The hit of #{number} cannot be soaked now: only the latest can, or those of one "
            "burst in their order, once, until the wounds change.",
            number=number,
        )
    if not _is_up_for(sheet, hit):
        raise cannot_act(hero) if sheet is hero else _past_saving(sheet.name)
    if is_late(state, entry, sheet.blow.occasion):
        table.manners(moment_passed(entry))
    spend(hero, "bennies")
    table.follow(entry, "hit")
    intent = Intent(hero.id, "vigor", "soak", own_modifiers(command.modifiers), hit=entry)
    if sheet is not hero:
        intent = intent._replace(trait=driving_skill(hero), target=sheet.id)
    return throw(table, intent, command)


def _past_saving(name: str) -> Conflict:
    return Conflict("cannot-act", "{name} is out of the fight, and cannot act.", name=name)
