"""Tells a worker's listeners of new entries, whichever worker or server recorded them."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from api.http.queries import Language
from domain.base.refusals import TooMany, Unavailable
from store.application import Diary
from store.desk import desk_versions
from store.readers import is_reader

LOOK_EVERY = 0.1  # Seconds. A write by this worker is announced at once.
MOST_STREAMS = 2000
MOST_STREAMS_A_TOKEN = 500


@dataclass(slots=True)
class Channel:
    """What is known of one campaign that someone listens to."""

    head: int = 0
    members: int | None = None  # Their version: when it moves, a token may have been revoked.
    readers: int | None = None  # The same, and kept up only while a reader listens.
    desk: int | None = None  # The version of the drafts, kept up only while a GM's page listens.
    at_the_desk: int = 0  # How many such pages.
    listeners: int = 0
    news: asyncio.Event = field(default_factory=asyncio.Event)
    # Listeners who have come equally far share one rendering of what follows.
    frames: dict[tuple[Language, int, int], asyncio.Future[bytes]] = field(default_factory=dict)

    def announce(self) -> None:
        self.frames.clear()
        self.news.set()
        self.news = asyncio.Event()


class Broadcaster:
    """One query watches all the campaigns that have listeners, however many those are."""

    def __init__(self, diary: Diary) -> None:
        self._diary = diary
        self._channels: dict[str, Channel] = {}
        self._places: Counter[str | None] = Counter()  # By member or reader; None is the admin.
        self._watching: asyncio.Task[None] | None = None
        self._written = asyncio.Event()
        self.closed = False
        diary.on_append.append(self._on_append)

    @property
    def listeners(self) -> int:
        return sum(channel.listeners for channel in self._channels.copy().values())

    def close(self) -> None:
        """End every stream. Call it on the event loop."""
        self.closed = True
        for channel in self._channels.values():
            channel.announce()

    @contextmanager
    def place_for(self, member: str | None) -> Iterator[None]:
        """Hold one of the worker's streams. Call it on the event loop."""
        if self._places[member] >= MOST_STREAMS_A_TOKEN:
            raise TooMany(
                "too-many-streams",
                "This token has {most} streams open. Close one, or ask the GM for another link.",
                most=MOST_STREAMS_A_TOKEN,
            )
        if self._places.total() >= MOST_STREAMS:
            raise TooMany("too-many-streams", "The server has no free stream. Try again later.")
        self._places[member] += 1
        try:
            yield
        finally:
            self._places[member] -= 1
            if not self._places[member]:
                del self._places[member]

    @contextmanager
    def listen(self, campaign: str) -> Iterator[Channel]:
        channel = self._channels.setdefault(campaign, Channel())
        channel.listeners += 1
        if self._watching is None or self._watching.done():
            self._written = asyncio.Event()
            self._watching = asyncio.create_task(self._watch())
        try:
            yield channel
        finally:
            channel.listeners -= 1
            if not channel.listeners:
                del self._channels[campaign]

    @contextmanager
    def watching_the_desk(self, channel: Channel) -> Iterator[None]:
        channel.at_the_desk += 1
        try:
            yield
        finally:
            channel.at_the_desk -= 1

    def _on_append(self, campaign: str, *_: object) -> None:
        if self._watching and campaign in self._channels:
            self._watching.get_loop().call_soon_threadsafe(self._written.set)

    async def _watch(self) -> None:
        readers = None
        while self._channels and not self.closed:
            self._written.clear()
            with suppress(Unavailable):  # Streams stay open, and go on when the database is back.
                heads = await asyncio.to_thread(self._diary.heads, list(self._channels))
                # After the heads, so that no reader hears an entry made since they were revoked.
                if any(map(is_reader, self._places)):
                    readers = await asyncio.to_thread(self._diary.readers.version)
                watched = [id for id, channel in self._channels.items() if channel.at_the_desk]
                desks = (
                    await asyncio.to_thread(desk_versions, self._diary, watched) if watched else {}
                )
                for id, (head, members) in heads.items():
                    channel, latest = (
                        self._channels.get(id),
                        (head, members, readers, desks.get(id)),
                    )
                    if (
                        channel
                        and (channel.head, channel.members, channel.readers, channel.desk) != latest
                    ):
                        channel.head, channel.members, channel.readers, channel.desk = latest
                        channel.announce()
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY):
                    await self._written.wait()
