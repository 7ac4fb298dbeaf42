"""An old campaign over HTTP: what a first look reads, and a deep ruling beside play."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from time import monotonic, sleep

import pytest

from benchmarks import play
from domain.campaign import SPAN
from domain.engine.dice import OWN_INDEXES
from domain.rolls.trait_rolls import TraitRolled
from store.cache import growing_index, workings
from store.streams.mapper import HEADER
from store.streams.stored_index import StoredIndex
from tests.api.serving import serving
from tests.store.stored_indexes import assert_stored_as_built_afresh, delete_the_index, stored_pages
from tests.table import Server, answered, problem

HERO = play.HEROES[0]
FIRST_LOOKS = (
    *("", f"/characters/{HERO}", "/log?q=ridge", "/dice", "/diary", "/board", "/log", "/honours"),
    *("/roster", "/past"),
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    file = tmp_path_factory.mktemp("old") / "played.sqlite"
    play.play(f"sqlite:///{file}", 4000, lambda _: None)
    return file


@pytest.fixture
def url(played, tmp_path):
    return f"sqlite:///{shutil.copy(played, tmp_path)}"


@pytest.fixture
def table(url):
    with Server(url) as server:
        yield server.table(*server.diary.campaigns())


def oldest_roll(table):
    log = table.server.diary.open(table.id).entries(1, 200)
    return next(entry.number for entry in log if type(entry.events[0]) is TraitRolled)


@contextmanager
def entries_read(server):
    """The numbers of the entries that are fetched from the database meanwhile, with repeats."""
    events, numbers = server.diary.events, []
    select, read_ranges = events.recorder.select_events, events.database.read_ranges

    def noted(rows):
        numbers.extend(row.originator_version // SPAN for row in rows if row.topic == HEADER)
        return rows

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(events.recorder, "select_events", lambda *a, **k: noted(select(*a, **k)))
        patch.setattr(events.database, "read_ranges", lambda *a: noted(read_ranges(*a)))
        yield numbers


def look(table, path):
    response = table.client.get(f"/c/{table.id}{path}", headers=table.headers)
    assert response.status_code == 200, path
    return response.text


def until(condition):
    deadline = monotonic() + 120
    while not condition():
        assert monotonic() < deadline
        sleep(0.02)


@pytest.mark.parametrize("ruled", [False, True])
def test_no_first_look_after_a_restart_reads_the_whole_log(table, ruled):
    if ruled:
        table.rule(oldest_roll(table), "amend", modifiers=[{"value": -8}], cascade=True)
    warm, head = {path: look(table, path) for path in FIRST_LOOKS}, table.head
    for path in FIRST_LOOKS:
        table.restart()
        with entries_read(table.server) as numbers:
            assert look(table, path) == warm[path]
        assert 0 < len(set(numbers)) < head / 3, path


def test_the_index_of_a_database_without_one_is_built_with_no_request(url):
    with Server(url) as server:
        server.diary.database.change("DROP TABLE wardiary_index")  # As the release left it.
    with Server(url, settings={"followers": True}) as server:
        [id] = server.diary.campaigns()
        until(lambda: stored_pages(server.diary, id)[0])
        assert assert_stored_as_built_afresh(server.diary, id) == server.diary.open(id).head


@pytest.mark.parametrize("prefix", ["/c", "/api/v1/campaigns"])
def test_an_index_that_is_deleted_under_a_server_is_built_again_once(table, prefix):
    path = f"{prefix}/{table.id}/{'log' if prefix == '/c' else 'entries'}?q=ridge&night=1"
    wanted, middle = table.client.get(path, headers=table.headers).text, table.head // 2 + 1
    table.restart()
    look(table, "/dice")
    delete_the_index(table.server.diary)
    with entries_read(table.server) as numbers:
        for _ in range(2):
            assert table.client.get(path, headers=table.headers).text == wanted
    assert "They lie up in a wadi" in wanted
    assert numbers.count(middle) == 1
    assert assert_stored_as_built_afresh(table.server.diary, table.id) == table.head


def test_a_crowd_reads_the_log_once_and_holds_up_nobody_else(table, monkeypatch):
    other, head, stalled, go_on = table.another(), table.head, [], Event()
    table.restart()
    table.get()
    save = StoredIndex.save

    def slowly(*arguments):
        stalled.append(arguments)
        assert go_on.wait(120)
        return save(*arguments)

    monkeypatch.setattr(StoredIndex, "save", slowly)
    monkeypatch.setattr(growing_index, "SAVE_A_LONG_PASS_EVERY", 500)
    with entries_read(table.server) as numbers, ThreadPoolExecutor(60) as threads:
        looks = [threads.submit(look, table, "/log") for _ in range(45)]
        looks += [threads.submit(table.get, "/rolls") for _ in range(15)]
        until(lambda: stalled)
        sleep(0.5)  # Time enough for them to take all of the server's 40 threads, if they could.
        other.post("/rolls", expression="2d6")
        table.post("/rolls", expression="2d6")
        assert table.get(f"/characters/{HERO}")["id"] == HERO  # It needs no index.
        go_on.set()
        for each in looks:
            each.result()
    assert numbers.count(head * 3 // 4) == 1


def test_a_deep_preview_is_worked_out_once_for_itself_and_the_ruling(table):
    roll, middle = oldest_roll(table), table.head // 2 + 1
    body = {"modifiers": [{"value": -8}], "cascade": True}
    with entries_read(table.server) as numbers:
        first = table.preview(roll, "amend", **body)
        table.post("/notes", text="Tea.")
        table.rule(table.post("/rolls", character=HERO, trait="notice")["number"])
        assert table.preview(roll, "amend", **body) == first
        assert numbers.count(middle) == 1
        ruled = table.rule(roll, "amend", expected=first["falls"], **body)
    assert (ruled["changes"], ruled["falls"]) == (first["changes"], first["falls"])
    assert numbers.count(middle) == 1


@pytest.mark.parametrize("ruling", ["undo", "replay"])
def test_a_preview_on_one_worker_serves_another(url, table, ruling):
    roll, middle = oldest_roll(table), table.head // 2 + 1
    table.preview(roll, ruling)
    table.rule(table.post("/rolls", character=HERO, trait="notice")["number"] - 2, cascade=True)
    with Server(url) as second, entries_read(second) as numbers:
        assert second.table(table.id).preview(roll, ruling) == table.preview(roll, ruling)
    assert middle not in numbers


def test_a_deep_ruling_lands_while_two_workers_take_rolls(url, table):
    roll, rolls = oldest_roll(table), []
    with Server(url) as second, ThreadPoolExecutor(1) as thread:
        seats = table, second.table(table.id)
        seats[1].get()
        with entries_read(second) as numbers:
            ruling = thread.submit(table.rule, roll, "replay", cascade=True)
            while not ruling.done():
                rolls.append(seats[len(rolls) % 2].post("/rolls", expression="d6")["number"])
            ruled = ruling.result()
            assert seats[1].items("/characters") == table.items("/characters")
        assert len(set(numbers)) < ruled["number"] / 3  # The second had no fold of its own to make.
    assert sum(number < ruled["number"] for number in rolls) > 3
    assert ruled["draws"][0]["index"] == roll * OWN_INDEXES


def test_a_deep_ruling_keeps_the_promises_of_its_headers(table):
    roll, body = oldest_roll(table), {"ruling": "replay", "reason": "Cocked.", "cascade": True}
    path, before = f"/entries/{roll}/rulings", table.request("GET", "").headers["ETag"]
    first = table.request("POST", path, json=body, headers={"Idempotency-Key": "once"})
    table.restart()
    with entries_read(table.server) as numbers:
        again = table.request("POST", path, json=body, headers={"Idempotency-Key": "once"})
    assert answered(again, 201) == answered(first, 201)
    assert len(numbers) < 2 * workings.STRIDE
    problem(table.request("POST", path, json=body, headers={"If-Match": before}), 412)
    refusal = table.refused(409, path, previewed=table.head - 1, **body)
    assert refusal["type"].endswith("later-ruling")


def test_a_page_answers_a_long_preview_with_its_progress(table, monkeypatch):
    monkeypatch.setattr("api.web.pages.rulings.decision.WORK_FOR", 0)
    roll, shares = oldest_roll(table), []
    look(table, "/log")
    with entries_read(table.server) as numbers:
        assert "<progress" in look(table, f"/entries/{roll}?ruling=undo")
    assert len(numbers) < workings.STRIDE
    while True:
        path = f"/c/{table.id}/entries/{roll}/preview"
        piece = table.client.post(path, json={"ruling": "undo"}, headers=table.headers).text
        if not (share := re.search(r'<progress value="([\d.]+)"', piece)):
            break
        shares.append(float(share[1]))
    assert 'id="confirm"' in piece
    assert len(shares) > 2
    assert shares == sorted(set(shares))


@pytest.mark.parametrize("query", ["", "?preview=true"])
def test_a_deep_ruling_stops_when_its_caller_hangs_up(table, monkeypatch, query):
    roll, head, strides, gone = oldest_roll(table), table.head, [], Event()
    stride_on = workings.KeptWorkings._stride_on

    def counted(*arguments):
        strides.append(arguments)
        assert gone.wait(120)
        return stride_on(*arguments)

    monkeypatch.setattr(workings.KeptWorkings, "_stride_on", counted)
    body = '{"ruling": "undo", "reason": "No.", "cascade": true}'
    with serving(table.server) as origin:
        with closing(HTTPConnection(origin.removeprefix("http://"))) as connection:
            headers = table.headers | {"Content-Type": "application/json"}
            connection.request("POST", f"{table.url}/entries/{roll}/rulings{query}", body, headers)
            until(lambda: strides)
        sleep(0.3)  # For the server to notice.
        gone.set()
    assert len(strides) <= 2 < head // workings.STRIDE
    assert table.head == head
