"""How the library's pool of SQLite connections is set up, for the log and the reports alike."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock

from eventsourcing.persistence import ConnectionPoolClosedError, OperationalError
from eventsourcing.sqlite import SQLiteConnection, SQLiteConnectionPool, SQLiteDatastore

from store.db.retries import FileGone, logger
from store.db.sqlite_files import OpenFiles, beside, require_no_warning, uri_of

PATIENCE = 1.5  # seconds to wait for this process's other writers, then again for other processes
LONGEST_WAL = 2**22  # bytes, past which the write-ahead log is checkpointed
LOOK_EVERY = 0.1  # seconds between looks at the files, while there are only reads


def _connect(uri: str, patience: float) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, patience, uri=True, isolation_level=None, check_same_thread=False
    )
    connection.executescript(
        "PRAGMA synchronous = FULL;"
        "PRAGMA fullfsync = ON;"  # on macOS a plain fsync stops at the drive's cache
        "PRAGMA secure_delete = ON;"  # what is erased or deleted is overwritten with zeros
        "PRAGMA cache_size = -2048;"
        "PRAGMA wal_autocheckpoint = 0;"  # see `_checkpoint`
        f"PRAGMA journal_size_limit = {LONGEST_WAL};"  # so it is longer only while one is due
    )
    return connection


class _Pool(SQLiteConnectionPool):
    """The only use of the library's private names: its pool has no public hook for any of this."""

    files: OpenFiles | None = None  # From when the write-ahead log is in use.

    def _create_connection(self) -> SQLiteConnection:
        # The library's would cache a single statement, and change the journal of any file.
        connection = _connect(self.db_name, PATIENCE)
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)

    @property
    def _is_use_full(self) -> bool:
        # Once a file is gone, a new connection would open another. Readers share those there are.
        return super()._is_use_full or bool(self.files and self.files.gone())

    def close(self) -> None:
        with self._put_condition:
            self._in_use.clear()  # To close one under the thread that uses it can crash Python.
            super().close()


