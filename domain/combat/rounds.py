"""A round of combat: a card for each fighter, and for any who join it late."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar

from pydantic import Field

from domain.base.inputs import Command, Corrections, EntryNumber, Name, Salt
from domain.base.refusals import Conflict, Invalid
from domain.combat.deck import Deck, gone_after, gone_so_far, is_hesitant
from domain.combat.errata import ADDITIONS_FROM, ERRATA, Errata
from domain.combat.fighters import holders, in_order, named, on_each_card
from domain.engine.context import Table, order, require_able, require_rule_set
from domain.engine.dice import NeedsDice
from domain.engine.events import Event
from domain.missions import cards
from domain.missions.turns import each_once, server_dealt
from domain.model.built_in import ADDITIONS
from domain.model.play import JOKERS, Round
from domain.model.sheets import Character, Sheet, can_fight
from domain.model.state import State
from domain.model.values import STEP_TAKEN, Hand, Reason, Thrown, unless_set
from domain.moves.engagements import under_way
from domain.rolls.turn_conditions import turn_to_come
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
    holding: tuple[str, ...] = unless_set(())  # They go on holding, and get no card.
    beside: tuple[str, ...] = unless_set(())  # If it deals newcomers in: the cards in hand.

    def touches(self) -> Iterable[str | None]:
        return [hand.fighter for hand in self.hands]

    def evolve(self, state: State, entry: int) -> None:
        if (last := state.round) and self.beside:
            joined = last._replace(hands=last.hands + self.hands, newcomers=len(self.hands))
            state.set_round(joined._replace(gone=self.gone, beside=self.beside))
            return
        new = Round(entry, self.round, self.hands, self.gone, self.sidelined)
        if last and (last.waning or self.holding):
            holding = tuple(id for id in self.holding if id in last.holding)
            state.end_turns({id for id, _ in last.waning if id not in holding})
            waning = tuple(each for each in last.waning if each[0] in holding)
            missed = tuple(id for id in self.holding if id not in holding)  # By a ruling.
            new = new._replace(sidelined=self.sidelined + missed, waning=waning)
            new = new._replace(holding=holding, held_over=holding)
        state.set_round(new)

    def faces(self) -> Iterator[Thrown]:
        return Deck(self.gone, self.beside).retrace(self.hands, self.table)

    def obstacle(self, state: State) -> Reason | None:
        if not (state.engagement and state.engagement.id == self.engagement):
            return STEP_TAKEN
        if not self.beside:
            return None
        held = state.round.hands if state.round else ()
        clash = (a.fighter == b.fighter or a.card == b.card for a in held for b in self.hands)
        return None if held and not any(clash) else STEP_TAKEN

    def _number_in(self, state: State) -> int:
        return _next_number(state) - bool(self.beside)

    def stale(self, state: State) -> bool:
        return self.round != self._number_in(state)

    def doubt(self, state: State) -> Reason | None:
        for sheet in filter(None, map(state.find, self.touches())):
            if not can_fight(sheet):
                return Reason("cannot_act", sheet.id)
        for id in self.holding:
            if id not in (state.round.holding if state.round else ()) and state.find(id):
                return Reason("not_holding", id)
        gone = () if self.table else _gone(state, joining=bool(self.beside))
        hands = (hand for hand in self.hands if hand.card in gone and hand.card not in self.gone)
        return next((Reason("card_gone", hand.fighter) for hand in hands), None)

    def correctable(self) -> frozenset[str] | None:
        return frozenset({"cards"})

    def again(self, table: Table, corrections: Corrections) -> list[Event]:
        if table.known and corrections.cards is None:
            renumbered = self.model_copy(update={"round": self._number_in(table.state)})
            return _with_consequences(table.state, renumbered)
        if table.known and not self.table:
            raise server_dealt()
        fighters = [table.sheet(hand.fighter) for hand in self.hands]
        return _deal(table, self, fighters, corrections.cards, corrections.salt)

    def cards_dealt(self) -> tuple[str, ...] | None:
        return tuple(hand.card for hand in in_order(self.hands))


class DealRound(Command):
    fighters: Annotated[list[Name], Field(min_length=1, max_length=MOST_FIGHTERS)] | None = None
    """Characters, units and vehicles. Without them, the last round's who can still fight."""
    cards: Annotated[list[Name], Field(max_length=MOST_FIGHTERS)] | None = None
    """The card that each keeps, if they were dealt at the table, in the fighters' order."""
    round: EntryNumber | None = None
    """The number that the round is meant to have. If two people deal it, the second is refused."""
    salt: Salt = ""


