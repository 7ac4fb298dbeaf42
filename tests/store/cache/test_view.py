"""The past stays as the table saw it, whatever is remembered, kept or lost."""

from datetime import UTC, datetime, timedelta
from itertools import count
from uuid import UUID

import pytest

from domain.base.refusals import Invalid, Missing
from domain.campaign import SPAN
from domain.engine.revisions import current
from domain.model.state import State
from domain.roster import enlisting
from projections.log.moments import head_at_time
from store.application import Diary
from tests.store.db.tables import put_snapshot, snapshot
from tests.store.play import Game, seeded_diary
from tests.store.test_application import tamper


def snapshots(game):
    rows, last = {}, 2**62
    while row := snapshot(game.diary, UUID(game.id), lte=last):
        rows[row[0] // SPAN], last = row, row[0] - 1
    return rows


def assert_as_seen(view, seen):
    assert {number: view.at(number).state for number in seen} == seen
    assert view.replay() == view.state


def test_every_moment_is_the_same_live_elsewhere_restarted_and_rebuilt(any_game, database_url):
    with Diary(database_url) as following:
        following.open(any_game.id)
        seen = any_game.play(260)
        assert len(any_game.view.docket.revisions) > 15
        assert_as_seen(any_game.view, seen)
        assert_as_seen(following.open(any_game.id), seen)
    kept = snapshots(any_game)
    with Diary(database_url) as restarted:
        assert_as_seen(restarted.open(any_game.id), seen)
        assert restarted.rebuild(any_game.id) == 260
        assert snapshots(any_game) == kept
        restarted.database.drop_snapshots(UUID(any_game.id))
    with Diary(database_url) as bare:
        assert_as_seen(bare.open(any_game.id), dict(reversed(seen.items())))


def test_the_state_before_an_entry_is_the_fold_of_those_that_stand_now(game):
    game.play(220, seed=2)
    for view in (game.view, game.view.at(150)):
        state = State()
        for entry in view.entries(1, view.head):
            assert view.state_before(entry.number) == state
            current(view, entry).fold(state)
        assert view.state_before(view.head + 1) == state


def test_a_walk_gives_each_entry_with_its_state(game):
    seen = game.play(180, seed=3)
    steps = [(entry.number, after) for entry, after in game.view.walk(5, 180)]
    assert steps == [(n, seen[n]) for n in range(5, 181)]


@pytest.mark.parametrize("harm", ["garbled", "another fold", "another entry"])
def test_a_bad_snapshot_is_replaced_without_help(game, sqlite_url, harm):
    while game.view.head < 205:
        game.adjust(1)
    sound = snapshots(game)
    version, topic, data = sound[200]
    bad = {
        "garbled": (topic, data[:-9] + bytes(9)),
        "another fold": ("State.v0", data),
        "another entry": (topic, sound[100][2]),
    }
    put_snapshot(game.diary, UUID(game.id), version, *bad[harm])
    with Diary(sqlite_url) as restarted:
        assert restarted.open(game.id).state == game.view.state
    assert snapshots(game) == sound


def test_opening_and_commands_read_nothing_below_the_latest_snapshot(game, sqlite_url):
    while game.view.head < 105:
        game.note()
    tamper(
        sqlite_url, f"DELETE FROM stored_events WHERE originator_version / {SPAN} BETWEEN 4 AND 99"
    )
    with Diary(sqlite_url) as restarted:
        again = Game(restarted, game.id)
        assert again.rule(again.roll().head).head == 107


def test_a_snapshot_that_cannot_be_written_fails_no_command(game, sqlite_url):
    refuse = "BEFORE INSERT ON stored_snapshots BEGIN SELECT raise(FAIL, 'full'); END"
    tamper(sqlite_url, f"CREATE TRIGGER no_room {refuse}")
    before = game.view.state
    assert game.rule(game.adjust(-1).head).state == before
    assert not snapshots(game)


def test_ids_and_landmarks_count_struck_entries_and_stop_at_the_head(game, sqlite_url):
    game.rule(3)
    with Diary(sqlite_url) as restarted:
        view = Game(restarted, game.id).do(enlisting.enlist, name="Bo")
        enlisted = type(view.entry(2).events[0])
        found = [(number, event.id) for number, event in view.landmarks(enlisted)]
        assert found == [(2, "ada"), (3, "bo"), (5, "bo-2")]
        assert [number for number, _ in view.at(2).landmarks(enlisted)] == [2]
        assert [view.at(n).is_taken("bo") for n in (2, 3, 4)] == [False, True, True]
        assert [view.at(n).is_taken("bo-2") for n in (4, 5)] == [False, True]


def test_entries_are_picked_in_the_order_asked_and_never_past_the_head(game, sqlite_url):
    with Diary(sqlite_url) as restarted:
        view = restarted.open(game.id)
        assert view.pick([3, 1, 2, 1]) == [game.view.entry(n) for n in (3, 1, 2, 1)]
        with pytest.raises(Missing):
            view.at(2).pick([3])
        for number in (0, 4):
            with pytest.raises(Invalid):
                view.at(number)


def test_a_time_finds_the_last_entry_recorded_by_then(sqlite_url):
    dusk = datetime(2026, 3, 6, 19, tzinfo=UTC)
    times = (dusk + timedelta(hours=tick // 2) for tick in count())
    with seeded_diary(sqlite_url, clock=times.__next__) as diary:
        view = Game(diary).view
        moments = [dusk + timedelta(minutes=minutes) for minutes in (0, 59, 60, 10**6)]
        assert [head_at_time(view, moment) for moment in moments] == [2, 2, 3, 3]
        with pytest.raises(Invalid):
            head_at_time(view, dusk - timedelta(seconds=1))


class Roll:
    version = "roll"

    def __init__(self, shelf, start):
        self.heroes = []

    def add(self, entry, after):
        self.heroes.append(len(after.characters))


def test_an_index_is_shared_and_takes_each_entry_once(game):
    index = game.view.at(2).index(Roll)
    assert index.heroes == [0, 1]
    assert game.rule(3).index(Roll) is index
    assert game.view.at(1).index(Roll).heroes == [0, 1, 2, 1]


def test_an_index_that_failed_halfway_is_built_afresh(game):
    faults = [ZeroDivisionError]

    class Numbers(list):
        version = "numbers"

        def __init__(self, shelf, start):
            pass

        def add(self, entry, state):
            self.append(entry.number)
            if entry.number == 2 and faults:
                raise faults.pop()

    with pytest.raises(ZeroDivisionError):
        game.view.index(Numbers)
    assert game.view.index(Numbers) == [1, 2, 3]