class Datastore(SQLiteDatastore):
    """A write succeeds only if the database's files are in their places before it and after it.

    Reads go on without them, since this process may then hold the only copy.
    """

    pool: _Pool

    def __init__(self, path: Path) -> None:
        super().__init__(uri_of(path, "rw"))
        self.pool = _Pool(db_name=self.pool.db_name, pool_size=8, max_overflow=100)
        self.path, self._wal = path, Path(beside(path, "-wal"))
        self._writing, self._looking = Lock(), Lock()
        self._looked, self._rescued = 0.0, False
        require_no_warning(path)

    def use_wal(self) -> None:
        """Switch to write-ahead logging, and from then on watch the files."""
        with self.get_connection(commit=True) as connection, connection.cursor() as cursor:
            _switch_to_wal(cursor)
            cursor.execute("SELECT count(*) FROM sqlite_master").fetchall()  # It opens the log.
            self.pool.files = self.pool.files or OpenFiles(self.path)

    @contextmanager
    def get_connection(self, *, commit: bool) -> Iterator[SQLiteConnection]:
        if not commit:
            if time.monotonic() - self._looked > LOOK_EVERY:
                self.missing_file()
            with self._pooled() as connection:
                yield connection
            return
        # Writers queue out here: one that waited inside the pool would hold up every reader.
        if not self._writing.acquire(timeout=PATIENCE):
            raise OperationalError(f"{self.path}: another write is taking too long")
        try:
            self._require_files()
            with self._pooled() as connection:
                yield connection
            self._require_files()
            self._checkpoint()
        finally:
            self._writing.release()

    def missing_file(self) -> str | None:
        """The name of a file that is gone, if any is. What can be saved is then saved."""
        self._looked = time.monotonic()
        if not (files := self.pool.files):
            return None
        gone = files.gone()
        if self._looking.acquire(blocking=False):
            try:
                if gone:
                    files.warn_off_others()
                    self._rescued = self._rescued or self._rescue(gone)
                else:  # It may have been put back.
                    files.withdraw_warning()
                    self._rescued = False
            finally:
                self._looking.release()
        return gone

    def empty_wal(self) -> bool:
        """Try to cut the write-ahead log down to one new page. An old reader can prevent that.

        A truncating checkpoint would do this, but has the fault that `_checkpoint` tells of. So the
        log is copied as there, and the next write starts it anew and cuts off the rest.
        """
        with (
            self.get_connection(commit=True),
            closing(_connect(self.pool.db_name, PATIENCE)) as own,
        ):
            self._copy_wal(PATIENCE)
            own.executescript("PRAGMA journal_size_limit = 0; BEGIN IMMEDIATE")
            [(version, page)] = own.execute("SELECT * FROM pragma_user_version, pragma_page_size")
            own.execute(f"PRAGMA user_version = {version}")
            own.execute("COMMIT")
            return bool(self._wal.stat().st_size < 3 * page)

    def vacuum(self) -> None:
        """Write the database afresh, and so lose the scraps of rows that SQLite has moved about.

        Rows keep their rowids, which are the notification log, since their table has an index.
        """
        if shutil.disk_usage(self.path).free < 3 * self.path.stat().st_size:
            raise OperationalError(f"{self.path}: scrubbing it needs room for three times its size")
        with self.get_connection(commit=True) as connection, connection.cursor() as cursor:
            cursor.execute("VACUUM")

    def close(self) -> None:
        if not self.pool.closed:
            self.missing_file()
        files, self.pool.files = self.pool.files, None
        if files:
            files.release_wal()
        super().close()
        if files:
            files.withdraw_warning()

    @contextmanager
    def _pooled(self) -> Iterator[SQLiteConnection]:
        try:
            connection = self.pool.get_connection()
            try:
                yield connection
            finally:
                try:
                    connection.rollback()  # A commit that failed may leave its transaction open.
                finally:
                    self.pool.put_connection(connection)
        except (sqlite3.Error, ConnectionPoolClosedError) as error:
            raise OperationalError(f"{self.path}: {error}") from error

    def _require_files(self) -> None:
        if gone := self.missing_file():
            raise FileGone(f"{gone} was deleted, renamed or replaced while it was open")

    def _checkpoint(self) -> None:
        """Copy a long write-ahead log into the database, while nobody in any process can write.

        Before 3.51.3, SQLite can lose a commit that starts the log anew just as a checkpoint
        begins: https://sqlite.org/wal.html#walresetbug. Its automatic checkpoints let writers in,
        and its other kinds do too when they cannot have the lock. So one connection holds the
        write lock while another checkpoints. If a rival has the lock, that one does this next.
        """
        with suppress(sqlite3.Error, OSError):  # The write is safe in the log all the same.
            if self._wal.stat().st_size > LONGEST_WAL:
                self._copy_wal(0)

    def _copy_wal(self, patience: float) -> None:
        uri = self.pool.db_name
        with closing(_connect(uri, patience)) as holder, closing(_connect(uri, 0)) as copier:
            holder.execute("BEGIN IMMEDIATE")
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _rescue(self, gone: str) -> bool:
        """Empty the write-ahead log into the database, wherever each now is. No write follows.

        A deleted log would take the latest entries with it, and one that is left behind would be
        played into whichever file has the database's name next.
        """
        with suppress(OperationalError), self._pooled() as connection:
            emptying = connection.cursor().sqlite_cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            [(hindered, _, _)] = emptying.fetchall()
            if not hindered:
                logger.warning("%s is gone, so nothing more is written to that database.", gone)
                return True
        return False


def _switch_to_wal(writer: sqlite3.Cursor) -> None:
    # SQLite does not wait for this lock by itself, and workers that start together all want it.
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            writer.execute("PRAGMA journal_mode = WAL").fetchall()
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return
