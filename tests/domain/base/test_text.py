import unicodedata

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from domain.base.text import Vocabulary, nearest, normalise, slug, unknown

ANY_TEXT = st.text(st.characters(exclude_categories=()))
RANKS = Vocabulary({"Sergeant": ("Sgt", "Сержант"), "Lieutenant Colonel": ("Lt Col", 'סא"ל')})


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("  LT.  Col. ", "lt col"),
        ("common_knowledge", "Common-Knowledge"),
        ("ＳＧＴ", "sgt"),
        ("Чутьё", "чутье"),
        ("Чутье\u0308", "чутье"),
        ("\u200fסַמָּל\u200e", "סמל"),
        ("סא״ל", 'סא"ל'),
        ("סא''ל", 'סא"ל'),
        ("צ׳ופר", "צ'ופר"),
        ("רב־סרן", "רב סרן"),
        ("O’Brien", "o'brien"),
    ],
)
def test_spellings_fold_alike(typed, usual):
    assert normalise(typed) == normalise(usual)


def test_different_letters_stay_different():
    assert normalise("мой") != normalise("мои")


@pytest.mark.parametrize("typed", ["lieutenant-colonel", "Lt. Col.", "Lt.Col.", "סא״ל"])
def test_a_vocabulary_finds_any_spelling(typed):
    assert RANKS.find(typed) == "Lieutenant Colonel"


def test_a_canonical_name_wins_over_another_name_s_spelling():
    assert Vocabulary({"Major": ("Chief",), "Chief": ()}).find("chief") == "Chief"


def test_a_slip_is_not_found_but_is_near():
    assert RANKS.find("Сиржант") is None
    assert RANKS.nearest("Сиржант") == "Sergeant"
    assert nearest("harld", iter(["Lucas", "Harold"])) == "Harold"
    assert nearest("zzz", ["Lucas", "Harold"]) is None


def test_a_refusal_suggests_the_nearest_name():
    refusal = unknown("unknown-rank", "Sargent", RANKS)
    assert refusal.problem == "unknown-rank"
    assert str(refusal) == '"Sargent" is not known here. Did you mean Sergeant?'


def test_a_refusal_with_nothing_near_lists_twenty_names():
    refusal = unknown("unknown-name", "{zzz}", (f"hero-{n}" for n in range(1, 30)))
    assert '"{zzz}"' in str(refusal)
    assert "hero-20, …" in str(refusal)
    assert "none to choose from" in str(unknown("unknown-medal", "VC", []))


def test_a_refusal_quotes_only_the_start_of_a_long_text():
    assert len(str(unknown("unknown-rank", "sergeant" * 10_000, RANKS))) < 200


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Lt. Lucas O’Brien", "lt-lucas-obrien"),
        ("Пётр  Иванов", "пётр-иванов"),
        ("\u200fצ׳רלי כהן", "צרלי-כהן"),
        ("Rene\u0301", "ren\u00e9"),
        ("हिन्दी", "हिन्दी"),
        ("../Car #2/", "car-2"),
        ("❤️ ?!", ""),
        ("a" * 47 + " bc", "a" * 47),
    ],
)
def test_slugs(name, expected):
    assert slug(name) == expected


@seed(1)
@settings(deadline=None)
@given(ANY_TEXT)
def test_any_text_makes_a_sound_slug(text):
    made = slug(text)
    assert len(made) <= 48
    assert unicodedata.is_normalized("NFC", made)
    assert all(sign == "-" or unicodedata.category(sign)[0] in "LMN" for sign in made)
    assert slug(made) == made


@seed(1)
@settings(deadline=None)
@given(ANY_TEXT)
def test_any_text_makes_a_printable_refusal(text):
    assert str(unknown("unknown-rank", text, RANKS)).isprintable()
