"""What is erased or deleted is nowhere: by any way out of a real server, or in its files."""

import json
import re
import subprocess
import sys
import zlib
from contextlib import suppress
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from api.http.addresses import CAMPAIGNS
from domain.audit.verify import verify
from store.admin.backup import back_up
from store.application import Diary
from store.reports.connect import beside
from store.streams.rewrites import unscrubbed
from tests.api.followers.receivers import Receiver
from tests.api.followers.tables import query, reported, reported_head
from tests.api.route_list import CLUB_PAGES, PAGE_ROUTES, ROUTES, STREAM
from tests.api.test_secrets_kept import streamed
from tests.api.watched import eventually, serving
from tests.marked_play import ERASABLE, MARK, STAYING, erasable_fields, play_marked, text_fields
from tests.table import ADMIN_TOKEN, Table, answered

NAME = "Zq1x"
IDS = ("ada", "bo", "cy", "spy", "m", "n", "open", "raid", "escort")


def test_every_text_field_of_a_command_is_classed_as_erasable_or_as_staying():
    named = {path[-1] for route in ROUTES if route.body for path in text_fields(route.body)}
    assert named - ERASABLE - STAYING == set(), "See domain/engine/erasable.py."
    assert named == ERASABLE | STAYING


def reads(campaign, entries, moment):
    """Every route and page that reads, now and at an earlier moment."""
    for route in (*ROUTES, *PAGE_ROUTES, *CLUB_PAGES):
        if route.method != "GET" or route is STREAM:
            continue
        fields = route.query.model_fields
        queries = [{}, {"at": moment}, {"format": "csv"}, {"secrets": "true"}, {"changed_since": 1}]
        queries = [q for q in queries if q.keys() <= fields.keys()]
        paths = {
            route.path.format(campaign=campaign, id=id, n=n, night=1)
            for id, n in product(IDS, entries)
        }
        for place, path in enumerate(sorted(paths)):
            yield from ((path, q) for q in (queries if place < 2 else queries[:1]))


def unpacked(data):
    """With what is compressed, as snapshots and the index are."""
    for start in re.finditer(b"\x78\x01", data):
        with suppress(zlib.error):
            data += zlib.decompressobj().decompress(data[start.start() :])
    return data


def stored(url):
    """The bytes of SQLite's files; or of PostgreSQL's rows, since it keeps dead ones a while."""
    if url.startswith("sqlite"):
        files = Path(url.removeprefix("sqlite:///")).parent.glob("*.sqlite*")
        # By another process, since closing a file here would drop this one's SQLite locks.
        cat = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
        return subprocess.check_output([sys.executable, "-c", cat, *files]) + packed(url)
    with psycopg.connect(url) as database:
        tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = [row for (t,) in tables.fetchall() for row in database.execute(f"SELECT * FROM {t}")]
    return repr(rows).encode() + packed(url)


def packed(url):
    snapshots = "stored_snapshots" if url.startswith("sqlite") else "wardiary_snapshots"
    rows = query(
        url, f"SELECT state AS data FROM {snapshots} UNION SELECT data FROM wardiary_index"
    )
    return b"".join(unpacked(row["data"]) for row in rows)


def marks_in(said):
    return {m.lower() for m in MARK.findall(said if type(said) is str else said.decode("latin-1"))}


@pytest.fixture
def served(tmp_path, database_url):
    with serving(tmp_path, database_url, 2, WARDIARY_WEBHOOK_HOSTS="127.0.0.1") as server:
        founded = server.client.post(CAMPAIGNS, json={"name": "Siwa"}).json()
        at = SimpleNamespace(client=server.client)
        admin = Table(at, founded["id"], ADMIN_TOKEN)
        key = {"Idempotency-Key": "invite"}
        added = admin.request("POST", "/members", json={"name": NAME, "role": "gm"}, headers=key)
        yield server, admin, Table(at, admin.id, added.json()["token"], added.json()["id"])


