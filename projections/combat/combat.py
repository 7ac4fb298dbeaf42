"""The rounds and attacks of an engagement."""

from collections.abc import Iterator

from typing_extensions import TypedDict

from domain.combat.attacks import AttackMade
from domain.combat.damage import DamageRolled, DamageThrown
from domain.combat.rounds import RoundDealt
from domain.engine.revisions import Version
from domain.model.play import Effect, Outcome
from domain.model.values import Hand
from projections.base.reading import Reading, picked, unstruck
from projections.base.translator import Translator
from projections.base.wording import as_read
from projections.indexes.index import bearing
from projections.log.outcomes import outcomes
from projections.text.order import Place, order_of
from projections.text.summaries import summary


class RoundInFight(TypedDict):
    entry: int
    round: int
    order: list[Place]
    holding: list[str]
    """Those who were still holding at the deal, and so got no card."""


class DamageInFight(TypedDict):
    entry: int
    target: str
    total: int
    against: int
    outcome: Effect
    wounds: int
    summary: str


class AttackInFight(TypedDict):
    """`total`, `outcome` and `hits` are those that count, after any rerolls."""

    entry: int
    character: str
    target: str
    weapon: str
    total: int
    against: int
    outcome: Outcome
    hits: int
    rerolls: list[int]
    damage: list[DamageInFight]
    summary: str
    caught: list[str]
    """The others in its blast."""


def _standing(r: Reading, first: int, last: int, *kinds: str) -> Iterator[Version]:
    numbers = (n for kind in kinds for n in bearing(r, ("kind", kind), after=first, last=last))
    return (as_read(r, entry) for entry in picked(r, unstruck(r, numbers)).values())


def rounds(r: Reading, first: int, last: int) -> list[RoundInFight]:
    """Those after entry `first` and up to `last`. Newcomers are in the round that they joined."""
    found: list[RoundInFight] = []
    hands: tuple[Hand, ...] = ()
    for number, _, (lead, *_), _ in _standing(r, first, last, "round"):
        if type(lead) is RoundDealt and lead.beside and found:
            found[-1]["order"] = order_of(hands := hands + lead.hands)
        elif type(lead) is RoundDealt:
            hands = lead.hands
            order, holding = order_of(hands), list(lead.holding)
            found.append({"entry": number, "round": lead.round, "order": order, "holding": holding})
    return found


def attacks(r: Reading, first: int, last: int, translator: Translator) -> list[AttackInFight]:
    versions = list(_standing(r, first, last, "attack", "reroll", "damage"))
    tried, found = outcomes(versions), dict[int, AttackInFight]()
    for number, _, events, _ in versions:
        lead = events[0]
        if type(lead) is AttackMade:
            shots = tried[number].throw.shots
            found[number] = {
                "entry": number,
                "character": lead.character,
                "target": lead.target,
                "weapon": lead.weapon.name,
                "total": shots[0].total,
                "against": lead.against,
                "outcome": shots[0].outcome,
                "hits": sum(shot.hits for shot in shots) * (1 + len(lead.caught)),
                "rerolls": list(tried[number].rerolls),
                "damage": [],
                "caught": list(lead.caught),
                "summary": summary(r, events, translator),
            }
        elif type(lead) is DamageRolled and (attack := found.get(lead.of)):
            counts = tried[number].counts.events
            best = counts[0]
            assert isinstance(best, DamageThrown)
            attack["damage"].append(
                {
                    "entry": number,
                    "target": best.target,
                    "total": best.total,
                    "against": best.against,
                    "outcome": best.outcome,
                    "wounds": best.wounds,
                    "summary": summary(r, counts, translator),
                }
            )
    return list(found.values())
