"""The order in which campaigns are shown: those in play first, and the latest played first."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from domain.base.refusals import Damaged
from domain.housekeeping.closing import CampaignClosed
from store.application import Diary
from store.streams.entries import EntryLog
from store.streams.event_index import CLOSINGS, topics_of

_WHILE_CLOSED = ("closing", "correction", "erasure", "dice_key")  # The kinds that can then be last.


def shelved(diary: Diary, ids: Sequence[str]) -> list[str]:
    """None of them is opened. A damaged one comes last of those in play."""
    standing = dict.fromkeys(reversed(ids), (True, ""))
    for id, (head, _) in diary.heads(ids).items() if ids else ():
        with suppress(Damaged):
            log = EntryLog(diary.events, UUID(id))
            last = log.header(head)
            turns = (
                log.by_topic(topics_of(*CLOSINGS), head) if last["kind"] in _WHILE_CLOSED else ()
            )
            closed = [type(event) for _, event in turns][-1:] == [CampaignClosed]
            standing[id] = not closed, last["time"]
    return sorted(standing, key=standing.__getitem__, reverse=True)
