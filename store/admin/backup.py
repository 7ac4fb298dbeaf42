"""A whole database of either kind out to one SQLite file, and in again, in constant memory.

The open dice keys stay behind, erased: the original may go on using them.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.base.refusals import Conflict, Unavailable
from store.db import sqlite
from store.db.event_store import Archive, Taken, contents_of
from store.db.types import Record
from store.streams.ids import CAMPAIGNS, DICE_KEY, INDEXED

BATCH = 2000  # records


def back_up(url: str, path: Path) -> int:
    """Copy the database as it is at one moment, and count its campaigns."""
    # SQLite would play a journal that it finds beside the new file into it.
    for taken in (path, Path(f"{path}-wal"), Path(f"{path}-journal")):
        if os.path.lexists(taken):
            raise _exists(taken)
    with contents_of(url) as contents, _drafted(path) as draft:
        with _writing(path):
            copy = Archive(f"sqlite:///{draft}", INDEXED)
        with copy:
            events = _without_keys(contents.events)
            while batch := list(islice(events, BATCH)):
                with _writing(path):
                    copy.append(batch)
            for snapshot in contents.snapshots:
                with _writing(path):
                    copy.put_snapshot(*snapshot)
            campaigns = copy.tips(CAMPAIGNS)[0] + 1
        with _writing(path):
            sqlite.make_one_file(draft)
    return campaigns


def restore(path: Path, url: str) -> None:
    """Load a backup into an empty database, whole or not at all. The backup is only read."""
    with contents_of(f"sqlite:///{path.absolute()}") as contents, Archive(url, INDEXED) as archive:
        if archive.tips(CAMPAIGNS)[0] >= 0:
            raise _not_empty()
        try:
            archive.append_all(_without_keys(contents.events))
        except Taken:
            raise _not_empty() from None
        with suppress(Unavailable):  # They only save time, and are made again when missed.
            for snapshot in contents.snapshots:
                archive.put_snapshot(*snapshot)


def _without_keys(records: Iterable[Record]) -> Iterator[Record]:
    for stream, version, topic, state in records:
        yield stream, version, topic, b"" if topic == DICE_KEY else state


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
        "This database holds campaigns, and a restore never overwrites any. Name a new, empty "
        "one in WARDIARY_DATABASE_URL.",
    )
