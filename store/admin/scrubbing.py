"""What follows an erasure or a deletion in the log's database. All of it is safe to repeat."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from domain.base.refusals import Damaged, Missing
from domain.engine.erasures import WordsErased
from store.admin.deleting import purge
from store.application import Diary
from store.db.retries import busy, giving_way
from store.streams.entries import EntryLog
from store.streams.idempotency import blanking_receipts, receipts_of
from store.streams.ids import secrets_stream
from store.streams.mapper import Record
from store.streams.rewrites import Generation


def clear_leftovers(diary: Diary, queued: Sequence[Record]) -> list[str]:
    """Take away the rows that these rewrites have left, and give their campaigns."""
    erasures = defaultdict[str, list[int]](list)
    for campaign, entry, kind in (record.body for record in queued):
        erasures[campaign] = [*erasures[campaign], entry] if kind == "erasure" else []
    for campaign, numbers in erasures.items():
        purge(diary, UUID(campaign))
        with suppress(Damaged, Missing):  # It has been deleted since.
            _after_erasures(diary, UUID(campaign), numbers)
    return list(erasures)


def _after_erasures(diary: Diary, stream: UUID, numbers: list[int]) -> None:
    """A receipt has a digest of its request, against which the words could be guessed."""
    database, generation = diary.database, Generation(diary.database, stream)
    leads = (entry.events[0] for entry in EntryLog(diary.events, stream).pick(numbers))
    if not (made := [lead for lead in leads if type(lead) is WordsErased]):
        return
    erased = {number for each in made for number in each.erased}
    # The request that added a member recorded no entry.
    answers = erased | {0 for each in made if each.member}
    for receipts in receipts_of(diary.events, stream):
        if going := [each for each in receipts if each.body.entry in answers and each.body.digest]:
            with giving_way():
                if not generation.write(blanking_receipts(diary.events, going)):
                    raise busy()  # It is erased again or deleted, so all this starts anew.
    # An import that was on its way may have put a secret back.
    secrets = erased.intersection(database.versions(secrets_stream(stream)))
    generation.write(database.deleting([(secrets_stream(stream), n, n) for n in secrets]))
