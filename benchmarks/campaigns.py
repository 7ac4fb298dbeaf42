"""Played campaigns: made once, kept in a folder, and copied into each database measured."""

import shutil
import sqlite3
import sys
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from pydantic import TypeAdapter

from benchmarks import play
from domain import entries
from domain.events import EVENT_TYPES
from domain.state import State
from store import archive, snapshots
from store.layout import INDEXED

KEPT = Path(__file__).with_name(".campaigns")
IN_MEMORY = Path("/dev/shm")
ROOM_AN_EVENT = 2000  # bytes, with a wide margin

_ROWS = "SELECT originator_id, originator_version, topic, state FROM"


def played(events: int) -> Path:
    """A SQLite file that holds one campaign of that size."""
    file = KEPT / f"{events}-{_edition()}.sqlite"
    if not file.exists():
        KEPT.mkdir(exist_ok=True)
        for outdated in KEPT.glob(f"{events}-*"):
            outdated.unlink()
        with TemporaryDirectory(dir=_scratch_folder(events)) as folder:
            scratch = Path(folder, "played.sqlite")
            play.play(f"sqlite:///{scratch}", events, _Progress(events))
            Path(shutil.move(scratch, file.with_suffix(".part"))).replace(file)
    return file


def copy(file: Path, url: str) -> None:
    """Fill an empty database with all that play left: the log, receipts, keys and snapshots."""
    source = sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)
    with closing(source), archive.Archive(url, INDEXED) as target:
        rows = source.execute(f"{_ROWS} stored_events ORDER BY rowid")
        target.append_all((UUID(id), version, topic, state) for id, version, topic, state in rows)
        for id, *snapshot in source.execute(f"{_ROWS} stored_snapshots"):
            target.put_snapshot(UUID(id), *snapshot)


def _scratch_folder(events: int) -> Path:
    """In memory no command waits for a disk, but a container may allow very little of it."""
    roomy = IN_MEMORY.is_dir() and shutil.disk_usage(IN_MEMORY).free > events * ROOM_AN_EVENT
    return IN_MEMORY if roomy else KEPT


@cache
def _edition() -> str:
    """Changes with the stored format or the manner of play."""
    numbers = archive.FORMAT, entries.FORMAT, snapshots.FOLD, snapshots.SPACING
    events = {name: kind.model_json_schema() for name, kind in EVENT_TYPES.items()}
    form = entries.canonical([numbers, events, TypeAdapter(State).json_schema()])
    return sha256(form + Path(play.__file__).read_bytes()).hexdigest()[:12]


class _Progress:
    def __init__(self, events: int) -> None:
        self._events, self._shown = events, 0
        self._step = 1 if sys.stderr.isatty() else 20  # A log file gets a line for each.

    def __call__(self, done: int) -> None:
        percent = min(100, 100 * done // self._events) // self._step * self._step
        if percent > self._shown:
            self._shown, end = percent, "\r" if sys.stderr.isatty() and percent < 100 else "\n"
            print(f"Playing {self._events:,} events: {percent}%", end=end, file=sys.stderr)
