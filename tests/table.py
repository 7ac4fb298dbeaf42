"""A table of players who drive one campaign over HTTP, on the real app and a real database."""

from contextlib import ExitStack, contextmanager
from hashlib import sha256
from itertools import count

import pytest

from api.app import create_app
from api.settings import Settings
from store.application import Diary
from tests.client import client_of

ADMIN_TOKEN = "the-admin-token-of-the-tests"
SETTINGS = Settings(admin_token=ADMIN_TOKEN, followers=False, webhook_hosts=())

_idle_apps = []


@contextmanager
def app_on(diary, **settings):
    """Building the routes takes longer than most tests. The rest is made anew at each start."""
    app = _idle_apps.pop() if _idle_apps else create_app(SETTINGS, diary)
    app.state.diary, app.state.settings = diary, SETTINGS.model_copy(update=settings)
    yield app
    _idle_apps.append(app)


class Server:
    """One Wardiary on a database. Its dice keys come from `seed`, so that tests repeat."""

    def __init__(self, database_url, *, seed="wardiary", settings=None, **diary_options):
        keys = (sha256(f"{seed}:{n}".encode()).digest() for n in count())
        self.database_url, self._settings = database_url, settings or {}
        self._diary_options = {"new_secret": keys.__next__, **diary_options}
        self._running = ExitStack()

    def __enter__(self):
        self.diary = Diary(self.database_url, **self._diary_options)
        self._running.callback(self.diary.close)
        self.app = self._running.enter_context(app_on(self.diary, **self._settings))
        self.client = self._running.enter_context(client_of(self.app))
        return self

    def __exit__(self, *_):
        self._running.close()

    def restart(self):
        self.__exit__()
        self.__enter__()

    def table(self, campaign_id):
        """The admin's seat at a campaign that is already there."""
        return Table(self, campaign_id, ADMIN_TOKEN)

    def found(self, **campaign):
        response = self.client.post(
            "/api/v1/campaigns", json={"name": "Siwa", **campaign}, headers=bearer(ADMIN_TOKEN)
        )
        return self.table(answered(response, 201)["id"])


class Table:
    """One person's seat at one campaign. Paths are relative to the campaign: "/characters"."""

    def __init__(self, server, campaign_id, token, member_id=None):
        self.server = server
        self.id = campaign_id
        self.url = f"/api/v1/campaigns/{campaign_id}"
        self.token = token
        self.member_id = member_id
        self.headers = bearer(token)

    @property
    def client(self):
        return self.server.client

    @property
    def head(self):
        return self.get("")["head"]

    def request(self, method, path, /, *, headers=None, **options):
        """The bare response, for a test of statuses or headers."""
        url = f"{self.url}/{path.removeprefix('/')}" if path else self.url
        return self.client.request(method, url, headers=self.headers | (headers or {}), **options)

    def get(self, path="", /, **params):
        return answered(self.request("GET", path, params=params or None), 200)

    def items(self, path, /, **params):
        """Every item of a list, over all of its pages."""
        page = self.get(path, **params)
        items = page["items"]
        while page["next"]:
            page = self.get(path, **params | {"cursor": page["next"]})
            items += page["items"]
        return items

    def post(self, path, /, **body):
        return answered(self.request("POST", path, json=body), 201)

    def refused(self, status, path, /, **body):
        """The problem document of a command that must be refused, and must record nothing."""
        admin = self.server.table(self.id)
        head = admin.head
        refusal = problem(self.request("POST", path, json=body), status)
        assert admin.head == head
        return refusal

    def rule(self, number, ruling="undo", **body):
        body = {"ruling": ruling, "reason": "The GM says so.", **body}
        return self.post(f"/entries/{number}/rulings", **body)

    def preview(self, number, ruling="undo", **body):
        body = {"ruling": ruling, "reason": "The GM says so.", **body}
        path = f"/entries/{number}/rulings?preview=true"
        return answered(self.request("POST", path, json=body), 200)

    def member(self, role, characters=(), name=None):
        """The seat of a new member."""
        admin = self.server.table(self.id)
        member = admin.post(
            "/members", name=name or role.title(), role=role, characters=list(characters)
        )
        return Table(self.server, self.id, member["token"], member["id"])

    def another(self, **campaign):
        """The admin's seat at a new campaign on the same server."""
        return self.server.found(**campaign)

    def restart(self):
        """Stop the server and start it again: all that was held in memory is gone."""
        self.server.restart()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def answered(response, status):
    assert response.status_code == status, f"{response.status_code}: {response.text}"
    return response.json()


def problem(response, status):
    document = answered(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert document["type"].startswith("urn:wardiary:problem:")
    assert document["status"] == status
    assert document["detail"]
    return document


@pytest.fixture
def table(sqlite_url):
    with Server(sqlite_url) as server:
        yield server.found()


@pytest.fixture
def any_table(database_url):
    with Server(database_url) as server:
        yield server.found()
