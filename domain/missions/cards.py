"""The 54 cards and what each means in a narrative mission.

A card is its written form: "10H", "QS", "RJ", "BJ".
"""

from typing import NamedTuple

from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise


class _Suit(NamedTuple):
    sign: str
    theme: str
    skills: tuple[str, ...]


_SUITS = {
    "S": _Suit("♠", "subterfuge", ("stealth", "investigation", "notice", "streetwise")),
    "H": _Suit("♥", "social", ("persuasion", "taunt", "intimidation")),
    "D": _Suit("♦", "physical", ("climbing", "driving", "piloting", "swimming")),
    "C": _Suit("♣", "combat", ("fighting", "shooting", "throwing", "spellcasting")),
}

_FACE_NAMES = {
    "2": ("two", "deuce", "שתיים", "שניים", "двойка"),
    "3": ("three", "שלוש", "тройка"),
    "4": ("four", "ארבע", "четвёрка"),
    "5": ("five", "חמש", "пятёрка"),
    "6": ("six", "שש", "шестёрка"),
    "7": ("seven", "שבע", "семёрка"),
    "8": ("eight", "שמונה", "восьмёрка"),
    "9": ("nine", "תשע", "девятка"),
    "10": ("ten", "T", "עשר", "десятка"),
    "J": ("jack", "knave", "נסיך", "валет", "В"),
    "Q": ("queen", "מלכה", "מלכת", "дама", "Д"),
    "K": ("king", "מלך", "король", "К"),
    "A": ("ace", "אס", "туз", "Т"),
}
_SUIT_NAMES = {
    "S": ("♠", "♤", "spades", "spade", "עלה", "עלים", "пик", "пики"),
    "H": ("♥", "♡", "❤", "hearts", "heart", "לב", "לבבות", "червей", "черви", "червы", "черв"),
    "D": ("♦", "♢", "diamonds", "diamond", "יהלום", "יהלומים", "бубен", "бубей", "бубны", "буби"),
    "C": ("♣", "♧", "clubs", "club", "תלתן", "תלתנים", "треф", "трефы", "крестей", "крести"),
}
_JOKER_NAMES: dict[str, tuple[str, ...]] = {
    "RJ": ("Red Joker", "ג'וקר אדום", "красный джокер"),
    "BJ": ("Black Joker", "ג'וקר שחור", "чёрный джокер"),
}

# Checkable draws index into this order, so it can never change.
DECK: tuple[str, ...] = (
    *(face + letter for letter in _SUITS for face in _FACE_NAMES),
    *_JOKER_NAMES,
)

_TURNS = (*_JOKER_NAMES, *(face + letter for face in reversed(_FACE_NAMES) for letter in _SUITS))
_TURN_ORDER = {card: place for place, card in enumerate(_TURNS)}


def _spellings(table: dict[str, tuple[str, ...]]) -> dict[str, str]:
    return {normalise(name): key for key, names in table.items() for name in (key, *names)}


def _card_spellings() -> dict[str, str]:
    faces, suits = _spellings(_FACE_NAMES), _spellings(_SUIT_NAMES)
    cards = _spellings(_JOKER_NAMES)
    for suit_name, letter in suits.items():
        for face_name, face in faces.items():
            for joint in ("", " ", " of "):
                cards[face_name + joint + suit_name] = face + letter
            if not suit_name.isalpha():  # Right-to-left typing puts the sign first.
                cards[suit_name + face_name] = cards[f"{suit_name} {face_name}"] = face + letter
    return cards


_CARDS = _card_spellings()
_RANKS = _spellings(_FACE_NAMES | {"joker": ("ג'וקר", "джокер")})
_SUITS_AS_TYPED = _spellings(_SUIT_NAMES)
RANKS, SUITS = (*_FACE_NAMES, "joker"), tuple(_SUITS)


def parse_card(text: str) -> str:
    """The written form of a card, however it was typed."""
    if card := _CARDS.get(normalise(text)):
        return card
    raise Invalid(
        "unknown-card",
        '"{text}" is not a card. Write one like 10H, Q♠ or "Ace of Clubs"; '
        "the red and black jokers are RJ and BJ.",
        text=excerpt(text),
    )


def suit(card: str) -> str | None:
    """The letter of the card's suit; a joker has none."""
    return None if card in _JOKER_NAMES else card[-1]


def rank(card: str) -> str:
    return "joker" if card in _JOKER_NAMES else card[:-1]


def find_rank(text: str) -> str | None:
    """A rank from `2` to `A`, or `joker`, however it was typed."""
    return _RANKS.get(normalise(text)) or _RANKS.get(normalise(text).removesuffix("s"))


def find_suit(text: str) -> str | None:
    return _SUITS_AS_TYPED.get(normalise(text))


def pretty(card: str) -> str:
    """The card as a reader would like it: 9♦, Red Joker."""
    letter = suit(card)
    return card[:-1] + _SUITS[letter].sign if letter else _JOKER_NAMES[card][0]


def is_heroic(card: str) -> bool:
    """Whether success on this card is a deed."""
    return rank(card) == "2"


def turn_order(card: str) -> int:
    """Lower goes first: jokers, then from the Ace down, and equal cards by suit."""
    return _TURN_ORDER[card]


def theme(card: str) -> str:
    """The kind of scene that the card calls for."""
    letter = suit(card)
    return _SUITS[letter].theme if letter else "any"


def skills(card: str) -> tuple[str, ...]:
    """The skills that the card's suit suggests; a joker suggests none above another."""
    letter = suit(card)
    return _SUITS[letter].skills if letter else ()
