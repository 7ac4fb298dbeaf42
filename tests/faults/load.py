"""Clients that write to a campaign and remember what they were told, to hold the server to it."""

import json
import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException
from itertools import count
from threading import Event

from domain.audit.verify import verify
from tests.faults.servers import until

STRESS = bool(os.environ.get("WARDIARY_TEST_STRESS"))
PROMISED = 5  # seconds, within which a request that cannot be served is told so

CAMPAIGNS = "/api/v1/campaigns"


class Campaign:
    """Every entry after the first is written through it, each under a key of its own."""

    def __init__(self, server, seed=0):
        self.id = server.post(CAMPAIGNS, {"name": "The Long Retreat"}).json()["id"]
        self.path = f"{CAMPAIGNS}/{self.id}"
        self.requests = {}  # Path and body, by key.
        self.answers = {}  # The first 201 for each key.
        self.refusals = []
        self._random, self._keys = random.Random(seed), count()
        hero = {"name": "Lucas", "id": "lucas", "traits": {"notice": "d8"}}
        self.send(server, self.request("/characters", hero)).json()

    def request(self, path, body):
        key = f"key-{next(self._keys)}"
        self.requests[key] = self.path + path, body
        return key

    def roll(self):
        return self.request("/rolls", {"character": "lucas", "trait": "notice"})

    def any_request(self):
        """Mostly rolls. A reveal also writes a new dice key, and a long note spans pages."""
        chance = self._random.random()
        if chance < 0.05:
            return self.request("/dice/reveal", {})
        if chance < 0.2:
            return self.request("/notes", {"text": self._random.randbytes(4000).hex()})
        return self.roll()

    def send(self, server, key):
        answer = server.post(*self.requests[key], key=key)
        if answer.status == 503:
            self.refusals.append(answer)
        else:
            assert answer.status == 201, answer.body
            assert self.answers.setdefault(key, answer.body) == answer.body
        return answer

    @contextmanager
    def under_load(self, *servers, clients=4, mortal=False):
        """Clients write without a pause, and each repeats a request for as long as it gets 503."""
        over = Event()

        def write(server):
            while not over.is_set():
                key = self.any_request()
                try:
                    while self.send(server, key).status == 503 and not over.wait(0.05):
                        pass
                except (OSError, HTTPException):
                    if mortal:
                        return
                    raise

        with ThreadPoolExecutor(clients) as threads:
            writers = [threads.submit(write, servers[n % len(servers)]) for n in range(clients)]
            try:
                yield
            finally:
                over.set()
                for writer in writers:
                    writer.result()

    def await_entries(self, more):
        wanted = len(self.answers) + more
        until(lambda: len(self.answers) >= wanted)

    def unanswered(self):
        return [key for key in self.requests if key not in self.answers]

    def head(self, server):
        return server.get(self.path).json()["head"]

    def check(self, server):
        """After every request is repeated, the log holds just what was answered, and verifies."""
        for key in self.unanswered():
            self.send(server, key).json()
        for key in list(self.answers)[-20:]:
            self.send(server, key).json()
        self.send(server, self.request("/dice/reveal", {})).json()

        lines = server.get(f"{self.path}/export").body.splitlines(keepends=True)
        report = verify(lambda: iter(lines))
        assert (report.unrevealed, report.abandoned) == (0, 0)
        logged = [(entry["number"], entry["hash"]) for entry in map(json.loads, lines[1:-1])]
        told = [(e["number"], e["hash"]) for e in map(json.loads, self.answers.values())]
        assert logged == sorted(told)
        return report


def assert_refused_in_time(answers, within=PROMISED):
    assert answers
    for answer in answers:
        assert answer.status == 503, answer.body
        assert "retry-after" in answer.headers
    slowest = max(answer.seconds for answer in answers)
    print(f"{len(answers)} refused with 503, the slowest in {slowest:.2f} s")
    assert slowest < within


def health(server):
    return server.get("/healthz").status
