"""What a fight waits for: first what the last blow left open, then whoever acts next."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from domain.combat.damage import awaiting_damage, pierced
from domain.combat.fighters import can_be_hit, out_of_turn, yet_to_act
from domain.combat.recovery import has_rolled, is_bleeding
from domain.model.state import Character, Round, State
from domain.rolls.soaks import open_to_soak
from projections.base.reading import Reading


class Step(NamedTuple):
    kind: Literal["round", "action", "damage", "soak", "incapacitation", "bleeding"]
    fighter: str | None
    entry: int


def steps_of_the_fight(r: Reading) -> Iterator[Step]:
    state = r.state
    if not (state.round or state.attacks):
        return
    for attack in awaiting_damage(state):
        target = state.find(attack.target)
        if target and can_be_hit(target) and pierced(target, attack.weapon) is not None:
            yield Step("damage", attack.character, attack.entry)
    for hero in state.characters.values():
        if hit := _fresh_hit(r, hero):
            if hero.bennies and open_to_soak(hero):
                yield Step("soak", hero.id, hit)
            elif hero.side == "allied" and hero.status == "incapacitated" and not hero.stayed_down:
                yield Step("incapacitation", None, hit)
    if state.round:
        yield from _of_the_round(state, state.round)


def _fresh_hit(r: Reading, hero: Character) -> int | None:
    """One of this fight. Whoever has rolled or attacked since has taken it as it was."""
    state, hit = r.state, hero.blow.hit
    if hero.fate or hit <= (state.engagement.born if state.engagement else 0):
        return None
    since = [attack.entry for attack in state.attacks.get(hero.id, ())]
    since += [roll.attempt.entry] if (roll := state.rolls.get(hero.id)) else []
    if hero.can_act and max(since, default=0) > hit:
        return None
    return hit if state.round or r.entry(hit).header["kind"] == "damage" else None


def _of_the_round(state: State, round: Round) -> Iterator[Step]:
    for hero in state.characters.values():
        if is_bleeding(hero) and not hero.fate and not has_rolled(state, hero, "bleeding"):
            yield Step("bleeding", hero.id, round.entry)
    hands = yet_to_act(state)
    for hand in hands:
        if not out_of_turn(state, state.sheet(hand.fighter)):
            sharing = () if hand.fighter in state.characters else state.party.values()
            heroes = [h.id for h in sharing if h.can_act and state.card_of(h.id) == hand.card]
            yield from (Step("action", id, round.entry) for id in (hand.fighter, *heroes))
    if not hands:
        yield Step("round", None, round.entry)
