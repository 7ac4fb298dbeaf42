"""Hebrew and Russian: the catalogues are whole, and a language changes only the sentences."""

import html
import re
from pathlib import Path
from string import Formatter

import pytest

from api.demo import add_demo
from api.http.language import translator_for
from api.locales.messages import extract
from api.locales.update import TRANSLATED, is_translated, read
from api.web import rendering
from domain.missions import cards
from domain.model.built_in_moves import MOVE_NAMES
from domain.model.conditions import CONDITIONS
from domain.model.presets import PRESETS
from domain.model.traits import EDGES, STATS, TRAITS
from projections.base.translator import TERM, Translator
from tests.table import ADMIN_TOKEN, answered, bearer, problem

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.jsonl"
SCRIPTS = {"he": "[א-ת]", "ru": "[а-я]"}
# What the tables of the demo and the fixture made up.
OWN_WORDS = {"A stiff arm", "Abel", "Baker", "Dunn", "Lewis gun", "mortar", "sunburnt"}

in_each_language = pytest.mark.parametrize("language", TRANSLATED)


@pytest.fixture(scope="module")
def extracted():
    return extract()


def keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def gaps(template):
    return {gap for _, gap, _, _ in Formatter().parse(template) if gap is not None}


@in_each_language
def test_every_message_is_translated(extracted, language):
    catalogue = read(language)
    assert keys(catalogue) == keys(extracted), "Run `make messages`."
    assert [message.id for message in catalogue if not is_translated(message)] == []


@in_each_language
def test_a_translation_has_the_same_gaps_and_every_plural_form(language):
    catalogue = read(language)
    for message in filter(is_translated, catalogue):
        if not message.pluralizable:
            assert gaps(message.string) == gaps(message.id), message.id
            continue
        wanted = gaps(message.id[1])
        assert len(message.string) == catalogue.num_plurals == 3, message.id
        # Hebrew may spell out one and two. Russian's first form is also for 21, so it may not.
        spelt_out = 2 if language == "he" else 0
        for form in message.string[:spelt_out]:
            assert gaps(form) | {"n"} == wanted | {"n"}, message.id
        for form in message.string[spelt_out:]:
            assert gaps(form) == wanted, message.id


@in_each_language
def test_a_name_that_is_shown_can_be_typed_back(language):
    term = translator_for(language).term
    shown = [(name, name.capitalize(), TRAITS.find) for name in TRAITS.names]
    shown += [
        (name, name, names.find) for names in (STATS, EDGES, CONDITIONS) for name in names.names
    ]
    shown += [(name, name.replace("_", " "), MOVE_NAMES.find) for name in MOVE_NAMES.names]
    shown += [(joker, cards.pretty(joker), cards.parse_card) for joker in ("RJ", "BJ")]
    for army in PRESETS.values():
        shown += [(rank.name, rank.name, army.find_rank) for rank in army.ranks]
        shown += [(medal.name, medal.name, army.find_medal) for medal in army.medals]
    for name, english, find in shown:
        assert re.search(SCRIPTS[language], term(english)), english
        assert find(term(english)) == name


@pytest.fixture
def asked_terms(monkeypatch):
    """Every word that is looked up. An environment holds on to the method, so none is kept."""
    asked, look_up = set(), Translator.term
    monkeypatch.setattr(
        Translator, "term", lambda self, text: asked.add(text) or look_up(self, text)
    )
    rendering._made_for.cache_clear()
    yield asked
    rendering._made_for.cache_clear()


def visit_every_page(table):
    home = f"/c/{table.id}"
    waiting, seen = {home}, set()
    while waiting:
        seen.add(url := waiting.pop())
        page = table.client.get(url, headers=table.headers)
        assert page.status_code == 200, url
        waiting |= set(map(html.unescape, re.findall(f'href="({home}/[^"?#]+)', page.text))) - seen
    return seen


@pytest.mark.parametrize("campaign", ["demo", "fixture"])
def test_every_term_of_the_pages_and_summaries_is_extracted(
    table, extracted, asked_terms, campaign
):
    if campaign == "demo":
        id = add_demo(table.server.diary).id
    else:
        sent = table.client.post(
            "/api/v1/imports", content=FIXTURE.read_bytes(), headers=bearer(ADMIN_TOKEN)
        )
        id = answered(sent, 201)["id"]
    table = table.server.table(id)
    table.items("/entries")
    assert len(visit_every_page(table)) > 20
    known = {word for context, word in keys(extracted) if context == TERM}
    signs = {word for word in asked_terms if re.fullmatch(r"\w+[♠♥♦♣]|d\d+|", word)}
    assert len(asked_terms & known) > 30
    assert asked_terms - known - signs <= OWN_WORDS


