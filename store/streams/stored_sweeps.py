"""What the workers share of deep rulings: finished sweeps, and the salts of new dice.

So a preview on one worker serves the ruling on another.
They lie in the table of the indexes, and can be lost as those can.
"""

import logging
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from uuid import UUID

import domain
from domain.base.refusals import Damaged, Unavailable
from domain.engine.sweeps import Sweep
from store.db.database import Database, Statement
from store.db.index_table import INDEX, INSERT_PAGE
from store.db.retries import retry_once
from store.streams.entries import EntryLog
from store.streams.rewrites import Generation
from store.streams.stored_index import drop_index

MOST_STORED = 16

_WRITE = f"{INSERT_PAGE} NOTHING"
_WRITE_OR_READ = f"{INSERT_PAGE} UPDATE SET page = 0 RETURNING data"
_MAKE_ROOM = (
    f"DELETE FROM {INDEX} WHERE campaign = ? AND (series = ? OR series NOT IN"
    f" (SELECT series FROM {INDEX} WHERE campaign = ? ORDER BY entry DESC LIMIT {MOST_STORED}))"
)

logger = logging.getLogger("wardiary.index")


@cache
def _rules() -> bytes:
    """A sweep becomes part of the record, so one is taken up only under the very same rules."""
    sources = sorted(Path(domain.__file__).parent.rglob("*.py"))
    return sha256(b"".join(map(Path.read_bytes, sources))).hexdigest().encode()


def dropping_sweeps(campaign: UUID) -> Statement:
    return f"DELETE FROM {INDEX} WHERE campaign = ?", [(f"{campaign}/sweeps",)]


class StoredSweeps:
    """A row has a sweep's aim, the entry that it had reached, and the head that it was made at."""

    def __init__(self, database: Database, log: EntryLog, generation: Generation) -> None:
        self._generation = generation
        self._database, self._log, self._id = database, log, f"{log.stream}/sweeps"

    def keep(self, stages: Sequence[Sweep], head: int) -> None:
        """Try to write one sweep, as it was at some of its stages."""
        try:
            seal = self._seal(head)
            rows = [
                (self._id, each.aim, each.reached, head, seal + zlib.compress(each.saved(), 1))
                for each in stages
            ]
            self._generation.write(
                (_MAKE_ROOM, [(self._id, stages[0].aim, self._id)]), (_WRITE, rows)
            )
        except (Unavailable, ValueError) as trouble:
            logger.warning("A preview was not kept for the other workers: %r", trouble)

    def find(self, fresh: Sweep, head: int) -> tuple[list[Sweep], int] | None:
        """The kept stages of a sweep with this aim, and the head that they were made at."""
        statement = (
            f"SELECT page, entry, data FROM {INDEX} WHERE campaign = ? AND series = ? ORDER BY 1"
        )
        rows = retry_once(partial(self._database.fetch, statement, (self._id, fresh.aim)))
        if not rows or (made_at := rows[0][1]) > head:
            return None
        seal = self._seal(made_at)
        with suppress(Damaged, zlib.error, ValueError):
            if all(data.startswith(seal) for _, _, data in rows):
                packed = ((reached, data.removeprefix(seal)) for reached, _, data in rows)
                return [fresh.resumed(n, zlib.decompress(data)) for n, data in packed], made_at
        return None

    def first_salt(self, key: int, index: int, salt: str) -> str:
        """The salt that is stored for that draw, which is this one if it is the first to come."""

        def write() -> str:
            with self._database.transaction() as run:
                row = (f"{self._log.stream}/salts", f"{key} {index}", 0, 0, salt.encode())
                return str(run(_WRITE_OR_READ, [row])[0][0], "utf-8")

        return retry_once(write)

    def drop(self) -> None:
        with suppress(Unavailable):
            drop_index(self._database, self._id)

    def _seal(self, head: int) -> bytes:
        return _rules() + self._log.header(head)["hash"].encode()
