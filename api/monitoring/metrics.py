"""Figures for Prometheus. No label holds anything that a caller wrote."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead
from prometheus_client.registry import Collector

from api.followers.runner import WatchedFollower
from api.http.broadcaster import Broadcaster
from api.monitoring.timing import Timed
from domain.base.refusals import Unavailable
from store.application import Diary

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # Where workers keep figures that any can add up.
MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
READ_GAUGES_EVERY = 1  # Seconds.


class _Lags(Collector):
    """Read from the database at each scrape, so any worker knows, even of a dead follower."""

    def __init__(self, followers: Sequence[WatchedFollower]) -> None:
        self._followers = followers

    def collect(self) -> Iterator[GaugeMetricFamily]:
        lags = GaugeMetricFamily(
            "wardiary_follower_lag_seconds",
            "How long the oldest entry has waited for a follower.",
            labels=["follower"],
        )
        for follower in self._followers:
            with suppress(Unavailable):
                lags.add_metric([follower.name], follower.lag())
        yield lags


class Metrics:
    """One app's figures, in a registry of its own."""

    def __init__(
        self, diary: Diary, broadcaster: Broadcaster, followers: Sequence[WatchedFollower]
    ) -> None:
        self._diary, self._broadcaster = diary, broadcaster
        self._folder = os.environ.get(SHARED_FOLDER)
        self._registry = registry = CollectorRegistry()

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, registry=registry, multiprocess_mode="livesum")

        self._requests = Counter(
            "wardiary_requests_total",
            "Requests answered.",
            ("route", "method", "status"),
            registry=registry,
        )
        self._seconds = Histogram(
            "wardiary_request_duration_seconds",
            "Time from a request's arrival until its answer began.",
            ("route", "method"),
            buckets=SECONDS,
            registry=registry,
        )
        self._entries = Counter(
            "wardiary_entries_total", "Entries recorded.", ("kind",), registry=registry
        )
        self._streams = gauge("wardiary_open_streams", "Event streams that are open.")
        self._campaigns = gauge("wardiary_open_campaigns", "Campaigns held in workers' memory.")
        self._memory = gauge("wardiary_resident_memory_bytes", "The workers' resident memory.")
        self._workers = gauge("wardiary_workers", "Worker processes that are running.")
        self._lags = _Lags(followers)
        registry.register(self._lags)
        diary.on_append.append(self._count_entry)

    def count_request(self, timed: Timed) -> None:
        labels = timed.route or "unmatched", timed.method
        self._requests.labels(*labels, timed.status).inc()
        self._seconds.labels(*labels).observe(timed.seconds)

    async def keep_gauges_fresh(self) -> None:
        """A scrape reaches one worker, which can only add up what the others last wrote."""
        while self._folder:
            self._read_gauges()
            await asyncio.sleep(READ_GAUGES_EVERY)

    def report(self) -> bytes:
        self._read_gauges()
        if not self._folder:
            return generate_latest(self._registry)
        _forget_dead_workers(self._folder)
        everyone = CollectorRegistry()
        MultiProcessCollector(everyone, self._folder)  # type: ignore[no-untyped-call]
        everyone.register(self._lags)
        return generate_latest(everyone)

    def _count_entry(self, _campaign: str, _number: int, kind: str) -> None:
        self._entries.labels(kind).inc()

    def _read_gauges(self) -> None:
        self._streams.set(self._broadcaster.listeners)
        self._campaigns.set(self._diary.held_open)
        self._memory.set(psutil.Process().memory_info().rss)
        self._workers.set(1)


def count_request(timed: Timed) -> None:
    timed.scope["app"].state.metrics.count_request(timed)


def _forget_dead_workers(folder: str) -> None:
    """Their gauges, that is. What they counted still happened."""
    for file in Path(folder).glob("gauge_live*.db"):
        pid = int(file.stem.rpartition("_")[2])
        if not psutil.pid_exists(pid):
            with suppress(FileNotFoundError):  # Another scrape got there first.
                mark_process_dead(pid, folder)  # type: ignore[no-untyped-call]
