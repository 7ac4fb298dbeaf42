"""Storing an erasure: its entry, the blanked rows and the end of all that repeats them, at once."""

from collections.abc import Iterator
from dataclasses import replace
from uuid import UUID

from domain.campaign import SPAN
from domain.engine.entries import Entry
from domain.engine.erasable import BLANK
from domain.engine.erasures import Blanking
from domain.erasures.states import can_be_in_a_state, without
from domain.model.state import State
from store.db.database import Statement
from store.db.event_store import Alongside, CheckedEventStore
from store.streams.drafts import KeptDrafts
from store.streams.ids import members_stream, refolds_stream, secrets_stream
from store.streams.mapper import Record, Rewrite
from store.streams.member_records import MemberList
from store.streams.rewrites import Generation
from store.streams.snapshots import Snapshot, latest_readable, storing
from store.streams.stored_sweeps import dropping_sweeps

SNAPSHOTS_MENDED = 8  # The latest, which play soon needs. Older ones go, and are made on demand.


class Eraser:
    def __init__(self, events: CheckedEventStore, snapshots: CheckedEventStore) -> None:
        self._events, self._snapshots, self._database = events, snapshots, events.database

    def record(
        self,
        generation: Generation,
        records: list[Record],
        entry: Entry,
        blanking: Blanking,
        state: State,
    ) -> None:
        """`records` are the erasure's own, and `state` is the campaign's just before it."""
        stream = records[0].originator_id
        rows = [(row.data, stream, row.entry * SPAN + row.ordinal) for row in blanking.rows]
        nameless, renamed = self._without_the_name(stream, blanking.member)
        for record in nameless:
            row = self._events.mapper.to_stored_event(record)
            rows.append((row.state, record.originator_id, record.originator_version))
        drafted = self._without_their_drafts(stream, blanking)
        self._events.rewrite(
            [
                *records,
                *renamed,
                *drafted.records,
                *generation.ended_by(Rewrite(str(stream), entry.number, "erasure")),
            ],
            updates=rows,
            then=[
                self._database.deleting([(secrets_stream(stream), n, n) for n in blanking.secrets]),
                *drafted.statements,
                dropping_sweeps(stream),
                *self._for_the_snapshots(stream, entry, blanking, state),
            ],
        )

    def _without_the_name(self, stream: UUID, id: str | None) -> tuple[list[Record], list[Record]]:
        """The member's records; and a new one if they are still a member, for workers to notice."""
        records = list(self._events.get(members_stream(stream))) if id else []
        own = [
            replace(record, body=record.body._replace(name=BLANK), stored=None)
            for record in records
            if record.body.id == id
        ]
        stays = id in MemberList().after(records).members
        return own, [replace(own[-1], originator_version=len(records))] if stays else []

    def _without_their_drafts(self, stream: UUID, blanking: Blanking) -> Alongside:
        desk = KeptDrafts(self._events, stream)
        theirs = desk.offered(blanking.member) if blanking.drafts else []
        return desk.changing(gone=theirs) if theirs else Alongside()

    def _for_the_snapshots(
        self, stream: UUID, entry: Entry, blanking: Blanking, state: State
    ) -> Iterator[Statement]:
        if not any(map(can_be_in_a_state, blanking.gone)):
            return
        first = blanking.rows[0].entry
        present = Snapshot(stream, entry.number * SPAN, entry.header["hash"], state)
        latest = latest_readable(self._snapshots, stream, first, entry.number, SNAPSHOTS_MENDED)
        mended = [s._replace(state=without(blanking.gone, s.state)) for s in (*latest, present)]
        spans = [(stream, first * SPAN, None), (refolds_stream(stream), 0, None)]
        yield self._database.deleting(spans, self._database.SNAPSHOTS)
        yield storing(self._snapshots, mended)
