"""Clauses about the steps of a narrative mission, and the awards that come of it."""

from domain.base.inputs import EXTRAS
from domain.missions.briefings import HeroWithdrawn, MissionBriefed
from domain.missions.cards import turn_order
from domain.missions.casualties import CasualtiesTaken
from domain.missions.conclusions import MissionAborted, MissionConcluded, Resupplied
from domain.missions.turns import CardsAssigned, CardsDealt, DeedDone
from domain.roster.awards import MedalAwarded, Promoted, RankSet
from projections.summaries.scene import Scene, brief, tells


@tells(MissionBriefed)
def _briefed(event: MissionBriefed, scene: Scene) -> str:
    gaps = {"title": event.title, "heroes": scene.names(event.heroes)}
    if extras := sum(escort.count for escort in event.extras):
        return scene.count(
            "The mission “{title}” is given to {heroes}, with {n} Extra",
            "The mission “{title}” is given to {heroes}, with {n} Extras",
            extras,
            **gaps,
        )
    return scene.say("The mission “{title}” is given to {heroes}", **gaps)


@tells(HeroWithdrawn)
def _withdrawn(event: HeroWithdrawn, scene: Scene) -> str:
    return scene.say(
        "{name} is withdrawn from the mission ({reason})",
        name=scene.name(event.character),
        reason=brief(event.reason),
    )


@tells(CardsDealt)
def _dealt(event: CardsDealt, scene: Scene) -> str:
    cards = scene.series(map(scene.card, event.cards))
    return scene.count(
        "One card is dealt: {cards}", "{n} cards are dealt: {cards}", len(event.cards), cards=cards
    )


@tells(CardsAssigned)
def _assigned(event: CardsAssigned, scene: Scene) -> str:
    hands = scene.series(
        scene.say("the Extras take the {card}", card=scene.card(card))
        if holder == EXTRAS
        else scene.say("{name} takes the {card}", name=scene.name(holder), card=scene.card(card))
        for holder, card in sorted(event.hands.items(), key=lambda hand: turn_order(hand[1]))
    )
    if event.discards:
        discards = scene.series(map(scene.card, event.discards))
        return scene.say(
            "The cards are handed out: {hands}, leaving the {discards}",
            hands=hands,
            discards=discards,
        )
    return scene.say("The cards are handed out: {hands}", hands=hands)


@tells(DeedDone)
def _deed(event: DeedDone, scene: Scene) -> str:
    return scene.say("it is a deed that earns a promotion or a medal")


@tells(CasualtiesTaken)
def _casualties(event: CasualtiesTaken, scene: Scene) -> str:
    card = scene.card(event.card)
    if not event.casualties:
        return scene.say("The Extras come through the {card} without a loss", card=card)
    return scene.count(
        "The {card} costs the Extras one casualty out of {went}",
        "The {card} costs the Extras {n} casualties out of {went}",
        len(event.casualties),
        card=card,
        went=event.went,
    )


@tells(MissionConcluded)
def _concluded(event: MissionConcluded, scene: Scene) -> str:
    match event.verdict:
        case "success":
            ending = scene.say("The mission “{title}” ends in success", title=event.title)
        case "partial":
            ending = scene.say("The mission “{title}” ends in a narrow success", title=event.title)
        case "failure":
            ending = scene.say("The mission “{title}” ends in failure", title=event.title)
        case None:
            ending = scene.say("The mission “{title}” ends with no verdict", title=event.title)
    if event.overruled and event.reason:
        return scene.say(
            "{ending}, on the GM's word ({reason})", ending=ending, reason=brief(event.reason)
        )
    return ending


@tells(Resupplied)
def _resupplied(event: Resupplied, scene: Scene) -> str:
    return scene.say("the party is resupplied")


@tells(MissionAborted)
def _aborted(event: MissionAborted, scene: Scene) -> str:
    return scene.say(
        "The mission “{title}” is called off ({reason})",
        title=event.title,
        reason=brief(event.reason),
    )


@tells(MedalAwarded)
def _decorated(event: MedalAwarded, scene: Scene) -> str:
    gaps = {"name": scene.name(event.character), "medal": scene.term(event.medal)}
    if event.deed:
        return scene.say(
            "{name} is awarded the {medal} for the deed of #{deed}", deed=event.deed, **gaps
        )
    citation = brief(event.citation or "")
    return scene.say("{name} is awarded the {medal} ({citation})", citation=citation, **gaps)


@tells(Promoted)
def _promoted(event: Promoted, scene: Scene) -> str:
    gaps = {"name": scene.name(event.character), "rank": scene.term(event.rank)}
    if event.deed:
        return scene.say(
            "{name} is promoted to {rank} for the deed of #{deed}", deed=event.deed, **gaps
        )
    citation = brief(event.citation or "")
    return scene.say("{name} is promoted to {rank} ({citation})", citation=citation, **gaps)


@tells(RankSet)
def _ranked(event: RankSet, scene: Scene) -> str:
    return scene.say(
        "{name} is given the rank of {rank} ({citation})",
        name=scene.name(event.character),
        rank=scene.term(event.rank),
        citation=brief(event.citation or ""),
    )
