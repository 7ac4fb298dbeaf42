"""What holds on every route: problems, retries, tags, the past, pages and limits."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from threading import Event

import pytest
from starlette.testclient import TestClient

from api.http.body_limit import LARGEST_BODY
from tests.api.route_list import THREADS
from tests.table import ADMIN_TOKEN, Server, answered, bearer, problem

ROLL = {"character": "lucas", "trait": "notice"}
NOTE = {"text": "Dust on the horizon."}


def kind(document):
    return document["type"].removeprefix("urn:wardiary:problem:")


def enlist(table, **sheet):
    return table.post("/characters", **{"name": "Lucas", "traits": {"notice": "d8"}} | sheet)


def send(table, path, body, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return table.request("POST", path, json=body, headers=headers)


def tag_of(table, path="", **params):
    return table.request("GET", path, params=params).headers["etag"]


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda call: call(), calls))


def test_a_command_answers_with_its_entry_and_where_it_is(table):
    response = send(table, "/notes", NOTE)
    assert response.headers["location"] == f"{table.url}/entries/2"
    assert answered(response, 201) == table.get("/entries/2")


@pytest.mark.parametrize("body", [b"", b" \n", b"{}", b"\xef\xbb\xbf{}"])
def test_a_command_that_needs_no_field_needs_no_body(table, body):
    assert table.request("POST", "/game-nights", content=body).status_code == 201


@pytest.mark.parametrize(
    ("path", "body", "code", "clue"),
    [
        ("/characters", {"nmae": "Lucas"}, "unknown-field", "`nmae` is not known here. Did you"),
        ("/characters", {"name": "L", "zzz": 1}, "unknown-field", "use one of: "),
        ("/characters", {}, "invalid", "`name` is missing"),
        ("/characters", {"name": "L", "stats": {"smart": 9}}, "invalid", "`stats.smart`"),
        ("/characters", {"name": "L", "bennies": 10**400}, "invalid", "`bennies`"),
        ("/characters", {"name": "L\0"}, "invalid", "control characters"),
        ("/units", {"name": "U", "extras": -1}, "invalid", "`extras`: give 0 or more"),
        ("/units", {"name": "U", "extras": {"fit": -1}}, "invalid", "`extras.fit`"),
        ("/rolls", ROLL | {"modifiers": [{"valeu": 1}]}, "unknown-field", "mean `value`?"),
        ("/rolls", ROLL | {"modifiers": [{}]}, "invalid", "`modifiers[0].value` is missing"),
        ("/rolls", ROLL | {"dice": {"wlid": [1]}}, "invalid", "`dice.wlid`"),
        ("/adjustments", {"target": "a", "track": "b", "reason": "c"}, "invalid", "either `by`"),
    ],
)
def test_a_slip_in_a_body_is_named(table, path, body, code, clue):
    refusal = table.refused(422, path, **body)
    assert kind(refusal) == code
    assert clue in refusal["detail"]


def test_every_slip_is_listed_up_to_a_point(table):
    errors = table.refused(422, "/hits", wounds=0)["errors"]
    assert {error["field"] for error in errors} == {"target", "wounds", "reason"}
    assert len(table.refused(422, "/notes", **{f"f{n}": n for n in range(5000)})["errors"]) == 10


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b"text=hello",
        b'{"text": "\xff"}',
        rb'{"text": "\ud800"}',
        rb'{"\ud800": 1}',
        b'{"text": "a", "because": NaN}',
        b'{"text": "a", "because": ' + b"9" * 10_000 + b"}",
        b'{"text": ' + b"[" * 10_000 + b"]" * 10_000 + b"}",
    ],
    ids=lambda body: repr(body[:30]),
)
def test_a_body_that_is_no_form_is_refused(table, body):
    problem(table.request("POST", "/notes", content=body), 422)
    assert table.head == 1


def test_a_body_has_a_limit(table):
    fitting = b'{"text": "a"}'.ljust(LARGEST_BODY)
    assert table.request("POST", "/notes", content=fitting).status_code == 201
    problem(table.request("POST", "/notes", content=fitting + b" "), 413)
    problem(table.request("POST", "/notes", content=iter([fitting, b" "])), 413)


def test_unknown_addresses_and_methods_are_problems(table):
    problem(table.request("GET", "/nothing"), 404)
    problem(table.client.get("/api/v2"), 404)
    problem(table.client.post("/healthz"), 405)
    response = table.request("DELETE", "/characters")
    problem(response, 405)
    assert response.headers["allow"] == "GET, POST"


@pytest.mark.parametrize("odd", ["0", "-1", "9" * 15, "9" * 5000, "x", "%00", "%ED%A0%80", "²"])
def test_odd_names_in_a_path_are_not_found(any_table, odd):
    for path in ("/entries/{}", "/awards/{}", "/units/{}/history", "/missions/{}", "/members/{}"):
        problem(any_table.request("GET", path.format(odd)), 404)
    for path in ("/entries/{}/reroll", "/missions/{}/deal", "/units/{}/recoveries"):
        any_table.refused(404, path.format(odd))
    problem(any_table.server.table(odd).request("GET", ""), 404)


@pytest.mark.parametrize(
    "query",
    [
        "limt=5", "limit=0", "limit=1001", "limit=x", "limit=1&limit=2", "cursor=x", "cursor=%00",
        "at=0", "at=2", "at=", "at=yesterday", "at=1900-01-01", "at=0001-01-01T00:00%2B05:00",
        "at=" + "9" * 50, "after=" + "9" * 50, "status=fallen", "lang=xx", "%ED%A0%80=%FF",
    ],
)  # fmt: skip
def test_a_slip_in_a_query_is_refused(table, query):
    problem(table.request("GET", f"/entries?{query}"), 422)


def test_preview_on_a_command_that_has_none_records_nothing(table):
    assert "`preview`" in table.refused(422, "/notes?preview=true", **NOTE)["detail"]


@pytest.mark.parametrize(("name", "id"), [("דוד לוי", "דוד-לוי"), ("Андрей Ёлкин", "андрей-ёлкин")])
def test_an_id_in_any_script_works_in_addresses(any_table, name, id):
    enlist(any_table, name=name)
    for form in ("NFC", "NFD"):
        typed = unicodedata.normalize(form, id)
        any_table.post(f"/characters/{typed}/changes", edges=[form])
        any_table.post("/rolls", character=typed, trait="notice")
        assert any_table.get(f"/characters/{typed}")["name"] == name
    assert len(any_table.items("/entries", character=id)) == 5


def test_a_list_comes_in_pages(table):
    for _ in range(4):
        table.post("/notes", **NOTE)
    assert [entry["number"] for entry in table.get("/entries", limit=2)["items"]] == [1, 2]
    assert [entry["number"] for entry in table.items("/entries", limit=2)] == [1, 2, 3, 4, 5]
    assert table.get("/entries", limit=5)["next"] is None


def test_one_key_rolls_once(any_table):
    enlist(any_table)
    answers = at_once(*[lambda: send(any_table, "/rolls", ROLL, idempotency_key="k")] * 4)
    any_table.rule(3)
    any_table.restart()
    answers.append(send(any_table, "/rolls", dict(reversed(ROLL.items())), idempotency_key="k"))
    assert {(answer.status_code, answer.text) for answer in answers} == {(201, answers[0].text)}
    assert any_table.head == 4


def test_a_key_belongs_to_one_request_of_one_member(table):
    send(table, "/notes", NOTE, idempotency_key="k")
    other = send(table, "/notes", {"text": "Rain."}, idempotency_key="k")
    assert kind(problem(other, 422)) == "idempotency-mismatch"
    send(table, "/game-nights", {}, idempotency_key="j")
    problem(send(table, "/dice/reveal", {}, idempotency_key="j"), 422)
    assert send(table.member("player"), "/notes", NOTE, idempotency_key="k").json()["number"] == 4
    problem(send(table, "/notes", NOTE, idempotency_key="k" * 256), 422)


def test_one_key_founds_one_campaign(table):
    headers = bearer(ADMIN_TOKEN) | {"Idempotency-Key": "k"}
    first, second = (
        table.client.post("/api/v1/campaigns", json={"name": "Gaza"}, headers=headers)
        for _ in range(2)
    )
    assert answered(first, 201) == answered(second, 201)
    assert table.client.get(first.headers["location"], headers=headers).json() == first.json()
    assert len(table.client.get("/api/v1/campaigns", headers=headers).json()["items"]) == 2


def test_the_last_supply_is_spent_once_even_on_two_servers(any_table):
    enlist(any_table, supplies=1)
    player = any_table.member("player", ["lucas"])
    spend = {"target": "lucas", "track": "supplies", "by": -1, "reason": "Water"}
    with Server(any_table.server.database_url) as second:
        gm = second.table(any_table.id)
        answers = at_once(
            lambda: send(player, "/adjustments", spend), lambda: send(gm, "/adjustments", spend)
        )
    assert sorted(answer.status_code for answer in answers) == [201, 409]
    assert any_table.get("/characters/lucas")["supplies"] == 0


@pytest.mark.parametrize("path", ["", "/characters", "/entries/1", "/members", "/export"])
def test_the_tag_of_any_read_guards_a_command(table, path):
    tag = tag_of(table, path)
    first = send(table, "/notes", NOTE, if_match=f'"other", {tag}', idempotency_key="k")
    assert first.status_code == 201
    assert kind(problem(send(table, "/notes", NOTE, if_match=tag), 412)) == "stale"
    problem(send(table, "/members", {"name": "Dana", "role": "gm"}, if_match=tag), 412)
    assert send(table, "/notes", NOTE, if_match=tag, idempotency_key="k").json() == first.json()
    assert send(table, "/notes", NOTE, if_match=first.headers["etag"]).status_code == 201
    assert send(table, "/notes", NOTE, if_match="*").status_code == 201


def test_if_match_takes_nothing_weak_or_empty(table):
    for tag in (f"W/{tag_of(table)}", ""):
        assert kind(problem(send(table, "/notes", NOTE, if_match=tag), 412)) == "stale"


def test_a_read_is_not_sent_again_until_something_happens(table):
    def poll(path, tag):
        return table.request("GET", path, headers={"If-None-Match": tag})

    tag, members = tag_of(table, "/entries"), tag_of(table, "/members")
    unchanged = poll("/entries", f"W/{tag}")
    assert (unchanged.status_code, unchanged.content, unchanged.headers["etag"]) == (304, b"", tag)
    assert poll("/members", members).status_code == 304
    table.member("viewer")
    assert poll("/members", members).status_code == 200
    table.post("/notes", **NOTE)
    assert poll("/entries", tag).status_code == 200
    assert poll("/entries?at=1", tag).status_code == 304


def test_the_tag_of_the_past_does_not_vouch_for_the_present(table):
    table.post("/notes", **NOTE)
    problem(send(table, "/notes", NOTE, if_match=tag_of(table, at=1)), 412)


def test_the_past_is_read_by_number_or_by_time(sqlite_url):
    hours = (datetime(2026, 3, 6, 12, tzinfo=UTC) + timedelta(hours=n) for n in count())
    with Server(sqlite_url, clock=hours.__next__) as server:
        table = server.found()
        time = datetime.fromisoformat(enlist(table)["time"]) + timedelta(minutes=1)
        table.post("/hits", target="lucas", wounds=2, reason="A sniper")

        def wounds(at):
            return answered(table.request("GET", f"/characters/lucas?at={at}"), 200)["wounds"]

        east = f"{time + timedelta(hours=2):%Y-%m-%dT%H:%M}"
        for then in (2, f"{time:%Y-%m-%dT%H:%M}", f"{east}%2B02:00", f"{east}+02:00"):
            assert wounds(then) == 0
        assert wounds(3) == wounds("2100-01-01") == 2
        problem(table.request("GET", "/characters/lucas?at=1"), 404)


def test_a_stuck_campaign_holds_no_threads_and_turns_its_writers_away(table, monkeypatch):
    monkeypatch.setattr("api.http.queueing.PATIENCE", 0.2)
    other, stuck, release = table.another(), Event(), Event()

    def stall(campaign, *_):
        if campaign == table.id:
            stuck.set()
            release.wait(60)

    table.server.diary.on_append.append(stall)
    with ThreadPoolExecutor(1) as client:
        first = client.submit(table.post, "/notes", **NOTE)
        try:
            assert stuck.wait(30)
            for response in at_once(*[lambda: send(table, "/notes", NOTE)] * (THREADS + 5)):
                assert kind(problem(response, 503)) == "busy"
            assert other.post("/notes", **NOTE)["number"] == 2
        finally:
            release.set()
    assert first.result()["number"] == 2
    assert table.post("/notes", **NOTE)["number"] == 3


def test_an_unforeseen_fault_is_a_problem_that_tells_nothing(sqlite_url):
    def broken_clock():
        raise RuntimeError("a secret")

    with Server(sqlite_url, clock=broken_clock) as server:
        client = TestClient(server.app, raise_server_exceptions=False)
        response = client.post("/api/v1/campaigns", json={"name": "A"}, headers=bearer(ADMIN_TOKEN))
    assert "secret" not in str(problem(response, 500))


@pytest.mark.fault
def test_an_absent_database_is_told_and_outlived(postgres, postgresql_url):
    with Server(postgresql_url) as server:
        table = server.found()
        postgres.stop()
        for response in (server.client.get("/healthz"), send(table, "/notes", NOTE)):
            problem(response, 503)
            assert int(response.headers["retry-after"]) > 0
        postgres.start()
        assert answered(server.client.get("/healthz"), 200) == {"status": "ok"}
        assert table.post("/notes", **NOTE)["number"] == 2
