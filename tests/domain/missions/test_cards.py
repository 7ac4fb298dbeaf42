import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from domain.base.refusals import Invalid
from domain.missions import cards
from domain.missions.cards import DECK, parse_card
from domain.model.rulebook import Rulebook
from domain.model.traits import SKILLS

FACES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def test_the_deck_is_in_the_documented_order():
    assert list(DECK) == [face + suit for suit in "SHDC" for face in FACES] + ["RJ", "BJ"]


def test_every_card_reads_back_from_both_written_forms():
    for card in DECK:
        assert parse_card(card.lower()) == parse_card(cards.pretty(card)) == card
    assert [cards.pretty(card) for card in ("9D", "BJ")] == ["9♦", "Black Joker"]


@pytest.mark.parametrize(
    ("card", "forms"),
    [
        ("10H", ["TH", "10♥", "10♥️", "10♡", "♥10", " 10 of Hearts ", "ten of hearts", "10 לב"]),
        ("JC", ["jack of clubs", "נסיך תלתן", "Валет треф", "В♣"]),
        ("QS", ["q♤", "\u200fמלכת עלה", "дама пик"]),
        ("AD", ["Ace of Diamonds", "אס יהלום", "туз бубен"]),
        ("RJ", ["red joker", "RED_JOKER", "ג׳וקר אדום", "Красный джокер"]),
        ("BJ", ["black-joker", "ג'וקר שחור", "черный джокер"]),
    ],
)
def test_what_people_type(card, forms):
    assert [parse_card(form) for form in forms] == [card] * len(forms)


@pytest.mark.parametrize("text", ["", "1H", "11S", "10", "H", "joker", "QX", "QS KS", "1 0H"])
def test_what_is_not_a_card(text):
    with pytest.raises(Invalid, match="is not a card") as refused:
        parse_card(text)
    assert refused.value.problem == "unknown-card"


@pytest.mark.parametrize(
    ("faces", "row"),
    [
        ("2", (-6, 75, True)),
        ("3 4 5", (-4, 50, False)),
        ("6 7 8 9 10", (-2, 25, False)),
        ("J Q K A", (0, 10, False)),
    ],
)
def test_the_card_table(faces, row):
    for card in (face + suit for face in faces.split() for suit in "SHDC"):
        assert (*Rulebook().mission_card(card), cards.is_heroic(card)) == row


@pytest.mark.parametrize("joker", ["RJ", "BJ"])
def test_a_joker(joker):
    assert Rulebook().mission_card(joker) == (2, 0)
    assert (cards.suit(joker), cards.theme(joker), cards.skills(joker)) == (None, "any", ())
    assert not cards.is_heroic(joker)


@pytest.mark.parametrize(
    ("suit", "theme", "skills"),
    [
        ("S", "subterfuge", "stealth investigation notice streetwise"),
        ("H", "social", "persuasion taunt intimidation"),
        ("D", "physical", "climbing driving piloting swimming"),
        ("C", "combat", "fighting shooting throwing spellcasting"),
    ],
)
def test_the_suit_table(suit, theme, skills):
    card = "J" + suit
    assert (cards.suit(card), cards.theme(card)) == (suit, theme)
    assert " ".join(cards.skills(card)) == skills
    assert set(cards.skills(card)) <= set(SKILLS)


def test_turns_go_from_the_jokers_down():
    turns = sorted(DECK, key=cards.turn_order)
    assert turns[:6] == ["RJ", "BJ", "AS", "AH", "AD", "AC"]
    assert turns[2::4] == [face + "S" for face in reversed(FACES)]


@seed(1)
@settings(deadline=None)
@given(st.text(st.characters(exclude_categories=())) | st.text("102JQTSH♥ \ufe0f", max_size=4))
def test_any_text_is_a_card_or_is_refused(text):
    try:
        answer = parse_card(text)
    except Invalid as refusal:
        answer = refusal.problem
    assert answer in (*DECK, "unknown-card")
