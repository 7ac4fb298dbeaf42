import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from domain.base.refusals import Invalid
from domain.model import traits
from domain.model.traits import Die, Trait, edge_name, find_stat, find_trait, parse_die, trait_key

ANY_TEXT = st.text(st.characters(exclude_categories=()))
SHEET = {"shooting": "d8+2", "vigor": "d10", "morse code": "d6", "сапёр": "d4-1"}


@pytest.mark.parametrize(
    ("written", "forms"),
    [
        ("d8", ["d8", "D8", "8", 8, "1d8", " d 8 ", "к8", "1Д8", "\u200f1ק8", "W8", "d8+0"]),
        ("d4-2", ["d4-2", "d4−2", "d4 – 2", "d4—2"]),
        ("d12+20", ["d12+20", "12 + 20"]),
    ],
)
def test_dice_as_people_type_them(written, forms):
    assert {str(parse_die(form)) for form in forms} == {written}


@pytest.mark.parametrize(
    "value", ["", "d", "d7", "d20", "2d6", "18", "d1 2", "d8+", "d8+21", "d8-21", "1.0", -8, True]
)
def test_what_is_not_a_trait_die(value):
    with pytest.raises(Invalid, match="is not a trait die") as refused:
        parse_die(value)
    assert refused.value.problem == "unknown-die"


def test_a_number_too_long_to_write_is_refused():
    with pytest.raises(Invalid):
        parse_die(10**5000)


def test_every_standard_trait_has_its_own_hebrew_and_russian_name():
    for name, spellings in (traits._ATTRIBUTES | traits._SKILLS).items():
        assert {trait_key(spelling) for spelling in spellings} == {name}
        assert any("א" <= spelling[0] <= "ת" for spelling in spellings)
        assert any("А" <= spelling[0] <= "Я" for spelling in spellings)


def test_keys():
    assert trait_key("Common_Knowledge") == "common knowledge"
    assert trait_key(" Morse Code ") == "morse code"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("SHOOTING", Trait("shooting", 8, 2, False)),
        ("ירייה", Trait("shooting", 8, 2, False)),
        ("Выносливость", Trait("vigor", 10, 0, False)),
        ("Morse-Code", Trait("morse code", 6, 0, False)),
        ("Сапер", Trait("сапёр", 4, -1, False)),
        ("Spirit", Trait("spirit", 6, 0, False)),
        ("Streetwise", Trait("streetwise", 4, 0, True)),
        ("Athletics", Trait("athletics", 4, 0, True)),
    ],
)
@pytest.mark.parametrize("unskilled", [False, True])
def test_the_die_a_hero_rolls(name, expected, unskilled):
    assert find_trait(SHEET, name, unskilled=unskilled) == expected


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("Shoting", "Did you mean shooting?"),
        ("morse cod", "Did you mean morse code?"),
        ("Стрелба", "Did you mean shooting?"),
        ("zzz", "nor a standard trait"),
    ],
)
def test_an_unknown_name_is_a_slip_unless_vouched_for(slip, advice):
    with pytest.raises(Invalid, match="unskilled: true") as refused:
        find_trait(SHEET, slip)
    assert refused.value.problem == "unknown-trait"
    assert advice in str(refused.value)
    assert find_trait(SHEET, slip, unskilled=True) == Trait(slip.lower(), 4, 0, True)


def test_a_blank_name_is_no_trait_even_unskilled():
    with pytest.raises(Invalid, match="Name the trait"):
        find_trait(SHEET, " ", unskilled=True)


def test_stats():
    russian = ["Брутально", "проворно", "РАЗУМНО", "Пылко", "Стойко"]
    assert " ".join(map(find_stat, russian)) == "brutal agile smart ardent steadfast"
    with pytest.raises(Invalid, match="Did you mean brutal") as refused:
        find_stat("brutl")
    assert refused.value.problem == "unknown-stat"


def test_edges():
    assert {edge_name(text) for text in ("TACTICIAN", "טקטיקן", " тактик")} == {"Tactician"}
    assert edge_name(" Desert Rat ") == "Desert Rat"


@seed(1)
@settings(deadline=None)
@given(
    ANY_TEXT | st.integers() | st.from_regex(r"1?[dк]?(4|8|12|\d)([+−]\d{1,2})?", fullmatch=True)
)
def test_anything_is_a_die_or_is_refused(value):
    try:
        die = parse_die(value)
    except Invalid as refusal:
        die, problem = None, refusal.problem
    if die is None:
        assert problem == "unknown-die"
    else:
        assert die.sides in (4, 6, 8, 10, 12)
        assert parse_die(str(die)) == Die(die.sides, die.bonus)


@seed(1)
@settings(deadline=None)
@given(ANY_TEXT)
def test_any_text_is_a_trait_or_is_refused(text):
    try:
        answer = find_trait(SHEET, text).name
    except Invalid as refusal:
        answer = refusal.problem
    assert answer in (*SHEET, *traits.TRAITS.names, "unknown-trait")
