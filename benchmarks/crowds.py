"""The figures of a server that has more than one caller at a time."""

import asyncio
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from http.client import HTTPConnection
from itertools import count
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks.bench import ADMIN_TOKEN, WARDIARY, Bench, Served, environment
from benchmarks.client import Client
from benchmarks.commands import roll
from benchmarks.ratios import Amount, percentile
from benchmarks.years import SHEET
from store.admin.import_export import export
from store.application import Diary
from store.streams.stored_index import drop_index

LISTENERS = 200
ENTRY_EVERY = 0.1  # seconds
REQUEST_EVERY = 0.05
PROMPT = 0.25
PATIENCE = 10  # seconds, after which an entry counts as never heard

Times = list[tuple[int, float]]  # Entries, each with when it was sent or heard.


def listeners(bench: Bench) -> Iterator[Amount]:
    served = bench.wardiary(bench.large)
    delays = asyncio.run(_broadcast(served.player, max(1, bench.rounds // 3)))
    figure = f"{LISTENERS} listeners each get every entry: 99% within"
    yield Amount(figure, percentile(delays, 99), PROMPT)


async def _broadcast(client: Client, entries: int) -> list[float]:
    """How long after its command was sent each listener had each entry."""
    async with AsyncExitStack() as connections:
        streams = [await _tune_in(client, connections) for _ in range(LISTENERS)]
        hearing = asyncio.gather(*(_hear(stream, entries) for stream in streams))
        sent = await asyncio.to_thread(_play, client, entries)
        heard = await hearing
    if any([entry for entry, _ in times] != [entry for entry, _ in sent] for times in heard):
        return [inf]  # One entry lost, doubled or out of order is not to hide in a percentile.
    sent_at = dict(sent)
    return [time - sent_at[entry] for times in heard for entry, time in times]


async def _tune_in(client: Client, connections: AsyncExitStack) -> asyncio.StreamReader:
    reader, writer = await asyncio.open_connection("127.0.0.1", client.port)
    connections.callback(writer.close)
    writer.write(client.request("GET", "/stream"))
    if not (status := await reader.readline()).startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"A listener was answered {status!r}")
    await reader.readuntil(b"\n\n")  # The opening has an id too.
    return reader


async def _hear(stream: asyncio.StreamReader, entries: int) -> Times:
    heard: Times = []
    with suppress(TimeoutError, asyncio.IncompleteReadError):
        while len(heard) < entries:
            async with asyncio.timeout(PATIENCE):
                await stream.readuntil(b"\nid: ")
                number = await stream.readline()
            heard.append((int(number), perf_counter()))
    return heard


def _play(client: Client, entries: int) -> Times:
    beats = zip(range(entries), _beats(ENTRY_EVERY), strict=False)
    return [(roll(client).json()["number"], due) for _, due in beats]


def neighbours(bench: Bench) -> Iterator[Amount]:
    url = bench.holding(bench.large, bench.small)
    busy, other = bench.serve(url)
    for served in (busy, other):
        served.player.get(SHEET)
    rebuild = [sys.executable, *WARDIARY, "rebuild"]
    jobs: dict[str, Callable[[], object]] = {
        "an index build": partial(_build_index, url, busy),
        "`wardiary rebuild`": partial(
            subprocess.run, rebuild, env=environment(url), check=True, capture_output=True
        ),
    }
    file = Path(bench.cleanup.enter_context(TemporaryDirectory()), "export.jsonl")
    with file.open("wb") as lines:
        lines.writelines(export(busy.view))
    for name, job in jobs.items():
        yield _answers_during(name, job, other.player)

    for name in ("an import", "`wardiary import`"):
        with bench.apart() as own:
            url = own.holding(bench.small)
            [other] = own.serve(url)
            other.player.get(SHEET)
            command = [sys.executable, *WARDIARY, "import", str(file)]
            job = partial(
                subprocess.run, command, env=environment(url), check=True, stdout=subprocess.DEVNULL
            )
            if name == "an import":
                job = partial(_upload, file, other.player.port)
            yield _answers_during(name, job, other.player)


def _build_index(url: str, served: Served) -> None:
    with Diary(url) as diary:
        drop_index(diary.database, served.view.id)
    served.gm.get(f"{SHEET}/history")


def _upload(file: Path, port: int) -> None:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
        connection.request("POST", "/api/v1/imports", file.read_bytes(), headers)
        if (answer := connection.getresponse()).status != 201:
            raise RuntimeError(f"The import was answered {answer.status}: {answer.read()!r}")


def _answers_during(name: str, job: Callable[[], object], client: Client) -> Amount:
    figure = f"Another campaign answers during {name}: 99% within"
    return Amount(figure, percentile(waits_during(job, client), 99), PROMPT)


def waits_during(
    job: Callable[[], object], client: Client, every: float = REQUEST_EVERY
) -> list[float]:
    """Those of rolls that are made for as long as the job lasts."""
    waits: list[float] = []
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(job)
        for due in _beats(every):
            roll(client)
            waits.append(perf_counter() - due)
            if running.done():
                break
        running.result()
    return waits


def _beats(every: float) -> Iterator[float]:
    """When each request is due. Timing from then charges a stall to all that it held up."""
    for due in count(perf_counter(), every):
        sleep(max(0, due - perf_counter()))
        yield due
