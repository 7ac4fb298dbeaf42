"""The action deck, which lasts through an engagement."""

from collections.abc import Callable, Collection, Iterable, Iterator

from domain.base.text import Vocabulary
from domain.missions import cards
from domain.model.play import JOKERS
from domain.model.sheets import Character, Sheet
from domain.model.traits import has_edge
from domain.model.values import Hand, Thrown

CARDS_FOR = {"Improved Level Headed": 3, "Level Headed": 2}
_HESITANT = Vocabulary({"Hesitant": ("הססן", "הססנות", "Медлительность", "Нерешительность")})
SLOWEST_FOR_THE_QUICK = cards.turn_order("6C")


class Deck:
    """What is left of it in one deal. When it runs out, all but the cards in hand are shuffled.

    `facesIn` in the browser's audit-dice.js goes through a deal in the same way.
    """

    def __init__(self, gone: Collection[str], in_hand: Iterable[str] = ()) -> None:
        self.left = [card for card in cards.DECK if card not in gone]
        self._kept = set(in_hand)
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

    def deal(self, fighter: Sheet, draw: Callable[[int], int], *, hesitant: bool = False) -> Hand:
        """`draw` picks a place among so many cards, counted from 1."""
        edges = fighter.edges if isinstance(fighter, Character) and not hesitant else ()
        due = next(
            (count for edge, count in CARDS_FOR.items() if has_edge(edges, edge)), 1 + hesitant
        )
        quick = has_edge(edges, "Quick")

        def wants_another() -> bool:
            if len(self._drawn) < due:
                return True
            return quick and cards.turn_order(best(self._drawn)) > SLOWEST_FOR_THE_QUICK

        while wants_another() and self._ready():
            self._take(draw(len(self.left)))
        drawn = tuple(self._drawn)
        self._keep(card := worse(drawn) if hesitant else best(drawn))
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


def worse(drawn: Collection[str]) -> str:
    """The card that the Hesitant keep: the worst, unless one is a Joker."""
    return best(drawn) if best(drawn) in JOKERS else max(drawn, key=cards.turn_order)


def is_hesitant(fighter: Sheet) -> bool:
    """It may be written with its severity, as in Hesitant (Minor)."""
    written = fighter.hindrances + fighter.edges if isinstance(fighter, Character) else ()
    return any(_HESITANT.find(text.partition("(")[0]) for text in written)


def gone_so_far(
    gone: Collection[str], hands: Collection[Hand], in_hand: Collection[str] = ()
) -> tuple[str, ...]:
    """The cards that the deck lacks just after a deal, in the same round."""
    deck = Deck(gone, in_hand)
    for _ in deck.retrace(hands, table=False):
        pass
    left = set(deck.left).difference(in_hand)
    return tuple(card for card in cards.DECK if card not in left)


def gone_after(
    gone: Collection[str], hands: Collection[Hand], in_hand: Collection[str] = ()
) -> tuple[str, ...]:
    """The cards that the next round will lack: none after a Joker, or when the deck is used up."""
    if any(card in JOKERS for card in (*in_hand, *(hand.card for hand in hands))):
        return ()
    lacking = gone_so_far(gone, hands, in_hand)
    return lacking if len(lacking) < len(cards.DECK) else ()
