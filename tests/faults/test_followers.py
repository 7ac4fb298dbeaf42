"""The reports, while servers are killed and others take the lead."""

import random
import time
from urllib.parse import urlencode

from store.reports.connect import beside
from tests.api.followers.tables import listed, reported, reported_head
from tests.faults.load import STRESS, Campaign
from tests.faults.servers import Server, until

KILLS = 50 if STRESS else 3


def assert_caught_up(server, campaign):
    def items(name, **query):
        page = server.get(f"{campaign.path}/{name}?{urlencode({'limit': 1000, **query})}").json()
        rest = page["next"] and items(name, **query | {"cursor": page["next"]})
        return page["items"] + (rest or [])

    now = server.get(campaign.path).json()
    until(lambda: reported_head(server.url, campaign.id) == now["head"])
    assert reported(beside(server.url), campaign.id) == listed(now, items)


def test_a_killed_server_doubles_and_loses_no_row(server):
    moments, campaign = random.Random(1917), Campaign(server)
    for _ in range(KILLS):
        reached = reported_head(server.url, campaign.id)
        with campaign.under_load(server, clients=2, mortal=True):
            until(lambda reached=reached: reported_head(server.url, campaign.id) > reached)
            time.sleep(moments.uniform(0, 0.2))
            server.kill()
        server.start()
    assert_caught_up(server, campaign)


def test_another_server_takes_over_from_a_dead_leader(server, tmp_path):
    campaign = Campaign(server)
    assert_caught_up(server, campaign)  # So it has the lead.
    with Server(server.url, tmp_path) as second:
        campaign.send(second, campaign.roll())
        assert_caught_up(second, campaign)
        server.kill()
        campaign.send(second, campaign.roll())
        assert_caught_up(second, campaign)
