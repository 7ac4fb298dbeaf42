"""An import that is cut off, run again, or raced by another."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from uuid import UUID

import pytest
from eventsourcing.persistence import IntegrityError

from domain.audit.verify import verify
from domain.base.refusals import Conflict, Missing, Unavailable
from store.admin.backup import back_up, restore
from store.admin.import_batches import BatchedImport
from store.admin.keys import erase_keys, renew_keys
from store.application import GONE, Diary, Receipt
from store.db.connect import contents_of
from store.streams.ids import COPIES
from tests.faults.test_damage import sql
from tests.store.admin.test_import_export import bring
from tests.store.play import Follower, Game, long_export

START = long_export(300)
EXPORTS = {
    "the same": long_export(900, start=START),
    "longer": long_export(1000, start=START),
    "shorter": START,
    "diverged": long_export(700, "Rain.", start=START),
}
ID = json.loads(START[-1])["campaign"]


@contextmanager
def no_listing(url):
    """The database fails the transaction that would list a campaign."""
    when = "BEFORE INSERT ON {events} FOR EACH ROW WHEN (NEW.topic = 'Campaign.v1')"
    if url.startswith("sqlite"):
        sql(url, f"CREATE TRIGGER fail {when} BEGIN SELECT json('no room'); END")
    else:
        body = "BEGIN RAISE disk_full; END"
        sql(url, f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS '{body}'")
        sql(url, f"CREATE TRIGGER fail {when} EXECUTE FUNCTION fail()")
    yield
    sql(url, "DROP TRIGGER fail" if url.startswith("sqlite") else "DROP FUNCTION fail CASCADE")


@pytest.fixture
def cut_off(database_url):
    with Diary(database_url) as diary:
        with no_listing(database_url), pytest.raises(Unavailable):
            bring(diary, EXPORTS["the same"])
        assert diary.database.tips(UUID(ID))[0] > 0
        yield diary


def test_until_it_is_listed_a_campaign_is_not_there(cut_off, database_url, tmp_path):
    for ask in (cut_off.open, cut_off.rebuild, cut_off.members.list):
        with pytest.raises(Missing):
            ask(ID)
    assert UUID(ID) not in cut_off.repository
    assert (cut_off.campaigns(), cut_off.heads([ID])) == ([], {ID: (0, GONE)})
    erase_keys(database_url)
    assert (renew_keys(cut_off), cut_off.renew_key(ID)) == (([], {}), False)
    assert back_up(database_url, tmp_path / "backup") == 0
    with contents_of(f"sqlite:///{tmp_path / 'backup'}") as contents:
        assert [row.originator_id for row in (*contents.events, *contents.snapshots)] == [COPIES]


@pytest.mark.parametrize("which", EXPORTS)
def test_an_import_that_was_cut_off_is_run_again(cut_off, which):
    lines, follower = EXPORTS[which], Follower(cut_off)
    follower.catch_up()
    view = bring(cut_off, lines)
    copy = Game(cut_off, ID)
    assert copy.lines()[:-2] == lines[:-1]
    assert verify(copy.lines).entries == view.head == len(lines)
    assert cut_off.campaigns() == [ID]

    follower.catch_up()
    hashes = [header["hash"] for header, _ in view.written()]
    assert len(set(follower.hashes)) == len(follower.hashes)
    assert [hash for hash in follower.hashes if hash in set(hashes)] == hashes
    with pytest.raises(Conflict):
        bring(cut_off, lines)


def test_a_restore_takes_the_place_of_an_import_that_was_cut_off(cut_off, database_url, tmp_path):
    with Diary(source := f"sqlite:///{tmp_path / 'source'}") as diary:
        etag = bring(diary, EXPORTS["diverged"]).etag
    back_up(source, tmp_path / "backup")
    restore(tmp_path / "backup", database_url)
    assert cut_off.open(ID).etag == etag
    assert verify(Game(cut_off, ID).lines).entries == 701


def test_a_restore_shuts_out_an_import_that_is_about_to_begin(database_url, tmp_path):
    with Diary(source := f"sqlite:///{tmp_path / 'source'}") as diary:
        etag = bring(diary, START).etag
    back_up(source, tmp_path / "backup")
    with Diary(database_url) as diary:
        late = BatchedImport(diary, UUID(ID))
        assert not late.campaign_exists()
        restore(tmp_path / "backup", database_url)
        with pytest.raises(IntegrityError):
            late._take_over()
        assert diary.open(ID).etag == etag


@pytest.mark.parametrize("second", ["the same", "diverged"])
def test_two_imports_at_once_give_one_whole_campaign(database_url, second):
    together = Barrier(2, timeout=60)

    def attempt(lines):
        with Diary(database_url) as diary:
            together.wait()
            try:
                return bring(diary, lines).head
            except Conflict as refusal:
                return refusal.problem

    files = [EXPORTS["the same"], EXPORTS[second]]
    with ThreadPoolExecutor(2) as threads:
        outcomes = list(threads.map(attempt, files))
    assert outcomes.count("campaign-exists") == 1
    won = files[1 - outcomes.index("campaign-exists")]
    with Diary(database_url) as diary:
        assert diary.campaigns() == [ID]
        assert Game(diary, ID).lines()[:-2] == won[:-1]


def test_a_request_repeated_while_it_runs_gets_the_same_answer(database_url):
    def attempt(_):
        return bring(diary, EXPORTS["the same"], receipt=Receipt("1", "a")).etag

    with Diary(database_url) as diary, ThreadPoolExecutor(2) as threads:
        assert len(set(threads.map(attempt, range(2)))) == 1
        assert diary.campaigns() == [ID]
