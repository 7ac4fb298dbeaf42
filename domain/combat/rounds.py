"""A round of combat: a card for each fighter, and passing a turn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from domain.base.inputs import Command, Corrections, EntryNumber, Name, Salt
from domain.base.refusals import Conflict, Invalid
from domain.combat.deck import Deck, gone_after
from domain.combat.errata import ERRATA, Errata
from domain.combat.fighters import (
    CardToPlay,
    can_fight,
    has_a_turn,
    in_order,
    named,
    on_each_card,
    require_able,
    require_player_of,
    require_turn,
    yet_to_act,
)
from domain.engine.context import Table, order, require_rule_set
from domain.engine.dice import NeedsDice
from domain.engine.events import Event, SheetKinds
from domain.missions import cards
from domain.missions.turns import each_once, server_dealt
from domain.model.play import JOKERS, Round
from domain.model.sheets import Character, Sheet, Unit, Vehicle
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Hand, Reason, Thrown
from domain.moves.engagements import under_way
from domain.rolls.bonuses import turn_ended
from domain.roster.tracks import BenniesChanged

MOST_FIGHTERS = len(cards.DECK)


class RoundDealt(Event):
    leads: ClassVar[str | None] = "round"
    engagement: str
    round: int
    hands: tuple[Hand, ...]  # In the order dealt.
    gone: tuple[str, ...] = ()  # What the deck lacked, so that the draws can be checked.
    table: bool = False
    sidelined: tuple[str, ...] = ()  # Those of earlier rounds who were out of the fight.
    errata: Errata = 0

    def touches(self) -> Iterable[str | None]:
        return [hand.fighter for hand in self.hands]

    def evolve(self, state: State, entry: int) -> None:
        state.set_round(Round(entry, self.round, self.hands, self.gone, self.sidelined))

    def faces(self) -> Iterator[Thrown]:
        return Deck(self.gone).retrace(self.hands, self.table)

    def obstacle(self, state: State) -> Reason | None:
        return None if state.engagement and state.engagement.id == self.engagement else STEP_TAKEN

    def stale(self, state: State) -> bool:
        return self.round != _next_number(state)

    def doubt(self, state: State) -> Reason | None:
        for sheet in filter(None, map(state.find, self.touches())):
            if not can_fight(sheet):
                return Reason("cannot_act", sheet.id)
        lacking = () if self.table else set(_gone(state)).difference(self.gone)
        hands = (hand for hand in self.hands if hand.card in lacking)
        return next((Reason("card_gone", hand.fighter) for hand in hands), None)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"cards"})

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        if table.known and corrections.cards is None:
            renumbered = self.model_copy(update={"round": _next_number(table.state)})
            return [renumbered, *_jokers_wild(table.state, renumbered)]
        if table.known and not self.table:
            raise server_dealt()
        fighters = [table.sheet(hand.fighter) for hand in self.hands]
        given, salt = corrections.cards, corrections.salt
        return _deal(table, self.engagement, fighters, given, salt, self.errata)

    def cards_dealt(self) -> tuple[str, ...] | None:
        return tuple(hand.card for hand in in_order(self.hands))


class TurnPassed(Event):
    leads: ClassVar[str | None] = "pass"
    told: ClassVar[bool] = False
    names_a: ClassVar[dict[str, SheetKinds]] = {"character": (Character, Unit, Vehicle)}
    character: str  # Or a unit, or a vehicle.

    def touches(self) -> Iterable[str | None]:
        return (self.character,)

    def evolve(self, state: State, entry: int) -> None:
        state.note_acting(self.character)

    def who(self) -> str | None:
        return self.character


class DealRound(Command):
    fighters: Annotated[list[Name], Field(min_length=1, max_length=MOST_FIGHTERS)] | None = None
    """Characters, units and vehicles. Without them, the last round's who can still fight."""
    cards: Annotated[list[Name], Field(max_length=MOST_FIGHTERS)] | None = None
    """The card that each keeps, if they were dealt at the table, in the fighters' order."""
    round: EntryNumber | None = None
    """The number that the round is meant to have. If two people deal it, the second is refused."""
    salt: Salt = ""


class PassTurn(Command):
    character: Name | None = None
    """Or a unit, or a vehicle for all of its crew. Without one, whoever's turn it is."""


def _next_number(state: State) -> int:
    return state.round.number + 1 if state.round else 1


def _gone(state: State) -> tuple[str, ...]:
    return gone_after(state.round.gone, state.round.hands) if state.round else ()


def _dealt_in(state: State) -> list[Sheet]:
    round = state.round
    ids = (*(hand.fighter for hand in round.hands), *round.sidelined) if round else ()
    return [*filter(None, map(state.find, ids))]


def still_fighting(state: State) -> list[Sheet]:
    """Those of the last round, and whoever missed it only by being down and is up again."""
    sheets: list[Sheet] = []
    for id, able in on_each_card(state).items():  # The crew of a wreck get cards of their own.
        sheets += [holder] if can_fight(holder := state.sheet(id)) else able
    sheets += _dealt_in(state)
    return list({sheet.id: sheet for sheet in sheets if can_fight(sheet)}.values())


