"""The action deck, which lasts through an engagement."""

from collections.abc import Callable, Collection, Iterable, Iterator

from domain.missions import cards
from domain.model.play import JOKERS
from domain.model.sheets import Character, Sheet
from domain.model.traits import has_edge
from domain.model.values import Hand, Thrown

CARDS_FOR = {"Improved Level Headed": 3, "Level Headed": 2}
SLOWEST_FOR_THE_QUICK = cards.turn_order("6C")


class Deck:
    """What is left of it in one deal. When it runs out, all but the cards in hand are shuffled.

    `facesIn` in the browser's audit-dice.js goes through a deal in the same way.
    """

    def __init__(self, gone: Collection[str]) -> None:
        self.left = [card for card in cards.DECK if card not in gone]
        self._kept: set[str] = set()
        self._drawn: list[str] = []

    def _ready(self) -> list[str]:
        if not self.left:
            self.left = [c for c in cards.DECK if c not in self._kept and c not in self._drawn]
        return self.left

    def _take(self, place: int) -> None:
        self._drawn.append(self.left.pop(place - 1))

    def _keep(self, card: str) -> None:
        self._kept.add(card)
        self._drawn = []

    def deal(self, fighter: Sheet, draw: Callable[[int], int]) -> Hand:
        """`draw` picks a place among so many cards, counted from 1."""
        edges = fighter.edges if isinstance(fighter, Character) else ()
        due = next((count for edge, count in CARDS_FOR.items() if has_edge(edges, edge)), 1)
        quick = has_edge(edges, "Quick")

        def wants_another() -> bool:
            if len(self._drawn) < due:
                return True
            return quick and cards.turn_order(best(self._drawn)) > SLOWEST_FOR_THE_QUICK

        while wants_another() and self._ready():
            self._take(draw(len(self.left)))
        drawn = tuple(self._drawn)
        self._keep(card := best(drawn))
        return Hand(fighter=fighter.id, card=card, drawn=drawn if len(drawn) > 1 else ())

    def retrace(self, hands: Iterable[Hand], table: bool) -> Iterator[Thrown]:
        """Deal these hands again, and give each card's place among those left."""
        for hand in hands:
            for card in hand.drawn or (hand.card,):
                place = self._ready().index(card) + 1
                yield Thrown("cards", len(self.left), place, table)
                self._take(place)
            self._keep(hand.card)


def best(drawn: Iterable[str]) -> str:
    return min(drawn, key=cards.turn_order)


def gone_after(gone: Collection[str], hands: Collection[Hand]) -> tuple[str, ...]:
    """The cards that the next deal will lack: none after a Joker, or when the deck is used up."""
    if any(hand.card in JOKERS for hand in hands):
        return ()
    deck = Deck(gone)
    for _ in deck.retrace(hands, table=False):
        pass
    left = set(deck.left)
    return tuple(card for card in cards.DECK if card not in left) if left else ()
