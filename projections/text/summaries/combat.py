"""Clauses about combat: rounds, attacks, damage and shaking it off."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from domain.combat.attacks import AttackMade, Fired
from domain.combat.damage import DamageRolled, DamageThrown, HitForgone
from domain.combat.fighters import in_order
from domain.combat.passes import TurnPassed
from domain.combat.recovery import ShakenOff
from domain.combat.rounds import RoundDealt
from domain.model.play import Outcome
from domain.model.values import Weapon
from domain.model.weapons import UNARMED
from domain.rerolls.of_attacks import AttackRerolled
from domain.rerolls.of_damage import DamageRerolled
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

says(HitForgone, "{name} lets a hit of #{of} go, with no damage")
says(ShakenOff, "{name} spends a benny and is no longer Shaken", alone=True)


@tells(TurnPassed)
def _passed(event: TurnPassed, telling: Telling) -> str:
    name = telling.name(event.character)
    if event.hold:
        return telling.say("{name} holds, to act later", name=name)
    return telling.say("{name} lets the turn pass", name=name)


@tells(RoundDealt, alone=True)
def _round(event: RoundDealt, telling: Telling) -> str:
    hands = (
        telling.say("{name} {card}", name=telling.name(h.fighter), card=telling.card(h.card))
        for h in in_order(event.hands)
    )
    order = _first_few(hands, len(event.hands), telling)
    told = telling.say("Round {round}: {hands}", round=event.round, hands=order)
    if event.beside:
        told = telling.say("Round {round} is joined by {hands}", round=event.round, hands=order)
    if event.holding:
        names = _first_few(map(telling.name, event.holding), len(event.holding), telling)
        told = telling.say("{round}; still holding: {names}", round=told, names=names)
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
    told = telling.say(
        "{name} attacks {target} with {weapon} ({score})",
        name=telling.name(event.character),
        target=telling.name(event.target),
        weapon=weapon_name(event.weapon, telling),
        score=_score(event, telling),
    )
    if not event.caught:
        return told
    caught = Counter(map(telling.name, event.caught))
    names = (
        telling.say("{name} ×{times}", name=name, times=times) if times > 1 else name
        for name, times in caught.items()
    )
    others = _first_few(names, len(caught), telling)
    return telling.say(
        "{attack}, with a blast that also reaches {names}", attack=told, names=others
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


def _harm(event: DamageThrown, telling: Telling) -> str:
    state, is_bare = telling.r.state, len(telling.events) == 1 and event.outcome != "unharmed"
    if is_bare and (event.target in state.characters or event.target in state.vehicles):
        return telling.say("{name} is hit", name=telling.name(event.target))  # A reroll follows.
    if not event.lessened_by:
        return _harm_done(event, telling)
    edge = telling.term(event.lessened_by)
    return telling.say(
        "{harm}, and no worse, thanks to {edge}", harm=_harm_done(event, telling), edge=edge
    )


def _harm_done(event: DamageThrown, telling: Telling) -> str:
    name, kinds = telling.name(event.target), set(map(type, telling.events))
    if event.outcome == "unharmed":
        return telling.say("{name} is unharmed", name=name)
    if nobody := [each for each in telling.events if type(each) is ExtrasMoved and each.fell == 0]:
        return telling.clause(nobody[0])
    if ExtrasMoved in kinds or (event.wounds and WoundsTaken not in kinds):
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


@tells(DamageRerolled, alone=True)
def _damage_again(event: DamageRerolled, telling: Telling) -> str:
    name = telling.name(event.character)
    if event.free:
        told = telling.say("{name} gets a free reroll of the damage", name=name)
    else:
        told = telling.say("{name} spends a benny to reroll the damage", name=name)
    if not event.counts:
        return telling.say("{reroll} and does no better ({total})", reroll=told, total=event.total)
    return telling.say(
        "{reroll} ({total} against {against}); {harm}",
        reroll=told,
        total=event.total,
        against=event.against,
        harm=_harm(event, telling),
    )


@owes(DamageRolled)
@owes(DamageRerolled)
def _control_roll(event: DamageThrown, telling: Telling) -> str:
    if not event.control_roll or event.is_outdone():
        return ""
    return telling.say(
        "The GM calls for a control roll for {name}.", name=telling.name(event.target)
    )
