import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from domain.base.refusals import Invalid
from domain.model import armies
from domain.model.armies import Army, Medal, Rank
from domain.model.army_inputs import GivenArmy
from domain.model.presets import PRESETS

ANY_TEXT = st.text(st.characters(exclude_categories=()))
BRITISH = PRESETS["british-ww1"]
LADDER = ["Trooper", "Sergeant", {"name": "Cornet", "abbreviations": ["Cor"], "officer": True}]


@pytest.mark.parametrize(
    ("preset", "ranks", "first_officer", "medals"),
    [
        ("british-ww1", 12, "Second Lieutenant", 6),
        ("us-ww2", 13, "Second Lieutenant", 7),
        ("soviet-ww2", 13, "Junior Lieutenant", 7),
    ],
)
def test_presets(preset, ranks, first_officer, medals):
    army = PRESETS[preset]
    assert (len(army.ranks), len(army.medals)) == (ranks, medals)
    assert next(rank.name for rank in army.ranks if rank.officer) == first_officer
    for entries, find in ((army.ranks, army.find_rank), (army.medals, army.find_medal)):
        for entry in entries:
            spellings = (entry.name, *entry.abbreviations, *armies._TRANSLATIONS[entry.name])
            assert {find(spelling.upper()) for spelling in spellings} == {entry.name}
    assert Army.model_validate_json(army.model_dump_json()) == army
    assert GivenArmy.model_validate(army.model_dump()).stored() == army


def test_names_as_people_type_them():
    assert {BRITISH.find_rank(text) for text in ("Lt.", "סגן", "лейтенант")} == {"Lieutenant"}
    assert BRITISH.find_rank("2 Lt.") == "Second Lieutenant"
    assert BRITISH.find_medal("V.C.") == "Victoria Cross"
    assert PRESETS["soviet-ww2"].find_medal("медаль за отвагу") == "Medal for Courage"


def test_russian_abbreviations_climb_the_soviet_ladder():
    soviet = PRESETS["soviet-ww2"]
    typed = [
        "ряд.",
        "ефр.",
        "мл. с-т",
        "с-т",
        "ст. с-т",
        "ст-на",
        "мл. л-т",
        "л-т",
        "ст. л-т",
        "к-н",
        "м-р",
        "п/п-к",
        "п-к",
    ]
    assert [soviet.find_rank(text) for text in typed] == [rank.name for rank in soviet.ranks]


def test_a_slip_is_refused_with_the_nearest_name():
    with pytest.raises(Invalid, match="Did you mean Sergeant") as rank:
        BRITISH.find_rank("Sargeant")
    with pytest.raises(Invalid, match="Did you mean Victoria Cross") as medal:
        BRITISH.find_medal("Viktoria Cross")
    assert (rank.value.problem, medal.value.problem) == ("unknown-rank", "unknown-medal")


def test_translations_serve_any_army_but_yield_to_its_own_abbreviations():
    army = GivenArmy(ranks=["sergeant", {"name": "Chief", "abbreviations": ["סמל"]}]).stored()
    assert (army.find_rank("Сержант"), army.find_rank("סמל")) == ("sergeant", "Chief")


def test_a_copy_with_more_ranks_finds_them():
    assert BRITISH.find_rank("Col") == "Colonel"
    longer = BRITISH.model_copy(update={"ranks": (*BRITISH.ranks, Rank(name="Brigadier"))})
    assert longer.find_rank("brigadier") == "Brigadier"


def test_the_ladder():
    assert [BRITISH.seniority(rank) for rank in ("Private", "Colonel", "Admiral")] == [0, 11, -1]
    assert BRITISH.step("Regimental Sergeant Major", 1) == "Second Lieutenant"
    assert BRITISH.step("Corporal", -5) == "Private"
    assert BRITISH.step("Colonel", 1) == "Colonel"
    assert BRITISH.step("Admiral", 1) == "Admiral"


def test_precedence():
    medals = ("Victoria Cross", "Military Medal", "Iron Cross")
    assert [BRITISH.precedence(medal) for medal in medals] == [0, 4, 6]


