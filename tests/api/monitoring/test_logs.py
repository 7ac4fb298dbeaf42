"""What a real server writes to standard error."""

import logging
from urllib.parse import quote

import pytest

from api.http.addresses import CAMPAIGN, CAMPAIGNS
from api.monitoring.logs import JsonLines, passwords_in
from tests.api.watched import WARDIARY, eventually, serving
from tests.table import ADMIN_TOKEN, bearer

PASSWORD = "sand@and/stars"
FORGERY = 'x"}\n{"level": "forged"}\u2028\x1b[2J Иван'

# Wardiary with a fault in it, in which every way of reporting one quotes secrets and users' text.
FAULTY = f"""
import logging, os, threading, warnings
from api.routes.server import open_router
from fastapi import Request

@open_router.get("/fault")
def fault(request: Request):
    told = f"{{dict(request.headers)}} {{request.url}} {{request.query_params['text']}}"
    told += os.environ["WARDIARY_DATABASE_URL"]
    def fail():
        raise RuntimeError(told)
    logging.getLogger("a.library").warning(told)
    warnings.warn(told)
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    fail()

{WARDIARY}
"""


def found(client):
    id = client.post(CAMPAIGNS, json={"name": "Siwa"}).json()["id"]
    viewer = client.post(f"{CAMPAIGNS}/{id}/members", json={"name": "Board", "role": "viewer"})
    return id, viewer.json()["token"]


def test_each_request_is_a_line_without_its_token(tmp_path, sqlite_url):
    with serving(tmp_path, sqlite_url) as server:
        client = server.client
        id, token = found(client)
        del client.headers["Authorization"]
        client.get(f"{CAMPAIGNS}/{id}/units", params={"token": token})
        client.get(f"{CAMPAIGNS}/{id}/export", headers={"Cookie": f"wardiary_token_{id}={token}"})
        for pasted in (token, token[:-9], token[33:], ADMIN_TOKEN, ADMIN_TOKEN[1:]):
            client.get(f"{CAMPAIGNS}/{pasted}")
            client.get(f"{CAMPAIGNS}/{id}/characters/{pasted}", headers=bearer(token))
            client.get(f"/sign-in%23{pasted}")
            client.get(f"/{'a/' * 90}{pasted}")
        client.get(f"{CAMPAIGNS}/{id}/heroes?token={token}")
        client.get("/" + quote(FORGERY))

    assert len(server.lines(message="request")) == 26
    [read] = server.lines(route=CAMPAIGN + "/units", method="GET", status=200)
    assert (read["campaign"], read["role"]) == (id, "viewer")
    assert read["ms"] > 0
    assert server.lines(route=CAMPAIGN + "/export", status=403, role="viewer")
    assert len(server.lines(route=CAMPAIGN, status=401, role=None, campaign=None)) == 5
    assert server.lines(route=None, path=f"{CAMPAIGNS}/{id}/heroes", status=404)
    assert server.lines(path="/" + FORGERY)
    for secret in (token[33:45], ADMIN_TOKEN[1:13]):
        assert secret not in server.err.read_text()
    assert server.out.read_text().startswith("Wardiary is at http://")


def test_faults_are_logged_without_secrets_when_requests_are_not(tmp_path, postgresql_url):
    url = (
        f"{postgresql_url}{'&' if '?' in postgresql_url else '?'}sslpassword={quote(PASSWORD, '')}"
    )
    with serving(tmp_path, url, program=FAULTY, WARDIARY_ACCESS_LOG="false") as server:
        _, token = found(server.client)
        asked = {"token": token, "text": FORGERY + PASSWORD}
        response = server.client.get("/fault", params=asked, headers={"Cookie": f"t={token}"})
        assert response.status_code == 500
        [fault] = eventually(lambda: server.lines(logger="uvicorn.error", level="error"))

    [in_thread] = server.lines(logger="wardiary.uncaught")
    for line in (fault, in_thread):
        assert line["traceback"].startswith("Traceback")
        assert FORGERY + "[hidden]" in line["traceback"]
    for logger in ("a.library", "py.warnings"):
        assert any(FORGERY in line["message"] for line in server.lines(logger=logger))
    assert not server.lines(message="request")
    for secret in (token[33:], ADMIN_TOKEN, "stars"):
        assert secret not in server.err.read_text()


@pytest.mark.parametrize("secret", ["a+b (c", "пароль", "back\\slash", "it's 100%", "half\udcff"])
def test_a_secret_is_hidden_however_it_is_spelt(secret):
    record = logging.makeLogRecord({"msg": "%s, %r", "args": (secret, secret), "levelname": "INFO"})
    assert JsonLines([secret, ""]).format(record).count("[hidden]") == 2


@pytest.mark.parametrize(
    ("url", "passwords"),
    [
        ("postgresql://gm:a%40b@db:5432/diary", ["a%40b"]),
        ("postgresql://gm:first@db/diary?user=g@m&password=second", ["first", "second"]),
        ("postgresql://gm@db:5432/diary?sslmode=require", []),
        ("sqlite:///diary.sqlite", []),
    ],
)
def test_the_passwords_of_a_database_url(url, passwords):
    assert passwords_in(url) == passwords