def test_the_tables_own_word_is_not_taken_for_a_heading():
    russian = translator_for("ru")
    assert (russian.say("Log"), russian.term("Log"), russian.term("")) == ("Журнал", "Log", "")
    assert (russian.say("Luck"), russian.term("Luck")) == ("Удача", "Везение")


@pytest.mark.parametrize(
    ("query", "accepted", "words"),
    [
        ({}, "", "joins the roster"),
        ({"lang": "ru"}, "", "Рядовой Ada зачисляется"),
        ({}, "ru-RU,ru;q=0.9,en;q=0.8", "Рядовой Ada зачисляется"),
        ({}, "fr, en;q=0.3, he;q=0.7", "טוראי"),
        ({}, "fr, ru;q=0", "joins the roster"),
        ({"lang": "en"}, "ru", "joins the roster"),
    ],
)
def test_the_request_chooses_the_language(table, query, accepted, words):
    number = table.post("/characters", name="Ada", rank="Private")["number"]
    entry = table.request(
        "GET", f"/entries/{number}", params=query, headers={"Accept-Language": accepted}
    )
    assert words in answered(entry, 200)["summary"]


def without_sentences(answer):
    if isinstance(answer, dict):
        return {
            field: None if field in ("summary", "reason", "owed") else without_sentences(value)
            for field, value in answer.items()
        }
    return list(map(without_sentences, answer)) if isinstance(answer, list) else answer


@in_each_language
def test_a_language_changes_no_field_name_or_code(table, language):
    table = table.server.table(add_demo(table.server.diary).id)
    for path in ("/entries", "/characters", "/units", "/missions", "/awards"):
        english, other = table.items(path), table.items(path, lang=language)
        assert without_sentences(other) == without_sentences(english), path
    for entry in table.items("/entries", lang=language):
        assert re.search(SCRIPTS[language], entry["summary"]), entry["number"]


@pytest.mark.parametrize(
    ("n", "english", "russian"),
    [
        (1, "a benny", "1 фишку"),
        (2, "2 bennies", "2 фишки"),
        (5, "5 bennies", "5 фишек"),
        (21, "21 bennies", "21 фишку"),
    ],
)
def test_plurals(table, n, english, russian):
    table.post("/characters", id="ada", name="Ada")
    entry = table.post("/adjustments", target="ada", track="bennies", by=n, reason="Valour")
    said = {
        language: table.get(f"/entries/{entry['number']}", lang=language)["summary"]
        for language in ("en", "he", "ru")
    }
    assert f"Ada earns {english}" in said["en"]
    assert f"Ada получает {russian}" in said["ru"]
    assert ("פרים" in said["he"]) == (n > 1)


def refused(table, status, path, language, **body):
    return problem(table.request("POST", path, params={"lang": language}, json=body), status)


@in_each_language
def test_a_refusal_is_translated_with_its_terms(table, language):
    table.post("/characters", id="ada", name="Ada", supplies=0)
    spending = {"target": "ada", "track": "supplies", "by": -1, "reason": "Lost"}
    refusal = refused(table, 409, "/adjustments", language, **spending)
    assert refusal["type"] == "urn:wardiary:problem:cannot-pay"
    assert translator_for(language).term("supplies") in refusal["detail"]
    assert re.findall("[A-Za-z]+", refusal["detail"]) == ["Ada"]


@in_each_language
def test_the_slips_of_a_form_are_translated(table, language):
    slips = {"name": " ", "id": "a b", "morale": 9, "readiness": -1, "supplies": "many"}
    refusal = refused(table, 422, "/units", language, **slips)
    assert {slip["field"] for slip in refusal["errors"]} == set(slips)
    for slip in refusal["errors"]:
        assert re.findall("[A-Za-z]+", slip["detail"]) == [slip["field"]]


def test_braces_in_a_slip_stay_text(table):
    army = {"ranks": ["{rank}", "{rank}"]}
    assert "«{rank}» встречается" in refused(table, 422, "/settings", "ru", army=army)["detail"]


def test_a_hebrew_name_is_isolated_in_a_page_but_not_in_json(table):
    entry = table.post("/characters", name="גלעד")
    page = table.client.get(f"/c/{table.id}/log", headers=table.headers)
    assert "\u2068גלעד\u2069 joins the roster" in page.text
    assert "Private גלעד joins the roster" in entry["summary"]
