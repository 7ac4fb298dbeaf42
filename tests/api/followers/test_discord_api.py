"""Asking Discord, which a receiver on loopback plays by its documentation."""

import json
from importlib.metadata import version

import pytest

from store.webhooks import MOST_PASSED_OVER
from tests.api.followers.hooks import act, add, notes, once, serving
from tests.api.followers.receivers import SECRET_PATH
from tests.past_play import send

pytestmark = pytest.mark.usefixtures("hurried")


def refusal(code, message, status=400, **more):
    return status, {}, json.dumps({"code": code, "message": message, **more}).encode()


def posted_in(channel):
    return 200, {}, json.dumps({"id": "99", "channel_id": channel}).encode()


def aims(forum):
    """The thread that each request names, and the name of the one that it opens."""
    return [(g.path.partition("thread_id=")[2], g.json.get("thread_name")) for g in forum.got]


BLOCKED = refusal(200000, "Message was blocked by automatic moderation")
FORUM = refusal(220001, "Webhooks posted to forum channels must have a thread_name or thread_id")


@pytest.mark.parametrize("given", ["/api", "/api/v6", "/api/v10"])
def test_discord_is_asked_as_a_bot_in_a_version_that_waits_in_seconds(gm, receiver, given):
    channel, bot = receiver(), receiver()
    gm.post("/webhooks", url=channel.url.replace("/api", given), format="discord")
    add(gm, bot)
    notes(gm, 1)
    [got], [plain] = channel.wait_for(1), bot.wait_for(1)
    assert got.path == SECRET_PATH.replace("/api", "/api/v10") + "?wait=true"
    assert got.headers["User-Agent"] == f"DiscordBot (http://testserver, {version('wardiary')})"
    assert (plain.path, plain.headers["User-Agent"]) == (SECRET_PATH, "Wardiary")


def test_an_address_at_discord_gets_discords_format_unasked(sqlite_url):
    hosts = ("discord.com", "bot.lan")
    with serving(sqlite_url, followers=False, webhook_hosts=hosts) as server:  # Nothing is sent.
        gm = server.found()
        for host, said, format in [
            ("Discord.com:443", {}, "discord"),
            ("discord.com", {"format": "standard"}, "discord"),  # As a generated client sends it.
            ("bot.lan/discord.com", {}, "standard"),
        ]:
            added = gm.post("/webhooks", url=f"https://{host}{SECRET_PATH}", **said)
            assert added["format"] == format


def test_a_message_that_will_never_be_taken_is_passed_over_and_the_gm_told_why(any_gm, receiver):
    gm, channel = any_gm, receiver(204, 500, BLOCKED, refusal(50035, "Invalid Form Body"))
    hook = add(gm, channel, format="discord")
    notes(gm, 4)
    once(gm, hook, delivered=5, status="active", last_error=None)
    gm.restart()
    assert gm.get(hook)["passed_over"] == [
        {"entry": 3, "reason": "Message was blocked by automatic moderation (200000)"},
        {"entry": 4, "reason": "Invalid Form Body (50035)"},
    ]
    assert [got.headers["webhook-id"].split("_")[2] for got in channel.got] == list("23345")


def test_what_is_kept_of_refusals_is_bounded_and_has_no_secret(any_gm, receiver, caplog):
    words = f"No\0\n{SECRET_PATH} " + "more " * 1000
    hook = add(any_gm, receiver(usual=refusal(240000, words)), format="discord")
    numbers = notes(any_gm, MOST_PASSED_OVER + 1)
    passed = once(any_gm, hook, delivered=numbers[-1])["passed_over"]
    assert [each["entry"] for each in passed] == numbers[1:]
    assert passed[0]["reason"].startswith("No  /api/webhooks/1234/… more")
    assert len(passed[0]["reason"]) < 220
    assert "code 240000" in caplog.text
    assert "more" not in caplog.text


@pytest.mark.parametrize(
    ("format", "answer", "told"),
    [
        ("discord", refusal(160005, "Locked"), "Discord answered 400: Locked (160005)."),
        ("discord", refusal(0, "Down", 500), "Discord answered 500: Down (0)."),
        (
            "discord",
            refusal(50035, "Invalid Form Body", errors={"thread_id": {}}),
            "Discord answered 400: Invalid Form Body: thread_id (50035).",
        ),
        ("discord", (400, {}, b"<h1>Bad Request</h1>"), "The receiver answered 400."),
        ("standard", BLOCKED, "The receiver answered 400."),
    ],
)
def test_a_refusal_that_is_not_of_the_message_loses_no_entry(gm, receiver, format, answer, told):
    hook = add(gm, receiver(usual=answer), format=format)
    notes(gm, 2)
    once(gm, hook, status="failing", last_error=told, behind=2, passed_over=[])
    assert act(gm, f"{hook}/test")["error"] == told


def test_a_forum_gets_one_post_and_another_if_that_is_deleted(any_gm, receiver):
    gm, deleted = any_gm, refusal(10003, "Unknown Channel")
    forum = receiver(FORUM, posted_in("71"), 204, deleted, FORUM, posted_in("72"))
    hook, name = add(gm, forum, format="discord"), gm.get("")["name"]
    assert act(gm, f"{hook}/test")["delivered"]
    notes(gm, 2)
    once(gm, hook, delivered=3)
    gm.restart()
    notes(gm, 1)
    once(gm, hook, delivered=4, passed_over=[])
    opening = [("", None), ("", name)]
    assert aims(forum) == [*opening, ("71", None), ("71", None), *opening, ("72", None)]


def test_a_forum_that_takes_no_post_holds_the_entries_and_says_why(gm, receiver):
    tagless = refusal(40067, "A tag is required")
    hook = add(gm, receiver(FORUM, tagless, usual="hang"), format="discord")
    notes(gm, 1)
    once(gm, hook, behind=1, last_error="Discord answered 400: A tag is required (40067).")


def test_a_webhook_that_the_first_release_stored_gets_all_this(database_url, receiver):
    forum = receiver(BLOCKED, FORUM, posted_in("71"))
    with serving(database_url, followers=False) as server:
        gm = server.found()
        hook = add(gm, forum, format="discord")
        notes(gm, 3)
        for column in ("reason", "thread", "passed_over"):
            server.diary.database.change(f"ALTER TABLE wardiary_webhooks DROP COLUMN {column}")
    with serving(database_url) as server:
        health = once(server.table(gm.id), hook, delivered=4)
    assert [each["entry"] for each in health["passed_over"]] == [2]
    assert forum.got[-1].path.startswith("/api/v10/")
    assert aims(forum)[-1] == ("71", None)


def test_an_import_of_past_missions_is_one_message_in_a_channel(gm, receiver):
    gm.post("/characters", name="Zed")
    channel, bot = receiver(), receiver()
    hooks = add(gm, channel, format="discord"), add(gm, bot)
    send(gm, "Mission,Heroes\nA,Zed\nB,Zed")
    [last] = notes(gm, 1)
    for hook in hooks:
        once(gm, hook, delivered=last)
    assert (len(channel.got), len(bot.got)) == (2, 4)
