"""The cards of a narrative mission: the deal, the assignment and each hero's turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from domain.base.inputs import EXTRAS, Command, Corrections, Name, Salt
from domain.base.refusals import Conflict, Forbidden, Invalid, Listed
from domain.engine.context import Table, order
from domain.engine.dice import Cup, NeedsDice, Shape
from domain.engine.events import Event, Heading
from domain.engine.scores import Score
from domain.missions import cards
from domain.missions.briefings import MISSION_CLOSED, MissionStep, follow_party, not_on_mission
from domain.model.play import Attempt, Deed, Mission, Outcome, Turn
from domain.model.sheets import Seat
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Modifier, Reason, Thrown
from domain.rolls.judging import Result
from domain.rolls.trait_rolls import STAKES, Intent, RollTrait, TraitRolled, throw, trait_for
from domain.rolls.wounding import Wounding
from domain.roster.tracks import BenniesChanged, WoundsTaken

D3 = "1d3"
HERO_WOUNDS: dict[Outcome, int | str] = {"critical_failure": D3, "failure": 1}
VEHICLE_WOUNDS: dict[Outcome, dict[Seat, int | str]] = {
    "critical_failure": {"driver": D3, "commander": 1, "crew": 1},
    "failure": {"driver": 1, "commander": 1},
}
WOUND_CAP = 3  # For a hero who set out unwounded.
PARTY_CHANGED = Reason("party_changed")


class CardsDealt(MissionStep):
    leads: ClassVar[str | None] = "deal"
    told: ClassVar[bool] = False  # The assignment tells the cards.
    cards: tuple[str, ...]
    heroes: tuple[str, ...]
    table: bool = False

    def evolve(self, state: State, entry: int) -> None:
        state.change_mission(self.mission, cards=self.cards, deal=entry)

    def faces(self) -> Iterator[Thrown]:
        deck = list(cards.DECK)
        for card in self.cards:
            yield Thrown("cards", len(deck), deck.index(card) + 1, self.table)
            deck.remove(card)

    def mark(self, how: str) -> str:
        return _hand_mark(self.cards)

    def hindrance(self, mission: Mission) -> Reason | None:
        if mission.deal:
            return STEP_TAKEN
        return None if mission.heroes == self.heroes else PARTY_CHANGED

    def doubt(self, state: State) -> Reason | None:
        due = cards_due(state, state.missions[self.mission])
        return None if due == len(self.cards) else Reason("other_deal", None, len(self.cards), due)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"cards"})

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        if table.known and corrections.cards is None:
            return [self]
        if table.known and not self.table:
            raise server_dealt()
        return _deal(table, table.state.missions[self.mission], corrections.cards, corrections.salt)

    def cards_dealt(self) -> tuple[str, ...] | None:
        return self.cards

    def unsound(self, state: State) -> Iterable[str]:
        if len(self.cards) < len(holders(state.missions[self.mission])):
            yield "cards"


class CardsAssigned(MissionStep):
    leads: ClassVar[str | None] = "assignment"
    hands: dict[str, str]
    discards: tuple[str, ...] = ()

    def touches(self) -> Iterable[str | None]:
        return self.hands.keys() - {EXTRAS}

    def evolve(self, state: State, entry: int) -> None:
        state.change_mission(self.mission, hands=self.hands, assignment=entry)

    def hindrance(self, mission: Mission) -> Reason | None:
        if mission.assignment:
            return STEP_TAKEN
        return None if set(holders(mission)) == set(self.hands) else PARTY_CHANGED

    def unsound(self, state: State) -> Iterable[str]:
        dealt = state.missions[self.mission].cards
        if sorted((*self.hands.values(), *self.discards)) != sorted(dealt):
            yield "hands"


class DeedDone(Event):
    character: str
    mission: str
    turn: int

    def evolve(self, state: State, entry: int) -> None:
        state.deeds[self.turn] = Deed(self.character, self.mission)

    def who(self) -> str | None:
        return self.character

    def mission_id(self) -> str | None:
        return self.mission

    def happenings(self) -> Iterable[str | None]:
        return ("deed",)

    def score(self) -> Score | None:
        return Score(figures=(("deeds", 1),))

    def filed_under(self) -> Heading | None:
        return "deed"


def card_modifier(state: State, card: str) -> Modifier:
    return Modifier(value=state.rulebook.mission_card(card).modifier, kind="card", detail=card)


class TakingTurn(Wounding):
    def modifiers(self, state: State, intent: Intent) -> Iterable[Modifier]:
        mission = state.missions[intent.mission or ""]
        card = mission.hands[intent.character]
        return (card_modifier(state, card), *mission.modifiers)

    def shapes(self) -> Mapping[str, Sequence[Shape]]:
        return {"wounds": [Shape(3)], "vehicle": [Shape(3)]}

    def consequences(
        self, state: State, attempt: Attempt, result: Result, cup: Cup, replaced: Result | None
    ) -> list[Event]:
        def wounds(due: int | str, pool: str) -> int:
            return due if isinstance(due, int) else cup.die(pool)[0]

        hero, mission = attempt.character, state.missions[attempt.mission or ""]
        roll = attempt.entry if replaced else None
        events: list[Event] = []
        if due := HERO_WOUNDS.get(result.outcome):
            limit = state.characters[hero].wound_limit
            cap = (WOUND_CAP if limit is None else limit) if hero in mission.unwounded else None
            taken = WoundsTaken(target=hero, wounds=wounds(due, "wounds"), cap=cap, roll=roll)
            events.append(taken.recounted(state))
        if hero in mission.seats:
            vehicle, seat = mission.seats[hero]
            if due := VEHICLE_WOUNDS.get(result.outcome, {}).get(seat):
                events.append(WoundsTaken(target=vehicle, wounds=wounds(due, "vehicle"), roll=roll))
        had_benny = replaced is not None and replaced.outcome == "raise"
        bennies = (result.outcome == "raise") - had_benny
        if bennies and state.characters[hero].wild_card:
            events.append(BenniesChanged(target=hero, by=bennies))
        if result.succeeded and cards.is_heroic(mission.hands[hero]):
            events.append(DeedDone(character=hero, mission=mission.id, turn=attempt.entry))
        return events

    def note(self, state: State, attempt: Attempt, outcome: Outcome) -> None:
        mission = state.missions[attempt.mission or ""]
        turns = {**mission.turns, attempt.character: Turn(attempt.entry, outcome)}
        state.change_mission(mission.id, turns=turns)

    def take_back(self, state: State, attempt: Attempt, entry: int) -> None:
        super().take_back(state, attempt, entry)
        state.deeds.pop(attempt.entry, None)

    def obstacle(self, state: State, rolled: TraitRolled) -> Reason | None:
        mission = state.missions.get(rolled.mission or "")
        if mission is None:
            return MISSION_CLOSED
        if rolled.character not in mission.heroes:
            return PARTY_CHANGED
        return STEP_TAKEN if rolled.character in mission.turns else None


STAKES["turn"] = TakingTurn()


class Deal(Command):
    cards: Annotated[list[Name], Field(max_length=54)] | None = None
    """Cards dealt at the table. Without them the server deals."""
    salt: Salt = ""


class Assign(Command):
    cards: Annotated[dict[Name, Name], Field(max_length=54)]
    """A card for each hero, and one for `extras` if any go. What is left over is discarded."""


class TakeTurn(RollTrait):
    pass


def holders(mission: Mission) -> tuple[str, ...]:
    return (*mission.heroes, EXTRAS) if mission.extras else mission.heroes


def cards_due(state: State, mission: Mission) -> int:
    return len(holders(mission)) + ("Tactician" in state.characters[mission.commander].edges)


def waiting(mission: Mission) -> list[str]:
    """The heroes who have yet to roll; once they hold cards, in the order of their turns."""
    heroes = [id for id in mission.heroes if id not in mission.turns]
    if mission.hands:
        heroes.sort(key=lambda id: cards.turn_order(mission.hands[id]))
    return heroes


def up_next(state: State, mission: Mission) -> list[str]:
    """The heroes whose turn it is. One who is down cannot roll, and must not hold up the rest."""
    able = [id for id in waiting(mission) if mission.hands and state.characters[id].can_act]
    return able if state.turn_order == "free" else able[:1]


def follow_assignment(table: Table, mission: Mission) -> None:
    if not mission.assignment:
        raise Conflict(
            "step-missing", "The cards are not handed out yet. Deal and assign them first."
        )
    table.follow(mission.assignment, "step")


def server_dealt() -> Conflict:
    return Conflict(
        "server-dice", "The server dealt these cards, so they cannot be corrected. Replay the deal."
    )


def _hand_mark(dealt: Iterable[str]) -> str:
    return " ".join(sorted(dealt))


def each_once(given: Iterable[str]) -> list[str]:
    parsed = [cards.parse_card(text) for text in given]
    if twice := [card for card in parsed if parsed.count(card) > 1]:
        raise Invalid(
            "duplicate-card",
            "The {card} is given twice, and the deck has only one.",
            card=cards.pretty(twice[0]),
        )
    return parsed


def _deal(table: Table, mission: Mission, given: Sequence[str] | None, salt: str) -> list[Event]:
    due = cards_due(table.state, mission)
    if given is not None:
        dealt = each_once(given)
        if len(dealt) != due:
            raise Invalid(
                "wrong-cards",
                "Cards to deal: {due}, not {given}. That is one for each hero, one for the Extras "
                "if any go, and one more if the commander is a Tactician.",
                due=due,
                given=len(dealt),
            ).about("cards")
    elif table.key is None:
        raise NeedsDice
    else:
        deck = list(cards.DECK)
        dealt = [deck.pop(table.key.draw("cards", len(deck), salt) - 1) for _ in range(due)]
    return [
        CardsDealt(
            mission=mission.id, cards=tuple(dealt), heroes=mission.heroes, table=given is not None
        )
    ]


@order("deal", "gm")
def deal(table: Table, command: Deal, id: str) -> list[Event]:
    mission = table.mission(id)
    if mission.deal:
        raise Conflict(
            "step-taken",
            "The cards were dealt in #{number}. Replay or undo that entry to deal again.",
            number=mission.deal,
        )
    follow_party(table, mission)
    return _deal(table, mission, command.cards, command.salt)


@order("assignment", "player")
def assign(table: Table, command: Assign, id: str) -> list[Event]:
    mission = table.mission(id)
    seniors = table.state.seniors(mission.heroes)
    if not any(map(table.actor.plays, seniors)):
        raise Forbidden(
            "not-your-hero",
            "The cards are handed out by the GM or by the player of the senior hero, {name}.",
            name=table.hero(seniors[0]).name,
        )
    if not mission.deal:
        raise Conflict("step-missing", "There are no cards to hand out yet. Deal first.")
    if mission.assignment:
        raise Conflict(
            "step-taken",
            "The cards were handed out in #{number}. Undo that entry to hand them out again.",
            number=mission.assignment,
        )
    for holder in command.cards.keys() - {EXTRAS}:
        table.hero(holder)
    hands = dict(zip(command.cards, each_once(command.cards.values()), strict=True))
    if strays := [card for card in hands.values() if card not in mission.cards]:
        raise Conflict(
            "wrong-cards",
            "The {card} was not dealt. Hand out these: {dealt}.",
            card=cards.pretty(strays[0]),
            dealt=Listed(map(cards.pretty, mission.cards), "card"),
        )
    if set(hands) != set(holders(mission)):
        raise Conflict(
            "wrong-cards",
            "Give one card to each of these, and to no one else: {holders}.",
            holders=Listed(holders(mission), "character"),
        )
    follow_party(table, mission)
    table.follow(mission.deal, "deal", _hand_mark(mission.cards))
    discards = tuple(card for card in mission.cards if card not in hands.values())
    return [CardsAssigned(mission=id, hands=hands, discards=discards)]


@order("roll", "player")
def take_turn(table: Table, command: TakeTurn, id: str) -> list[Event]:
    mission, hero = table.mission(id), table.hero(command.character)
    table.actor.require_hero(hero)
    if hero.id not in mission.heroes:
        raise not_on_mission(hero)
    follow_assignment(table, mission)
    if turn := mission.turns.get(hero.id):
        raise Conflict(
            "step-taken",
            "{name} has already taken this turn, in #{number}. Reroll it, or ask for a ruling.",
            name=hero.name,
            number=turn.entry,
        )
    table.acting_hero(hero.id)
    intent = command.intent()._replace(
        purpose="turn",
        mission=id,
        target=mission.seats[hero.id][0] if hero.id in mission.seats else None,
    )
    trait = trait_for(table.state, intent)
    if hero.id not in (up := up_next(table.state, mission)):
        table.manners(
            Conflict(
                "out-of-turn",
                "{name} goes first, with the {card}. Wait, or have the GM force it.",
                name=table.hero(up[0]).name,
                card=cards.pretty(mission.hands[up[0]]),
            )
        )
    return throw(table, intent, command, trait)
