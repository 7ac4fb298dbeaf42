"""The write path: receipts, rival writers, and damage that stays in its own campaign."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event
from uuid import UUID, uuid4

import pytest

from domain.audit.verify import verify
from domain.base.refusals import Conflict, Damaged, Forbidden, Invalid, Missing
from domain.campaign import SPAN
from domain.housekeeping import dice_keys, notes, settings
from domain.model.access import ADMIN, Actor
from domain.roster import adjustments
from store.application import Diary, Receipt
from store.cache.campaign_cache import CampaignCache
from store.streams.ids import CAMPAIGNS, keys_stream
from tests.store.play import Game

FOUNDING = settings.found.body(name="Kufra")


def tamper(url, statement, *values):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database, database:
        assert database.execute(statement, values).rowcount


def test_another_process_reads_a_write_at_once_and_draws_on_from_it(any_game, database_url):
    with Diary(database_url) as other:
        there = Game(other, any_game.id)
        assert there.view.head == 3
        any_game.do(dice_keys.reveal_key)
        here = any_game.roll()
        assert (there.view.etag, there.view.state) == (here.etag, here.state)
        assert there.roll().header["draws"][0]["index"] == here.header["drawn"]
        there.do(dice_keys.reveal_key)
    assert verify(any_game.lines).checked >= 4


def test_only_a_campaigns_id_opens_one(game):
    for id in ("", "siwa", "\0", str(uuid4()), str(CAMPAIGNS), str(keys_stream(UUID(game.id)))):
        with pytest.raises(Missing):
            game.diary.open(id)


def test_a_refused_founding_leaves_nothing(game):
    with pytest.raises(Forbidden):
        game.diary.found(Actor("Dana", "gm"), FOUNDING)
    assert game.diary.campaigns() == [game.id]


def test_a_repeat_gets_the_first_answer_even_if_it_would_now_be_refused(any_game):
    etag, receipt = any_game.view.etag, Receipt("ключ", "a")
    first = any_game.roll(receipt=receipt, expected={etag})
    any_game.note()
    assert any_game.roll(receipt=receipt).header == first.header
    assert any_game.roll(receipt=receipt, expected={etag}).header == first.header
    with pytest.raises(Invalid) as refusal:
        any_game.roll(receipt=Receipt("ключ", "b"), expected={etag})
    assert refusal.value.problem == "idempotency-mismatch"
    assert any_game.view.head == 5


def test_a_key_belongs_to_one_member_in_one_campaign(game):
    receipt, other = Receipt("1", "a"), Game(game.diary)
    assert game.note(receipt=receipt).head == 4
    assert game.note(receipt=receipt, actor=Actor("Dana", "player", "dana")).head == 5
    assert other.note(receipt=receipt).id == other.id


def test_a_writer_who_was_overtaken_decides_on_the_newest_head(any_game, database_url):
    supplies = any_game.view.state.characters["ada"].supplies
    spend = adjustments.adjust.body(target="ada", track="supplies", by=-supplies, reason="Feast")
    player = Actor("Dana", "player", "dana", ("ada",))
    with Diary(database_url) as other:
        behind = other.open(any_game.id)
        any_game.diary.submit(any_game.view, player, adjustments.adjust, spend)
        with pytest.raises(Conflict):
            other.submit(behind, player, adjustments.adjust, spend)
    assert any_game.view.head == 4


def test_sixteen_writers_on_four_diaries_all_succeed_once(any_game, database_url):
    def write(writer):
        game = Game(diaries[writer % 4], any_game.id)
        shared = game.roll(receipt=Receipt("shared", "a")).head
        founded = game.diary.found(ADMIN, FOUNDING, Receipt(str(writer // 2), "a")).id
        return shared, founded, [game.roll().head for _ in range(5)]

    with ExitStack() as stack, ThreadPoolExecutor(16) as pool:
        diaries = [stack.enter_context(Diary(database_url)) for _ in range(4)]
        shared, founded, own = zip(*pool.map(write, range(16)), strict=True)
    assert set(shared) == {4}
    assert sorted(number for numbers in own for number in numbers) == list(range(5, 85))
    assert sorted(any_game.diary.campaigns()[1:]) == sorted(set(founded))
    assert len(set(founded)) == 8
    assert verify(any_game.lines).entries == 84


def test_a_slow_command_holds_up_neither_reads_nor_another_campaign(game):
    deciding, go_on = Event(), Event()

    def slowly(table, command):
        deciding.set()
        assert go_on.wait(30)
        return notes.write_note.decide(table, command)

    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(game.do, replace(notes.write_note, decide=slowly), text="Hm.")
        assert deciding.wait(30)
        assert game.view.at(2).state.characters.keys() == {"ada"}
        assert Game(game.diary).note().head == 4
        go_on.set()
        assert slow.result().head == 4


def test_listeners_hear_of_each_write_and_cannot_fail_it(game):
    heard = []
    game.diary.on_append += [lambda *_: 1 / 0, lambda *write: heard.append(write)]
    game.note(receipt=Receipt("1", "a"))
    game.note(receipt=Receipt("1", "a"))
    game.diary.members.add(game.id, "Dana", "viewer")
    assert heard == [(game.id, 4, "note")]
    absent = str(uuid4())
    assert game.diary.heads([game.id, absent]) == {game.id: (4, 0), absent: (0, -1)}


ROW = "WHERE originator_id = ? AND originator_version"


@pytest.mark.parametrize(
    ("statement", "version", "problem"),
    [
        (f"DELETE FROM stored_events {ROW} = ?", 2 * SPAN, "damaged-log"),
        (f"DELETE FROM stored_events {ROW} = ?", 2 * SPAN + 1, "damaged-log"),
        (f"DELETE FROM stored_events {ROW} = ?", 4 * SPAN + 1, "damaged-log"),
        (f"DELETE FROM stored_events {ROW} / {SPAN} = ?", 3, "damaged-log"),
        (f"UPDATE stored_events SET state = x'7b' {ROW} = ?", 2 * SPAN + 1, "damaged-log"),
        (f"UPDATE stored_events SET state = x'5b5d' {ROW} = ?", 2 * SPAN, "damaged-log"),
        (f"UPDATE stored_events SET topic = 'Ruled.v9' {ROW} = ?", 2 * SPAN + 1, "newer-format"),
        (f"""UPDATE stored_events SET state = '{{"format":3}}' {ROW} = ?""", SPAN, "newer-format"),
        (
            f"UPDATE stored_events SET state = replace(state, 'ada', 'eve') {ROW} = ?",
            4 * SPAN + 2,
            "damaged-log",
        ),
    ],
)
def test_damage_is_refused_and_spares_other_campaigns(
    game, sqlite_url, statement, version, problem
):
    game.adjust(-1)
    sound = Game(game.diary)
    tamper(sqlite_url, statement, UUID(game.id).hex, version)
    with Diary(sqlite_url) as restarted:
        with pytest.raises(Damaged) as refusal:
            restarted.open(game.id)
        assert refusal.value.problem == problem
        assert Game(restarted, sound.id).note().head == 4


def test_a_log_that_was_put_back_is_written_on_without_a_gap(game, sqlite_url):
    game.note()
    game.note()
    tamper(sqlite_url, f"DELETE FROM stored_events {ROW} >= ?", UUID(game.id).hex, 4 * SPAN)
    assert game.note().head == 4


def test_the_cache_lets_go_of_the_least_recent_and_the_idle(game):
    streams = [UUID(Game(game.diary).id) for _ in range(4)]

    def held_after_reading(cache):
        for stream in streams:
            campaign, head, _ = cache.look_up(stream)
            campaign.view(head)
        cache.tidy()
        return [stream in cache for stream in streams], campaign.weight

    held, weight = held_after_reading(CampaignCache(game.diary.repository))
    assert all(held)
    held, _ = held_after_reading(CampaignCache(game.diary.repository, capacity=2 * weight))
    assert held == [False, False, True, True]
    held, _ = held_after_reading(CampaignCache(game.diary.repository, idle=0))
    assert held == [False, False, False, True]
