"""A worker that has not heard of an erasure stores none of its words, and files keep no scraps."""

import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Event

from api.followers.scrubber import Scrubber
from domain.engine.erasable import BLANK
from domain.housekeeping import notes
from domain.model.access import ADMIN
from projections.indexes.index import index_of
from store import notifications
from store.application import Diary
from store.reports.connect import beside
from store.streams.rewrites import unscrubbed
from tests.api.test_erased_is_gone import marks_in, packed, stored
from tests.store.stored_indexes import assert_stored_as_built_afresh
from tests.table import Server


def test_a_worker_that_is_behind_stores_no_snapshot_and_no_index(any_table):
    table, url = any_table, any_table.server.database_url
    table.post("/characters", name="Ada", biography="Zq1x")
    table.post("/missions", id="m", title="Zq2x", heroes=["ada"])
    for _ in range(110):
        table.post("/notes", text="Sand")
    with Diary(url) as behind:
        seen = behind.open(table.id)
        entry, state = seen.entry(seen.head), seen.state
        index_of(seen.at(50))
        table.post("/entries/2/erasure"), table.post("/entries/3/erasure")
        assert table.items("/entries", q="zq2x") == []
        assert not seen._history.snapshots.keep(entry, state)
        index_of(seen)
        assert marks_in(packed(url)) == set()
        assert assert_stored_as_built_afresh(behind, table.id) == table.head
        after = behind.submit(seen, ADMIN, notes.write_note, notes.WriteNote(text="Wind"))
        assert after.state.characters["ada"].biography == after.state.missions["m"].title == BLANK


def test_a_follower_hears_of_the_erasure_of_the_latest_secret(table):
    table.post("/secrets", note={"text": "Jane"})
    place = notifications.end(table.server.diary)
    table.post("/entries/2/erasure")
    assert notifications.news(table.server.diary, place).campaigns == [table.id]


def test_scraps_that_an_earlier_release_left_in_the_file_are_scrubbed(sqlite_url):
    path = Path(sqlite_url.removeprefix("sqlite:///"))
    with Server(sqlite_url) as server:
        table = server.found()
        table.post("/notes", text="Zq1x")
    with closing(sqlite3.connect(path)) as careless:
        careless.executescript(
            "PRAGMA secure_delete = OFF;"
            "CREATE TABLE moved AS SELECT state, zeroblob(40000) FROM stored_events;"
            "DROP TABLE moved"
        )
    with Server(sqlite_url) as server:
        server.table(table.id).post("/entries/2/erasure")
        diary = server.diary
        assert diary.database.flush()
        assert marks_in(stored(sqlite_url)) == {"zq1x"}
        Scrubber(diary, beside(sqlite_url)).scrub_now()
        assert marks_in(stored(sqlite_url)) == set()


def test_a_file_that_is_never_quiet_is_scrubbed_in_the_end(table, sqlite_url, monkeypatch):
    diary, stop = table.server.diary, Event()
    scrubber = Scrubber(diary, beside(sqlite_url))
    place = scrubber.take_over(stop)
    table.post("/notes", text="Jane"), table.post("/entries/2/erasure")
    monkeypatch.setattr(diary.database, "lull_for_compacting", lambda: 1e9)
    scrubber.follow(notifications.news(diary, place), stop)
    assert unscrubbed(diary.events)
    monkeypatch.setattr("api.followers.scrubber.LONGEST_WAIT", 0)
    scrubber.follow(notifications.news(diary, place), stop)
    assert not unscrubbed(diary.events)


def test_compacting_keeps_the_notification_ids(table):
    table.post("/secrets", note={"text": "Jane"})
    table.post("/entries/2/erasure")  # It leaves a gap.
    database = table.server.diary.database
    before = list(map(tuple, database.fetch("SELECT rowid, topic FROM stored_events")))
    database.compact()
    assert list(map(tuple, database.fetch("SELECT rowid, topic FROM stored_events"))) == before
    assert before[-1][0] > len(before)


def test_the_journal_is_emptied_only_once_an_old_reader_has_gone(table, sqlite_url):
    table.post("/notes", text="Zq1x")
    database = table.server.diary.database
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM stored_events")
        table.post("/entries/2/erasure")
        assert not database.flush()
    assert database.flush()
    assert marks_in(stored(sqlite_url)) == set()
