"""Who can fight, who plays them, and whose turn it is."""

from collections.abc import Iterable
from typing import NamedTuple

from domain.base.refusals import Conflict, Invalid
from domain.engine.context import Table
from domain.missions import cards
from domain.model.conditions import held_as
from domain.model.play import JOKERS
from domain.model.sheets import Character, Sheet, Unit, Vehicle, can_fight
from domain.model.state import State
from domain.model.values import Hand


def named(table: Table, text: str, field: str) -> Sheet:
    """A sheet by its id or its name."""
    try:
        return table.state.called(text) or table.sheet(text)
    except Invalid as refusal:
        raise refusal.about(field) from None


def can_be_hit(sheet: Sheet) -> bool:
    """One who is down can still be finished off."""
    if isinstance(sheet, Character):
        return sheet.fate != "dead"
    return sheet.headcount("fit") > 0 if isinstance(sheet, Unit) else not sheet.destroyed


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


def is_stunned(sheet: Sheet) -> bool:
    return not isinstance(sheet, Vehicle) and bool(held_as(sheet.conditions, "stunned"))


def holders(state: State) -> list[Sheet]:
    """Those who are holding, and can still act."""
    sheets = map(state.find, state.round.holding if state.round else ())
    return [sheet for sheet in sheets if sheet and can_fight(sheet)]


def in_order(hands: Iterable[Hand]) -> list[Hand]:
    return sorted(hands, key=lambda hand: cards.turn_order(hand.card))


class CardToPlay(NamedTuple):
    """A card of this round on which somebody has still to act."""

    fighter: str  # Who was dealt it.
    card: str
    left: list[Sheet]  # Those who have a turn on it, and have neither acted nor passed.


def on_each_card(state: State) -> dict[str, list[Sheet]]:
    """By the holder of each card in the round, those who are able to take a turn on it.

    A vehicle's turns are its crew's, and it has one of its own only when none of them shares its
    card. A unit has one turn, and each of its Extras who has a sheet has another.
    """
    hands = state.round.hands if state.round else ()
    holders = {hand.card: sheet for hand in hands if (sheet := state.find(hand.fighter))}
    sharing: dict[str, list[Sheet]] = {holder.id: [] for holder in holders.values()}
    crews = {
        id for holder in sharing if holder in state.vehicles for id in state.vehicles[holder].crew
    }
    for hero in state.characters.values():
        near = hero.id in crews or (hero.unit in sharing and not hero.wild_card)
        shares = near and hero.can_act and hero.id not in sharing
        if shares and (holder := holders.get(state.card_of(hero.id) or "")):
            sharing[holder.id].append(hero)
    for holder in filter(can_fight, holders.values()):
        if not (isinstance(holder, Vehicle) and sharing[holder.id]):
            sharing[holder.id].insert(0, holder)
    return sharing


def yet_to_act(state: State) -> list[CardToPlay]:
    """In their order. A Joker that has let another go first waits until last, or until it likes."""
    if not (round := state.round):
        return []
    able, acted = on_each_card(state), set(round.acted)
    spent = acted.intersection(state.vehicles)  # A vehicle passes for the whole of its crew.
    waiting = [
        CardToPlay(hand.fighter, hand.card, left)
        for hand in in_order(round.hands)
        if hand.fighter not in spent
        and (left := [sheet for sheet in able.get(hand.fighter, ()) if sheet.id not in acted])
    ]
    if any(state.card_of(id) not in (None, *JOKERS) for id in acted):
        waiting.sort(key=lambda each: each.card in JOKERS)
    return waiting


def has_a_turn(waiting: Iterable[CardToPlay], fighter: Sheet) -> bool:
    """Whether they have still to act. A vehicle has for as long as any of its crew has."""
    if isinstance(fighter, Vehicle):
        return any(each.fighter == fighter.id for each in waiting)
    return any(sheet.id == fighter.id for each in waiting for sheet in each.left)


def out_of_turn(state: State, fighter: Sheet) -> Conflict | None:
    """Whoever acted last may go on until the next one acts: a turn can hold several actions."""
    round, card = state.round, state.card_of(fighter.id)
    if round is None or state.turn_order == "free":
        return None
    if fighter.id in round.holding or (
        fighter.id == round.acting and fighter.id in round.held_over
    ):
        return None
    if card is None:
        return Conflict(
            "out-of-turn",
            "{name} has no card in this round. Deal them in, or have the GM force it.",
            name=fighter.name,
        )
    if round.acted[-1:] == (fighter.id,):
        return None
    waiting = yet_to_act(state)
    if not has_a_turn(waiting, fighter):
        return Conflict(
            "out-of-turn",
            "{name} has had this round's turn. Wait for the next, or have the GM force it.",
            name=fighter.name,
        )
    first = next((each for each in waiting if each.card not in JOKERS), None)
    if card in JOKERS or first is None or first.card == card:
        return None
    return Conflict(
        "out-of-turn",
        "{name} goes first, with the {card}. Let them act or pass, or have the GM force it.",
        name=first.left[0].name,
        card=cards.pretty(first.card),
    )


def require_turn(table: Table, fighter: Sheet) -> None:
    if breach := out_of_turn(table.state, fighter):
        table.manners(breach)
