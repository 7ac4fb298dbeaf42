"""Server-sent events, from a real server."""

import json
from contextlib import contextmanager
from itertools import islice

import httpx2
import pytest

from tests.api.serving import serving
from tests.table import Server, problem


@pytest.fixture
def live(database_url):
    with Server(database_url) as server, serving(server) as origin:
        yield server.found(), origin


@contextmanager
def listening(seat, origin, query="", **headers):
    url = f"{origin}{seat.url}/stream{query}"
    with httpx2.stream("GET", url, headers=seat.headers | headers, timeout=30) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        lines = response.iter_lines()
        opening(lines)
        yield events(lines)


def opening(lines):
    """The id that a stream begins with."""
    comment, id, end = islice(lines, 3)
    assert (comment, id[:4], end) == (": listening", "id: ", "")
    return id[4:]


def events(lines):
    """As the standard reads them: a blank line ends an event, whose fields come in any order."""
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
            continue
        if "data" in fields:
            entry = json.loads(fields["data"])
            assert fields["id"] == str(entry["number"])
            yield entry
        fields = {}


def test_a_listener_gets_each_new_entry_as_it_was_answered(live):
    table, origin = live
    table.post("/notes", text="Before anyone listened.")
    with listening(table.member("viewer"), origin) as heard:
        notes = [table.post("/notes", text=f"Line\ndata: {n}") for n in range(3)]
        assert [next(heard) for _ in notes] == notes


def test_a_stream_resumes_after_the_last_event_id(live):
    table, origin = live
    for n in range(4):
        table.post("/notes", text=str(n))
    with listening(table, origin, "?after=1", **{"Last-Event-ID": "3"}) as heard:
        assert [next(heard)["number"] for _ in range(2)] == [4, 5]


@pytest.mark.parametrize(
    ("query", "headers", "begins"),
    [
        ("", {}, 3),
        ("?after=0", {}, 0),
        ("?after=99", {}, 3),
        ("?after=1", {"Last-Event-ID": "2"}, 2),
    ],
)
def test_a_stream_that_drops_before_its_first_entry_misses_nothing(table, query, headers, begins):
    for text in ("Dawn.", "Noon."):
        table.post("/notes", text=text)
    with serving(table.server) as origin:
        url = f"{origin}{table.url}/stream{query}"
        with httpx2.stream("GET", url, headers=table.headers | headers) as dropped:
            seen = opening(dropped.iter_lines())
        table.post("/notes", text="While nobody listened.")
        with listening(table, origin, query, **{"Last-Event-ID": seen}) as heard:
            assert [next(heard)["number"] for _ in range(begins, 4)] == [*range(begins + 1, 5)]


def test_a_write_on_another_server_is_heard(live):
    table, origin = live
    with listening(table, origin) as heard, Server(table.server.database_url) as other:
        note = other.table(table.id).post("/notes", text="From the other room.")
        assert next(heard) == note


def test_revoking_a_token_ends_its_stream_before_the_next_entry(live):
    table, origin = live
    viewer = table.member("viewer")
    with listening(viewer, origin) as heard:
        table.request("DELETE", f"/members/{viewer.member_id}")
        table.post("/notes", text="Not for them.")
        assert list(heard) == []


def test_deleting_a_campaign_ends_its_streams(live):
    table, origin = live
    table.post("/closing")
    with listening(table.member("viewer"), origin) as viewer, listening(table, origin) as admin:
        assert table.request("DELETE", "", params={"name": "Siwa"}).status_code == 204
        assert (list(viewer), list(admin)) == ([], [])


def test_a_stream_is_refused_before_it_begins(table):
    problem(table.client.get(f"{table.url}/stream"), 401)
    problem(table.request("GET", "/stream", headers={"Last-Event-ID": "soon"}), 422)


def test_a_listener_who_asks_is_told_whom_they_play_and_when_that_changes(live):
    table, origin = live
    table.post("/characters", name="Lucas")
    dana = table.member("player", name="Dana")
    with httpx2.stream("GET", f"{origin}{dana.url}/stream?me=true", headers=dana.headers) as stream:
        seats = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        assert next(seats) == {"name": "Dana", "role": "player", "characters": []}
        table.request("PATCH", f"/members/{dana.member_id}", json={"characters": ["lucas"]})
        assert ["lucas"] in (seat["characters"] for seat in islice(seats, 2))
