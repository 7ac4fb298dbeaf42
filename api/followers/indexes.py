"""The follower that keeps each campaign's stored index near the end of its log."""

import logging
from threading import Event

from api.followers.runner import Stopped
from domain.base.refusals import Missing, Unavailable
from projections.indexes.index import LogIndex
from store import notifications
from store.application import Diary
from store.cache.growing_index import SAVE_EVERY, version_of
from store.notifications import News
from store.streams.stored_index import bookmarks

logger = logging.getLogger("wardiary.index")


class IndexFollower:
    """A read would catch the index up too. This spares the first reader the wait."""

    name = "index"

    def __init__(self, diary: Diary) -> None:
        self._diary = diary
        self._stored: dict[
            str, int
        ] = {}  # By campaign: the entry that it is known to have reached.

    def take_over(self, stop: Event) -> int:
        place = notifications.end(self._diary)
        self._stored = bookmarks(self._diary.database, version_of(LogIndex))
        self.follow(News(self._diary.campaigns()[::-1], place), stop)
        return place

    def follow(self, news: News, stop: Event) -> None:
        def unless_stopped() -> None:
            if stop.is_set():
                raise Stopped

        for id, (head, _) in self._diary.heads(news.campaigns).items() if news.campaigns else ():
            if head // SAVE_EVERY == self._stored.get(id, 0) // SAVE_EVERY:
                continue
            try:
                self._diary.open(id).index(LogIndex, unless_stopped)
            except Missing:  # It is still being imported.
                continue
            except (Stopped, Unavailable):
                raise
            except Exception:  # It holds up no other.
                logger.exception("The index of campaign %s stays as it is for now.", id)
            self._stored[id] = head

    def stand_down(self) -> None:
        pass
