"""The open missions' offers as one viewer's tasks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from api.web.page import PageContext
from api.web.pages.task import Task
from domain.missions import cards
from domain.offers import Offer
from projections.base.reading import is_struck
from projections.log.log import LogEntry
from projections.missions.mission_board import MissionBoard, traits_for

MOST_TURNS = 4  # In free order all are due at once. The rest are found under each hero.
DEED_PRESSES_FOR = 20  # Entries.
ENDING_TOLD_FOR = 12


class Turn(NamedTuple):
    mission: str
    hero: str
    card: str
    traits: Sequence[str]


def steps(p: PageContext, b: MissionBoard) -> Iterator[Task]:
    say, id, title = p.translator.say, b.history["id"], b.history["title"]
    if p.offers.get("deal", mission=id):
        yield Task("deal", id, say("Deal the cards: {title}", title=title), b)
    if senior := p.offers.get("assignment", mission=id):
        key = "-".join((id, *b.history["cards"]))  # A new deal is a new form.
        yield Task("assign", key, say("Hand out the cards"), b, senior.character, hint=title)
    casualties = p.offers.get("casualties", mission=id)
    yield from (turn(p, offer) for offer in p.offers.all("turn", mission=id)[:MOST_TURNS])
    if casualties:
        due = b.history["step"] == "casualties"
        yield Task("casualties", id, say("The Extras' card"), b, pressing=due)
    if p.offers.get("conclusion", mission=id):
        yield Task("conclude", id, say("Conclude: {title}", title=title), b)
    elif p.may("gm") and b.history["step"] == "turn" and not b.up_next:
        yield calling_off(p, b, say("Those who have yet to roll are down."))


def turn(p: PageContext, offer: Offer) -> Task:
    mission, hero = p.state.missions[offer.mission or ""], offer.character or ""
    card = mission.hands[hero]
    label = p.translator.say(
        "{name}'s turn: {theme}",
        name=p.name(hero),
        theme=p.translator.term(cards.theme(card))
        if cards.suit(card)
        else p.translator.say("Any theme"),
    )
    about = Turn(mission.id, hero, card, traits_for(p.r, mission.id, hero, card))
    return Task("turn", f"{mission.id}-{hero}", label, about, hero)


def calling_off(p: PageContext, b: MissionBoard, hint: str = "") -> Task:
    label = p.translator.say("Withdraw a hero, or abort: {title}", title=b.history["title"])
    return Task("call_off", b.history["id"], label, b, hint=hint)


def endings(p: PageContext, recent: Sequence[LogEntry]) -> Iterator[Task]:
    """What came of a recent turn is told after its roll, until a note answers it."""
    standing = [entry for entry in recent if entry["status"] != "struck"]
    untold = {entry["number"] for entry in standing}
    untold -= {entry["events"][0].get("because") for entry in standing if entry["kind"] == "note"}
    for mission in p.state.missions.values():
        for hero, taken in reversed(mission.turns.items()):
            if taken.entry in untold and p.plays(hero):
                label = p.translator.say("What came of it: {name}", name=p.name(hero))
                yield Task("came_of", taken.entry, label, taken.entry, hero)
                break


def how_they_ended(p: PageContext) -> dict[str, str]:
    """For a half-filled form, by the start of its address: how its mission has just ended."""
    latest = p.r.entries(p.r.head - ENDING_TOLD_FOR + 1, p.r.head)
    return {
        p.api("missions", lead.mission_id(), ""): p.entry(number)["summary"]
        for number, _, (lead, *_) in latest
        if lead.closes == "mission" and not is_struck(p.r, number)
    }


def deeds(p: PageContext) -> Iterator[Task]:
    for offer in p.offers.all("award"):
        entry, name = offer.entry or 0, p.name(offer.character or "")
        label = p.translator.say("{name} has earned a medal or a promotion", name=name)
        fresh = entry > p.head - DEED_PRESSES_FOR
        yield Task("deed", entry, label, entry, pressing=fresh, hint=p.entry(entry)["summary"])
