"""The index of a campaign's log, whose parts are filled together in one pass.

A part keeps all that it knows in series on the shelf, so it can go on from any entry, and can be
read as of any. It takes from an entry what its events say of themselves.
"""

from collections.abc import Iterator
from itertools import chain
from unicodedata import unidata_version

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.engine.erasures import WordsErased
from domain.model.state import State
from projections.base.paging import batches
from projections.base.reading import Reading
from projections.indexes.dice_tally import Tally
from projections.indexes.labels import Label, Labels
from projections.indexes.members import Signatures
from projections.indexes.mentions import Mentions
from projections.indexes.open_disputes import Unsettled
from projections.indexes.openings import Openings
from projections.indexes.postings import Postings
from projections.indexes.roll_book import RollBook
from projections.indexes.running_totals import RunningTotals
from projections.indexes.scopes import own_scope
from projections.indexes.threads import Threads
from projections.indexes.times import Times
from projections.indexes.track_changes import TrackChanges
from projections.indexes.words import Words

VERSION = 4  # Raise it when the same log would fill the series otherwise.


class LogIndex:
    version = f"{VERSION}/{unidata_version}"  # How words are folded depends on Unicode's.

    def __init__(self, shelf: Shelf, start: Reading) -> None:
        """The shelf holds the index up to `start.head`, which may be 0."""
        docket = start.docket
        self._postings = Postings(shelf, docket)
        self.openings = Openings(shelf)
        self.labels = Labels(shelf)
        self.threads = Threads(shelf, docket, self.labels, self.openings)
        self.totals = RunningTotals(shelf, docket, self.threads, self.openings)
        self.tracks = TrackChanges(shelf, start)
        self.times = Times(shelf)
        self.members = Signatures(shelf)
        self.rolls = RollBook(shelf)
        self.disputes = Unsettled(shelf, docket)
        self.dice = Tally(shelf)
        self.words = Words(shelf, self.openings)
        self.mentions = Mentions(shelf, self.words)

    def add(self, entry: Entry, state: State) -> None:
        """Take in the next entry. In the state after it, only the sheets' tracks are sure."""
        scope = own_scope(entry.events)
        self.openings.add(entry)
        self.labels.add(entry, scope, self._postings.add(entry))
        self.threads.add(entry, scope)
        self.totals.add(entry, state)
        self.tracks.add(entry, state)
        for part in (self.times, self.members, self.rolls, self.disputes, self.dice, self.words):
            part.add(entry)
        self.mentions.add(entry)

    def erase(self, erasure: WordsErased, r: Reading) -> None:
        """Write again each row that had words or a name which the erasure has taken."""
        self.members.forget(erasure.member)
        stale = set(erasure.erased)
        for entry in chain.from_iterable(map(r.pick, batches(erasure.erased))):
            self.openings.retitle(entry)
            stale.update(self.words.retitle(entry, r.head))
        for entry in chain.from_iterable(map(r.pick, batches(sorted(stale)))):
            self.words.refile(entry)


def index_of(r: Reading) -> LogIndex:
    index: LogIndex = r.index(LogIndex)
    return index


def bearing(
    r: Reading, *labels: Label, after: int = 0, last: int | None = None, falling: bool = False
) -> Iterator[int]:
    """The entries above `after` and up to `last` that bore all of the labels by `r.head`."""
    last = r.head if last is None else last
    return index_of(r).labels.bearing(labels, r.head, after, last, falling)


def open_disputes(r: Reading) -> tuple[int, ...]:
    """The entries of the disputes that wait for a ruling, oldest first."""
    return index_of(r).disputes.at(r.head)
