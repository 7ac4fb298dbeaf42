"""The campaigns held open: the least recently used are let go when idle or too heavy together."""

from threading import Lock
from time import monotonic
from uuid import UUID

from store.cache.open_campaign import OpenCampaign
from store.repository import CampaignRepository
from store.streams.ids import head_at, members_stream, no_campaign, rewrites_stream

CAPACITY = 200 * 2**20  # bytes, by the campaigns' own estimates
IDLE = 30 * 60  # seconds
TIDY_EVERY = 0.2


class CampaignCache:
    """A request may go on with a campaign that was let go: the database orders all writes."""

    def __init__(
        self, repository: CampaignRepository, capacity: int = CAPACITY, idle: float = IDLE
    ) -> None:
        self._repository, self._capacity, self._idle = repository, capacity, idle
        self._tips = repository.event_store.database.tips
        self._campaigns: dict[UUID, OpenCampaign] = {}
        self._tidying = Lock()
        self._tidied = monotonic()

    def look_up(self, stream: UUID) -> tuple[OpenCampaign, int, int]:
        """A campaign, its stored head and its members' version: one round trip once it is open."""
        held = self._campaigns.get(stream)
        members = held.members_stream if held else members_stream(stream)
        rewrites = held.generation.stream if held else rewrites_stream(stream)
        tip, members_version, generation = self._tips(stream, members, rewrites)
        head = head_at(tip)
        # A lower head means that an older copy of the database was put in its place.
        if held and (held.generation.number != generation or head < held.head):
            self.forget(stream)
            held = None
        if not (held and held.head):
            if not (head := self._repository.head(stream)):
                raise no_campaign()
            fresh = OpenCampaign(self._repository, stream, generation)
            held = self._campaigns.setdefault(stream, fresh)
            if held.generation.is_over():  # The head, or a rival's opening, is of another.
                return self.look_up(stream)
        return self._used(held), head, members_version

    def get(self, stream: UUID) -> OpenCampaign:
        held = self._campaigns.get(stream)
        return self._used(held) if held else self.look_up(stream)[0]

    def _used(self, held: OpenCampaign) -> OpenCampaign:
        held.used = now = monotonic()
        if now - self._tidied > TIDY_EVERY:
            self.tidy()
        return held

    def forget(self, stream: UUID) -> None:
        self._campaigns.pop(stream, None)

    def tidy(self) -> None:
        if not self._tidying.acquire(blocking=False):
            return
        try:
            self._tidied = monotonic()
            long_ago, weight = self._tidied - self._idle, 0
            latest_first = sorted(self._campaigns.copy().values(), key=lambda one: -one.used)
            for held in latest_first:
                held.lighten_if_unused_since(long_ago)
                weight += held.weight
                if held is not latest_first[0] and (
                    weight > self._capacity or held.used < long_ago
                ):
                    weight -= held.weight
                    self.forget(held.stream)
        finally:
            self._tidying.release()

    def __len__(self) -> int:
        return len(self._campaigns)

    def __contains__(self, stream: UUID) -> bool:
        return stream in self._campaigns
