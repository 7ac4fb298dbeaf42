"""On a page, a refusal speaks to a player."""

import re

import pytest
from playwright.sync_api import expect

from api.locales.messages import extract
from api.web.wording import FOR_PLAYERS
from tests.api.web.company import company
from tests.api.web.conftest import OWN_PAGE, PHONE
from tests.api.web.filling import unfold_all
from tests.table import problem


def plain(text):
    return re.sub("[\u2068\u2069]", "", text).strip()


# By the button that has no value of its own, with the form's options out of sight.
SEND = """(form) => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (form.closest("dialog")) dialogs.show(form.closest("dialog"));
  form.requestSubmit(form.querySelector("button:not([type=button], [name], [disabled])"));
}"""


@pytest.mark.parametrize(
    ("path", "form", "entered", "at_fault", "said"),
    [
        ("/roster", "enlist", {"name": "Ева", "bennies": "99999"}, "bennies",
         "Исправьте поле Фишки: укажите не больше 9999."),
        ("/roster", "enlist", {"name": "Ева", "bennies": "-1"}, "bennies",
         "Исправьте поле Фишки: укажите не меньше 0."),
        ("/roster", "enlist", {"name": "Ева", "medals": "VC, Шшш"}, "medals",
         "этого: Крест Виктории, Орден"),
        ("/roster", "enlist", {}, "name", "Заполните поле Имя или название."),
        ("/characters/ада", "roll", {}, "trait", "выберите Или введите навык"),
        ("/characters/ада", "roll", {"trait": "Внимане"}, "trait", "Может быть, Внимание?"),
        ("/characters/ада", "roll", {"trait": "vigor", "modifiers.#1.reason": "тьма"},
         "modifiers.#1.value", "Заполните поле Модификатор."),
        ("/entries/3?ruling=replay", "replay-3", {"reason": "Да", "dice.wild": "9"},
         "dice.wild", "9"),
        ("/entries/3?ruling=amend", "amend-3", {"reason": "Да", "trait": "Шшш"}, "trait", "Шшш"),
        ("", "dice", {"expression": "два"}, "expression", "два"),
    ],
)  # fmt: skip
def test_it_names_the_field_by_its_label_and_points_to_it(
    room, path, form, entered, at_fault, said
):
    table = room.server.found()
    table.post("/characters", name="Ада")
    table.post("/rolls", character="ада", trait="vigor")
    page = room.enter(table, f"{path}{'&' if '?' in path else '?'}lang=ru", PHONE)
    unfold_all(page)
    form = page.locator(f"#{form}")
    for name, value in entered.items():
        form.locator(f"input[name='{name}']").fill(value)
    form.evaluate("form => form.querySelectorAll('details').forEach((fold) => fold.open = false)")
    form.evaluate(SEND)

    refusal, field = form.get_by_role("alert"), form.locator("[aria-invalid]")
    expect(refusal).to_be_in_viewport()
    assert said in plain(refusal.inner_text())
    assert not re.search("`|[a-z]{4}", refusal.inner_text())
    expect(field).to_have_attribute("name", at_fault)
    expect(field).to_be_focused()


def test_choices_are_words_on_a_page_and_codes_where_a_program_must_send_them(table):
    table = company(table.server)
    [choice] = table.get("/characters/cy")["pending"]

    def detail(status, path, headers, **body):
        answer = table.request("POST", f"{path}?lang=ru", json=body, headers=headers)
        return plain(problem(answer, status)["detail"])

    choosing = f"/entries/{choice['entry']}/choices"
    assert "more_bandages" in detail(422, choosing, {}, choices=["x"])
    assert not re.search("[a-z]", detail(422, choosing, OWN_PAGE, choices=["x"]))
    hands = {"cards": {"cy": "KS"}}
    assert "cy, dov" in detail(409, "/missions/dealt/assignment", {}, **hands)
    assert "Cy, Dov" in detail(409, "/missions/dealt/assignment", OWN_PAGE, **hands)
    for headers in ({}, OWN_PAGE):  # A rank can be sent in any language.
        assert "Рядовой, Младший капрал" in detail(422, "/characters", headers, name="A", rank="Ш")


def test_each_plainer_sentence_stands_for_one_that_is_said():
    assert FOR_PLAYERS.keys() <= {message.id for message in extract()}
