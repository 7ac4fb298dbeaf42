"""What a follower reads of the library's notification log: which campaigns have advanced.

It selects entries' headers alone, for that log also holds dice keys and other secrets.
"""

from datetime import datetime
from functools import partial
from typing import NamedTuple

import orjson
from eventsourcing.persistence import Notification

from store.application import Diary
from store.db.retries import retry_once
from store.streams.mapper import HEADER


class News(NamedTuple):
    campaigns: list[str]  # One that is still being imported is among them, and cannot be opened.
    place: int  # The notification up to which they are all.


def end(diary: Diary) -> int:
    return retry_once(diary.recorder.max_notification_id) or 0


def news(diary: Diary, place: int) -> News:
    """Some or all of what came after `place`. An idle server pays one look at an index."""
    if (last := end(diary)) <= place:
        return News([], last)  # Lower, if an older copy of the database has been put in place.
    found = _headers(diary, place, diary.log_section_size, last)
    campaigns = dict.fromkeys(str(each.originator_id) for each in found)
    return News(list(campaigns), found[-1].id if len(found) == diary.log_section_size else last)


def waiting_since(diary: Diary, place: int) -> datetime | None:
    """When the first entry after `place` was recorded."""
    times = (orjson.loads(each.state)["time"] for each in _headers(diary, place, 1))
    return next(map(datetime.fromisoformat, times), None)


def _headers(diary: Diary, after: int, limit: int, last: int | None = None) -> list[Notification]:
    select = partial(diary.recorder.select_notifications, after + 1, limit, last, [HEADER])
    return list(retry_once(select))
