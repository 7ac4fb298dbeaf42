"""Clauses about combat: rounds, attacks, damage and shaking it off."""

from collections.abc import Iterable
from itertools import islice

from domain.combat.attacks import AttackMade, Fired
from domain.combat.damage import DamageRolled, HitForgone
from domain.combat.fighters import in_order
from domain.combat.recovery import ShakenOff
from domain.combat.rounds import RoundDealt, TurnPassed
from domain.model.play import Outcome
from domain.model.values import Weapon
from domain.model.weapons import UNARMED
from domain.rerolls.of_attacks import AttackRerolled
from domain.roster.characters import ConditionsChanged
from domain.roster.tracks import BenniesChanged, ExtrasMoved, WoundsTaken
from projections.base.translator import Sentence
from projections.text.summaries.telling import Telling, owes, says, tells

_MOST_NAMED = 8
_ONE_SHOT: dict[Outcome, Sentence] = {
    "critical_failure": Sentence("a critical failure"),
    "failure": Sentence("a miss, {total} against {against}"),
    "success": Sentence("a hit, {total} against {against}"),
    "raise": Sentence("a hit with a raise, {total} against {against}"),
}
_OUTCOMES: dict[Outcome, Sentence] = _ONE_SHOT | {
    "failure": Sentence("a miss"),
    "success": Sentence("a hit"),
    "raise": Sentence("a hit with a raise"),
}
_PLAIN = Sentence("{name} deals {total} damage against Toughness {against}; {harm}")
_PIERCING = Sentence(
    "{name} deals {total} damage against Toughness {against}, less {pierced} pierced; {harm}"
)

says(TurnPassed, "{name} lets the turn pass")
says(HitForgone, "{name} lets a hit of #{of} go, with no damage")
says(ShakenOff, "{name} spends a benny and is no longer Shaken", alone=True)


@tells(RoundDealt, alone=True)
def _round(event: RoundDealt, telling: Telling) -> str:
    hands = (
        telling.say("{name} {card}", name=telling.name(h.fighter), card=telling.card(h.card))
        for h in in_order(event.hands)
    )
    order = _first_few(hands, len(event.hands), telling)
    told = telling.say("Round {round}: {hands}", round=event.round, hands=order)
    if not (lucky := [each.target for each in telling.events if type(each) is BenniesChanged]):
        return told
    if not event.errata:
        return telling.say("{round}; the Joker gives every hero a benny", round=told)
    names = _first_few(map(telling.name, lucky), len(lucky), telling)
    return telling.say("{round}; the Joker gives a benny to {names}", round=told, names=names)


def _first_few(items: Iterable[str], total: int, telling: Telling) -> str:
    named = list(islice(items, _MOST_NAMED))
    if total > _MOST_NAMED:
        named[-1] = telling.count("{n} other", "{n} others", total - _MOST_NAMED + 1)
    return telling.series(named)


def weapon_name(weapon: Weapon, telling: Telling) -> str:
    return telling.say("bare hands") if weapon == UNARMED else weapon.name


def _score(event: Fired, telling: Telling) -> str:
    if len(event.results) == 1 or event.outcome == "critical_failure":
        sentence = (_ONE_SHOT if telling.with_arithmetic else _OUTCOMES)[event.outcome]
        return sentence(telling.translator, total=event.total, against=event.against)
    hits, shots = sum(shot.hits for shot in event.results), len(event.results)
    if not telling.with_arithmetic:
        return telling.say("hits: {hits} of {shots}", hits=hits, shots=shots)
    return telling.say(
        "hits: {hits} of {shots}, with {totals} against {against}",
        hits=hits,
        shots=shots,
        totals=telling.series(str(shot.total) for shot in event.results),
        against=event.against,
    )


@tells(AttackMade)
def _attack(event: AttackMade, telling: Telling) -> str:
    return telling.say(
        "{name} attacks {target} with {weapon} ({score})",
        name=telling.name(event.character),
        target=telling.name(event.target),
        weapon=weapon_name(event.weapon, telling),
        score=_score(event, telling),
    )


_REROLLS = {  # By whether it was free, and whether it counts.
    (False, True): Sentence("{name} spends a benny to reroll the attack on {target} ({score})"),
    (False, False): Sentence(
        "{name} spends a benny to reroll the attack on {target} and does no better ({score})"
    ),
    (True, True): Sentence("{name} gets a free reroll of the attack on {target} ({score})"),
    (True, False): Sentence(
        "{name} gets a free reroll of the attack on {target} and does no better ({score})"
    ),
}


@tells(AttackRerolled, alone=True)
def _rerolled(event: AttackRerolled, telling: Telling) -> str:
    return _REROLLS[event.free, event.counts](
        telling.translator,
        name=telling.name(event.character),
        target=telling.name(event.target),
        score=_score(event, telling),
    )


def _harm(event: DamageRolled, telling: Telling) -> str:
    name, kinds = telling.name(event.target), set(map(type, telling.events))
    if event.outcome == "unharmed":
        return telling.say("{name} is unharmed", name=name)
    if nobody := [each for each in telling.events if type(each) is ExtrasMoved and each.fell == 0]:
        return telling.clause(nobody[0])
    if ExtrasMoved in kinds:
        return telling.say("{name} loses an Extra, wounded", name=name)
    if event.wounds:
        if ConditionsChanged in kinds:
            return telling.count(
                "{name} is Shaken and takes a wound",
                "{name} is Shaken and takes {n} wounds",
                event.wounds,
                name=name,
            )
        return telling.clause(next(e for e in telling.events if type(e) is WoundsTaken))
    if ConditionsChanged in kinds:
        return telling.say("{name} is Shaken", name=name)
    return telling.say("{name} is shaken, but loses no one", name=name)


@tells(DamageRolled, alone=True)
def _damage(event: DamageRolled, telling: Telling) -> str:
    if not telling.with_arithmetic:
        return _harm(event, telling)
    return (_PIERCING if event.pierced else _PLAIN)(
        telling.translator,
        name=telling.name(event.character),
        total=event.total,
        against=event.against + event.pierced,
        pierced=event.pierced,
        harm=_harm(event, telling),
    )


@owes(DamageRolled)
def _control_roll(event: DamageRolled, telling: Telling) -> str:
    if not event.control_roll:
        return ""
    return telling.say(
        "The GM calls for a control roll for {name}.", name=telling.name(event.target)
    )
