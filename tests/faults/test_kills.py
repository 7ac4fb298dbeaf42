"""kill -9 at random moments, while four clients write."""

import json
import random
import time

from store.application import Diary
from store.cache.growing_index import SAVE_EVERY
from tests.faults.load import STRESS, Campaign
from tests.store.stored_indexes import assert_stored_as_built_afresh

KILLS = 200 if STRESS else 3
SPARE_KILLS = 60  # Only some kills fall between a commit and its answer, and one must.


def test_a_killed_server_keeps_every_promise_it_made(server):
    moments, campaign = random.Random(1916), Campaign(server)
    kills = unanswered = landed = 0
    while kills < (KILLS if landed else KILLS + SPARE_KILLS):
        earlier = len(campaign.requests)
        with campaign.under_load(server, mortal=True):
            campaign.await_entries(1)
            time.sleep(moments.uniform(0, 0.1))
            server.kill()
        server.start()

        kills += 1
        unanswered += len(campaign.unanswered())
        landed += campaign.head(server) - 1 - len(campaign.answers)
        for key in list(campaign.requests)[earlier:]:
            campaign.send(server, key).json()
        assert campaign.head(server) == 1 + len(campaign.answers)

    report = campaign.check(server)
    assert landed, "no kill fell between a commit and its answer"
    print(
        f"{kills} kills, {report.entries} entries, {report.checked} draws checked;"
        f" {unanswered} requests went unanswered, {landed} of them after their commit"
    )


def test_kills_leave_the_stored_index_as_it_would_be_built_afresh(server):
    moments, campaign, stored_at = random.Random(1917), Campaign(server), set()
    for _ in range(max(KILLS // 10, 2)):
        with campaign.under_load(server, mortal=True):
            campaign.await_entries(SAVE_EVERY)
            time.sleep(moments.uniform(0, 0.3))
            server.kill()
        with Diary(server.url) as diary:
            stored_at.add(assert_stored_as_built_afresh(diary, campaign.id))
        server.start()
        rolls = server.get(f"{campaign.path}/rolls?limit=1000").json()["items"]
        answered = [json.loads(answer) for answer in campaign.answers.values()]
        wanted = sorted(entry["number"] for entry in answered if entry["kind"] == "roll")[:900]
        assert set(wanted) <= {roll["entry"] for roll in rolls}
    assert max(stored_at) >= SAVE_EVERY
