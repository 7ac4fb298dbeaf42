"""Played campaigns: made once, kept in a folder, and copied into each database measured."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import cache
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID, uuid4

from eventsourcing.persistence import StoredEvent
from pydantic import TypeAdapter

from benchmarks import play
from benchmarks.progress import Progress
from domain.engine import entries
from domain.engine.events import EVENT_TYPES
from domain.model.state import State
from projections.base.paging import batches
from projections.indexes.index import index_of
from store.admin.import_batches import batched
from store.application import Diary
from store.db import database
from store.db.index_table import INDEX
from store.db.sqlite_files import uri_of
from store.streams import snapshots
from store.streams.ids import CAMPAIGNS
from store.streams.mapper import Listing, Record

KEPT = Path(__file__).with_name(".campaigns")
IN_MEMORY = Path("/dev/shm")
ROOM_AN_EVENT = 2000  # bytes, with a wide margin

Manner = Callable[[str, int, Callable[[int], None]], None]  # Plays at a URL, up to a size.

_ROWS = "SELECT originator_id, originator_version, topic, state FROM"


def played(size: int, manner: Manner = play.play) -> Path:
    """A SQLite file that holds one campaign of that size: in events, for ordinary play."""
    name = str(size) if manner is play.play else f"{manner.__module__}-{size}"
    file = KEPT / f"{name}-{_edition(manner)}.sqlite"
    if not file.exists():
        KEPT.mkdir(exist_ok=True)
        for outdated in KEPT.glob(f"{name}-*"):
            outdated.unlink()
        with TemporaryDirectory(dir=_scratch_folder(size)) as folder:
            scratch = Path(folder, "played.sqlite")
            manner(f"sqlite:///{scratch}", size, Progress(f"Playing up to {size:,}", size))
            Path(shutil.move(scratch, file.with_suffix(".part"))).replace(file)
    with Diary(f"sqlite:///{file}") as diary:  # As a follower would have, if it is not there.
        index_of(diary.open(*diary.campaigns()))
    return file


def copy(file: Path, url: str) -> None:
    """Add to a database all that play left: the log, receipts, keys, snapshots and index."""
    with _opened(file) as source, Diary(url) as target:
        played = f"{_ROWS} stored_events WHERE originator_id != ? ORDER BY rowid"
        rows = source.execute(played, [CAMPAIGNS.hex])
        target.database.insert_all(batched(StoredEvent(UUID(id), *row) for id, *row in rows))
        rows = source.execute(f"{_ROWS} stored_snapshots")
        for batch in batched(StoredEvent(UUID(id), *row) for id, *row in rows):
            target.snapshots.insert(batch)
        _enrol(target, _campaign_in(source), _index_in(source))


def multiply(file: Path, url: str, copies: int) -> list[UUID]:
    """Add a campaign's log, snapshots and index to a database many times over, under new ids."""
    with _opened(file) as source:
        original, index = _campaign_in(source).hex, _index_in(source)
        log, snapshots = (
            source.execute(f"{_ROWS} {table} WHERE originator_id = ?", [original]).fetchall()
            for table in ("stored_events", "stored_snapshots")
        )
    ids, progress = [uuid4() for _ in range(copies)], Progress(f"Making {copies:,} copies", copies)
    with Diary(url) as target:
        for done, id in enumerate(ids, start=1):
            target.database.insert_all(batched(StoredEvent(id, *row) for _, *row in log))
            target.snapshots.insert([StoredEvent(id, *row) for _, *row in snapshots])
            _enrol(target, id, index)
            progress(done)
    return ids


def _opened(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(uri_of(file, "ro") + "&immutable=1", uri=True))


def _campaign_in(source: sqlite3.Connection) -> UUID:
    [listing] = source.execute(f"{_ROWS} stored_events WHERE originator_id = ?", [CAMPAIGNS.hex])
    return UUID(listing[-1].decode())


def _index_in(source: sqlite3.Connection) -> list[tuple[object, ...]]:
    pages = f"SELECT series, page, entry, data FROM {INDEX} WHERE campaign = ?"
    return source.execute(pages, [str(_campaign_in(source))]).fetchall()


def _enrol(target: Diary, id: UUID, index: list[tuple[object, ...]]) -> None:
    for pages in batches(index, 1000):
        with target.database.transaction() as run:
            run(f"INSERT INTO {INDEX} VALUES (?, ?, ?, ?, ?)", [(str(id), *page) for page in pages])
    [listed] = target.database.tips(CAMPAIGNS)
    target.save(Record(CAMPAIGNS, listed + 1, Listing(str(id))))


def _scratch_folder(events: int) -> Path:
    """In memory no command waits for a disk, but a container may allow very little of it."""
    roomy = IN_MEMORY.is_dir() and shutil.disk_usage(IN_MEMORY).free > events * ROOM_AN_EVENT
    return IN_MEMORY if roomy else KEPT


@cache
def _edition(manner: Manner) -> str:
    """Changes with the stored format or the manner of play."""
    numbers = database.FORMAT, entries.FORMAT, snapshots.FOLD, snapshots.SPACING
    events = {name: kind.model_json_schema() for name, kind in EVENT_TYPES.items()}
    form = entries.canonical([numbers, events, TypeAdapter(State).json_schema()])
    sources = sorted({play.__file__, getfile(manner)})
    return sha256(form + b"".join(Path(file).read_bytes() for file in sources)).hexdigest()[:12]
