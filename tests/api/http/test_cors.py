import pytest
from starlette.testclient import TestClient

from api.app import create_app
from api.settings import read_settings
from domain.base.refusals import Invalid
from tests.table import ADMIN_TOKEN

BOARD = "https://board.example.org"


@pytest.fixture
def shared(table, monkeypatch):
    monkeypatch.setenv(
        "WARDIARY_CORS_ORIGINS", "HTTPS://Board.example.org:443/ , http://[::1]:3000"
    )
    monkeypatch.setenv("WARDIARY_ADMIN_TOKEN", ADMIN_TOKEN)
    with TestClient(create_app(read_settings(), table.server.diary)) as client:
        yield client


def test_no_origin_is_let_in_by_default(table):
    answer = table.request("GET", "/rolls", headers={"Origin": BOARD})
    assert not [name for name in answer.headers if name.startswith("access-control")]


def test_a_named_origin_reads_answers_and_tags_but_never_with_cookies(table, shared):
    def ask(origin, headers):
        return shared.get(f"{table.url}/rolls", headers=headers | {"Origin": origin}).headers

    for headers in (ask(BOARD, table.headers), ask(BOARD, {})):
        assert headers["access-control-allow-origin"] == BOARD
        assert "ETag" in headers["access-control-expose-headers"]
        assert "access-control-allow-credentials" not in headers
    assert "access-control-allow-origin" not in ask(f"{BOARD}.example.com", table.headers)


@pytest.mark.parametrize(
    ("sent", "status"), [("authorization, if-none-match", 200), ("x-wardiary-page", 400)]
)
def test_another_site_may_send_a_token_but_not_pass_for_our_page(table, shared, sent, status):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": sent}
    answer = shared.options(f"{table.url}/rolls", headers=asking | {"Origin": BOARD})
    assert answer.status_code == status


@pytest.mark.parametrize("setting", ["*", "null", "board.example.org", f"{BOARD}/d/diary"])
def test_what_is_no_origin_stops_the_start(monkeypatch, setting):
    monkeypatch.setenv("WARDIARY_CORS_ORIGINS", setting)
    with pytest.raises(Invalid, match="WARDIARY_CORS_ORIGINS: name each origin"):
        read_settings()
