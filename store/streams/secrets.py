"""The content of a campaign's secrets, which is kept beside its log and out of every `View`."""

from collections.abc import Iterator
from uuid import UUID

from domain.engine.secrets import Secret, SecretSealed
from store.db.event_store import CheckedEventStore
from store.streams.drafts import KeptDrafts
from store.streams.entries import EntryLog
from store.streams.ids import secrets_stream
from store.streams.mapper import Record


class KeptSecrets:
    def __init__(self, events: CheckedEventStore, campaign: UUID) -> None:
        self._events, self._log = events, EntryLog(events, campaign)
        self._campaign = campaign
        self.stream = secrets_stream(campaign)

    def record(self, number: int, secret: Secret) -> Record:
        return Record(self.stream, number, secret)

    def of(self, number: int) -> Secret | None:
        """What that entry sealed. None if it is not here, or has been damaged."""
        record = next(self._events.get(self.stream, gt=number - 1, lte=number), None)
        if record and self._log.entry(number).events == (SecretSealed(seal=record.body.seal),):
            return record.body  # type: ignore[no-any-return]
        return None

    def numbers(self) -> list[int]:
        """The entries whose secrets are here. An import may add to them with no new entry."""
        return self._events.database.versions(self.stream)

    def drafts(self) -> KeptDrafts:
        """They go wherever the secrets go."""
        return KeptDrafts(self._events, self._campaign)

    def records(self) -> Iterator[Record]:
        return self._events.get(self.stream)
