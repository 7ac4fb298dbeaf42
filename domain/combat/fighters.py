"""Who can fight, who plays them, and whose turn it is."""

from collections.abc import Iterable

from domain.base.refusals import Conflict, Invalid
from domain.engine.context import Table, cannot_act
from domain.missions import cards
from domain.model.conditions import held_as
from domain.model.play import JOKERS
from domain.model.sheets import Character, Sheet, Unit
from domain.model.state import State
from domain.model.values import Hand


def named(table: Table, text: str, field: str) -> Sheet:
    """A sheet by its id or its name."""
    try:
        return table.state.called(text) or table.sheet(text)
    except Invalid as refusal:
        raise refusal.about(field) from None


def can_fight(sheet: Sheet) -> bool:
    if isinstance(sheet, Character):
        return sheet.can_act
    return sheet.headcount("fit") > 0 if isinstance(sheet, Unit) else not sheet.out_of_action


def can_be_hit(sheet: Sheet) -> bool:
    """One who is down can still be finished off."""
    if isinstance(sheet, Character):
        return sheet.fate != "dead"
    return sheet.headcount("fit") > 0 if isinstance(sheet, Unit) else not sheet.destroyed


def require_able(sheet: Sheet) -> None:
    if can_fight(sheet):
        return
    if isinstance(sheet, Character):
        raise cannot_act(sheet)
    raise Conflict("cannot-act", "{name} is out of the fight, and cannot act.", name=sheet.name)


def require_target(sheet: Sheet) -> Sheet:
    if not can_be_hit(sheet):
        raise Conflict(
            "target-gone", "Nothing is left of {name} to hit. Pick another target.", name=sheet.name
        ).about("target")
    return sheet


def require_player_of(table: Table, fighter: Sheet) -> None:
    if isinstance(fighter, Character):
        table.actor.require_hero(fighter)
    else:
        table.actor.require("gm")


def is_shaken(sheet: Sheet) -> bool:
    """It is tracked for characters only."""
    return isinstance(sheet, Character) and bool(held_as(sheet.conditions, "shaken"))


def in_order(hands: Iterable[Hand]) -> list[Hand]:
    return sorted(hands, key=lambda hand: cards.turn_order(hand.card))


def yet_to_act(state: State) -> list[Hand]:
    """In their order. A Joker that has let another go first waits until last, or until it likes."""
    if not (round := state.round):
        return []
    played = {state.card_of(id) for id in round.acted}
    hands = [h for h in in_order(round.hands) if h.card not in played and heirs(state, h)]
    if played.difference(JOKERS, [None]):
        hands.sort(key=lambda hand: hand.card in JOKERS)
    return hands


def heirs(state: State, hand: Hand) -> list[Sheet]:
    """The card's holder or, once that is out of the fight, those who share it and are not."""
    if (holder := state.find(hand.fighter)) and can_fight(holder):
        return [holder]
    if holder is None or isinstance(holder, Character):
        return []
    posted = (hero for hero in state.characters.values() if hero.unit == holder.id)
    near = posted if isinstance(holder, Unit) else map(state.characters.__getitem__, holder.crew)
    return [hero for hero in near if hero.can_act and state.card_of(hero.id) == hand.card]


def out_of_turn(state: State, fighter: Sheet) -> Conflict | None:
    """Whoever acted last may go on until the next one acts: a turn can hold several actions."""
    round, card = state.round, state.card_of(fighter.id)
    if round is None or state.turn_order == "free":
        return None
    if card is None:
        return Conflict(
            "out-of-turn",
            "{name} has no card in this round. Deal them into the next, or have the GM force it.",
            name=fighter.name,
        )
    if round.acted and state.card_of(round.acted[-1]) == card:
        return None
    waiting = yet_to_act(state)
    if all(hand.card != card for hand in waiting):
        return Conflict(
            "out-of-turn",
            "{name} has had this round's turn. Wait for the next, or have the GM force it.",
            name=fighter.name,
        )
    first = next((hand for hand in waiting if hand.card not in JOKERS), None)
    if card in JOKERS or first is None or first.card == card:
        return None
    return Conflict(
        "out-of-turn",
        "{name} goes first, with the {card}. Let them act or pass, or have the GM force it.",
        name=heirs(state, first)[0].name,
        card=cards.pretty(first.card),
    )


def require_turn(table: Table, fighter: Sheet) -> None:
    if breach := out_of_turn(table.state, fighter):
        table.manners(breach)
