"""Which throw counts, for each roll or attack that may have been rerolled."""

from collections.abc import Iterable
from typing import NamedTuple

from domain.engine.revisions import Version
from domain.engine.throws import Throw
from domain.rerolls.rerollable import Rerolled


class Tried(NamedTuple):
    first: Version
    counts: Version  # The first roll, or the latest of its rerolls that took its place.
    rerolls: tuple[int, ...] = ()

    @property
    def throw(self) -> Throw:
        """The throw that counts."""
        throw = self.counts.events[0].throw()
        assert throw
        return throw


def outcomes(versions: Iterable[Version]) -> dict[int, Tried]:
    """By the entry of each first roll that stands among these entries, which are in log order."""
    found: dict[int, Tried] = {}
    for version in versions:
        lead = version.events[0]
        if not version.stands:
            continue
        if not isinstance(lead, Rerolled):
            if lead.throw():
                found[version.number] = Tried(version, version)
        elif so_far := found.get(lead.of):
            counts = version if lead.counts else so_far.counts
            found[lead.of] = Tried(so_far.first, counts, (*so_far.rerolls, version.number))
    return found
