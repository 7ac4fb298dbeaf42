"""The disputes that wait for a ruling, found without going through those already settled."""

from collections.abc import Iterable

from domain.engine.entries import Entry
from domain.engine.revisions import Disputed, Docket, Ruled
from projections.base.reading import Reading

_BYTES_A_FILING = 1000


class Unsettled:
    needs_states = False

    def __init__(self) -> None:
        self._docket = Docket()
        self.latest: tuple[int, tuple[int, ...]] = (0, ())  # Since which entry, and the disputes.

    @property
    def weight(self) -> int:
        return _BYTES_A_FILING * (len(self._docket.rulings) + len(self._docket.disputes))

    def add(self, entry: Entry) -> None:
        number, lead, docket = entry.number, entry.events[0], self._docket
        if type(lead) is Disputed:
            docket.file(number, lead)
            self.latest = (number, (*self.latest[1], number))
        elif type(lead) is Ruled:
            docket.file(number, lead)
            # Only a ruling that reaches another ruling can open a settled dispute again.
            reopens = any(revision.entry in docket.rulings for revision in lead.revisions)
            candidates = docket.disputes if reopens else self.latest[1]
            self.latest = (number, _still_open(docket, candidates, number))


def _still_open(docket: Docket, disputes: Iterable[int], at: int) -> tuple[int, ...]:
    return tuple(n for n in disputes if n <= at and not docket.settlement(n, at))


def open_disputes(r: Reading) -> tuple[int, ...]:
    """Their entries' numbers, oldest first."""
    since, disputes = r.index(Unsettled).latest
    return disputes if since <= r.head else _still_open(r.docket, sorted(r.docket.disputes), r.head)
