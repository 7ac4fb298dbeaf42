"""The secrets that an import left behind, and taking them from a later export."""

from contextlib import suppress
from typing import IO
from uuid import UUID

from eventsourcing.persistence import IntegrityError

from domain.audit.drafts import drafts_of
from domain.audit.export_format import read_export
from domain.engine.secrets import SecretSealed
from domain.housekeeping.secrets import reveals
from store.admin.export_files import lines_of
from store.application import Diary
from store.cache.view import View
from store.db.retries import busy, tries
from store.streams.drafts import KeptDrafts
from store.streams.idempotency import Answer, IdempotentRequest
from store.streams.secrets import KeptSecrets


def left_behind(diary: Diary, view: View) -> dict[int, str]:
    """The seals that nobody here can open, by their entries. An erased one is not wanted."""
    known = {*KeptSecrets(diary.events, UUID(view.id)).numbers(), *reveals(view)}
    seals = view.landmarks(SecretSealed)
    return {
        number: sealed.seal
        for number, sealed in seals
        if number not in known and not view.docket.lost_words(number)
    }


def add_secrets(diary: Diary, id: str, file: IO[bytes], request: IdempotentRequest) -> int:
    """Take those that were left behind from a verified export, all at once, and count them.

    Each must match the seal in the log here, so it does no harm if either log has gone on since.
    The export's drafts are added too, if the desk has never been used.
    """
    secrets, drafts = KeptSecrets(diary.events, UUID(id)), 0
    for _ in tries():
        view = diary.open(id)
        seals = left_behind(diary, view)
        found = [
            secrets.record(place.entry, kept)
            for place, _, _, kept, _ in (read_export(lines_of(file)) if seals else ())
            if kept and kept.seal == seals.get(place.entry)
        ]
        with suppress(IntegrityError):  # A rival has added some of them.
            drafts += _add_drafts(diary, view, file)
            if found or drafts:
                diary.events.put([*found, *request.records(Answer(id, view.head))])
            return len(found) + drafts
    raise busy()


def _add_drafts(diary: Diary, view: View, file: IO[bytes]) -> int:
    desk = KeptDrafts(diary.events, UUID(view.id))
    if desk.version >= 0:  # Any that it lacks may have been played, thrown away or erased here.
        return 0
    drafts = [d for d in drafts_of(lines_of(file)) if not view.docket.forgettings(d.player)]
    if drafts:
        records, statements = desk.changing(drafts)
        diary.events.rewrite(records, then=statements)
    return len(drafts)
