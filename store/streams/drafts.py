"""A campaign's drafts, which are kept beside its log and out of every `View`.

A draft is changed in place, and its row goes when it is thrown away. Each change also takes the
desk's next version, so of two writers who read the same desk, only one gets through.
"""

from collections.abc import Iterable, Iterator, Sequence
from secrets import token_hex
from uuid import UUID

from domain.engine.entries import canonical
from domain.housekeeping.drafts import Draft
from domain.model.limits import require_room_for_draft
from store.db.database import LAST_VERSION
from store.db.event_store import Alongside, CheckedEventStore
from store.streams.ids import desk_stream, drafts_stream
from store.streams.mapper import DeskChanged, Record


def new_draft_id() -> str:
    return token_hex(8)


class KeptDrafts:
    """Make one for each attempt at a change: it notes the desk's version before it reads a row."""

    def __init__(self, events: CheckedEventStore, campaign: UUID) -> None:
        self._events, self._database = events, events.database
        self.stream, self._desk = drafts_stream(campaign), desk_stream(campaign)
        [self.version] = self._database.tips(self._desk)
        self._places: dict[str, int] = {}  # Of the drafts that have been read.

    def listed(self, after: int = 0) -> Iterator[tuple[int, Draft]]:
        """Oldest first, each with its place, from 1."""
        for record in self._events.get(self.stream, gt=after):
            self._places[record.body.draft] = record.originator_version
            yield record.originator_version, record.body

    def find(self, id: str) -> Draft | None:
        return next(
            (each for each in self._holding(b'"draft":' + _as_json(id)) if each.draft == id), None
        )

    def naming(self, id: str) -> list[Draft]:
        """The drafts that have this id anywhere."""
        return self._holding(_as_json(id))

    def about(self, id: str) -> list[Draft]:
        """The GM's notes beside a sheet, a mission or another draft."""
        return [draft for draft in self.naming(id) if draft.is_about(id)]

    def offered(self, by: str | None = None) -> list[Draft]:
        """The heroes that one player offers, or that any does."""
        found = self._holding(b'"player":' + (_as_json(by) if by else b'"'))
        return [draft for draft in found if draft.player and by in (None, draft.player)]

    def _holding(self, fragment: bytes) -> list[Draft]:
        if self.version < 0:
            return []
        places = self._database.versions_containing(self.stream, fragment, 0, LAST_VERSION)
        rows = (
            self._database.read_ranges(self.stream, [(n - 1, n) for n in places]) if places else []
        )
        records = list(map(self._events.mapper.to_domain_event, rows))
        self._places |= {each.body.draft: each.originator_version for each in records}  # type: ignore[attr-defined]
        return [each.body for each in records]  # type: ignore[attr-defined]

    def changing(self, kept: Sequence[Draft] = (), gone: Iterable[Draft] = ()) -> Alongside:
        """A draft that was not read here is a new one."""
        new = [draft for draft in kept if draft.draft not in self._places]
        if new:
            require_room_for_draft(len(self._database.versions(self.stream)) + len(new) - 1)
        first = max(self.version, 0) + 1
        records = [Record(self.stream, place, draft) for place, draft in enumerate(new, first)]
        old = (
            Record(self.stream, self._places[d.draft], d) for d in kept if d.draft in self._places
        )
        rows = map(self._events.mapper.to_stored_event, old)
        spans = [(self.stream, place, place) for d in gone for place in [self._places[d.draft]]]
        # A rival that started from the same version has written `first`, or something later.
        steps = sorted({first, first + max(len(new) - 1, 0)})
        return Alongside(
            [*records, *(Record(self._desk, step, DeskChanged(token_hex(8))) for step in steps)],
            [
                self._database.updating(
                    [(r.state, self.stream, r.originator_version) for r in rows]
                ),
                self._database.deleting([*spans, (self._desk, 0, first - 1)]),
            ],
        )


def _as_json(id: str) -> bytes:
    return canonical(id.encode(errors="replace").decode())
