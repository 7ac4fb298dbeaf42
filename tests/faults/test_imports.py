"""A large import beside play, in the server or in a process of its own, and one that is killed."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest

from domain.campaign import SPAN
from store.application import Diary
from tests.faults.load import CAMPAIGNS, Campaign
from tests.faults.servers import WARDIARY, until
from tests.store.play import Follower, long_export

ENTRIES = 4000


@pytest.fixture(scope="module")
def export():
    return b"".join(long_export(ENTRIES, "Sand. " * 300))


def test_a_server_killed_during_an_import_shows_none_of_it_and_resumes(server, export):
    id = json.loads(export.splitlines()[-1])["campaign"]
    with Diary(server.url) as witness, ThreadPoolExecutor(1) as thread:
        upload = thread.submit(server.post, "/api/v1/imports", export, key="import")
        until(lambda: witness.database.tips(UUID(id))[0] > 100 * SPAN)
        server.kill()
        assert upload.exception()
        server.start()

        assert server.get(CAMPAIGNS).json()["items"] == []
        for path in ("", "/entries", "/export", "/members", "/stream"):
            assert server.get(f"{CAMPAIGNS}/{id}{path}").status == 404
        assert server.post(f"{CAMPAIGNS}/{id}/notes", {"text": "Anyone?"}).status == 404

        assert server.post("/api/v1/imports", export, key="import").json()["head"] == ENTRIES + 1
        assert Follower(witness).catch_up() == {id: [*range(1, ENTRIES + 2)]}
    again = server.get(f"{CAMPAIGNS}/{id}/export").body
    assert again.splitlines()[:-2] == export.splitlines()[:-1]


@pytest.mark.parametrize("by", ["the server", "another process"])
def test_play_goes_on_during_an_import(server, export, by):
    campaign = Campaign(server)
    with campaign.under_load(server, clients=2):
        if by == "the server":
            server.post("/api/v1/imports", export).json()
        else:
            env = os.environ | {"WARDIARY_DATABASE_URL": server.url}
            subprocess.run([WARDIARY, "import", "-"], input=export, env=env, check=True)
    assert not campaign.refusals
    assert len(server.get(CAMPAIGNS).json()["items"]) == 2
    campaign.check(server)
