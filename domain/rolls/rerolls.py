"""A benny buys a hero's latest roll again."""

from collections.abc import Iterable

from domain.base.inputs import Corrections, Narrated, Throwing
from domain.base.refusals import Conflict
from domain.engine.context import Table, cannot_act, order
from domain.engine.events import Event, Rolled
from domain.model.state import Attempt, Character, OpenRoll, Outcome, Purpose, State
from domain.model.values import TOO_LATE, Modifier, Reason
from domain.rolls.trait_rolls import (
    STAKES,
    Result,
    Stake,
    TraitRolled,
    hero_dice,
    hero_shapes,
    result_of,
)
from domain.roster.tracks import BenniesChanged, restore_vitals, spend


class TraitRerolled(Rolled):
    of: int  # The first roll's entry.
    character: str
    trait: str
    purpose: Purpose = "trait"
    target: str | None = None
    mission: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    against: int | None = None
    total: int
    outcome: Outcome
    best_total: int  # The result that counted until now.
    best_outcome: Outcome
    counts: bool
    final: bool = False

    def touches(self) -> Iterable[str | None]:
        return (self.character, self.target)

    def stakes(self) -> Iterable[str | None]:
        return (f"#{self.of}", *(() if self.purpose == "trait" else self.touches()))

    def idle(self, state: State, entry: int) -> Iterable[str]:
        blows = {id: state.wounded(id).blow for id in self.touches() if id and self.counts}
        return [id for id, blow in blows.items() if blow.by == self.of and blow.at != entry]

    def evolve(self, state: State, entry: int) -> None:
        if self.counts:
            attempt, stake = state.rolls[self.character].attempt, STAKES[self.purpose]
            state.rolls[self.character] = OpenRoll(attempt, self.outcome, self.total, self.final)
            stake.take_back(state, attempt, entry)
            stake.note(state, attempt, self.outcome)

    def mark(self, how: str) -> str:
        return self.outcome

    def obstacle(self, state: State) -> Reason | None:
        latest = _in_time(state, self.character)
        return None if latest and latest.attempt.entry == self.of else TOO_LATE

    def exposed(self, unsettled: dict[str, int]) -> bool:
        return any(unsettled.get(id, 0) >= self.of for id in (f"#{self.of}", *self.touches()) if id)

    def stale(self, state: State) -> bool:
        attempt, outcome, total, _ = state.rolls[self.character]
        now = (attempt.trait, attempt.modifiers, attempt.against, outcome, total)
        return now != (self.trait, self.modifiers, self.against, self.best_outcome, self.best_total)

    def doubt(self, state: State) -> Reason | None:
        latest = state.rolls[self.character]
        if not _able(state.characters[self.character], latest.attempt):
            return Reason("cannot_act", self.character)
        return Reason("critical_stands", self.character) if _binding(state, latest) else None

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        return _throw_again(table, table.state.rolls[self.character], corrections)


class Wounding(Stake):
    """A roll whose consequences are on wound tracks."""

    def take_back(self, state: State, attempt: Attempt, entry: int) -> None:
        for id in filter(None, (attempt.character, attempt.target)):
            sheet = state.wounded(id)
            blow = sheet.blow
            if blow.by == attempt.entry:
                at = blow.at if sheet.wounds == blow.before else entry
                if blow.mended:
                    injuries = (*blow.mended, *state.characters[id].injuries)
                    state.change(id, injuries=tuple(sorted(injuries, key=lambda i: i.entry)))
                blow = blow._replace(at=at, hit=0, undone=(blow.at, sheet.wounds), mended=())
                state.change(id, wounds=blow.before, blow=blow)
                if blow.vitals:
                    restore_vitals(state, id)


def _in_time(state: State, hero: str) -> OpenRoll | None:
    """The hero's latest roll, unless something else has since changed the wounds at stake."""
    latest = state.rolls.get(hero)
    if latest is None or latest.final:
        return None
    roll = latest.attempt.entry
    blows = (state.wounded(id).blow for id in (hero, latest.attempt.target) if id)
    return None if any(blow.at > roll and blow.by != roll for blow in blows) else latest


def _binding(state: State, latest: OpenRoll) -> bool:
    return state.edition == "adventure" and latest.outcome == "critical_failure"


def _able(hero: Character, attempt: Attempt) -> bool:
    """A hero who is down may still reroll what put or keeps them there."""
    if hero.can_act or attempt.purpose == "incapacitation":
        return True
    if attempt.purpose == "natural_healing":
        return not hero.fate
    return hero.blow.by == attempt.entry and hero.up_before_blow


def open_to_reroll(state: State, hero: Character) -> int | None:
    """The entry that a benny could buy again now."""
    latest = _in_time(state, hero.id)
    if latest and _able(hero, latest.attempt) and not _binding(state, latest):
        return latest.attempt.entry
    return None


def _throw_again(table: Table, latest: OpenRoll, command: Throwing) -> list[Event]:
    state, attempt, best = table.state, latest.attempt, Result(latest.outcome, latest.total)
    cup = table.cup(command, hero_shapes(attempt.sides, attempt.purpose))
    result = result_of(state.edition, attempt, *hero_dice(state.characters[attempt.character], cup))
    critical = result.outcome == "critical_failure"
    final = critical and state.edition == "adventure"
    counts = final or (not critical and result.beats(best))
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
    )
    return [rerolled, BenniesChanged(target=attempt.character, by=-1), *consequences]


class Reroll(Narrated):
    pass


@order("reroll", "player")
def reroll(table: Table, command: Reroll, number: int) -> list[Event]:
    rolled = table.standing(number).events[0]
    if not isinstance(rolled, TraitRolled | TraitRerolled):
        raise Conflict(
            "not-rerollable",
            "Entry #{number} is no trait roll. A benny buys only a hero's latest trait roll again.",
            number=number,
        )
    hero = table.hero(rolled.character)
    table.actor.require_hero(hero)
    first = rolled.of if isinstance(rolled, TraitRerolled) else number
    latest = table.state.rolls.get(hero.id)
    if latest and latest.attempt.entry == first and _binding(table.state, latest):
        raise Conflict("critical-stands", "In the adventure edition a critical failure stands.")
    latest = _in_time(table.state, hero.id)
    if latest is None or latest.attempt.entry != first:
        raise Conflict(
            "too-late",
            "It is too late to reroll #{number}: play has moved on. The GM can still replay it.",
            number=number,
        )
    if not _able(hero, latest.attempt):
        raise cannot_act(hero)
    spend(hero, "bennies")
    table.follow(first, "roll", table.version(first).mark("roll"))
    return _throw_again(table, latest, command)
