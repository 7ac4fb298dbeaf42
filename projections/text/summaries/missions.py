"""Clauses about the steps of a narrative mission, and the awards that come of it."""

from domain.base.inputs import EXTRAS
from domain.missions.briefings import BriefingWritten, HeroWithdrawn, MissionBriefed
from domain.missions.cards import turn_order
from domain.missions.casualties import CasualtiesTaken
from domain.missions.conclusions import MissionAborted, MissionConcluded, Resupplied, Verdict
from domain.missions.turns import CardsAssigned, CardsDealt, DeedDone
from domain.roster.awards import MedalAwarded, OccasionNamed, Promoted, RankSet
from projections.base.translator import Sentence
from projections.base.wording import title_by_id
from projections.text.summaries.telling import Telling, says, tells

_ENDINGS: dict[Verdict | None, Sentence] = {
    "success": Sentence("The mission “{title}” ends in success"),
    "partial": Sentence("The mission “{title}” ends in a narrow success"),
    "failure": Sentence("The mission “{title}” ends in failure"),
    None: Sentence("The mission “{title}” ends with no verdict"),
}

says(HeroWithdrawn, "{name} is withdrawn from the mission ({reason})")
says(DeedDone, "it is a deed that earns a promotion or a medal")
says(Resupplied, "the party is resupplied")
says(MissionAborted, "The mission “{title}” is called off ({reason})")
says(
    MedalAwarded,
    "{name} is awarded the {medal} for the deed of #{deed}",
    "{name} is awarded the {medal} ({citation})",
    "{name} is awarded the {medal}",
)
says(
    Promoted,
    "{name} is promoted to {rank} for the deed of #{deed}",
    "{name} is promoted to {rank} ({citation})",
    "{name} is promoted to {rank}",
)
says(
    RankSet, "{name} is given the rank of {rank} ({citation})", "{name} is given the rank of {rank}"
)


@tells(BriefingWritten)
def _untold(event: BriefingWritten, telling: Telling) -> str:
    return ""  # Like a turn's story, it is shown whole beside the sentence.


@tells(OccasionNamed)
def _occasion(event: OccasionNamed, telling: Telling) -> str:
    return telling.say("it is for “{title}”", title=title_by_id(telling.r, event.occasion))


@tells(MissionBriefed)
def _briefed(event: MissionBriefed, telling: Telling) -> str:
    gaps = {"title": event.title, "heroes": telling.names(event.heroes)}
    if extras := sum(escort.count for escort in event.extras):
        return telling.count(
            "The mission “{title}” is given to {heroes}, with {n} Extra",
            "The mission “{title}” is given to {heroes}, with {n} Extras",
            extras,
            **gaps,
        )
    return telling.say("The mission “{title}” is given to {heroes}", **gaps)


@tells(CardsDealt)
def _dealt(event: CardsDealt, telling: Telling) -> str:
    cards = telling.series(map(telling.card, event.cards))
    return telling.count(
        "One card is dealt: {cards}", "{n} cards are dealt: {cards}", len(event.cards), cards=cards
    )


@tells(CardsAssigned)
def _assigned(event: CardsAssigned, telling: Telling) -> str:
    hands = telling.series(
        telling.say("the Extras take the {card}", card=telling.card(card))
        if holder == EXTRAS
        else telling.say(
            "{name} takes the {card}", name=telling.name(holder), card=telling.card(card)
        )
        for holder, card in sorted(event.hands.items(), key=lambda hand: turn_order(hand[1]))
    )
    if event.discards:
        discards = telling.series(map(telling.card, event.discards))
        return telling.say(
            "The cards are handed out: {hands}, leaving the {discards}",
            hands=hands,
            discards=discards,
        )
    return telling.say("The cards are handed out: {hands}", hands=hands)


@tells(CasualtiesTaken)
def _casualties(event: CasualtiesTaken, telling: Telling) -> str:
    card = telling.card(event.card)
    if not event.casualties:
        return telling.say("The Extras come through the {card} without a loss", card=card)
    return telling.count(
        "The {card} costs the Extras one casualty out of {went}",
        "The {card} costs the Extras {n} casualties out of {went}",
        len(event.casualties),
        card=card,
        went=event.went,
    )


@tells(MissionConcluded)
def _concluded(event: MissionConcluded, telling: Telling) -> str:
    ending = _ENDINGS[event.verdict](telling.translator, title=event.title)
    if event.overruled and event.reason:
        return telling.say(
            "{ending}, on the GM's word ({reason})",
            ending=ending,
            reason=telling.quote(event.reason),
        )
    return ending
