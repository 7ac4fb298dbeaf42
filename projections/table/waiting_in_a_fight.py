"""Which of a fight's offers play waits for: the next turn, then what the last blows left open."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from domain.combat.fighters import yet_to_act
from domain.model.sheets import Character
from domain.offers import Offers
from projections.base.reading import Reading

FRESH = 3  # For so many entries a roll or a hit has only just happened.


class FightStep(NamedTuple):
    kind: Literal["round", "action", "damage", "soak", "incapacitation", "bleeding"]
    fighter: str | None
    entry: int


def steps_of_the_fight(r: Reading, offered: Offers) -> Iterator[FightStep]:
    """The steps that the fight waits for, out of the GM's offers."""
    state, round = r.state, r.state.round
    if not (round or state.attacks):
        return
    cards = yet_to_act(state)
    if round:
        to_act = (sheet.id for card in cards for sheet in card.left)
        yield from (
            FightStep("action", id, round.entry) for id in to_act if offered.get("pass", id)
        )
    for offer in offered.all("damage"):
        yield FightStep("damage", offer.character, offer.entry or 0)
    for hero in state.characters.values():
        if hit := soak_awaited(r, offered, hero):
            yield FightStep("soak", hero.id, hit)
        elif hit := fall_awaited(r, offered, hero):
            yield FightStep("incapacitation", None, hit)
        if round and offered.get("bleeding", hero.id):
            yield FightStep("bleeding", hero.id, round.entry)
    if round and not cards:
        yield FightStep("round", None, round.entry)


def own_soak(offered: Offers, hero: str) -> int | None:
    """The first hit on the hero that they can soak. An Ace may have one on a vehicle besides."""
    return next((offer.entry for offer in offered.all("soak", hero) if not offer.targets), None)


def soak_awaited(r: Reading, offered: Offers, hero: Character) -> int | None:
    """The hit whose soak play waits for.

    A hero who has rolled or attacked since has taken the hit, unless that was to soak another.
    An enemy's lapses with the round.
    """
    state, hit = r.state, own_soak(offered, hero.id)
    if not hit or (hero.side == "enemy" and state.round and hit < state.round.entry):
        return None
    since = [attack.entry for attack in state.attacks.get(hero.id, ())]
    if (roll := state.rolls.get(hero.id)) and roll.attempt.purpose != "soak":
        since.append(roll.attempt.entry)
    taken = hero.can_act and max(since, default=0) > hit
    return None if taken else _hit_of_the_fight(r, hero)


def fall_is_due(offered: Offers, hero: Character) -> bool:
    """Whether the incapacitation roll is still to be made. An Extra is simply out."""
    return hero.wild_card and bool(offered.get("incapacitation", hero.id))


def fall_awaited(r: Reading, offered: Offers, hero: Character) -> int | None:
    """The hit whose incapacitation roll play waits for."""
    return _hit_of_the_fight(r, hero) if fall_is_due(offered, hero) else None


def _hit_of_the_fight(r: Reading, hero: Character) -> int | None:
    state, hit = r.state, hero.blow.hit
    began = state.engagement.born if state.engagement else 0
    left_behind = hero.side == "enemy" and not state.engagement and hit <= r.head - FRESH
    if hit <= began or left_behind:
        return None
    return hit if state.round or r.entry(hit).header["kind"] == "damage" else None
