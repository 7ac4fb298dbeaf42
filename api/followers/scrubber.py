"""The follower that takes what was erased or deleted out of the index, reports and files."""

import logging
from collections.abc import Sequence
from contextlib import closing, suppress
from math import inf
from threading import Event
from time import monotonic

from api.followers import reports
from api.followers.report_schema import TABLES
from domain.base.refusals import Damaged, Missing
from projections.indexes.index import LogIndex, index_of
from store import notifications
from store.admin.scrubbing import clear_leftovers
from store.application import Diary
from store.cache.growing_index import version_of
from store.notifications import News
from store.reports.connect import open_reports
from store.streams.mapper import Record
from store.streams.rewrites import note_scrubbed, unscrubbed
from store.streams.stored_index import bookmarks, drop_index

logger = logging.getLogger("wardiary.scrubber")

LONGEST_WAIT = 3600  # seconds


class Scrubber:
    """Its queue is in the database, so whoever leads next finishes what a killed server began.

    The last step writes a SQLite file afresh, which makes all writers wait. So it is left until
    nobody has written for a while, and the larger the file, the longer that while is. A server
    that is never so quiet does it all the same after `LONGEST_WAIT`.
    """

    name = "scrubber"

    def __init__(self, diary: Diary, reports_url: str) -> None:
        self._diary, self._url = diary, reports_url
        self._place, self._quiet_since, self._waiting_since = -1, 0.0, 0.0
        self._queued: Sequence[Record] = ()
        self._cleared = self._flushed = -1  # The places in the queue that have come so far.

    def take_over(self, stop: Event) -> int:
        self._place = self._cleared = self._flushed = -1
        return notifications.end(self._diary)

    def follow(self, news: News, stop: Event) -> None:
        if news.place != self._place:
            if not self._queued:
                self._waiting_since = monotonic()
            self._queued = unscrubbed(self._diary.events)
            self._place, self._quiet_since = news.place, monotonic()
        if self._queued:
            is_overdue = monotonic() - self._waiting_since >= LONGEST_WAIT
            self._scrub(inf if is_overdue else monotonic() - self._quiet_since, stop)

    def scrub_now(self) -> None:
        """For a process that has the lead, and so has no server beside it to wait for."""
        if queued := unscrubbed(self._diary.events):
            self._queued = queued
            self._scrub(inf, Event())

    def _scrub(self, quiet: float, stop: Event) -> None:
        database, last = self._diary.database, self._queued[-1]
        if self._cleared < last.originator_version:
            self._clear([r for r in self._queued if r.originator_version > self._cleared], stop)
            self._cleared = last.originator_version
        elif self._flushed == self._cleared and quiet < database.lull_for_compacting():
            return
        with closing(open_reports(self._url, TABLES, patient=True)) as tables:
            if self._flushed < self._cleared:
                if not all([database.flush(), tables.flush()]):
                    return  # A reader, such as a backup, still needs the old pages.
                self._flushed = self._cleared
                logger.info("What was erased or deleted is overwritten in the database.")
            if quiet < database.lull_for_compacting():
                return
            database.compact()
            tables.compact()
            if not all([database.flush(), tables.flush()]):
                self._flushed = -1
                return
        note_scrubbed(self._diary.events, last)
        self._queued = ()
        logger.info("The database is scrubbed.")

    def _clear(self, queued: Sequence[Record], stop: Event) -> None:
        diary = self._diary
        campaigns = clear_leftovers(diary, queued)
        for id in campaigns:
            self._reindex(id)
        diary.database.flush()  # Now, since the reports may be away.
        with closing(open_reports(self._url, TABLES, patient=True)) as tables:
            for id in campaigns:
                with tables.writing(patient=True) as writer:
                    try:
                        reports.catch_up(diary, writer, id, stop)
                    except Damaged:
                        reports.clear(writer, id)

    def _reindex(self, id: str) -> None:
        """An index drops the erased words when it takes the erasure in. One that has not, goes."""
        database = self._diary.database
        with suppress(Damaged, Missing):
            index_of(view := self._diary.open(id))
            if bookmarks(database, version_of(LogIndex)).get(id, 0) >= view.docket.last_erasure:
                return
        drop_index(database, id)

    def stand_down(self) -> None:
        pass