@pytest.mark.parametrize(
    ("preset", "medal", "rungs"),
    [
        ("british-ww1", "Victoria Cross", range(12)),
        ("british-ww1", "Distinguished Service Order", range(6, 12)),
        ("british-ww1", "Military Cross", range(4, 9)),
        ("british-ww1", "Distinguished Conduct Medal", range(6)),
        ("british-ww1", "Military Medal", range(6)),
        ("british-ww1", "Iron Cross", ()),
        ("soviet-ww2", "Order of Glory", range(6)),
    ],
)
def test_who_may_receive_a_medal(preset, medal, rungs):
    army = PRESETS[preset]
    eligible = [rung for rung, rank in enumerate(army.ranks) if army.eligible(rank.name, medal)]
    assert eligible == list(rungs)


def test_a_gm_s_own_army_in_short_form():
    medals = [
        "Star",
        {"name": "Sword", "for": "officers"},
        {"name": "Spur", "for": "other_ranks"},
        {"name": "Sash", "lowest": "sergeant", "highest": "cor."},
    ]
    army = GivenArmy.model_validate({"ranks": LADDER, "medals": medals}).stored()
    assert army.ranks[0] == Rank(name="Trooper")
    assert army.medals == (
        Medal(name="Star"),
        Medal(name="Sword", lowest="Cornet"),
        Medal(name="Spur", highest="Sergeant"),
        Medal(name="Sash", lowest="Sergeant", highest="Cornet"),
    )


def test_the_schema_tells_of_the_short_forms():
    schema = GivenArmy.model_json_schema()
    for field in ("ranks", "medals"):
        assert schema["properties"][field]["items"]["anyOf"][0]["type"] == "string"
    assert "for" in schema["$defs"]["MedalFor"]["properties"]


@pytest.mark.parametrize(
    ("given_army", "cause"),
    [
        ({"ranks": []}, "at least 1"),
        ({"ranks": [f"Rank {n}" for n in range(101)]}, "at most 100"),
        ({"medals": [f"Medal {n}" for n in range(101)]}, "at most 100"),
        ({"ranks": ["x" * 101]}, "at most 100"),
        ({"ranks": [" "]}, "at least 1"),
        ({"ranks": ["..."]}, "more than dots"),
        ({"ranks": ["a\x00b"]}, "control characters"),
        ({"ranks": ["a\ud800"]}, "unicode"),
        ({"ranks": ["Major", "MAJOR."]}, "used twice"),
        ({"ranks": [*LADDER, "cor"]}, "used twice"),
        ({"medals": ["Star", "star"]}, "used twice"),
        ({"medals": [{"name": "Star", "lowest": "Admiral"}]}, "not on the ladder"),
        ({"medals": [{"name": "Star", "lowest": "Cornet", "highest": "Trooper"}]}, "swap"),
        ({"medals": [{"name": "Star", "for": "horses"}]}, "other_ranks"),
        ({"medals": [{"name": "Star", "for": "officers", "lowest": "Cornet"}]}, "Extra inputs"),
        ({"ranks": ["Trooper"], "medals": [{"name": "Star", "for": "officers"}]}, "mark them"),
        ({"ranks": [7], "medals": [{"name": "Star", "for": "officers"}]}, "ranks.0"),
        ({"colours": "red"}, "Extra inputs"),
    ],
)
def test_an_unsound_army_is_refused(given_army, cause):
    with pytest.raises(ValidationError, match=cause):
        GivenArmy.model_validate({"ranks": LADDER} | given_army)


@seed(1)
@settings(deadline=None)
@given(ANY_TEXT)
def test_any_text_is_a_rank_or_is_refused(text):
    try:
        answer = BRITISH.find_rank(text)
    except Invalid as refusal:
        answer = refusal.problem
    assert answer == "unknown-rank" or BRITISH.seniority(answer) >= 0


@seed(1)
@settings(deadline=None)
@given(ANY_TEXT)
def test_any_name_that_is_accepted_can_be_stored_and_found(text):
    try:
        army = GivenArmy(ranks=[text]).stored()
    except ValidationError:
        return
    assert Army.model_validate_json(army.model_dump_json()) == army
    assert army.find_rank(text) == army.ranks[0].name
