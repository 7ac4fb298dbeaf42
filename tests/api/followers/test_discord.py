import json
import re

import pytest

from api.demo import add_demo
from api.followers.webhooks import discord, messages
from domain.model.access import ADMIN
from store.webhooks import Target, Webhooks
from tests.domain.skirmish import attack, deal, take_the_field


@pytest.mark.parametrize("typed", ["*", "\\", "a*", "🎲", "@\n", "ש"])
@pytest.mark.parametrize("lead", ["", "x"])
def test_the_limits_hold_after_escaping_and_no_escape_is_cut(typed, lead):
    text = lead + typed * 5000
    body = discord.message(text, text, [text[:300]] * 50, text[:100], "http://diary.test/c/1")
    content, description = body["content"], body["embeds"][0]["description"]
    assert 1990 < discord.length(content) <= 2000
    assert 4090 < discord.length(description) <= 4096
    assert content.endswith("](<http://diary.test/c/1>)")
    assert not re.search(r"[\\*@]", re.sub(r"\\[\\*@]", "", content + description))


def test_an_invitation_stays_text():
    body = discord.message("Join discord.gg/abc", None, (), "#1", "http://diary.test")
    assert body["content"].startswith(r"Join discord\.gg/abc")


@pytest.mark.parametrize("lang", ["en", "he", "ru"])
def test_every_entry_of_the_demo_can_be_told(table, lang):
    view = add_demo(table.server.diary)
    target = Target("http://127.0.0.1/", "discord", lang, "http://diary.test")
    hook = Webhooks(table.server.diary).add(view.id, view.head, target, None, ADMIN)
    for number in range(1, view.head + 1):
        body = messages.of_entry(hook, view.at(number), None).body.decode()
        assert f"/entries/{number}?lang={lang}" in body


def test_a_story_is_sent_even_if_the_sentence_has_its_letters(table):
    table.post("/characters", name="Ada")
    table.post("/rolls", character="ada", trait="notice", story="Ada")
    view, target = (
        table.server.diary.open(table.id),
        Target("http://127.0.0.1/", "discord", "en", ""),
    )
    hook = Webhooks(table.server.diary).add(view.id, view.head, target, None, ADMIN)
    assert messages.of_entry(hook, view, None).body.count(b"Ada") == 2


def test_what_is_next_in_a_fight_is_sent_in_both_formats(table):
    deal(take_the_field(table), "KS", "QS")
    number = attack(table)["number"]
    view, hooks = table.server.diary.open(table.id), Webhooks(table.server.diary)
    targets = (Target("http://127.0.0.1/", format, "en", "") for format in ("discord", "json"))
    chat, plain = (
        json.loads(messages.of_entry(hooks.add(view.id, 1, each, None, ADMIN), view, None).body)
        for each in targets
    )
    assert [(row["kind"], row["character"], row["entry"]) for row in plain["next"]] == [
        ("action", "bo", number - 1),
        ("damage", "ada", number),
    ]
    assert "→ It is Bo's turn in round 1 of “The raid”." in chat["content"]


@pytest.mark.parametrize(
    ("note", "line"),
    [({}, "A note, sealed in #2:"), ({"because": 1}, "A note on #1, sealed in #2:")],
)
def test_a_revealed_note_names_its_seal(table, note, line):
    table.post("/secrets", note={"text": "A spy.", **note})
    table.post("/entries/2/reveal")
    view, hooks = table.server.diary.open(table.id), Webhooks(table.server.diary)
    hook = hooks.add(view.id, 1, Target("http://127.0.0.1/", "discord", "en", ""), None, ADMIN)
    content = json.loads(messages.of_entry(hook, view, None).body)["content"]
    assert content.startswith(f"{line}\n> A spy.")
