"""The engagements that stand, each as a span of the log.

A move does not name its engagement, so that undoing the opening fells none of them.
"""

from projections.base.reading import Reading, unstruck
from projections.indexes.index import bearing
from projections.indexes.labels import CEASEFIRES, Label

_OPENINGS: Label = ("kind", "engagement")


class Firefights:
    """They never overlap, so each is closed by the first conclusion after its opening."""

    def __init__(self, r: Reading) -> None:
        self._r = r
        self._known = range(0), 0  # The stretch last asked about, and its answer.

    def at(self, number: int) -> int:
        """The opening of the one that was under way at an entry; 0 if none was."""
        if number not in self._known[0]:
            r = self._r
            opening = next(unstruck(r, bearing(r, _OPENINGS, last=number, falling=True)), 0)
            end = (self.conclusion(opening) or r.head) if opening else 0
            if number <= end:
                self._known = range(opening, end + 1), opening
            else:
                following = next(unstruck(r, bearing(r, _OPENINGS, after=number)), r.head + 1)
                self._known = range(end + 1, following), 0
        return self._known[1]

    def conclusion(self, opening: int) -> int | None:
        return next(unstruck(self._r, bearing(self._r, CEASEFIRES, after=opening)), None)

    def last_conclusion(self) -> int | None:
        return next(unstruck(self._r, bearing(self._r, CEASEFIRES, falling=True)), None)
