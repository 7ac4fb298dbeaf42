"""Writing an import in short transactions, so that it holds up nobody and can be resumed.

Each transaction also appends the next step to the campaign's import stream. The campaign is not
there until that stream is ended, and an import whose next step is taken knows that it has a rival.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from secrets import token_hex
from time import monotonic, sleep
from uuid import UUID

from eventsourcing.persistence import IntegrityError, StoredEvent

from domain.base.refusals import Damaged, Unavailable
from domain.campaign import SPAN
from domain.engine.decide import Sealed
from store.application import Diary
from store.cache.history import History
from store.db.retries import PATIENCE, busy, giving_way
from store.streams.entries import PAGE, EntryLog, rows_of
from store.streams.idempotency import Answer, IdempotentRequest
from store.streams.ids import (
    IMPORTED,
    end_of,
    head_at,
    import_stream,
    is_unfinished,
    keys_stream,
    private_streams,
)
from store.streams.mapper import ImportStep, Record
from store.streams.snapshots import Snapshots

ATTEMPTS = 3
SHORT = 0.03  # seconds that a transaction should take
SMALLEST, LARGEST = 2**14, 2**20  # bytes in a transaction, unless one entry is larger


class BatchedImport:
    """Of two at once, the later takes over, and the earlier's next write is an `IntegrityError`."""

    def __init__(self, diary: Diary, stream: UUID) -> None:
        self._diary, self._database = diary, diary.database
        self._stream, self._steps = stream, import_stream(stream)
        self._attempt, self._step = ImportStep(token_hex(8)), -1

    def campaign_exists(self) -> bool:
        """It also notes where any earlier attempt stopped, which is where this one takes over."""
        streams = self._stream, keys_stream(self._stream), self._steps
        tip, key, self._step = self._database.tips(*streams)
        return max(tip, key, self._step) >= 0 and not is_unfinished(self._step)

    def run(
        self,
        source: History,
        private: Callable[[], Iterable[Record]],
        last: Sealed,
        request: IdempotentRequest,
        sequel_of: str | None = None,
    ) -> Answer | None:
        """Copy the entries before `last`, and list the campaign with it. None if a rival did.

        `private` gives the records of its secrets and drafts.
        """
        head = last.header["number"] - 1
        for _ in range(ATTEMPTS):
            if self.campaign_exists():
                return None
            try:
                self._copy_entries(source.log, head)
                self._copy_secrets(private())
                answer = self._diary.add_campaign(
                    self._stream, last, request, *self._last_steps(), sequel_of=sequel_of
                )
            except IntegrityError:
                self._wait_for_rival()
            else:
                self._copy_snapshots(source.snapshots, head)
                return answer
        raise busy()

    def abandon(self) -> list[Record]:
        """Delete what an unfinished import left. The records shut out one that is under way."""
        if self.campaign_exists():
            return []
        if self._step >= 0:
            self._delete(after=0, last=self._take_over())
            self._delete_secrets()
        return self._last_steps()

    def _copy_entries(self, source: EntryLog, head: int) -> None:
        """Make the stored log the same as `source`, keeping what is there and agrees with it."""
        left, shared = self._take_over(), 0
        stored = EntryLog(self._diary.events, self._stream).written(1, min(left, head))
        # The rows are compared, since an erased entry has the hash that it had before.
        with suppress(Damaged):  # A rival is deleting them, as the next write will find.
            for ours, theirs in zip(stored, source.written(1, head), strict=False):
                if ours != theirs:
                    break
                shared += 1
        self._delete(after=shared, last=left)
        batch: list[StoredEvent] = []
        size, most = 0, SMALLEST
        for header, events in source.written(shared + 1, head):
            batch += (rows := rows_of(self._stream, header, events))
            size += sum(len(row.state) for row in rows)
            if size >= most or header["number"] == head:
                quick = self._write(batch) < SHORT
                most = min(most * 5 // 4, LARGEST) if quick else max(most // 2, SMALLEST)
                batch, size = [], 0

    def _copy_secrets(self, source: Iterable[Record]) -> None:
        """An earlier attempt's may be of another file, so none of them is kept."""
        self._delete_secrets()
        for batch in batched(map(self._diary.mapper.to_stored_event, source)):
            self._write(batch)

    def _delete_secrets(self) -> None:
        """And any drafts, or members whom a deleted campaign of the same id has left."""
        for stream in private_streams(self._stream):
            if self._database.tips(stream) != (-1,):
                self._database.truncate(stream, -1, only_if=(self._steps, self._step))
                self._write([])

    def _last_steps(self) -> list[Record]:
        """The records that end the import, for the transaction that lists the campaign."""
        return [Record(self._steps, step, self._attempt) for step in (self._step + 1, IMPORTED)]

    def _copy_snapshots(self, source: Snapshots, head: int) -> None:
        """The latest first, and as far as can be: they only save time."""
        with suppress(Unavailable):
            while row := source.latest(head):
                with suppress(IntegrityError), giving_way():
                    self._diary.snapshots.insert([row])
                head = row.originator_version // SPAN - 1

    def _wait_for_rival(self) -> None:
        """Until it has finished, or has stopped making progress."""
        seen, since = self._step, monotonic()
        while not self.campaign_exists() and monotonic() - since < PATIENCE:
            if self._step != seen:
                seen, since = self._step, monotonic()
            sleep(0.05)

    def _take_over(self) -> int:
        """Shut out every earlier attempt, and only then count the entries that they left."""
        self._write([])
        return head_at(*self._database.tips(self._stream))

    def _delete(self, after: int, last: int) -> None:
        # A step always lies above these rows. If the newest rows were deleted, SQLite would give
        # their notification ids out again, and a follower would miss the rows that got them.
        for kept in reversed(range(after, last, PAGE)):
            with giving_way():
                still_mine = self._steps, self._step
                self._database.truncate(self._stream, end_of(kept), only_if=still_mine)
            self._write([])

    def _write(self, rows: list[StoredEvent]) -> float:
        """Append the rows with the next step, and say how many seconds that took."""
        step = self._diary.mapper.to_stored_event(self._last_steps()[0])
        began = monotonic()
        with giving_way():
            self._diary.events.insert([step, *rows])
            self._step += 1
            return monotonic() - began


def batched(rows: Iterable[StoredEvent]) -> Iterator[list[StoredEvent]]:
    """A thousand at a time, or fewer if they are large."""
    batch: list[StoredEvent] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row.state)
        if len(batch) == 1000 or size >= LARGEST:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
