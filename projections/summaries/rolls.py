"""Clauses about trait rolls: turns, rerolls, soaks, healing and repair."""

from domain.rolls.rerolls import TraitRerolled
from domain.rolls.soaks import WoundsSoaked
from domain.rolls.trait_rolls import TARGET_NUMBER, TraitRolled
from projections.summaries.scene import Scene, befalls, tells


def _score(event: TraitRolled | TraitRerolled, scene: Scene) -> str:
    if event.against is None:
        return scene.say("{total} against {target}", total=event.total, target=TARGET_NUMBER)
    return scene.say(
        "{total} against the opponent's {target}", total=event.total, target=event.against
    )


@tells(TraitRolled)
def _rolled(event: TraitRolled, scene: Scene) -> str:
    gaps = {
        "name": scene.name(event.character),
        "trait": scene.trait(event.trait),
        "score": _score(event, scene),
    }
    if event.card:
        return _turn(event, scene, gaps | {"card": scene.card(event.card)})
    if event.purpose == "trait":
        return _plain(event, scene, gaps)
    gaps["outcome"] = scene.term(event.outcome.replace("_", " "))
    match event.purpose:
        case "soak":
            return scene.say("{name} spends a benny to soak ({outcome}, {score})", **gaps)
        case "healing":
            patient = scene.name(event.target)
            return scene.say(
                "{name} treats {patient} ({outcome}, {score})", patient=patient, **gaps
            )
        case "repair":
            vehicle = scene.name(event.target)
            return scene.say(
                "{name} works on {vehicle} ({outcome}, {score})", vehicle=vehicle, **gaps
            )
        case "natural_healing":
            return scene.say("{name} rolls {trait} to heal ({outcome}, {score})", **gaps)
        case _:
            return scene.say("{name} rolls {trait} to stay alive ({outcome}, {score})", **gaps)


def _turn(event: TraitRolled, scene: Scene, gaps: dict[str, str]) -> str:
    match event.outcome:
        case "critical_failure":
            return scene.say("{name} critically fails {trait} on the {card} (two ones)", **gaps)
        case "failure":
            return scene.say("{name} fails {trait} on the {card} ({score})", **gaps)
        case "success":
            return scene.say("{name} succeeds at {trait} on the {card} ({score})", **gaps)
        case "raise":
            return scene.say("{name} gets a raise at {trait} on the {card} ({score})", **gaps)


def _plain(event: TraitRolled, scene: Scene, gaps: dict[str, str]) -> str:
    match event.outcome:
        case "critical_failure":
            return scene.say("{name} critically fails {trait} (two ones)", **gaps)
        case "failure":
            return scene.say("{name} fails {trait} ({score})", **gaps)
        case "success":
            return scene.say("{name} succeeds at {trait} ({score})", **gaps)
        case "raise":
            return scene.say("{name} gets a raise at {trait} ({score})", **gaps)


@tells(TraitRerolled)
def _rerolled(event: TraitRerolled, scene: Scene) -> str:
    gaps = {
        "name": scene.name(event.character),
        "trait": scene.trait(event.trait),
        "outcome": scene.term(event.outcome.replace("_", " ")),
        "score": _score(event, scene),
    }
    if event.counts:
        return scene.say("{name} spends a benny to reroll {trait} ({outcome}, {score})", **gaps)
    return scene.say(
        "{name} spends a benny to reroll {trait} and does no better ({outcome}, {score})", **gaps
    )


@tells(WoundsSoaked)
def _soaked(event: WoundsSoaked, scene: Scene) -> str:
    name = scene.name(event.target)
    return scene.count(
        "{name} shrugs off {n} wound", "{name} shrugs off {n} wounds", event.wounds, name=name
    )


@befalls(WoundsSoaked)
def _own_soak(event: WoundsSoaked, scene: Scene) -> str:
    if not event.wounds:
        return scene.say("takes the whole hit")
    return scene.count("shrugs off a wound", "shrugs off {n} wounds", event.wounds)
