"""A round's order, as the Play page and the board lay it out."""

from typing import NamedTuple

from domain.combat.fighters import holders, in_order, yet_to_act
from domain.model.play import JOKERS
from domain.model.sheets import Sheet, can_fight
from domain.model.state import State
from projections.base.translator import Translator


class FighterInOrder(NamedTuple):
    fighter: Sheet
    card: str | None  # One who was holding at the deal has none.
    due: bool
    acted: bool
    down: bool
    holding: bool
    waning: list[str]  # The conditions that the next fighter to act will not meet.


def order_of_play(state: State) -> list[FighterInOrder]:
    """The round's fighters, from the Ace down. Without a round there are none."""
    if not (round := state.round):
        return []
    waiting, found = [hand.fighter for hand in yet_to_act(state)], []
    dealt = ((hand.fighter, hand.card) for hand in in_order(round.hands))
    for id, card in (*((id, None) for id in round.held_over), *dealt):
        if sheet := state.find(id):
            able, due = can_fight(sheet), waiting[:1] == [id]
            holding = able and id in round.holding
            acted = able and id not in waiting and not holding
            waning = round.about_to_end(id)
            found.append(FighterInOrder(sheet, card, due, acted, not able, holding, waning))
    return found


def cue(state: State, translator: Translator) -> str:
    """Whose turn it is. A Joker holds nobody up, so whoever comes next is named too."""
    hands = yet_to_act(state)

    def name(sheet: Sheet) -> str:
        return translator.aliases.get(sheet.id, sheet.name)

    if not hands and (holding := holders(state)):
        return translator.say(
            "Still holding: {names}.", names=translator.series(map(name, holding))
        )
    if not hands:
        return translator.say("Everyone has acted.")

    first = name(hands[0].left[0])
    following = next((hand for hand in hands if hand.card not in JOKERS), hands[0])
    if following is hands[0] and len(following.left) > 1:
        names = translator.series(map(name, following.left))
        return translator.say("{names} act on one card, in any order.", names=names)
    if following is hands[0]:
        return translator.say("It is {name}'s turn.", name=first)
    return translator.say(
        "{joker} has a Joker, and may act at any time. {name} need not wait.",
        joker=first,
        name=name(following.left[0]),
    )


def nearest(order: list[FighterInOrder], most: int) -> list[FighterInOrder]:
    """Of too many to show, those who have had their turn give way to those still to come."""
    if len(order) <= most:
        return order
    return sorted(order, key=lambda place: (not place.due, place.acted or place.down))[:most]
