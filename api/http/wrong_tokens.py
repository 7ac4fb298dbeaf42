"""Wrong tokens, counted by where they come from."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from ipaddress import IPv6Address, IPv6Network, ip_address
from math import ceil
from threading import Lock
from time import monotonic

MOST_WRONG = 60
WINDOW = 60  # Seconds, from a client's first wrong token.
MOST_CLIENTS = 2000


@dataclass(slots=True)
class _Tally:
    until: float
    # A phone that goes on sending its revoked token is not guessing, so each counts once.
    wrong: set[int] = field(default_factory=set)


class WrongTokens:
    """One worker's count. It forgets the clients that it has heard from least lately."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._tallies: OrderedDict[str, _Tally] = OrderedDict()
        self._lock = Lock()

    def add(self, client: str, token: str) -> None:
        now, key = self._clock(), _household(client)
        with self._lock:
            tally = self._tallies.pop(key, None)
            if tally is None or tally.until <= now:
                tally = _Tally(now + WINDOW)
            if len(tally.wrong) <= MOST_WRONG:
                tally.wrong.add(hash(token))
            self._tallies[key] = tally
            if len(self._tallies) > MOST_CLIENTS:
                self._tallies.popitem(last=False)

    def wait(self, client: str) -> int:
        """The seconds for which a client is still shut out; 0 if it is not."""
        with self._lock:
            tally = self._tallies.get(_household(client))
        if tally is None or len(tally.wrong) <= MOST_WRONG:
            return 0
        return max(0, ceil(tally.until - self._clock()))


def _household(client: str) -> str:
    """Whoever has one IPv6 address has its whole /64 to choose from."""
    try:
        address = ip_address(client)
    except ValueError:
        return client[:64]  # A proxy's word for it, or a socket's path.
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return client