def _next_number(state: State) -> int:
    return state.round.number + 1 if state.round else 1


def _gone(state: State, *, joining: bool = False) -> tuple[str, ...]:
    if not (round := state.round):
        return ()
    latest = round.hands[-round.newcomers :]
    if joining:
        lacking = {*gone_so_far(round.gone, latest, round.beside), *_in_hand(state)}
        return tuple(card for card in cards.DECK if card in lacking)
    had_a_joker = any(card in JOKERS for card in _in_hand(state))
    return () if had_a_joker else gone_after(round.gone, latest, round.beside)


def _in_hand(state: State) -> tuple[str, ...]:
    return tuple(hand.card for hand in state.round.hands) if state.round else ()


def _dealt_in(state: State) -> list[Sheet]:
    round = state.round
    ids = (*(h.fighter for h in round.hands), *round.held_over, *round.sidelined) if round else ()
    return [*filter(None, map(state.find, dict.fromkeys(ids)))]


def going_on_holding(state: State) -> list[Sheet]:
    """Those whom the next deal passes over. A hold on a card that is shared ends with the round."""
    return [sheet for sheet in holders(state) if sheet in _dealt_in(state)]


def still_fighting(state: State) -> list[Sheet]:
    """Those of the last round, and whoever missed it only by being down and is up again.

    Whoever is holding is left out.
    """
    sheets: list[Sheet] = []
    for id, able in on_each_card(state).items():  # The crew of a wreck get cards of their own.
        sheets += [holder] if can_fight(holder := state.sheet(id)) else able
    sheets += _dealt_in(state)
    holding = going_on_holding(state)
    return list({s.id: s for s in sheets if can_fight(s) and s not in holding}.values())


def _nobody_to_deal_to(state: State) -> Invalid:
    if going_on_holding(state) and not still_fighting(state):
        return Invalid("invalid", "Everyone is holding. Let one of them act or pass, then deal.")
    return Invalid("invalid", "Name the fighters of this round.").about("fighters")


def _fighters(table: Table, given: Sequence[str] | None) -> list[Sheet]:
    if given is None:
        if 0 < len(fighters := still_fighting(table.state)) <= MOST_FIGHTERS:
            return fighters
        raise _nobody_to_deal_to(table.state)
    found: dict[str, Sheet] = {}
    for sheet in (named(table, text, "fighters") for text in given):
        if sheet.id in found:
            raise Invalid("invalid", "{id} is listed twice. List each once.", id=sheet.id)
        require_able(sheet)
        found[sheet.id] = sheet
    return list(found.values())


def _deal(
    table: Table, like: RoundDealt, fighters: list[Sheet], given: Sequence[str] | None, salt: str
) -> list[Event]:
    """`like` has the engagement and the errata, and says whether these are newcomers."""
    state, key, joining = table.state, table.key, bool(like.beside)
    gone, beside = _gone(state, joining=joining), _in_hand(state) if joining else ()
    if given is not None:
        dealt = each_once([*beside, *given])[len(beside) :]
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
        deck, applies = Deck(gone, beside), like.errata >= ADDITIONS_FROM
        hands = [
            deck.deal(f, lambda n: key.draw("cards", n, salt), hesitant=applies and is_hesitant(f))
            for f in fighters
        ]
    left_out = [] if joining else [sheet for sheet in _dealt_in(state) if sheet not in fighters]
    event = RoundDealt(
        engagement=like.engagement,
        round=_next_number(state) - joining,
        hands=tuple(hands),
        gone=gone,
        table=given is not None,
        sidelined=tuple(sheet.id for sheet in left_out if not can_fight(sheet)),
        errata=like.errata,
        holding=tuple(sheet.id for sheet in holders(state) if sheet in left_out),
        beside=beside,
    )
    return _with_consequences(state, event)


