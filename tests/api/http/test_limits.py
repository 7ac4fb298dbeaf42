"""The limits on a request, on streams and on wrong tokens."""

import json
import socket
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

import pytest
from starlette.testclient import TestClient

from api.app import create_app
from api.http import broadcaster, wrong_tokens
from api.http.header_limit import LARGEST_HEAD
from api.http.wrong_tokens import MOST_CLIENTS, MOST_WRONG, WINDOW, WrongTokens
from api.settings import Settings
from tests.api.serving import serving
from tests.table import ADMIN_TOKEN, answered, bearer, problem

CAMPAIGNS = "/api/v1/campaigns"
OWN_PAGE = {"X-Wardiary-Page": "1"}
WAYS_IN = {
    "header": lambda client, token: client.get(CAMPAIGNS, headers=bearer(token)),
    "address": lambda client, token: client.get(CAMPAIGNS, params={"token": token}),
    "cookie": lambda client, token: client.get(CAMPAIGNS, headers=cookie(token)),
    "form": lambda client, token: client.post("/sign-in", json={"token": token}, headers=OWN_PAGE),
    "front page": lambda client, token: client.get("/", headers=cookie(token)),
}


def cookie(token):
    return {"Cookie": f"wardiary_token_admin={token}"}


def guess(client, times=MOST_WRONG + 1, way="header"):
    return [WAYS_IN[way](client, f"guess-{n}").status_code for n in range(times)]


@pytest.fixture
def visitor(table, monkeypatch):
    """Makes clients at given addresses, of a server with a given admin token."""
    monkeypatch.setattr(wrong_tokens, "WINDOW", 3600)  # However slow the machine.

    def visitors(admin_token, *addresses):
        settings = Settings(
            database_url=table.server.database_url, admin_token=admin_token, followers=False
        )
        app = create_app(settings, table.server.diary)
        return [running.enter_context(TestClient(app, client=(at, 1))) for at in addresses]

    with ExitStack() as running:
        yield visitors


@pytest.mark.parametrize("way", WAYS_IN)
def test_wrong_tokens_shut_out_their_address_but_no_valid_token(table, visitor, way):
    here, elsewhere = visitor(ADMIN_TOKEN, "192.0.2.1", "192.0.2.2")
    assert 429 not in guess(here, MOST_WRONG, way)
    refused = WAYS_IN["header"](here, "one more")
    assert problem(refused, 429)["type"].endswith("too-many-sign-ins")
    assert 3000 < int(refused.headers["retry-after"]) <= 3600
    page = here.get(f"/c/{table.id}", headers=cookie("another"))
    assert (page.status_code, "retry-after" in page.headers) == (429, True)

    assert guess(elsewhere, 1) == [401]
    assert WAYS_IN[way](here, table.member("viewer").token).status_code == 200
    answered(WAYS_IN["header"](here, ADMIN_TOKEN), 200)


def test_a_revoked_token_that_keeps_trying_is_no_guesser(table):
    tries = [WAYS_IN["header"](table.client, "revoked") for _ in range(2 * MOST_WRONG)]
    assert {response.status_code for response in tries} == {401}


def test_a_short_admin_token_cannot_be_found_by_going_on_guessing(visitor):
    guesser, admin = visitor("secret", "192.0.2.1", "192.0.2.2")
    answered(WAYS_IN["header"](admin, "secret"), 200)
    assert guess(guesser)[-1] == guess(admin)[-1] == 429
    for way in ("header", "address", "cookie", "form"):
        right, wrong = (problem(WAYS_IN[way](guesser, token), 429) for token in ("secret", "no"))
        assert right["detail"] == wrong["detail"]
    answered(WAYS_IN["header"](admin, "secret"), 200)


def shut_out(count, client):
    for n in range(MOST_WRONG + 1):
        count.add(client, str(n))


def test_being_shut_out_ends_with_its_minute_however_many_more_are_tried():
    now = 0
    count = WrongTokens(lambda: now)
    shut_out(count, "192.0.2.1")
    now = WINDOW - 1
    count.add("192.0.2.1", "late")
    assert count.wait("192.0.2.1") == 1
    now = WINDOW
    assert count.wait("192.0.2.1") == 0
    shut_out(count, "192.0.2.1")
    assert count.wait("192.0.2.1") == WINDOW


