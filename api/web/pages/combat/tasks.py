"""A fight's offers as one viewer's tasks, and those of them that are a single tap."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from api.web.page import PageContext
from api.web.pages.combat.targets import Targets
from api.web.pages.task import Task
from domain.combat.damage import may_spread
from domain.combat.fighters import holders, is_shaken, is_stunned, yet_to_act
from domain.model.play import JOKERS, Attack
from domain.model.sheets import Character, Sheet
from domain.offers import Step
from domain.offers.combat import hits_of_the_fight
from projections.base.translator import Sentence
from projections.log.log import LogEntry
from projections.table.waiting_in_a_fight import (
    FRESH,
    fall_awaited,
    fall_is_due,
    own_soak,
    soak_awaited,
)

MOST_OF_A_KIND = 4  # The rest are found under each fighter.

_AGAIN, _AT_WILL = Sentence("Another attack: {name}"), Sentence("Act now: {name}")


class Reaction(NamedTuple):
    """A step that needs no turn and no form, such as what a benny buys."""

    step: Step
    fighter: Sheet
    entry: int | None = None
    vehicle: str | None = None  # The one that an Ace soaks for.


class FightTasks:
    """`recent` is the latest entries, newest first."""

    def __init__(self, p: PageContext, targets: Targets, recent: Sequence[LogEntry]) -> None:
        self._p, self._state, self._offers, self._targets = p, p.state, p.offers, targets
        self._words, self._round = p.translator, p.state.round
        self._standing = [entry for entry in recent if entry["status"] != "struck"]
        self._fresh = self._standing[:FRESH]

    @cached_property
    def _played(self) -> list[Sheet]:
        p = self._p
        return [s for s in p.state.sheets().values() if p.plays(s.id) and s.id not in p.beaten]

    @cached_property
    def _heroes(self) -> list[Character]:
        return [sheet for sheet in self._played if isinstance(sheet, Character)]

    @cached_property
    def _hits(self) -> list[Attack]:
        """Those of this fight that wait for their damage, newest first."""
        return hits_of_the_fight(self._state)[::-1]

    @cached_property
    def under_fire(self) -> set[str]:
        """Those whom this round's damage is about to fall on."""
        live = filter(self._targets.of_next_hit, self._hits)
        due = (hit for hit in live if self._lately(hit.entry, all_round=True))
        return {hit.target_of(blow) for hit in due for blow in hit.hits_left}

    def loses_the_soak(self, hero: Character) -> bool:
        """Whether the damage that is on its way to them is of another attack."""
        others = (hit for hit in self._hits if hit.entry != hero.blow.burst)
        aimed = {hit.target_of(blow) for hit in others for blow in hit.hits_left}
        return hero.id in self.under_fire & aimed

    @property
    def still_to_act(self) -> list[str]:
        return [self._p.name(sheet.id) for card in yet_to_act(self._state) for sheet in card.left]

    def urgent(self) -> Iterator[Task]:
        """A soak that the next damage would take away, the rolls of the fallen, and damage."""
        heroes = self._heroes
        yield from (self._soak(h) for h in heroes if h.id in self.under_fire and self._soaks(h))
        yield from [*filter(None, map(self._fall_that_is_due, heroes))][:MOST_OF_A_KIND]
        if self._round:
            yield from (self._bleed(h) for h in heroes if self._offers.get("bleeding", h.id))
        own = [hit for hit in self._hits if self._offers.get("forgo", entry=hit.entry)]
        yield from map(self._damage, own[:MOST_OF_A_KIND])

    def turns(self) -> Iterator[Task]:
        """Whose turn it is, the soaks that play waits for, the next round, and further attacks."""
        up = self._up() if self._round else self._attacking_with_no_round()
        yield from (self._action(sheet) for sheet in up[:MOST_OF_A_KIND])
        for hero in self._heroes:
            if hero.id not in self.under_fire and soak_awaited(self._p.r, self._offers, hero):
                yield self._soak(hero)
        if self._round and self._offers.get("round") and not yet_to_act(self._state):
            yield Task("round", None, self._words.say("The next round"))
        for sheet in [each for each in self._at_liberty() if each not in up][:MOST_OF_A_KIND]:
            attacks = self._state.attacks.get(sheet.id)
            again = self._round and attacks and attacks[-1].entry > self._round.entry
            label = _AGAIN if again and sheet not in holders(self._state) else _AT_WILL
            yield self._action(sheet, label(self._words, name=self._p.name(sheet.id)))

    def of(self, sheet: Sheet) -> Iterator[Task]:
        """All that the viewer may do with one fighter, in turn or not."""
        get, say = self._offers.get, self._words.say
        if isinstance(sheet, Character):
            if get("incapacitation", sheet.id, force=True):
                yield self._fall(sheet)
            if get("bleeding", sheet.id):
                yield self._bleed(sheet)
        own = (hit for hit in self._hits if hit.character == sheet.id)
        yield from (self._damage(hit) for hit in own if get("forgo", entry=hit.entry))
        if get("recovery", sheet.id, force=True):
            yield self._action(sheet, say("Recover"))
        elif get("attack", sheet.id, force=True):
            yield self._action(sheet, say("Attack"))
        elif get("pass", sheet.id, force=True):
            yield self._action(sheet, say("End the turn"))
        if self._targets.patients(sheet):
            yield Task("heal", sheet.id, say("Heal someone"), sheet)

    def reactions_of(self, sheet: Sheet) -> list[Reaction]:
        steps: tuple[Step, ...] = ("soak", "reroll", "free_reroll", "shake_off", "sit_out")
        offered = (offer for step in steps for offer in self._offers.all(step, sheet.id))
        return [Reaction(offer.step, sheet, offer.entry, *offer.targets) for offer in offered]

    def reactions(self) -> list[Reaction]:
        """A player has all of their heroes'. The GM has the whole field, so only the freshest."""
        found = (each for sheet in self._played for each in self.reactions_of(sheet))
        return sorted(filter(self._is_worth_a_tap, found), key=lambda each: each.step != "soak")

    def _is_worth_a_tap(self, reaction: Reaction) -> bool:
        step, sheet, entry, _ = reaction
        if step in ("reroll", "free_reroll") and self._recovered(sheet, entry):
            return False
        if not self._p.actor.is_gm:
            return True
        if step == "free_reroll" and self._offers.get("reroll", sheet.id):
            return False
        if step == "soak" and isinstance(sheet, Character):
            awaited = sheet.side == "enemy" and soak_awaited(self._p.r, self._offers, sheet)
            return bool(awaited or sheet.id in self.under_fire or self._lately(entry))
        return entry == self._last_rolled

    @cached_property
    def _last_rolled(self) -> int:
        """The roll that was made or thrown again last, if that has only just happened."""
        passed_over = None if self._state.edition == "adventure" else "damage"
        rolls = (e for e in self._fresh if "roll" in e and e["kind"] != passed_over)
        return next(
            ((e["kind"] == "reroll" and e["events"][0]["of"]) or e["number"] for e in rolls), 0
        )

    def _recovered(self, sheet: Sheet, entry: int | None) -> bool:
        """A better roll would be no better."""
        roll = self._state.rolls.get(sheet.id)
        if roll is None or roll.attempt.entry != entry:
            return False
        purpose = roll.attempt.purpose
        return (purpose == "recovery" and not is_shaken(sheet)) or (
            purpose == "stun" and not is_stunned(sheet)
        )

    def _lately(self, number: int | None, *, all_round: bool = False) -> bool:
        """Whether the entry, or a reroll or damage of it, is among the latest."""
        if number and all_round and self._round and number > self._round.entry:
            return True
        fresh = ((e["number"], e["events"][0].get("of")) for e in self._fresh)
        return bool(number) and any(number in each for each in fresh)

    def _up(self) -> list[Sheet]:
        """The viewer's fighters whose turn it is, or may be if they like. A driver's comes last."""
        ready = [sheet for sheet in self._played if self._offers.get("pass", sheet.id)]
        if self._p.actor.is_gm:
            due = [card.card for card in yet_to_act(self._state)][:1]
            ready = [sheet for sheet in ready if self._state.card_of(sheet.id) in due]
        crewed = {vehicle.id for sheet in ready if (vehicle := self._targets.aboard(sheet))}
        return sorted((sheet for sheet in ready if sheet.id not in crewed), key=self._drives)

    def _drives(self, sheet: Sheet) -> bool:
        vehicle = self._targets.aboard(sheet)
        return bool(vehicle and vehicle.crew[sheet.id] == "driver")

    def _attacking_with_no_round(self) -> list[Sheet]:
        """Those who have attacked in this engagement and can again, the latest first."""
        fight, attacks = self._state.engagement, self._state.attacks
        last = {s.id: attacks[s.id][-1].entry for s in self._played if attacks.get(s.id)}
        ids = (id for id in last if fight and last[id] > fight.born and self._may_fight(id))
        return [self._state.sheet(id) for id in sorted(ids, key=last.__getitem__, reverse=True)]

    def _at_liberty(self) -> list[Sheet]:
        """Others who need no forcing: whoever acted last, a Joker, or anyone with no round."""
        able = [sheet for sheet in self._played if self._may_fight(sheet.id)]
        if not self._round:
            armed = [sheet for sheet in able if sheet.weapons or is_shaken(sheet)]
            return armed if self._state.engagement and not self._p.actor.is_gm else []
        following = [each.card for each in yet_to_act(self._state) if each.card not in JOKERS][:1]
        near = {*JOKERS, *following, *map(self._state.card_of, self._round.acted[-1:])} - {None}
        since = (e for e in self._standing if e["number"] > self._round.entry)
        leads = (entry["events"][0] for entry in since if entry["kind"] == "pass")
        passed = {lead["character"] for lead in leads if not lead.get("hold")}
        able = [sheet for sheet in able if sheet.id not in passed]
        waiting = {*self._round.holding, self._round.acting}
        return [
            s
            for s in able
            if not self._p.actor.is_gm or s.id in waiting or self._state.card_of(s.id) in near
        ]

    def _may_fight(self, id: str) -> bool:
        return bool(self._offers.get("attack", id) or self._offers.get("recovery", id))

    def _soaks(self, hero: Character) -> int | None:
        return own_soak(self._offers, hero.id)

    def _action(self, sheet: Sheet, aside: str | None = None) -> Task:
        """With a label of its own it is set `aside`, for whoever asks for it."""
        name, vehicle = self._p.name(sheet.id), self._targets.aboard(sheet)
        label = (
            self._words.say(
                "To act: {name}, aboard {vehicle}", name=name, vehicle=self._p.name(vehicle.id)
            )
            if vehicle
            else self._words.say("To act: {name}", name=name)
        )
        return Task("action", sheet.id, aside or label, sheet, sheet.id, pressing=not aside)

    def _soak(self, hero: Character) -> Task:
        label = self._words.say("{name} may soak the hit", name=self._p.name(hero.id))
        return Task("soak", f"{hero.id}-{self._soaks(hero)}", label, hero, hero.id)

    def _damage(self, hit: Attack) -> Task:
        """A hit of an earlier round, or one on the dead, does not press."""
        label = self._words.say("Damage: {name}", name=self._p.name(hit.character))
        live = may_spread(hit) or self._targets.in_the_blast(hit) or self._targets.of_next_hit(hit)
        pressing = bool(live) and self._lately(hit.entry, all_round=True)
        return Task("damage", hit.entry, label, hit, hit.character, pressing)

    def _bleed(self, hero: Character) -> Task:
        label = self._words.say("{name} is bleeding out.", name=self._p.name(hero.id))
        return Task("bleed", hero.id, label, hero, hero.id)

    def _fall(self, hero: Character, *, pressing: bool = False) -> Task:
        label = self._words.say("Incapacitation: {name}", name=self._p.name(hero.id))
        return Task("fall", hero.id, label, hero, pressing=pressing)

    def _fall_that_is_due(self, hero: Character) -> Task | None:
        """A hero's is offered wherever they fell. It presses at once, unless they may yet soak."""
        awaited = fall_awaited(self._p.r, self._offers, hero)
        if not (awaited or (hero.side == "allied" and fall_is_due(self._offers, hero))):
            return None
        if awaited:
            urgent = hero.side == "allied" or self._lately(hero.blow.at)  # An enemy's can wait.
            soaking = soak_awaited(self._p.r, self._offers, hero)
            return self._fall(hero, pressing=urgent and not soaking)
        return self._fall(hero, pressing=self._lately(hero.blow.at) and not self._soaks(hero))
