"""Two servers on one database, with several workers, started at the same moment."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.faults.load import CAMPAIGNS, STRESS, Campaign
from tests.faults.servers import Server, until


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def servers(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    url = f"sqlite:///{folder / 'diary.sqlite'}"
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").new_database()
    servers = [Server(url, folder, workers=count) for count in (2, 2 if STRESS else 1)]
    with ExitStack() as running:
        start_together(servers, running)
        yield servers


def start_together(servers, running):
    with ThreadPoolExecutor(len(servers)) as threads:
        list(threads.map(running.enter_context, servers))


def workers(servers):
    return [(server, worker) for server in servers for worker in server.processes()]


def on_each_worker(servers, request):
    answers = []
    for server, worker in workers(servers):
        with server.through(worker):
            answers.append(request(server))
    assert len(answers) == sum(server.workers for server in servers)
    return answers


def test_servers_that_start_together_make_one_database_and_one_demo(database_url, tmp_path):
    servers = [Server(database_url, tmp_path, "--demo") for _ in range(2)]
    with ExitStack() as running:
        start_together(servers, running)
        first, second = (server.get(CAMPAIGNS).json()["items"] for server in servers)
    assert len(first) == 1
    assert first == second


def test_a_write_on_any_worker_is_read_at_once_on_all_and_heard_on_all(servers):
    campaign = Campaign(servers[0])
    with ExitStack() as open_streams:
        streams = on_each_worker(
            servers, lambda server: open_streams.enter_context(server.listening(campaign.path))
        )
        for server, worker in workers(servers):
            roll = campaign.roll()
            with server.through(worker):
                entry = campaign.send(server, roll).json()
            path = f"{campaign.path}/entries/{entry['number']}"
            read = on_each_worker(servers, lambda server, path=path: server.get(path).json())
            repeated = on_each_worker(servers, lambda server, key=roll: campaign.send(server, key))
            heard = [next(stream) for stream in streams]
            assert read == heard == [again.json() for again in repeated] == [entry] * len(streams)


def test_a_revoked_token_stops_on_every_worker_and_ends_its_streams(servers):
    campaign = Campaign(servers[0])
    member = servers[0].post(f"{campaign.path}/members", {"name": "Dana", "role": "viewer"}).json()

    def read(server):
        return server.get(campaign.path, token=member["token"]).status

    with ExitStack() as open_streams:
        streams = on_each_worker(
            servers,
            lambda one: open_streams.enter_context(one.listening(campaign.path, member["token"])),
        )
        assert set(on_each_worker(servers, read)) == {200}
        assert servers[1].ask("DELETE", f"{campaign.path}/members/{member['id']}").status == 204
        campaign.send(servers[0], campaign.roll()).json()
        assert set(on_each_worker(servers, read)) == {401}
        assert [list(stream) for stream in streams] == [[]] * len(streams)


def test_sixteen_clients_all_succeed_in_one_gapless_order(servers):
    campaign = Campaign(servers[0])
    with servers[1].listening(campaign.path) as heard:
        with campaign.under_load(*servers, clients=16):
            campaign.await_entries(1500 if STRESS else 100)
        assert not campaign.refusals
        told = sorted(map(json.loads, campaign.answers.values()), key=lambda e: e["number"])[1:]
        assert [next(heard)["hash"] for _ in told] == [entry["hash"] for entry in told]
    print(f"{campaign.check(servers[1]).entries} entries")


def test_one_request_sent_to_every_worker_at_once_is_carried_out_once(servers):
    campaign = Campaign(servers[0])
    with ThreadPoolExecutor(8) as threads:
        for _ in range(50 if STRESS else 5):
            answers = threads.map(campaign.send, servers * 4, [campaign.roll()] * 8)
            assert {answer.status for answer in answers} == {201}
    campaign.check(servers[0])


class TestAWorkerThatIsKilled:
    __test__ = STRESS

    def test_is_replaced_and_nothing_is_lost(self, servers):
        server, campaign = servers[0], Campaign(servers[0])
        with campaign.under_load(server, clients=16, mortal=True):
            campaign.await_entries(20)
            server.processes()[0].kill()
        until(lambda: server.log.count("Application startup complete") > server.workers)
        assert len(set(on_each_worker(servers, campaign.head))) == 1
        campaign.check(server)