def test_an_ipv6_network_is_one_client_and_old_clients_are_forgotten():
    count = WrongTokens(lambda: 0)
    shut_out(count, "2001:db8::1")
    shut_out(count, "::ffff:192.0.2.1")
    clients = ("2001:db8::2", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.2")
    assert [count.wait(client) for client in clients] == [WINDOW, 0, WINDOW, 0]
    for n in range(MOST_CLIENTS - 1):
        count.add(f"client {n}", "wrong")
    assert [count.wait(client) for client in clients] == [0, 0, WINDOW, 0]


@pytest.fixture
def port(table):
    with serving(table.server) as origin:
        yield int(origin.rpartition(":")[2])


@contextmanager
def asking(port, method, path, headers, body=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            yield response
    finally:
        connection.close()


def test_streams_are_limited_by_token_and_in_all_and_a_place_comes_back(table, port, monkeypatch):
    assert broadcaster.MOST_STREAMS > broadcaster.MOST_STREAMS_A_TOKEN >= 200
    monkeypatch.setattr(broadcaster, "MOST_STREAMS_A_TOKEN", 2)
    monkeypatch.setattr(broadcaster, "MOST_STREAMS", 3)
    viewer, player = table.member("viewer"), table.member("player")

    def listen(seat, until):
        return until.enter_context(asking(port, "GET", f"{table.url}/stream", seat.headers))

    with ExitStack() as staying:
        with ExitStack() as leaving:
            assert [listen(viewer, until).status for until in (staying, leaving)] == [200, 200]
            refused = listen(viewer, leaving)
            assert (refused.status, refused.getheader("retry-after")) == (429, "5")
            assert "This token has 2 streams" in json.load(refused)["detail"]
            assert listen(player, staying).status == 200
            assert "no free stream" in json.load(listen(player, leaving))["detail"]
        while listen(viewer, staying).status != 200:  # Until the server has seen the client go.
            time.sleep(0.05)
        assert listen(viewer, staying).status == 429


def test_endless_headers_are_cut_off_and_a_long_body_is_not(table, port):
    with socket.create_connection(("127.0.0.1", port), 30) as caller:
        caller.sendall(b"GET /healthz HTTP/1.1\r\nCookie: ".ljust(LARGEST_HEAD, b"a"))
        head, _, body = caller.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 431 ")
    assert json.loads(body)["type"].endswith("too-large")

    headers = table.headers | {"Cookie": "a" * (LARGEST_HEAD - 1000)}
    note = b'{"text": "Hi"}'.ljust(5 * LARGEST_HEAD)
    with asking(port, "POST", f"{table.url}/notes", headers, note) as response:
        assert response.status == 201


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(table, port):
    for path in ("/api/v1/imports", f"{table.url}/roster"):
        with asking(port, "POST", path, table.headers | {"Content-Length": str(2**33)}) as response:
            assert response.status == 413


def test_a_sign_in_form_is_small(table):
    problem(table.client.post("/sign-in", json={"token": "a" * 5000}, headers=OWN_PAGE), 413)


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("[" * 201 + "]" * 201, "nested too deeply"),
        ("[" * 199 + "]" * 199, "give text"),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 5000, "number out of range"),
        (json.dumps(dict.fromkeys(range(5000))), "over 5000 keys"),
        (json.dumps('":' * 6000), "at most 10000 characters"),
    ],
    ids=["too deep", "deep", "endless", "digits", "keys", "colons"],
)
def test_json_is_limited(table, value, complaint):
    response = table.request("POST", "/notes", content=f'{{"text": {value}}}')
    assert complaint in problem(response, 422)["detail"]


def test_every_text_list_and_number_of_a_body_has_a_bound(table):
    document = table.client.get("/openapi.json").json()
    bounds = {"string": "maxLength", "array": "maxItems", "integer": "maximum"}

    def unbounded(schema, place):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        is_map = isinstance(schema.get("additionalProperties"), dict)
        if is_map and not ("maxProperties" in schema or "enum" in schema.get("propertyNames", ())):
            yield place
        if (bound := bounds.get(schema.get("type"))) and not {bound, "enum", "const"} & set(schema):
            yield place
        for name, field in schema.get("properties", {}).items():
            yield from unbounded(field, f"{place}.{name}")
        for part in (*schema.get("anyOf", ()), *map(schema.get, ("items", "additionalProperties"))):
            if isinstance(part, dict):
                yield from unbounded(part, place)

    bodies = {
        path: operation["requestBody"]["content"].get("application/json", {}).get("schema", {})
        for path, operations in document["paths"].items()
        for operation in operations.values()
        if "requestBody" in operation
    }
    assert [place for path, body in bodies.items() for place in unbounded(body, path)] == []
