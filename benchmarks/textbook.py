"""The yardstick for replay: an aggregate written the way the eventsourcing library teaches."""

from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from urllib.parse import urlsplit
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks import databases
from benchmarks.bench import Bench
from benchmarks.play import HEROES
from benchmarks.ratios import SLOW_ROUNDS, Ratio, medians, timed
from store.application import Diary


class Tally(Aggregate):
    """Its one event is as small as a campaign's smallest, so it does not flatter Wardiary."""

    def __init__(self) -> None:
        self.wounds: dict[str, int] = {}

    @event("Hit")
    def hit(self, hero: str, wounds: int) -> None:
        self.wounds[hero] = self.wounds.get(hero, 0) + wounds


def replay(bench: Bench) -> Iterator[Ratio]:
    diary = bench.cleanup.enter_context(Diary(bench.holding(bench.large)))
    view = diary.open(*diary.campaigns())
    url = bench.cleanup.enter_context(bench.new_database())
    textbook = bench.cleanup.enter_context(closing(Application[UUID](_settings(url))))
    id = _fill(textbook, sum(header["count"] for header, _ in view.written()))
    databases.settle(url)
    times = medians(timed(view.replay), timed(lambda: textbook.repository.get(id)), SLOW_ROUNDS)
    yield Ratio(f"Full replay of {bench.large:,} events / textbook aggregate", *times, 0.8)


def _fill(textbook: Application[UUID], events: int) -> UUID:
    tally = Tally()
    for hero in islice(cycle(HEROES), events - 1):
        tally.hit(hero, 1)
        if tally.version % 1000 == 0:
            textbook.save(tally)
    textbook.save(tally)
    return tally.id


def _settings(url: str) -> dict[str, str]:
    if url.startswith("sqlite:"):
        file = url.removeprefix("sqlite:///")
        return {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": file}
    server = urlsplit(url)
    return {
        "PERSISTENCE_MODULE": "eventsourcing.postgres",
        "POSTGRES_DBNAME": server.path.removeprefix("/"),
        "POSTGRES_HOST": str(server.hostname),
        "POSTGRES_PORT": str(server.port),
        "POSTGRES_USER": str(server.username),
        "POSTGRES_PASSWORD": "unasked",
    }