def _with_consequences(state: State, dealt: RoundDealt) -> list[Event]:
    """What is held at a deal ends in that round, even for one whose turn is never played."""
    if dealt.errata < ADDITIONS_FROM:
        return [dealt, *_jokers_wild(state, dealt)]
    after = state.copy()
    dealt.evolve(after, 0)
    waning = turn_to_come(after, (hand.fighter for hand in dealt.hands), ADDITIONS)
    return [dealt, *_jokers_wild(state, dealt), *waning]


def _jokers_wild(state: State, dealt: RoundDealt) -> list[Event]:
    """A hero's Joker, or any enemy's, gives a benny to each Wild Card of that side in the round.

    It does so once a round.
    """
    if state.edition != "adventure":
        return []

    def held_by(hands: Sequence[Hand]) -> dict[str, str]:
        held = {hand.fighter: hand.card for hand in hands}
        for hand in hands:
            if vehicle := state.vehicles.get(hand.fighter):
                held = dict.fromkeys(state.crew_of(vehicle), hand.card) | held
        return held

    def lucky(held: dict[str, str]) -> set[str]:
        jokers = (state.sheet(id) for id, card in held.items() if card in JOKERS)
        return {sheet.side for sheet in jokers if _shares_a_joker(sheet, dealt.errata)}

    round = state.round if dealt.beside else None
    new, earlier = held_by(dealt.hands), held_by(round.hands if round else ())
    sides = lucky(new) - lucky(earlier)
    present = {*new, *earlier, *dealt.holding, *(round.held_over if round else ())}
    return [
        BenniesChanged(target=id, by=1)
        for id, each in state.characters.items()
        if id in present and each.wild_card and each.side in sides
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
    fighters, holding = _fighters(table, command.fighters), going_on_holding(table.state)
    if len(command.cards or ()) != len(fighters):  # A card from the table's own deck ends a hold.
        fighters = [sheet for sheet in fighters if sheet not in holding]
    if not fighters:
        raise _nobody_to_deal_to(table.state)
    like = RoundDealt(engagement=id, round=due, hands=(), errata=ERRATA)
    return _deal(table, like, fighters, command.cards, command.salt)


class DealNewcomers(Command):
    fighters: Annotated[list[Name], Field(min_length=1, max_length=MOST_FIGHTERS)]
    cards: Annotated[list[Name], Field(max_length=MOST_FIGHTERS)] | None = None
    """The card that each keeps, if they were dealt at the table, in the fighters' order."""
    salt: Salt = ""


def newcomers(state: State) -> list[Sheet]:
    """Those who can be dealt into the round that has begun."""
    round = state.round
    if not round or len(round.hands) >= MOST_FIGHTERS:
        return []
    able = (sheet for sheet in state.sheets().values() if can_fight(sheet))
    return [s for s in able if not state.card_of(s.id) and s.id not in round.held_over]


@order("round", "gm")
def deal_newcomers(table: Table, command: DealNewcomers, id: str) -> list[Event]:
    if not (round := under_way(table, id).round):
        raise Conflict("step-missing", "No round has begun. Deal one first.")
    require_rule_set(table.state, "combat")
    fighters, able = _fighters(table, command.fighters), newcomers(table.state)
    if len(round.hands) + len(fighters) > MOST_FIGHTERS:
        raise Conflict("no-more-room", "The deck has too few cards for so many. Name fewer.")
    for sheet in fighters:
        if sheet not in able:
            raise Conflict("step-taken", "{name} is in this round already.", name=sheet.name)
    table.follow(round.entry, "step")
    like = RoundDealt(
        engagement=id, round=round.number, hands=(), errata=ERRATA, beside=_in_hand(table.state)
    )
    return _deal(table, like, fighters, command.cards, command.salt)
