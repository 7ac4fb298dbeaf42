"""A database that is locked, restarted or cut off, under a server that is never restarted."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import psycopg
import pytest

from tests.api.route_list import THREADS
from tests.faults.load import PROMISED, STRESS, Campaign, assert_refused_in_time, health
from tests.faults.relay import Relay
from tests.faults.servers import PATIENCE, Server, until

ROUNDS = 10 if STRESS else 1


@contextmanager
def locked(url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as rival:
            rival.execute("BEGIN IMMEDIATE")
            yield
    else:
        with psycopg.connect(url) as rival:
            rival.execute("LOCK wardiary_events IN EXCLUSIVE MODE")
            yield


def crowd(requests, over=1.0):
    """The answers to requests that arrive one after another within `over` seconds."""
    with ThreadPoolExecutor(len(requests)) as threads:
        asked = []
        for request in requests:
            asked.append(threads.submit(request))
            time.sleep(over / len(requests))
    return [each.result() for each in asked]


def rolls(server, campaign, count):
    return [partial(campaign.send, server, campaign.roll()) for _ in range(count)]


def test_a_queue_of_writers_is_told_of_a_lock_and_reading_goes_on(server):
    campaign = Campaign(server)
    with locked(server.url):
        assert_refused_in_time(
            crowd([*rolls(server, campaign, 16), lambda: server.get("/healthz")])
        )
        assert campaign.head(server) == 2
    assert health(server) == 200
    campaign.check(server)


def test_more_writers_than_threads_are_told_of_a_lock(sqlite_url, tmp_path):
    with Server(sqlite_url, tmp_path) as server:
        campaign = Campaign(server)
        # Rulings wait in no queue of their campaign's, so each wants a thread at once.
        ruling = {"ruling": "uphold", "reason": "It stands."}
        uphold = partial(server.post, f"{campaign.path}/entries/2/rulings", ruling)
        with locked(sqlite_url):
            assert_refused_in_time(crowd([uphold] * 3 * THREADS))
        campaign.check(server)


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_postgresql_is_restarted_under_load(postgres, postgresql_url, tmp_path, mode):
    with Server(postgresql_url, tmp_path) as server:
        campaign = Campaign(server)
        with server.listening(campaign.path) as heard:
            with campaign.under_load(server):
                for _ in range(ROUNDS):
                    campaign.await_entries(10)
                    postgres.stop(mode)
                    assert (health(server), server.get(campaign.path).status) == (503, 503)
                    until(lambda: campaign.refusals)
                    postgres.start()
                    assert health(server) == 200
                campaign.await_entries(10)
            assert_refused_in_time(campaign.refusals)
            last = campaign.check(server).entries
            assert [next(heard)["number"] for _ in range(3, last + 1)] == [*range(3, last + 1)]


@pytest.fixture
def relayed(postgres, postgresql_url, tmp_path):
    with Relay(postgres.port) as relay:
        url = postgresql_url.replace(f":{postgres.port}/", f":{relay.port}/")
        with Server(url, tmp_path) as server:
            yield relay, server, Campaign(server)


def test_a_lost_acknowledgement_is_made_good_within_the_request(relayed):
    relay, server, campaign = relayed
    with campaign.under_load(server):
        for _ in range(5 * ROUNDS):
            relay.cut_after_next_commit(stay_down=False)
            assert relay.has_cut.wait(PATIENCE)
            campaign.await_entries(2)
    assert not campaign.refusals
    campaign.check(server)


def test_a_roll_that_landed_unacknowledged_is_the_one_that_a_retry_gets(
    relayed, postgresql_url, tmp_path
):
    relay, server, campaign = relayed
    with Server(postgresql_url, tmp_path) as witness:
        for _ in range(ROUNDS):
            roll, number = campaign.roll(), campaign.head(witness) + 1
            relay.cut_after_next_commit(stay_down=True)
            assert campaign.send(server, roll).status == health(server) == 503
            landed = witness.get(f"{campaign.path}/entries/{number}").json()
            relay.mend()
            assert health(server) == 200
            assert json.loads(campaign.send(server, roll).body) == landed
    assert_refused_in_time(campaign.refusals)
    campaign.check(server)


def test_a_listener_outlasts_a_failure_to_fetch_its_entry(relayed, postgresql_url, tmp_path):
    _, server, campaign = relayed
    with (
        Server(postgresql_url, tmp_path) as other,
        server.listening(campaign.path) as heard,
        psycopg.connect(postgresql_url, autocommit=True) as database,
    ):
        # The news of an entry still gets through, since it takes no more than the primary key.
        server.processes()[0].suspend()
        roll = campaign.send(other, campaign.roll()).json()
        database.execute(
            "ALTER TABLE wardiary_events RENAME TO mislaid; CREATE VIEW wardiary_events AS SELECT"
            " originator_id, originator_version, topic, int8send(notification_id / 0) AS state,"
            " notification_id FROM mislaid"
        )
        server.processes()[0].resume()
        until(lambda: "database is unavailable" in server.log)
        database.execute("DROP VIEW wardiary_events; ALTER TABLE mislaid RENAME TO wardiary_events")
        assert next(heard) == roll


def test_a_silent_network_is_given_up_on(relayed):
    relay, server, campaign = relayed
    reads = [partial(server.get, path) for path in (campaign.path, "/healthz")]
    crowd(reads * 10, over=0)  # The pool now holds connections that will go dead.
    relay.fall_silent()
    answers = crowd(rolls(server, campaign, 8) + reads * (THREADS + 10))
    # The server's own waits come to four seconds, and the suite runs on a crowded machine.
    assert_refused_in_time(answers, within=PROMISED if STRESS else PROMISED + 2)
    relay.mend()
    assert health(server) == 200
    campaign.check(server)
