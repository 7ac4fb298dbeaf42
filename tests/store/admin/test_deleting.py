"""Deleting a campaign, whole or not at all, whatever else is under way."""

from uuid import UUID

import pytest

from api.demo import add_demo
from domain.model.access import ADMIN
from store.admin import deleting
from store.admin.backup import back_up, restore
from store.admin.scrubbing import clear_leftovers
from store.application import Diary
from store.streams.rewrites import unscrubbed
from store.webhooks import Target, Webhooks
from tests.table import answered, problem


def delete(seat, name="Siwa"):
    return seat.request("DELETE", "", params={"name": name})


def rows_of(diary):
    tables = (
        diary.database.EVENTS,
        diary.database.SNAPSHOTS,
        "wardiary_index",
        "wardiary_webhooks",
    )
    topics = diary.database.fetch(f"SELECT DISTINCT topic FROM {tables[0]}")
    counts = [diary.database.fetch(f"SELECT count(*) FROM {table}")[0][0] for table in tables[1:]]
    return {topic for (topic,) in topics}, counts


def a_full_campaign(table):
    table.member("player")
    table.post("/secrets", note={"text": "Jane"})
    for n in range(100):
        table.request("POST", "/notes", json={"text": "Jane"}, headers={"Idempotency-Key": str(n)})
    table.items("/entries", q="jane")
    target = Target("http://127.0.0.1/", "standard", "en", "")
    Webhooks(table.server.diary).add(table.id, table.head, target, None, ADMIN)
    table.post("/closing")
    assert all(rows_of(table.server.diary)[1])


def test_only_the_admin_deletes_only_a_closed_campaign_by_its_name(any_table):
    table = any_table
    assert problem(delete(table), 409)["type"].endswith("campaign-open")
    a_full_campaign(table)
    gm = table.member("gm")
    problem(delete(gm), 403)
    problem(table.request("DELETE", ""), 422)
    assert problem(delete(table, "siwa"), 422)["type"].endswith("wrong-name")
    assert delete(table).status_code == 204
    assert [each.status_code for each in (delete(table), gm.request("GET", ""))] == [404, 401]
    assert rows_of(table.server.diary) == ({"Rewrite.v1", "ImportStep.v1"}, [0, 0, 0])


@pytest.fixture
def cut_off(any_table, monkeypatch):
    """A deletion that has gone no further than its first transaction, and the export before it."""
    a_full_campaign(any_table)
    export = any_table.request("GET", "/export").content
    with monkeypatch.context() as patch:
        patch.setattr(deleting, "purge", lambda *_: None)
        delete(any_table)
    assert "NoteWritten.v1" in rows_of(any_table.server.diary)[0]
    return export


def test_one_that_was_cut_off_is_gone_and_is_finished_later(any_table, cut_off, tmp_path):
    problem(any_table.request("GET", ""), 404)
    assert back_up(any_table.server.database_url, tmp_path / "backup") == 0
    assert b"Jane" not in (tmp_path / "backup").read_bytes()
    restore(tmp_path / "backup", f"sqlite:///{tmp_path / 'restored'}")
    with Diary(any_table.server.database_url) as other:
        assert clear_leftovers(other, unscrubbed(other.events)) == [any_table.id]
        assert rows_of(other) == ({"Rewrite.v1", "ImportStep.v1"}, [0, 0, 0])


def test_an_import_finishes_it_first_and_is_then_left_alone(any_table, cut_off):
    table, diary = any_table, any_table.server.diary
    answered(table.client.post("/api/v1/imports", content=cut_off, headers=table.headers), 201)
    clear_leftovers(diary, unscrubbed(diary.events))
    assert (len(table.items("/entries", q="jane")), table.items("/members")) == (100, [])
    assert delete(table).status_code == 204


def test_a_deletion_that_a_reopening_overtakes_deletes_nothing(any_table):
    table = any_table
    table.post("/closing", epilogue="Jane")
    with Diary(table.server.diary.url) as other:
        seen = other.open(table.id)
        table.post("/reopening")
        with pytest.raises(deleting.IntegrityError):
            deleting._end(other, seen)
    assert not table.get("")["closed"]


@pytest.mark.parametrize("asked", [("POST", "/reopening"), ("GET", "/entries")], ids=str)
def test_a_request_that_a_deletion_overtakes_finds_no_campaign(any_table, monkeypatch, asked):
    table = any_table
    table.post("/closing")
    table.restart()
    diary = table.server.diary

    def open_and_lose(id):
        monkeypatch.undo()
        view = diary.open(id)
        with Diary(diary.url) as other:
            deleting.delete_campaign(other, id, ADMIN)
        return view

    monkeypatch.setattr(diary, "open", open_and_lose)
    problem(table.request(*asked), 404)
    assert diary.database.tips(UUID(table.id)) == (-1,)


def test_a_list_that_is_being_paged_skips_no_campaign(table):
    others = [table.another(name=name) for name in ("Gaza", "Kut")]
    for seat in (table, *others):
        seat.post("/characters", name="Ada")
    lists = ("/api/v1/campaigns", "/api/v1/club/characters")
    cursors = [
        table.client.get(f"{url}?limit=1", headers=table.headers).json()["next"] for url in lists
    ]
    table.post("/closing"), delete(table)
    for url, cursor, key in zip(lists, cursors, ("id", "campaign"), strict=True):
        rest = table.client.get(url, params={"cursor": cursor}, headers=table.headers).json()
        assert [row[key] for row in rest["items"]] == [seat.id for seat in others]


def test_a_deleted_demo_stays_deleted_in_a_backup_too(table, tmp_path):
    demo = table.server.table(add_demo(table.server.diary).id)
    demo.post("/closing")
    assert add_demo(table.server.diary).id == demo.id
    delete(demo, demo.get("")["name"])
    back_up(table.server.database_url, tmp_path / "backup")
    with Diary(f"sqlite:///{tmp_path / 'backup'}") as copy:
        assert [(add_demo(d), d.campaigns()) for d in (table.server.diary, copy)] == [
            (None, [table.id])
        ] * 2
