"""Clauses about trait rolls: turns, rerolls, soaks, healing and repair; and loose dice."""

from domain.engine.stories import StoryTold
from domain.model.play import Outcome, Purpose
from domain.rerolls.of_traits import TraitRerolled
from domain.rolls.expressions import DiceRolled
from domain.rolls.judging import TARGET_NUMBER, Result
from domain.rolls.notation import as_stored
from domain.rolls.soaks import Steadied, WoundsSoaked
from domain.rolls.trait_rolls import TraitRolled
from domain.rolls.turn_conditions import ConditionsWaning
from projections.base.translator import Sentence
from projections.text.summaries.telling import Telling, befalls, tells

_PLAIN: dict[Outcome, Sentence] = {
    "critical_failure": Sentence("{name} critically fails {trait} (two ones)"),
    "failure": Sentence("{name} fails {trait} ({score})"),
    "success": Sentence("{name} succeeds at {trait} ({score})"),
    "raise": Sentence("{name} gets a raise at {trait} ({score})"),
}
_ON_A_CARD: dict[Outcome, Sentence] = {
    "critical_failure": Sentence("{name} critically fails {trait} on the {card} (two ones)"),
    "failure": Sentence("{name} fails {trait} on the {card} ({score})"),
    "success": Sentence("{name} succeeds at {trait} on the {card} ({score})"),
    "raise": Sentence("{name} gets a raise at {trait} on the {card} ({score})"),
}
_FOR_A_PURPOSE: dict[Purpose, Sentence] = {
    "soak": Sentence("{name} spends a benny to soak ({outcome}, {score})"),
    "healing": Sentence("{name} treats {patient} ({outcome}, {score})"),
    "repair": Sentence("{name} works on {vehicle} ({outcome}, {score})"),
    "natural_healing": Sentence("{name} rolls {trait} to heal ({outcome}, {score})"),
    "incapacitation": Sentence("{name} rolls {trait} to stay alive ({outcome}, {score})"),
    "recovery": Sentence("{name} rolls {trait} to recover ({outcome}, {score})"),
    "stun": Sentence("{name} rolls {trait} to recover ({outcome}, {score})"),
    "bleeding": Sentence("{name} rolls {trait} against bleeding out ({outcome}, {score})"),
}
_REROLLS = {  # By whether it was free, and whether it counts.
    (False, True): Sentence("{name} spends a benny to reroll {trait} ({outcome}, {score})"),
    (False, False): Sentence(
        "{name} spends a benny to reroll {trait} and does no better ({outcome}, {score})"
    ),
    (True, True): Sentence("{name} gets a free reroll of {trait} ({outcome}, {score})"),
    (True, False): Sentence(
        "{name} gets a free reroll of {trait} and does no better ({outcome}, {score})"
    ),
}


def _score(event: TraitRolled | TraitRerolled, telling: Telling) -> str:
    if event.against is None:
        target = TARGET_NUMBER if event.target_number is None else event.target_number
        return telling.say("{total} against {target}", total=event.total, target=target)
    return telling.say(
        "{total} against the opponent's {target}", total=event.total, target=event.against
    )


def _gaps(event: TraitRolled | TraitRerolled, telling: Telling) -> dict[str, str]:
    return {
        "name": telling.name(event.character),
        "trait": telling.trait(event.trait),
        "outcome": telling.word(event.outcome),
        "score": _score(event, telling),
    }


@tells(TraitRolled)
def _rolled(event: TraitRolled, telling: Telling) -> str:
    gaps = _gaps(event, telling)
    if event.card:
        return _ON_A_CARD[event.outcome](telling.translator, card=telling.card(event.card), **gaps)
    if event.purpose == "soak" and event.target:
        return telling.say(
            "{name} spends a benny to soak for {vehicle} with {trait} ({outcome}, {score})",
            vehicle=telling.name(event.target),
            **gaps,
        )
    if sentence := _FOR_A_PURPOSE.get(event.purpose):
        target = event.target and telling.name(event.target)
        return sentence(telling.translator, patient=target, vehicle=target, **gaps)
    return _PLAIN[event.outcome](telling.translator, **gaps)


@tells(TraitRerolled)
def _rerolled(event: TraitRerolled, telling: Telling) -> str:
    return _REROLLS[event.free, event.counts](telling.translator, **_gaps(event, telling))


@tells(Steadied)
def _steadied(event: Steadied, telling: Telling) -> str:
    if not event.whole:
        return ""
    return telling.say("{name} is no longer Shaken", name=telling.name(event.target))


@tells(WoundsSoaked)
def _soaked(event: WoundsSoaked, telling: Telling) -> str:
    name = telling.name(event.target)
    return telling.count(
        "{name} shrugs off {n} wound", "{name} shrugs off {n} wounds", event.wounds, name=name
    )


@befalls(WoundsSoaked)
def _own_soak(event: WoundsSoaked, telling: Telling) -> str:
    if not event.wounds:
        return telling.say("takes the whole hit")
    told = telling.count("shrugs off a wound", "shrugs off {n} wounds", event.wounds)
    if event.spares:
        return telling.say("{soak}, so #{number} is no wound", soak=told, number=event.spares)
    return told


@tells(ConditionsWaning)
def _waning(event: ConditionsWaning, telling: Telling) -> str:
    return ""


@tells(DiceRolled)
def _thrown(event: DiceRolled, telling: Telling) -> str:
    dice, label = as_stored(event.expression)
    if label:
        dice = telling.say("{dice} for “{label}”", dice=dice, label=telling.quote(label))
    result = str(event.total)
    if event.outcome:
        result = telling.series(
            telling.say("{total} ({outcome})", total=total, outcome=telling.word(outcome))
            for outcome, total in event.several() or [Result(event.outcome, event.total)]
        )
    gaps = {"dice": dice, "result": result}
    if event.character:
        name = telling.name(event.character)
        return telling.say("{name} rolls {dice} and gets {result}", name=name, **gaps)
    return telling.say("A roll of {dice} comes to {result}", **gaps)


@tells(StoryTold)
def _untold(event: StoryTold, telling: Telling) -> str:
    return ""  # It is shown whole beside the sentence.
