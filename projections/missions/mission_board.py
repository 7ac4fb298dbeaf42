"""A mission as cards on the table: who holds each, their chances, and what has come of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from domain.base.inputs import EXTRAS
from domain.missions import cards
from domain.missions.conclusions import Verdict, verdict_of, wrecks_among
from domain.missions.turns import cards_due, holders, up_next
from domain.model.traits import ATTRIBUTES
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.dice import odds
from projections.dice.odds import CardChances
from projections.missions import missions
from projections.missions.missions import MissionHistory, TurnTaken

_SKILLS_FOR_A_JOKER = 4  # As many as a suit has.


class CardOnTable(NamedTuple):
    """One card on the table, with its holder and what has come of it."""

    holder: str
    card: str
    turn: TurnTaken | None


class MissionBoard(NamedTuple):
    history: MissionHistory
    places: list[CardOnTable]
    # The rest is only for an open mission.
    cards_due: int = 0
    up_next: Sequence[str] = ()
    holders: tuple[str, ...] = ()
    seniors: Sequence[str] = ()  # The player of any of them hands out the cards.
    chances: Mapping[str, CardChances] = {}
    verdict: Verdict | None = None
    wrecks: tuple[str, ...] = ()


def board(r: Reading, id: str, translator: Translator) -> MissionBoard:
    history = missions.mission(r, id, translator)
    turns = {turn["character"]: turn for turn in history["turns"]}
    hands = sorted(history["assignment"].items(), key=lambda hand: cards.turn_order(hand[1]))
    places = [
        CardOnTable(holder, card, turns.get(holder))
        for holder, card in hands
        if holder == EXTRAS or holder in history["heroes"]
    ]
    laid = MissionBoard(history, places)
    if (live := r.state.missions.get(id)) is None:
        return laid
    vehicles = dict.fromkeys(vehicle for vehicle, _ in live.seats.values())
    return laid._replace(
        cards_due=cards_due(r.state, live),
        up_next=up_next(r.state, live),
        holders=holders(live),
        seniors=r.state.seniors(live.heroes),
        chances={hero: CardChances(r.state, live, hero) for hero in live.heroes},
        verdict=verdict_of(turn.outcome for turn in live.turns.values()),
        wrecks=wrecks_among(r.state, vehicles),
    )


def traits_for(r: Reading, mission: str, hero: str, card: str) -> Sequence[str]:
    """The skills of the card's suit. A joker suggests none, so it has what the hero is best at."""

    def chance(trait: str) -> float:
        return odds.odds(r, character=hero, trait=trait, mission=mission)["success"]["probability"]

    known = dict.fromkeys((*r.state.characters[hero].traits, *ATTRIBUTES))
    return cards.skills(card) or sorted(known, key=chance, reverse=True)[:_SKILLS_FOR_A_JOKER]