@pytest.mark.timeout(300)
def test_no_marked_word_is_left_anywhere_once_it_is_erased(served, database_url, tmp_path):
    server, admin, gm = served
    with Receiver(usual=500) as unsent:
        hook = admin.post("/webhooks", url=unsent.url)["id"]
        give = play_marked(gm)
        logged = (route for route in ROUTES if route.body and "/drafts" not in route.path)
        wanted = {(route.path, field) for route in logged for field in erasable_fields(route)}
        assert give.filled == wanted
        admin.post("/reopening")
        while admin.head < 101:  # So that there is a snapshot, and the index is stored.
            admin.post("/adjustments", target="ada", track="supplies", by=1)
        moment, entries = admin.head, [number for *_, number in give.sent]
        marked = marks_in(str(give.sent)) | {NAME.lower()}
        copy = {row["number"]: row for row in admin.items("/entries", changed_since=0)}

        def ways_out(numbers):
            said = {"stream": "".join(streamed(admin.client, gm.url, gm.headers, admin.head))}
            for path, params in reads(admin.id, numbers, moment):
                answer = admin.client.get(path, params=params)
                assert answer.status_code < 500, answer.url
                said[str(answer.url)] = answer.text
            said["search"] = "".join(
                word for word in marked for _ in admin.items("/entries", q=word, at=moment)
            )
            said["repeats"] = "".join(
                json.dumps(answered(gm.request("POST", path, json=body, headers=key), 201))
                for path, body, key, _ in give.sent
            )
            said["reports"] = str(reported(beside(database_url), admin.id))
            said["stored"] = stored(database_url)
            back_up(database_url, backup := tmp_path / f"backup-{admin.head}")
            said["backup"] = unpacked(backup.read_bytes())
            said["copy"], said["log"] = str(copy), server.err.read_text()
            return {way: found for way, text in said.items() if (found := marks_in(text))}

        eventually(lambda: reported_head(database_url, admin.id) >= moment)
        found = ways_out(entries[:1])
        assert found["stored"] == found["backup"] == marked
        assert all(len(found[way]) > 30 for way in ("stream", "search", "repeats", "copy"))
        assert len(found["reports"]) > 10
        assert len({line["pid"] for line in server.lines(message="request")}) == 2

        for number in entries:
            answer = gm.request("POST", f"/entries/{number}/erasure")
            assert answer.status_code == 201 or "nothing-to-erase" in answer.text
        gm.post(f"/members/{gm.member_id}/erasure")
        copy |= {row["number"]: row for row in admin.items("/entries", changed_since=moment)}
        unsent.got.clear()
        unsent.usual = 204
        admin.request("POST", f"/webhooks/{hook}/resume")
        eventually(lambda: admin.head in unsent.numbers)
        eventually(lambda: not queued(database_url))

        assert ways_out(entries) == {}
        # The first may have been on its way.
        assert marks_in(b"".join(got.body for got in unsent.got[1:])) == set()
    assert copy == {row["number"]: row for row in admin.items("/entries")}
    lines = admin.request("GET", "/export?secrets=true").content.splitlines()
    assert verify(lambda: lines).erased_secrets == 4
    receipts = query(
        database_url, f"SELECT state FROM {events(database_url)} WHERE topic = 'Receipt.v1'"
    )
    assert {json.loads(row["state"])["digest"] for row in receipts} == {""}


def events(url):
    return "stored_events" if url.startswith("sqlite") else "wardiary_events"


def queued(url):
    with Diary(url) as diary:
        return unscrubbed(diary.events)


@pytest.mark.timeout(300)
def test_nothing_is_left_of_a_deleted_campaign_and_its_export_comes_back(served, database_url):
    server, admin, gm = served
    other = answered(admin.client.post(CAMPAIGNS, json={"name": "Gaza"}), 201)["id"]
    play_marked(gm)
    export = admin.request("GET", "/export?secrets=true").content
    eventually(lambda: reported_head(database_url, admin.id) == admin.head)
    assert len(marks_in(stored(database_url))) > 60

    assert admin.request("DELETE", "", params={"name": "Siwa"}).status_code == 204
    eventually(lambda: not queued(database_url))
    assert marks_in(stored(database_url)) == set()
    assert [each["id"] for each in admin.client.get(CAMPAIGNS).json()["items"]] == [other]
    assert {admin.request("GET", "").status_code for _ in range(8)} == {404}

    answered(admin.client.post("/api/v1/imports", content=export), 201)
    assert {gm.request("GET", "").status_code for _ in range(8)} == {401}
    assert {admin.get("")["closed"] for _ in range(8)} == {True}
    assert server.lines(level="error") == []
