"""Every row is written and read here, by the library's event store and recorders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from eventsourcing.persistence import (
    AggregateRecorder,
    EventStore,
    IntegrityError,
    Mapper,
    PersistenceError,
    Recording,
    StoredEvent,
)

from store.db.database import Database, Statement
from store.db.retries import ConnectionLost, retry_once, unavailable

PAGE = 500  # rows read at a time; larger pages keep the garbage collector busy


class Alongside(NamedTuple):
    """What is to be written in one transaction with something else."""

    records: Sequence[Any] = ()
    statements: Sequence[Statement] = ()


class CheckedEventStore(EventStore[UUID]):
    """Adds paging, and the check of a write whose acknowledgement was lost.

    A write is one durable transaction. It raises `IntegrityError` if one of its versions is
    taken, and then wrote nothing. Any other failure of the database is `Unavailable`.
    """

    def __init__(self, mapper: Mapper[UUID], recorder: AggregateRecorder, database: Database):
        super().__init__(mapper, recorder)
        self.database = database

    def put(self, domain_events: Sequence[Any], **kwargs: Any) -> list[Recording[UUID]]:
        rows = map(self.mapper.to_stored_event, domain_events)  # Made only if it comes to a check.
        return self._write(partial(super().put, domain_events, **kwargs), rows) or []

    def get(
        self,
        originator_id: UUID,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Iterator[Any]:
        read = partial(super().get, originator_id, lte=lte, desc=desc)
        if desc or limit is not None:
            yield from retry_once(partial(read, gt=gt, limit=limit))
            return
        count = PAGE
        while count == PAGE:
            count = 0
            for event in retry_once(partial(read, gt=gt, limit=PAGE)):
                gt, count = event.originator_version, count + 1
                yield event

    def insert(self, rows: Sequence[StoredEvent]) -> None:
        """Like `put`, for rows that are copied as they are."""
        self._write(partial(self.recorder.insert_events, rows), rows)

    def rewrite(
        self,
        domain_events: Sequence[Any],
        *,
        updates: Sequence[Sequence[object]] = (),
        then: Sequence[Statement] = (),
    ) -> None:
        """Like `put`, with changes to other rows that the library has no call for."""
        rows, database = list(map(self.mapper.to_stored_event, domain_events)), self.database
        self._write(partial(database.rewrite, rows, database.updating(updates), then), rows)

    def select(self, stream: UUID, **bounds: Any) -> Sequence[StoredEvent]:
        """Like `get`, for rows as they are stored, all at once."""
        return retry_once(partial(self.recorder.select_events, stream, **bounds))

    def _write(self, insert: Callable[[], Any], rows: Iterable[StoredEvent]) -> Any:
        in_doubt = False
        try:
            try:
                return insert()
            except ConnectionLost:
                # Merely looking could miss a commit that is still under way. Writing again
                # settles it, because the primary key lets just one of the two attempts in.
                in_doubt = True
                return insert()
        except IntegrityError:
            if not (in_doubt and all(map(self._holds, rows))):
                raise
        except PersistenceError as error:
            self.database.write_failed = True
            raise unavailable(error) from error

    def _holds(self, row: StoredEvent) -> bool:
        stream, version = UUID(str(row.originator_id)), row.originator_version
        return [*self.select(stream, gt=version - 1, lte=version)] == [row]
