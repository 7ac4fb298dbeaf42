"""A whole database of either kind out to one SQLite file, and in again, in constant memory.

The open dice keys stay behind, erased: the original may go on using them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent

from domain.base.refusals import Conflict, Unavailable
from store.admin import links
from store.admin.import_batches import BatchedImport, batched
from store.admin.scrubbing import clear_leftovers
from store.application import Diary
from store.db import sqlite
from store.db.connect import contents_of
from store.db.database import Contents
from store.db.retries import unavailable
from store.streams.ids import CAMPAIGNS, COPIES, import_stream, is_unfinished, private_streams
from store.streams.mapper import DICE_KEY, DRAFT, IMPORT_STEP, SECRET
from store.streams.rewrites import note_scrubbed, unscrubbed


def back_up(url: str, path: Path) -> int:
    """Copy the database as it is at one moment, and count its campaigns."""
    # SQLite would play a journal that it finds beside the new file into it.
    for taken in (path, Path(f"{path}-wal"), Path(f"{path}-journal")):
        if os.path.lexists(taken):
            raise _exists(taken)
    with contents_of(url) as contents, _drafted(path) as draft:
        with _writing(path):
            copy = Diary(f"sqlite:///{draft}")
        with copy:
            for store, rows in (copy.events, _kept(contents)), (copy.snapshots, contents.snapshots):
                for batch in batched(rows):
                    with _writing(path):
                        store.insert(batch)
            with _writing(path):
                copy.events.put([links.next_mark(copy, settled=False)])
                _scrub(copy)
            campaigns = len(contents.read(CAMPAIGNS))
        with _writing(path):
            sqlite.make_one_file(draft)
    return campaigns


def _scrub(copy: Diary) -> None:
    """Finish in the copy what the original is still to do after an erasure or a deletion."""
    if queued := unscrubbed(copy.events):
        clear_leftovers(copy, queued)
        copy.database.compact()
        note_scrubbed(copy.events, queued[-1])


def restore(path: Path, url: str, *, keep_links: bool = False) -> None:
    """Load a backup into an empty database, whole or not at all. The backup is only read.

    If this is cut short once it is loaded, the next start has the links wait.
    """
    with contents_of(f"sqlite:///{path.absolute()}") as contents, Diary(url) as diary:
        if diary.campaigns():
            raise _not_empty()
        try:
            # An import of the same campaign, cut off or running, would write among its rows.
            ids = _listed(contents)
            steps = [step for id in ids for step in BatchedImport(diary, id).abandon()]
            first = [*steps, links.next_mark(diary, settled=False)]
            rows = chain(map(diary.mapper.to_stored_event, first), _kept(contents))
            diary.database.insert_all(batched(rows))
        except IntegrityError:
            raise _not_empty() from None
        except PersistenceError as error:
            raise unavailable(error) from error
        links.settle(diary, keep_links=keep_links)
        with suppress(IntegrityError, Unavailable):  # They only save time, and are made again.
            for batch in batched(contents.snapshots):
                diary.snapshots.insert(batch)


def _listed(contents: Contents) -> list[UUID]:
    return [UUID(listing.state.decode()) for listing in contents.read(CAMPAIGNS)]


def _kept(contents: Contents) -> Iterator[StoredEvent]:
    """The rows that a copy holds: no dice key, earlier copy's mark, or unfinished import."""
    private = {stream for id in _listed(contents) for stream in private_streams(id)}
    for id, rows in groupby(contents.events, lambda row: row.originator_id):
        stream = UUID(str(id))
        steps = contents.read(import_stream(stream)) if stream.version == 4 else ()
        if stream != COPIES and not (steps and is_unfinished(steps[-1].originator_version)):
            for row in rows:
                if row.topic != IMPORT_STEP and (
                    row.topic not in (SECRET, DRAFT) or stream in private
                ):
                    yield replace(row, state=b"") if row.topic == DICE_KEY else row


@contextmanager
def _drafted(path: Path) -> Iterator[Path]:
    """A file that takes its name only when it is whole and on the disk."""
    with _writing(path):
        folder = TemporaryDirectory(prefix=".wardiary-backup-", dir=path.absolute().parent)
    with folder:
        draft = Path(folder.name, "unfinished")
        yield draft
        with _writing(path):
            try:
                path.hardlink_to(draft)  # Unlike a rename, it never replaces a file.
            except OSError:
                if os.path.lexists(path):
                    raise _exists(path) from None
                draft.rename(path)  # A memory stick or a network share may have no links.
            _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Tell trouble with the copy from trouble with the database."""
    try:
        yield
    except (OSError, Unavailable) as error:
        raise Unavailable(
            "no-room",
            "The backup cannot be written to {path}. Check that its folder exists, is yours to "
            "write in, and has room.",
            path=path,
        ) from error


def _exists(path: Path) -> Conflict:
    return Conflict(
        "file-exists",
        "{path} exists, and a backup never overwrites a file. Choose another name.",
        path=path,
    )


def _not_empty() -> Conflict:
    return Conflict(
        "not-empty",
        "This database holds campaigns, or once did, and a restore never overwrites any. Name a "
        "new, empty one in WARDIARY_DATABASE_URL.",
    )
