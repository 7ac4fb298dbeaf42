"""That an imported entry makes sense where it stands. Anyone can compute a chain of hashes."""

from collections.abc import Iterable

from domain.engine.entries import Entry, Follow
from domain.engine.revisions import Disputed, EntryRewritten, Ruled, RulingWeighed, rewrites
from domain.housekeeping.settings import CampaignFounded


class Sense:
    """Give it a log's entries in order."""

    def __init__(self) -> None:
        self._stored: set[tuple[int, int]] = set()  # Each ruling, with each entry that it rewrote.

    def fault(self, entry: Entry) -> str | None:
        """The name of the first part of the entry that no command could have recorded."""
        first, *rest = entry.events
        if isinstance(first, CampaignFounded) != (entry.number == 1):
            return first.topic()
        if isinstance(first, Disputed | Ruled) and not 1 <= first.entry < entry.number:
            return first.topic()
        if not _all_earlier(entry.header["follows"], entry.number):
            return "follows"
        for event in rest:
            if isinstance(event, CampaignFounded | Disputed | Ruled):
                return event.topic()
        if isinstance(first, Ruled):
            return self._fault_of_ruling(entry, first)
        strays = (e for e in entry.events if isinstance(e, EntryRewritten | RulingWeighed))
        return next((event.topic() for event in strays), None)

    def _fault_of_ruling(self, entry: Entry, ruled: Ruled) -> str | None:
        sources = {revision.entry: revision.source for revision in ruled.revisions}
        unaccounted = len(entry.events) - 1
        for rewrite, events in rewrites(entry):
            if (
                sources.get(rewrite.entry) != entry.number
                or not 1 <= len(events) == rewrite.events
                or any(event.permanent or isinstance(event, EntryRewritten) for event in events)
                or not _all_earlier(rewrite.follows, entry.number)
            ):
                return rewrite.topic()
            self._stored.add((entry.number, rewrite.entry))
            unaccounted -= 1 + len(events)
        for weighed in entry.events:
            if isinstance(weighed, RulingWeighed):
                unaccounted -= 1
                if not all(0 < f.entry < entry.number for f in weighed.falls + weighed.affected):
                    return weighed.topic()
        if unaccounted:
            return "events"
        for revision in ruled.revisions:
            if (
                not 1 < revision.entry < entry.number
                or not all(0 <= by <= entry.number for by in (revision.by, revision.throw))
                or (revision.source and (revision.source, revision.entry) not in self._stored)
            ):
                return "revisions"
        return None


def _all_earlier(follows: Iterable[Follow], number: int) -> bool:
    return all(1 <= follow["entry"] < number for follow in follows)
