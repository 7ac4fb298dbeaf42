"""The follower that tells the couriers which webhooks may have something to send."""

from collections.abc import Sequence
from datetime import UTC, datetime
from threading import Event

from api.followers.webhooks.couriers import Couriers
from api.settings import Settings
from store import notifications
from store.application import Diary
from store.notifications import News
from store.webhooks import Webhooks


class WebhooksFollower:
    """It keeps no place in the notification log, since each webhook has one in its campaign."""

    name = "webhooks"

    def __init__(self, diary: Diary, settings: Settings) -> None:
        self._diary, self._settings, self._hooks = diary, settings, Webhooks(diary)
        self._couriers: Couriers | None = None

    def take_over(self, stop: Event) -> int:
        place = notifications.end(self._diary)
        self._wake([id for id, _, _ in self._hooks.behind()])
        return place

    def follow(self, news: News, stop: Event) -> None:
        self._wake([*self._hooks.ready(news.campaigns), *self._hooks.due()])

    def _wake(self, ids: Sequence[str]) -> None:
        if ids:
            self._couriers = self._couriers or Couriers(self._diary, self._settings)
            self._couriers.wake(ids)

    def stand_down(self) -> None:
        couriers, self._couriers = self._couriers, None
        if couriers:
            couriers.close()

    def lag(self) -> float:
        now = datetime.now(UTC)
        return max([0.0, *((now - since).total_seconds() for since in self._hooks.waiting_since())])