def _fighters(table: Table, given: Sequence[str] | None) -> list[Sheet]:
    if given is None:
        if 0 < len(fighters := still_fighting(table.state)) <= MOST_FIGHTERS:
            return fighters
        raise Invalid("invalid", "Name the fighters of this round.").about("fighters")
    found: dict[str, Sheet] = {}
    for sheet in (named(table, text, "fighters") for text in given):
        if sheet.id in found:
            raise Invalid("invalid", "{id} is listed twice. List each once.", id=sheet.id)
        require_able(sheet)
        found[sheet.id] = sheet
    return list(found.values())


def _deal(
    table: Table,
    engagement: str,
    fighters: list[Sheet],
    given: Sequence[str] | None,
    salt: str,
    errata: Errata = ERRATA,
) -> list[Event]:
    state, gone, key = table.state, _gone(table.state), table.key
    if given is not None:
        dealt = each_once(given)
        if len(dealt) != len(fighters):
            raise Invalid(
                "wrong-cards",
                "Cards to deal: {due}, not {given}. Give the one that each fighter keeps.",
                due=len(fighters),
                given=len(dealt),
            ).about("cards")
        hands = [Hand(fighter=f.id, card=card) for f, card in zip(fighters, dealt, strict=True)]
        gone = tuple(card for card in gone if card not in dealt)  # The table has its own deck.
    elif key is None:
        raise NeedsDice
    else:
        deck = Deck(gone)
        hands = [deck.deal(f, lambda left: key.draw("cards", left, salt)) for f in fighters]
    event = RoundDealt(
        engagement=engagement,
        round=_next_number(state),
        hands=tuple(hands),
        gone=gone,
        table=given is not None,
        sidelined=_sidelined(state, hands),
        errata=errata,
    )
    return [event, *_jokers_wild(state, event)]


def _sidelined(state: State, hands: Sequence[Hand]) -> tuple[str, ...]:
    dealt = {hand.fighter for hand in hands}
    return tuple(s.id for s in _dealt_in(state) if not can_fight(s) and s.id not in dealt)


def _jokers_wild(state: State, dealt: RoundDealt) -> list[Event]:
    """A hero's Joker, or any enemy's, gives a benny to each Wild Card of that side with a card."""
    if state.edition != "adventure":
        return []
    held = {hand.fighter: hand.card for hand in dealt.hands}
    for hand in dealt.hands:
        if vehicle := state.vehicles.get(hand.fighter):
            held = dict.fromkeys(state.crew_of(vehicle), hand.card) | held
    jokers = (state.sheet(id) for id, card in held.items() if card in JOKERS)
    lucky = {sheet.side for sheet in jokers if _shares_a_joker(sheet, dealt.errata)}
    return [
        BenniesChanged(target=id, by=1)
        for id, each in state.characters.items()
        if id in held and each.wild_card and each.side in lucky
    ]


def _shares_a_joker(holder: Sheet, errata: Errata) -> bool:
    if holder.side == "enemy":
        return errata > 0
    return isinstance(holder, Character) and holder.wild_card


@order("round", "gm")
def deal_round(table: Table, command: DealRound, id: str) -> list[Event]:
    under_way(table, id)
    require_rule_set(table.state, "combat")
    if command.round not in (None, due := _next_number(table.state)):
        raise Conflict(
            "step-taken",
            "The next round is round {due}, not {round}. Look at the order, then deal again.",
            due=due,
            round=command.round,
        )
    return _deal(table, id, _fighters(table, command.fighters), command.cards, command.salt)


def _whose_turn(table: Table, due: CardToPlay) -> Sheet:
    """On a card that is shared, the GM means the whole crew, and a player their own hero."""
    if table.actor.is_gm and isinstance(holder := table.sheet(due.fighter), Vehicle):
        return holder
    return next((sheet for sheet in due.left if table.actor.plays(sheet.id)), due.left[0])


@order("pass", "player")
def pass_turn(table: Table, command: PassTurn, id: str) -> list[Event]:
    under_way(table, id)
    waiting = yet_to_act(table.state)
    fighter = named(table, command.character, "character") if command.character else None
    if waiting and not fighter:
        fighter = _whose_turn(table, waiting[0])
    if fighter:
        require_player_of(table, fighter)
    if not fighter or not has_a_turn(waiting, fighter):
        raise Conflict("step-taken", "There is no such turn left to pass. Deal the next round.")
    require_turn(table, fighter)
    crew = table.state.crew_of(fighter) if isinstance(fighter, Vehicle) else ()
    done = (id for id in crew if has_a_turn(waiting, table.sheet(id)))
    return [TurnPassed(character=fighter.id), *turn_ended(table.state, [fighter.id, *done])]
