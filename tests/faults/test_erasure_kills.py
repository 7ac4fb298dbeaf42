"""kill -9 while words are erased and campaigns deleted, beside play in another campaign."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count

from domain.audit.verify import verify
from tests.api.test_erased_is_gone import marks_in, queued, stored
from tests.faults.load import CAMPAIGNS, STRESS, Campaign
from tests.faults.servers import until

KILLS = 60 if STRESS else 3


def test_each_erasure_and_deletion_is_whole_or_not_begun_and_the_files_are_scrubbed(server):
    moments, bystander, words = random.Random(1918), Campaign(server), count()
    path = f"{CAMPAIGNS}/{server.post(CAMPAIGNS, {'name': 'Siwa'}).json()['id']}"
    begun = []

    def erase_and_delete():
        with suppress(OSError, HTTPException):
            while True:
                body = {"name": "Ada", "biography": f"Zq{next(words)}x"}
                number = server.post(f"{path}/characters", body).json()["number"]
                begun.append(number)
                server.post(f"{path}/entries/{number}/erasure", {})
                doomed = f"{CAMPAIGNS}/{server.post(CAMPAIGNS, {'name': 'Kut'}).json()['id']}"
                server.post(f"{doomed}/closing", {"epilogue": f"Zq{next(words)}x"})
                server.ask("DELETE", f"{doomed}?name=Kut")

    for _ in range(KILLS):
        with ThreadPoolExecutor(1) as thread, bystander.under_load(server, clients=1, mortal=True):
            working, wanted = thread.submit(erase_and_delete), len(begun) + 1
            until(lambda wanted=wanted: len(begun) >= wanted)
            time.sleep(moments.uniform(0, 0.15))
            server.kill()
            working.result()
        server.start()
        for campaign in server.get(CAMPAIGNS).json()["items"]:
            lines = server.get(f"{CAMPAIGNS}/{campaign['id']}/export").body.splitlines()
            verify(lambda lines=lines: lines)

    until(lambda: not queued(server.url))
    standing = (
        server.get(f"{CAMPAIGNS}/{c['id']}/export").body
        for c in server.get(CAMPAIGNS).json()["items"]
    )
    assert marks_in(stored(server.url)) == marks_in(b"".join(standing))
    assert bystander.refusals == []
    bystander.check(server)
