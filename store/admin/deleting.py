"""Deleting a campaign: one short transaction ends it, and many more clear its rows away.

In between it counts as an import that has not finished, which nothing serves or backs up.
"""

from collections.abc import Iterator
from contextlib import suppress
from unicodedata import normalize
from uuid import UUID

from eventsourcing.persistence import IntegrityError

from domain.base.refusals import Conflict, Invalid, Unavailable
from domain.campaign import SPAN
from domain.model.access import Actor
from store.application import Diary
from store.cache.view import View
from store.db.database import Database, Statement
from store.db.index_table import INDEX
from store.db.retries import busy, giving_way, tries
from store.db.webhook_table import WEBHOOKS
from store.streams import ids
from store.streams.idempotency import blanking_receipts, receipts_of
from store.streams.mapper import ImportStep, Record, Rewrite
from store.streams.rewrites import Generation

ENTRIES_AT_A_TIME = 1000
_FOUNDING = 1  # The entry whose receipt stays, so that a repeated request founds nothing again.


def delete_campaign(diary: Diary, id: str, actor: Actor, name: str | None = None) -> None:
    """Delete a closed campaign. With `name`, only if that is its name."""
    actor.require("admin")
    for _ in tries():
        view = diary.open(id)
        _require_deletable(view, name)
        with suppress(IntegrityError):  # An entry got in first, and may have reopened it.
            _end(diary, view)
            break
    else:
        raise busy()
    with suppress(Unavailable):  # It is deleted all the same, and a server finishes this.
        purge(diary, UUID(view.id))


def _require_deletable(view: View, name: str | None) -> None:
    if not view.state.closed:
        raise Conflict(
            "campaign-open", "Only a closed campaign can be deleted. Close it first, in Settings."
        )
    if name is not None and normalize("NFC", name.strip()) != view.state.name:
        raise Invalid(
            "wrong-name",
            "That is not the campaign's name, so nothing was deleted. Type it just as it is shown.",
        ).about("name")


def _end(diary: Diary, view: View) -> None:
    stream, database = UUID(view.id), diary.database
    deletion, steps = Rewrite(view.id, view.head, "deletion"), ids.import_stream(stream)
    listed = [place - 1 for place, id in diary.listings().items() if id == view.id]
    earlier = view.state.sequel_of
    lists = [ids.CAMPAIGNS, *([ids.sequels_stream(UUID(earlier))] if earlier else [])]
    unfinished = diary.mapper.to_stored_event(Record(steps, 0, ImportStep("deletion")))
    diary.events.rewrite(
        # The first takes the next entry's place from any command that is on its way.
        [Record(stream, (view.head + 1) * SPAN, deletion), *view.generation.ended_by(deletion)],
        then=[
            database.deleting([(steps, 0, None), *((at, n, n) for at in lists for n in listed)]),
            database.inserting([unfinished]),
            *_beside_the_log(database, stream),
        ],
    )


def _beside_the_log(database: Database, stream: UUID) -> Iterator[Statement]:
    yield database.deleting(
        [(each, 0, None) for each in (ids.keys_stream(stream), *ids.private_streams(stream))]
    )
    yield f"DELETE FROM {WEBHOOKS} WHERE campaign = ?", [(str(stream),)]


def purge(diary: Diary, stream: UUID) -> None:
    """Clear away what a deletion has left, if any has. Several may do so at once."""
    latest = next(diary.events.get(ids.rewrites_stream(stream), desc=True, limit=1), None)
    if not latest or latest.body.kind != "deletion":
        return
    generation = Generation(diary.database, stream, latest.originator_version)
    for statement in _purging(diary, stream, latest.body.entry):
        with giving_way():
            if not generation.write(statement):
                return  # Another has finished, and the id may be in use again.
    with suppress(IntegrityError):
        purged = latest.body._replace(kind="purge")
        diary.events.put([Record(generation.stream, generation.number + 1, purged)])


def _purging(diary: Diary, stream: UUID, head: int) -> Iterator[Statement]:
    database = diary.database
    for first in reversed(range(0, head + 1, ENTRIES_AT_A_TIME)):
        for table in (database.EVENTS, database.SNAPSHOTS):
            yield database.deleting([(stream, first * SPAN, None)], table)
    yield database.deleting([(ids.refolds_stream(stream), 0, None)], database.SNAPSHOTS)
    shelves = [(f"{stream}{part}",) for part in ("", "/sweeps", "/salts")]
    yield f"DELETE FROM {INDEX} WHERE campaign = ?", shelves
    for receipts in receipts_of(diary.events, stream):
        yield blanking_receipts(diary.events, [r for r in receipts if r.body.entry == _FOUNDING])
        others = (each.originator_id for each in receipts if each.body.entry != _FOUNDING)
        yield database.deleting([(each, 0, 0) for each in others])
    yield from _beside_the_log(database, stream)  # A write that was on its way may have landed.
