"""Which throw counts, for each roll or attack that may have been rerolled."""

from collections.abc import Iterable
from typing import NamedTuple

from domain.engine.revisions import Version
from domain.engine.throws import Throw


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
        if not (first := lead.rethrows()):
            if lead.throw():
                found[version.number] = Tried(version, version)
        elif so_far := found.get(first):
            counts = so_far.counts if lead.is_outdone() else version
            found[first] = Tried(so_far.first, counts, (*so_far.rerolls, version.number))
    return found
