"""Clauses about trait rolls: turns, rerolls, soaks, healing and repair."""

from domain.rolls.rerolls import TraitRerolled
from domain.rolls.soaks import WoundsSoaked
from domain.rolls.trait_rolls import TARGET_NUMBER, TraitRolled
from projections.text.summaries.telling import Telling, befalls, tells


def _score(event: TraitRolled | TraitRerolled, telling: Telling) -> str:
    if event.against is None:
        return telling.say("{total} against {target}", total=event.total, target=TARGET_NUMBER)
    return telling.say(
        "{total} against the opponent's {target}", total=event.total, target=event.against
    )


@tells(TraitRolled)
def _rolled(event: TraitRolled, telling: Telling) -> str:
    gaps = {
        "name": telling.name(event.character),
        "trait": telling.trait(event.trait),
        "score": _score(event, telling),
    }
    if event.card:
        return _turn(event, telling, gaps | {"card": telling.card(event.card)})
    if event.purpose == "trait":
        return _plain(event, telling, gaps)
    gaps["outcome"] = telling.term(event.outcome.replace("_", " "))
    match event.purpose:
        case "soak":
            return telling.say("{name} spends a benny to soak ({outcome}, {score})", **gaps)
        case "healing":
            patient = telling.name(event.target)
            return telling.say(
                "{name} treats {patient} ({outcome}, {score})", patient=patient, **gaps
            )
        case "repair":
            vehicle = telling.name(event.target)
            return telling.say(
                "{name} works on {vehicle} ({outcome}, {score})", vehicle=vehicle, **gaps
            )
        case "natural_healing":
            return telling.say("{name} rolls {trait} to heal ({outcome}, {score})", **gaps)
        case _:
            return telling.say("{name} rolls {trait} to stay alive ({outcome}, {score})", **gaps)


def _turn(event: TraitRolled, telling: Telling, gaps: dict[str, str]) -> str:
    match event.outcome:
        case "critical_failure":
            return telling.say("{name} critically fails {trait} on the {card} (two ones)", **gaps)
        case "failure":
            return telling.say("{name} fails {trait} on the {card} ({score})", **gaps)
        case "success":
            return telling.say("{name} succeeds at {trait} on the {card} ({score})", **gaps)
        case "raise":
            return telling.say("{name} gets a raise at {trait} on the {card} ({score})", **gaps)


def _plain(event: TraitRolled, telling: Telling, gaps: dict[str, str]) -> str:
    match event.outcome:
        case "critical_failure":
            return telling.say("{name} critically fails {trait} (two ones)", **gaps)
        case "failure":
            return telling.say("{name} fails {trait} ({score})", **gaps)
        case "success":
            return telling.say("{name} succeeds at {trait} ({score})", **gaps)
        case "raise":
            return telling.say("{name} gets a raise at {trait} ({score})", **gaps)


@tells(TraitRerolled)
def _rerolled(event: TraitRerolled, telling: Telling) -> str:
    gaps = {
        "name": telling.name(event.character),
        "trait": telling.trait(event.trait),
        "outcome": telling.term(event.outcome.replace("_", " ")),
        "score": _score(event, telling),
    }
    if event.counts:
        return telling.say("{name} spends a benny to reroll {trait} ({outcome}, {score})", **gaps)
    return telling.say(
        "{name} spends a benny to reroll {trait} and does no better ({outcome}, {score})", **gaps
    )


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
    return telling.count("shrugs off a wound", "shrugs off {n} wounds", event.wounds)
