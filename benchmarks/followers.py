"""What the followers cost their server, and how far behind the reports are."""

import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from math import inf
from statistics import fmean
from time import perf_counter, sleep

import psutil

from api.followers.report_schema import TABLES
from benchmarks import campaigns
from benchmarks.bench import Bench, Served, rebuild_reports
from benchmarks.commands import command, roll, rule
from benchmarks.ratios import SLOW_ROUNDS, Amount, Ratio, Result, medians, percentile, timed
from store.reports.connect import beside, connect

COMMAND_EVERY = 0.05  # seconds
COMMANDS_A_RULING = 25
SETTLING, IDLING, PATIENCE = 3, 20, 10  # seconds
SMALL_CAMPAIGN = 200  # events


def commands(bench: Bench) -> Iterator[Result]:
    url = bench.reported(bench.large)
    [on], off = bench.serve(url, followers=True), bench.wardiary(bench.large)
    times = medians(command(on.player), command(off.player), bench.rounds)
    yield Ratio("Command with followers on / off", *times, 1.25)
    # A median passes over the few commands that meet a follower at work.
    pairs = [(roll(on.player).seconds, roll(off.player).seconds) for _ in range(5 * bench.rounds)]
    means = fmean(pair[0] for pair in pairs), fmean(pair[1] for pair in pairs)
    yield Ratio("The same, on average", *means, 1.25)
    delays = _delays(on, beside(url), bench.rounds)
    yield Amount("A command is in the reports: 99% within", percentile(delays, 99), 1)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        on.gm.post("/webhooks", url=f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        times = medians(command(on.player), command(off.player), bench.rounds)
    yield Ratio("Command with followers on and a webhook that hangs / off", *times, 1.25)


def _delays(served: Served, url: str, rounds: int) -> list[float]:
    """From when each roll or ruling is sent until another connection reads it in the tables."""
    sent: dict[int, float] = {}

    def play() -> None:
        for made in range(1, rounds + 1):
            began = perf_counter()
            if made % COMMANDS_A_RULING:
                answer = roll(served.player)
            else:
                answer = rule(served, max(sent) - 10, "amend")
            sent[answer.json()["number"]] = began
            sleep(COMMAND_EVERY)

    seen: list[tuple[int, float]] = []
    with closing(connect(url, TABLES)) as tables, ThreadPoolExecutor(1) as thread:
        playing, deadline = thread.submit(play), inf
        while not (playing.done() and seen and seen[-1][0] >= max(sent)):
            with tables.writing() as reader:
                [(head,)] = reader.select("campaigns", ["head"], {})
            seen.append((head, perf_counter()))
            deadline = min(deadline, perf_counter() + PATIENCE) if playing.done() else inf
            if perf_counter() > deadline:
                break
            sleep(0.02)
        playing.result()
    return [next((at for head, at in seen if head >= n), inf) - began for n, began in sent.items()]


def rebuild(bench: Bench) -> Iterator[Ratio]:
    large, small = bench.holding(bench.large), bench.holding(bench.large // 10)
    [served] = bench.serve(large)
    times = medians(timed(lambda: rebuild_reports(large)), timed(served.view.replay), SLOW_ROUNDS)
    yield Ratio("`wardiary rebuild --reports` / full replay", *times, 5)
    figure = f"Its peak memory at {bench.large:,} events / at {bench.large // 10:,}"
    yield Ratio(figure, rebuild_reports(large), rebuild_reports(small), 1.5, "MB")


def idle(bench: Bench) -> Iterator[Ratio]:
    def idling(copies: int) -> psutil.Process:
        url = bench.holding()
        campaigns.multiply(campaigns.played(SMALL_CAMPAIGN), url, copies)
        rebuild_reports(url)
        return psutil.Process(bench.admin(url, followers=True)[1])

    def spent(process: psutil.Process) -> float:
        return float(sum(process.cpu_times()[:2]))

    many, few = idling(bench.campaigns), idling(max(1, bench.campaigns // 10))
    sleep(SETTLING)
    before = spent(many), spent(few)
    sleep(IDLING)
    figure = f"An idle server's CPU in {IDLING} s, with {bench.campaigns:,} campaigns / a tenth"
    yield Ratio(figure, spent(many) - before[0], spent(few) - before[1], 1.25)
