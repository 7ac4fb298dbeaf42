"""The follower that keeps the report tables in step with the log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from threading import Event
from time import monotonic

from api.followers.report_schema import TABLES
from api.followers.runner import Stopped, lag_behind
from domain.base.refusals import Missing, Unavailable
from projections.club import reports
from store import notifications
from store.application import Diary
from store.cache.view import View
from store.notifications import News
from store.reports.connect import connect, open_reports
from store.reports.tables import Reports, Writer

RETRY_AFTER = 60  # seconds

logger = logging.getLogger("wardiary.reports")


class ReportsFollower:
    """Each campaign's rows say which entry they reflect, so catching it up twice does no harm."""

    name = "reports"

    def __init__(self, diary: Diary, url: str) -> None:
        self._diary, self._url = diary, url
        self._reports: Reports | None = None
        self._place = 0
        self._stuck: dict[str, float] = {}  # The campaigns that failed, and when to try each again.

    def take_over(self, stop: Event) -> int:
        """The log may be a restored one, whose notifications have other numbers: check it all."""
        self._reports = open_reports(self._url, TABLES)
        place, logged = notifications.end(self._diary), self._diary.hashes()
        with self._reports.writing() as writer:
            reported = dict(writer.select("campaigns", ("campaign", "hash"), {}))
        behind = [id for id in logged | reported if logged.get(id, "") != reported.get(id)]
        self._stuck.clear()
        self._write(News(behind, place), stop)
        return place

    def follow(self, news: News, stop: Event) -> None:
        assert self._reports
        if not self._reports.is_there():
            raise Unavailable("database-unavailable", "The reports were deleted.")
        again = [id for id, due in self._stuck.items() if due <= monotonic()]
        if again or news.place != self._place:
            self._write(News([*again, *news.campaigns], news.place), stop)

    def _write(self, news: News, stop: Event) -> None:
        """A transaction for each campaign. The last has the place too, unless any is stuck."""
        assert self._reports
        for count, id in enumerate(news.campaigns, start=1):
            self._stuck.pop(id, None)
            try:
                with self._reports.writing() as writer:
                    catch_up(self._diary, writer, id, stop)
                    if count == len(news.campaigns) and not self._stuck:
                        writer.track(news.place)
            except (Stopped, Unavailable):
                raise
            except Exception:  # It holds up no other, and the lag shows that it is behind.
                logger.exception("The reports of campaign %s stay as they are for now.", id)
                self._stuck[id] = monotonic() + RETRY_AFTER
        if not (news.campaigns or self._stuck):
            with self._reports.writing() as writer:
                writer.track(news.place)
        self._place = news.place

    def stand_down(self) -> None:
        if self._reports:
            self._reports.close()
            self._reports = None

    def lag(self) -> float:
        place = self._place
        with suppress(Unavailable), closing(connect(self._url, TABLES)) as tables:
            place = tables.place()
        return lag_behind(self._diary, place)


def catch_up(diary: Diary, writer: Writer, id: str, stop: Event | None = None) -> None:
    """The campaign is opened only now, so that no writer who came first knew of a later entry."""
    own = {"campaign": id}
    [(head, hash)] = writer.select("campaigns", ("head", "hash"), own) or [(0, "")]
    try:
        view = diary.open(id)
    except Missing:  # It is still being imported, or was in another log.
        clear(writer, id)
        return
    if not _holds(view, head, hash) or head < view.docket.last_erasure:
        head = clear(writer, id)
    for edit in reports.edits(view, head) if head < view.head else ():
        if stop and stop.is_set():
            raise Stopped
        match edit:
            case reports.Add(table, row):
                writer.add(table, {**row, **own})
            case reports.Remove(table, where):
                writer.delete(table, {**own, **where})
            case reports.Update(table, values, where):
                writer.update(table, values, {**own, **where})


@contextmanager
def rebuilding(diary: Diary, url: str) -> Iterator[Callable[[str], None]]:
    """Gives what writes a campaign's rows anew, in one transaction and beside any follower."""

    def rebuild(id: str) -> None:
        with tables.writing(patient=True) as writer:
            clear(writer, id)
            catch_up(diary, writer, id)

    with closing(open_reports(url, TABLES, patient=True)) as tables:
        with tables.writing(patient=True) as writer:
            reported = {id for (id,) in writer.select("campaigns", ["campaign"], {})}
            for id in reported.difference(diary.campaigns()):
                clear(writer, id)
        yield rebuild


def _holds(view: View, head: int, hash: str) -> bool:
    return 0 < head <= view.head and view.at(head).header["hash"] == hash


def clear(writer: Writer, id: str) -> int:
    for table in TABLES:
        writer.delete(table.name, {"campaign": id})
    return 0
