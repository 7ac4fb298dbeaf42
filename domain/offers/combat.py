"""The steps of a fight: rounds, turns, damage, and the rolls of the Shaken and the fallen."""

from collections.abc import Iterator

from domain.combat.damage import awaiting_damage, may_spread, pierced
from domain.combat.fighters import (
    can_be_hit,
    has_a_turn,
    holders,
    is_shaken,
    is_stunned,
    out_of_turn,
    yet_to_act,
)
from domain.combat.passes import require_can_hold
from domain.combat.recovery import has_rolled, is_bleeding, recovery_due
from domain.combat.rounds import MOST_FIGHTERS, going_on_holding, newcomers, still_fighting
from domain.model.access import Actor
from domain.model.limits import require_room_for_injury
from domain.model.play import Attack
from domain.model.sheets import Character, Sheet, Vehicle, can_fight
from domain.model.state import State
from domain.offers.checks import has_a_benny, passes, played
from domain.offers.offer import Offer


def next_round(state: State, viewer: Actor) -> Iterator[Offer]:
    """The next round can be dealt to the fighters of this one, without naming them."""
    if viewer.is_gm and 0 < len(still_fighting(state)) <= MOST_FIGHTERS:
        yield Offer("round")


def deal_in(state: State, viewer: Actor) -> Iterator[Offer]:
    """A round can be dealt to any who are able to fight, by naming them."""
    if viewer.is_gm and state.engagement and state.rulebook.uses("combat"):
        holding = going_on_holding(state)
        able = (id for id, s in state.sheets().items() if can_fight(s) and s not in holding)
        yield Offer("deal_in", targets=tuple(able))


def attack(state: State, viewer: Actor) -> Iterator[Offer]:
    """A fighter who is Shaken or out of turn needs force. A vehicle's crew attack for it."""
    sheets = [*state.sheets().values()] if state.rulebook.uses("combat") else []
    targets = tuple(sheet.id for sheet in sheets if can_be_hit(sheet))
    for fighter in filter(viewer.acts_for, sheets):
        if can_fight(fighter) and not isinstance(fighter, Vehicle):
            barred = is_shaken(fighter) or is_stunned(fighter) or bool(out_of_turn(state, fighter))
            yield Offer("attack", fighter.id, targets=targets, needs_force=barred)


def pass_turn(state: State, viewer: Actor) -> Iterator[Offer]:
    waiting = yet_to_act(state)
    for fighter in filter(viewer.acts_for, state.sheets().values()):
        if has_a_turn(waiting, fighter):
            yield Offer("pass", fighter.id, needs_force=bool(out_of_turn(state, fighter)))


def hold(state: State, viewer: Actor) -> Iterator[Offer]:
    for offer in pass_turn(state, viewer):
        if passes(require_can_hold, state.sheet(offer.character or "")):
            yield offer._replace(step="hold")


def release(state: State, viewer: Actor) -> Iterator[Offer]:
    """One who is holding lets that go, with a pass."""
    return (Offer("release", sheet.id) for sheet in holders(state) if viewer.acts_for(sheet))


def reinforcement(state: State, viewer: Actor) -> Iterator[Offer]:
    """Newcomers are dealt into the round that has begun."""
    if viewer.is_gm and state.rulebook.uses("combat") and (sheets := newcomers(state)):
        yield Offer("newcomers", targets=tuple(sheet.id for sheet in sheets))


def hits_of_the_fight(state: State) -> list[Attack]:
    """The attacks of this fight that have damage left to roll, oldest first."""
    began = state.engagement.born if state.engagement else 0
    return [each for each in awaiting_damage(state) if each.entry > began]


def _own_hits(state: State, viewer: Actor) -> Iterator[Attack]:
    return (hit for hit in hits_of_the_fight(state) if viewer.acts_for(state.sheet(hit.character)))


def takes_damage(target: Sheet, hit: Attack) -> bool:
    return can_be_hit(target) and pierced(target, hit.weapon) is not None


def damage(state: State, viewer: Actor) -> Iterator[Offer]:
    """An attack's next hit falls on the target that it was aimed at."""
    for hit in _own_hits(state, viewer):
        if takes_damage(state.sheet(hit.next_target), hit):
            yield Offer("damage", hit.character, hit.entry, targets=(hit.next_target,))


def spread(state: State, viewer: Actor) -> Iterator[Offer]:
    """An attack's next hit falls on any target: a burst's for a player, and any hit for the GM."""
    sheets = state.sheets().values()
    for hit in _own_hits(state, viewer):
        if viewer.is_gm or may_spread(hit):
            targets = tuple(sheet.id for sheet in sheets if takes_damage(sheet, hit))
            yield Offer("spread", hit.character, hit.entry, targets=targets)


def forgo(state: State, viewer: Actor) -> Iterator[Offer]:
    """An attack's next hit is let go, with no damage."""
    return (Offer("forgo", hit.character, hit.entry) for hit in _own_hits(state, viewer))


def _shaken(state: State, viewer: Actor) -> Iterator[Character]:
    return (hero for hero in played(state, viewer) if hero.can_act and is_shaken(hero))


def recovery(state: State, viewer: Actor) -> Iterator[Offer]:
    """The Shaken roll Spirit and the Stunned Vigor, once a round. Out of turn that needs force."""
    for hero in played(state, viewer):
        due = hero.can_act and recovery_due(hero)
        if due and not has_rolled(state, hero, due[1]):
            barred = bool(out_of_turn(state, hero))
            yield Offer("recovery", hero.id, options=due[:1], needs_force=barred)


def shake_off(state: State, viewer: Actor) -> Iterator[Offer]:
    """A Shaken character spends a benny to recover, at any time."""
    return (Offer("shake_off", hero.id) for hero in _shaken(state, viewer) if has_a_benny(hero))


def incapacitation(state: State, viewer: Actor) -> Iterator[Offer]:
    """The GM rolls for a character who is down. A second roll for one fall needs force."""
    for hero in state.characters.values() if viewer.is_gm else ():
        if hero.status == "incapacitated" and passes(require_room_for_injury, hero):
            yield Offer("incapacitation", hero.id, needs_force=hero.stayed_down)


def bleeding(state: State, viewer: Actor) -> Iterator[Offer]:
    """A bleeding character rolls once a round, from the round after their incapacitation roll."""
    for hero in played(state, viewer):
        if is_bleeding(hero) and not has_rolled(state, hero, "bleeding"):
            roll = state.rolls.get(hero.id)
            fell = roll.attempt.entry if roll and roll.attempt.purpose == "incapacitation" else 0
            if not state.round or fell < state.round.entry:
                yield Offer("bleeding", hero.id)
