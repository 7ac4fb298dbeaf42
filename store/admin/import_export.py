"""A campaign out to JSON Lines and in again, in constant memory."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from uuid import UUID

from domain.audit.export_format import Trailer, read_export
from domain.audit.verify import verify
from domain.base.inputs import EXTRAS, Command
from domain.base.refusals import Damaged, Invalid, Missing, Unavailable
from domain.engine.entries import FORMAT, canonical, written_form
from domain.housekeeping import dice_keys
from domain.model.access import Actor
from store.admin.export_files import lines_of
from store.application import Diary, campaign_exists
from store.cache.checkpoints import Timeline
from store.cache.view import View, retrace
from store.db.event_store import Archive
from store.db.types import Record
from store.streams.entries import Log, records
from store.streams.idempotency import Receipt, Slip
from store.streams.ids import CAMPAIGNS, INDEXED, log_stream
from store.streams.snapshots import Snapshots


def export(view: View) -> Iterator[bytes]:
    """A line for each entry, and one that closes the file. No token or open key is in the log."""
    for header, events in view.written():
        yield canonical(written_form(header, events)) + b"\n"
    trailer = Trailer(campaign=view.id, entries=view.head, format=FORMAT, hash=view.header["hash"])
    yield canonical(trailer) + b"\n"


def import_campaign(
    diary: Diary, file: IO[bytes], actor: Actor, receipt: Receipt | None = None
) -> View:
    """Add an export's campaign, whole or not at all, with one more entry: a new dice key."""
    actor.require("admin")
    slip = Slip(CAMPAIGNS, actor, receipt)
    if first := diary.answered(slip):
        return first
    report = verify(lambda: lines_of(file))
    stream = _stream(report.campaign)
    if diary.archive.tips(stream)[0] >= 0:
        if first := diary.answered(slip):
            return first
        raise campaign_exists(stream)

    def entries() -> Iterator[Record]:
        for _, header, events in read_export(lines_of(file)):
            yield from records(stream, header, events)

    # The log is lived through in an archive of its own first, by the code that will serve it.
    with _scratch() as scratch:
        scratch.append_all(entries())
        timeline = Timeline(scratch, stream, report.entries)
        _rehearse(timeline, report.entries)
        last = diary.decide(View(timeline, report.entries), actor, dice_keys.abandon_key, Command())
        view = diary.begin(stream, entries, last, slip)
        snapshots = Snapshots(diary.archive, Log(diary.archive, stream))
        snapshots.copy_from(timeline.snapshots, report.entries)
    return view


def _stream(id: str) -> UUID:
    with suppress(Missing):
        if str(stream := log_stream(id)) == id:
            return stream
    raise _senseless(1)


def _rehearse(timeline: Timeline, head: int) -> None:
    reached = 0
    try:
        for entry, _ in retrace(timeline, head):
            for id in {id for event in entry.events for id in event.touches()} - {None, EXTRAS}:
                if not timeline.landmarks.is_taken(str(id), entry.number):
                    raise _senseless(entry.number)
            reached = entry.number
    except Damaged as damage:
        raise _senseless(reached + 1) from damage


def _senseless(number: int) -> Invalid:
    return Invalid(
        "bad-export",
        "Entry #{entry} makes no sense after the entries before it, so nothing was imported. "
        "Export the campaign again.",
        entry=number,
    ).adding(entry=number)


@contextmanager
def _scratch() -> Iterator[Archive]:
    try:
        folder = TemporaryDirectory(prefix="wardiary-import-", ignore_cleanup_errors=True)
    except OSError as error:
        raise Unavailable(
            "no-room", "An import needs room for temporary files. Free some, and try again."
        ) from error
    with folder as name, Archive(f"sqlite:///{Path(name, 'import.sqlite')}", INDEXED) as archive:
        yield archive
