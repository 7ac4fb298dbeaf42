"""A campaign out to JSON Lines and in again, a line at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from uuid import UUID

from eventsourcing.persistence import StoredEvent

from domain.audit.drafts import drafts_of
from domain.audit.export_format import KeptLine, Trailer, read_export
from domain.audit.verify import verify
from domain.base.inputs import Command
from domain.base.refusals import Conflict, Damaged, Invalid, Missing, Unavailable
from domain.engine.entries import canonical, written_form
from domain.housekeeping import dice_keys
from domain.model.access import Actor
from store.admin.deleting import purge
from store.admin.export_files import lines_of, require_memory
from store.admin.import_batches import BatchedImport, batched
from store.admin.late_secrets import add_secrets, left_behind
from store.application import Diary
from store.cache.history import History
from store.cache.view import View, make_snapshots
from store.streams.entries import rows_of
from store.streams.idempotency import Answer, IdempotentRequest, Receipt
from store.streams.ids import CAMPAIGNS, log_stream
from store.streams.secrets import KeptSecrets


class Imported(NamedTuple):
    view: View
    secrets_left_behind: int
    secrets_added: int  # To a campaign that was here already. A repeated request adds none.


def export(view: View, secrets: KeptSecrets | None = None) -> Iterator[bytes]:
    """A line for each entry, and one that closes the file. No token or open key is in the log.

    With `secrets`, each seal has its content on the line above it, and the drafts come last.
    """
    if (erasure := view.docket.last_erasure) > view.head:
        raise Conflict(
            "erased-since",
            "Words were erased in #{number}, and an export that ends before it could not be "
            "checked. Export up to #{number} or later.",
            number=erasure,
        )
    return _lines(view, secrets)


def _lines(view: View, secrets: KeptSecrets | None) -> Iterator[bytes]:
    held = 0
    for header, events in view.written():
        if secrets and header["kind"] == "secret" and (kept := secrets.of(header["number"])):
            line = KeptLine(secret=header["number"], nonce=kept.nonce.hex(), content=kept.text)
            yield canonical(line) + b"\n"
            held += 1
        yield canonical(written_form(header, events)) + b"\n"
    drafts = 0
    for _, draft in secrets.drafts().listed() if secrets else ():
        yield canonical(draft._asdict()) + b"\n"
        drafts += 1
    if view.generation.is_over():  # Only some of the lines may have their blanks.
        raise Conflict(
            "erased-since",
            "Words were erased while this export was made. Export the campaign again.",
        )
    last = view.header
    trailer = Trailer(campaign=view.id, entries=view.head, format=last["format"], hash=last["hash"])
    if held:
        trailer["secrets"] = held
    if drafts:
        trailer["drafts"] = drafts
    yield canonical(trailer) + b"\n"


def import_campaign(
    diary: Diary, file: IO[bytes], actor: Actor, receipt: Receipt | None = None
) -> Imported:
    """Add an export's campaign, whole or not at all, with one more entry: a new dice key.

    A campaign that is here already gains only the secrets and drafts that it lacks.
    """

    def imported(view: View, secrets_added: int = 0) -> Imported:
        return Imported(view, len(left_behind(diary, view)), secrets_added)

    actor.require("admin")
    request = IdempotentRequest(CAMPAIGNS, actor, receipt)
    if first := request.answer(diary.events):
        return imported(diary.view_of(first))
    require_memory(file)
    report = verify(lambda: lines_of(file))
    stream, head = _stream(report.campaign), report.entries
    purge(diary, stream)  # In case it was deleted here a moment ago.
    target = BatchedImport(diary, stream)

    def copy() -> Answer | None:
        """What the rehearsal holds is let go before the campaign is opened."""
        with _scratch() as scratch:
            source = _rehearse(scratch, stream, file, head)
            view, secrets = View(source, head), scratch.secrets(str(stream), actor)
            last = diary.decide(view, actor, dice_keys.abandon_key, Command())
            drafts = list(drafts_of(lines_of(file)))
            desk = secrets.drafts().changing(drafts).records if drafts else ()
            earlier = view.state.sequel_of
            return target.run(
                source, lambda: chain(secrets.records(), desk), last, request, earlier
            )

    if not target.campaign_exists() and (answer := copy()):
        return imported(diary.view_of(answer))
    if first := request.answer(diary.events):
        return imported(diary.view_of(first))
    with suppress(Damaged, Missing):  # The campaign is here, but cannot be opened.
        if added := add_secrets(diary, str(stream), file, request):
            return imported(diary.open(str(stream)), added)
    raise Conflict(
        "campaign-exists",
        "The campaign {id} is here already, and an import never overwrites one. Import it into "
        "another database.",
        id=str(stream),
    )


def _stream(id: str) -> UUID:
    with suppress(Missing):
        if str(stream := log_stream(id)) == id:
            return stream
    raise _senseless(1)


def _rehearse(scratch: Diary, stream: UUID, file: IO[bytes], head: int) -> History:
    """Go through the log in a database of its own, with the code that will serve it."""
    for batch in batched(_rows(scratch, stream, file)):
        scratch.events.insert(batch)
    history, reached = History(scratch.repository, stream, head), 0
    try:
        for entry in make_snapshots(history, head):
            reached = entry.number
    except Damaged as damage:
        raise _senseless(reached + 1) from damage
    return history


def _rows(scratch: Diary, stream: UUID, file: IO[bytes]) -> Iterator[StoredEvent]:
    secrets = KeptSecrets(scratch.events, stream)
    for place, header, events, kept, _ in read_export(lines_of(file)):
        yield from rows_of(stream, header, events)
        if kept:
            yield scratch.mapper.to_stored_event(secrets.record(place.entry, kept))


def _senseless(number: int) -> Invalid:
    return Invalid(
        "bad-export",
        "Entry #{entry} makes no sense after the entries before it, so nothing was imported. "
        "Export the campaign again.",
        entry=number,
    ).adding(entry=number)


@contextmanager
def _scratch() -> Iterator[Diary]:
    try:
        folder = TemporaryDirectory(prefix="wardiary-import-", ignore_cleanup_errors=True)
    except OSError as error:
        raise Unavailable(
            "no-room", "An import needs room for temporary files. Free some, and try again."
        ) from error
    with folder as name, Diary(f"sqlite:///{Path(name, 'import.sqlite')}") as scratch:
        yield scratch
