"""The record of disputes, rulings and corrections, and each entry as the rulings have left it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import pairwise, takewhile
from operator import itemgetter
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeVar

from pydantic import Field

from domain.engine.entries import Entry, Follow, Header, How, StoredEvents
from domain.engine.erasures import WordsErased
from domain.engine.events import Event, Worded, Words
from domain.engine.secrets import is_secret_roll
from domain.model.kept_tracks import EffectsKept, TrackKept, blows_of
from domain.model.state import State
from domain.model.values import Value

Status = Literal["standing", "struck", "amended", "replayed"]
Ruling = Literal["uphold", "undo", "amend", "replay"]
E = TypeVar("E", bound=Event)
Evolve = Callable[[tuple[Event, ...], State, int], None]  # Applies the events of one entry.


class Revision(Value):
    """How a ruling leaves one entry. The numbers are those of rulings; 0 is the entry itself."""

    entry: int
    status: Status = "standing"
    by: int = 0  # Whose decision this is. Undoing a ruling brings back the one before.
    source: int = 0  # Where its events are stored.
    throw: int = 0  # Whose dice it has: the latest replay's.
    incidental: bool = False  # Only worked out again because something before it changed.
    # It counts even if the entry is struck.
    kept: EffectsKept | None = Field(default=None, exclude_if=lambda kept: kept is None)


class Disputed(Event):
    leads: ClassVar[str | None] = "dispute"
    words: ClassVar[Words] = ("reason",)
    permanent: ClassVar[bool] = True
    entry: int
    reason: str

    def answers(self) -> int | None:
        return self.entry


class Ruled(Event):
    leads: ClassVar[str | None] = "ruling"
    told: ClassVar[bool] = False
    words: ClassVar[Words] = ("reason",)
    entry: int
    ruling: Ruling
    reason: str | None = None
    revisions: tuple[Revision, ...] = ()

    def answers(self) -> int | None:
        return self.entry


class Finding(Value):
    """A `Reason`, with the entry that it is about."""

    entry: int
    code: str
    subject: str | None = None
    was: int | None = None
    now: int | None = None


class SheetChange(Value):
    target: str
    field: str
    before: Any
    after: Any


class RulingWeighed(Event):
    """What the ruling meant for later play, as the GM was told."""

    falls: tuple[Finding, ...] = ()
    affected: tuple[Finding, ...] = ()
    changes: tuple[SheetChange, ...] = ()
    # Of a ruling that keeps the tracks at each entry's place: what that came to in the end.
    kept: tuple[TrackKept, ...] | None = Field(default=None, exclude_if=lambda kept: kept is None)


class EntryRewritten(Event):
    """The next `events` events of this ruling take the place of those of `entry`."""

    entry: int
    events: int
    follows: tuple[Follow, ...]


class WordsCorrected(Event):
    leads: ClassVar[str | None] = "correction"
    told: ClassVar[bool] = False
    entry: int
    field: Worded
    text: str
    part: int = 0  # The place in its entry of the event that has the words, if that `is_a_part`.

    def answers(self) -> int | None:
        return self.entry

    def typed(self) -> Iterable[str | None]:
        return (self.text,)


class _Minima:
    """A list that only grows, and gives the least of any run of it in two looks."""

    def __init__(self) -> None:
        # Row k has the least of the 2**k values from each place on.
        self._rows: list[list[int]] = [[]]

    def append(self, value: int) -> None:
        self._rows[0].append(value)
        if len(self._rows[0]) == 2 ** len(self._rows):
            self._rows.append([])
        for k, (halves, row) in enumerate(pairwise(self._rows)):
            row.append(min(halves[-1], halves[-1 - 2**k]))

    def least(self, start: int, stop: int) -> int:
        k = (stop - start).bit_length() - 1
        return min(self._rows[k][start], self._rows[k][stop - (1 << k)])


class Docket:
    """An index of entries about entries. It only grows, so any past view can be read from it."""

    def __init__(self) -> None:
        self.rulings: dict[int, Ruled] = {}
        self.disputes: dict[int, Disputed] = {}
        self.corrections: dict[int, dict[int, WordsCorrected]] = {}  # By subject, then by entry.
        self.subjects: dict[int, int] = {}  # The entry that each of those three kinds is about.
        self.revisions: dict[int, list[tuple[int, Revision]]] = {}
        # An erasure reaches the past too, so these are read whatever the moment.
        self.erasures: dict[int, WordsErased] = {}
        self.last_erasure = 0
        self._erased: dict[int, tuple[int, ...]] = {}  # By entry: the erasures that took words.
        self._about: dict[int, list[int]] = {}
        self._revising: list[int] = []  # The rulings that changed anything...
        self._reaches = _Minima()  # ...and the earliest entry that each changed.

    def file(self, number: int, event: Event) -> None:
        if isinstance(event, Disputed | Ruled | WordsCorrected):
            self.subjects[number] = event.entry
        if isinstance(event, Disputed) and number not in self.disputes:
            self.disputes[number] = event
            self._about.setdefault(event.entry, []).append(number)
        elif isinstance(event, WordsCorrected):  # Into a copy: a reader may be going through it.
            self.corrections[event.entry] = self.corrections.get(event.entry, {}) | {number: event}
        elif isinstance(event, WordsErased) and number not in self.erasures:
            self._erased |= {n: (*self.lost_words(n), number) for n in event.erased}
            self.erasures, self.last_erasure = self.erasures | {number: event}, number
        elif isinstance(event, Ruled) and number not in self.rulings:
            self.rulings[number] = event
            for revision in event.revisions:
                self.revisions.setdefault(revision.entry, []).append((number, revision))
            for entry in {event.entry, *(revision.entry for revision in event.revisions)}:
                self._about.setdefault(entry, []).append(number)
            if event.revisions:
                self._reaches.append(min(r.entry for r in event.revisions))
                self._revising.append(number)  # Last, so that a reader never finds half of it.

    def revision(self, entry: int, at: int) -> Revision | None:
        """How the rulings up to `at` had left `entry`; None if they had not touched it."""
        revisions = self.revisions.get(entry)
        if revisions and (count := bisect_right(revisions, at, key=itemgetter(0))):
            return revisions[count - 1][1]
        return None

    def status(self, entry: int, at: int) -> Status:
        revision = self.revision(entry, at)
        return revision.status if revision else "standing"

    def source(self, entry: int, at: int) -> int | None:
        """The ruling that holds the events of `entry`: 0 for its own, and None if it is struck."""
        revision = self.revision(entry, at)
        return 0 if not revision else None if revision.status == "struck" else revision.source

    def about(self, entry: int, at: int) -> list[int]:
        """The disputes and rulings up to `at` that name `entry` or changed it."""
        return [number for number in self._about.get(entry, ()) if number <= at]

    def subject(self, number: int) -> int:
        """The entry that a ruling is about. Undoing a ruling is about what that one was about."""
        while ruled := self.rulings.get(number):
            number = ruled.entry
        return number

    def mendings(self, entry: int, at: int) -> dict[int, WordsCorrected]:
        """The corrections of `entry` that stood at `at`, oldest first."""
        made = self.corrections.get(entry, {}).items()
        return {n: each for n, each in made if n <= at and self.status(n, at) != "struck"}

    def words(self, entry: int, at: int, part: int = 0) -> dict[Worded, str]:
        """What they had made of its texts, or of those of one of its parts."""
        made = self.mendings(entry, at).values()
        return {each.field: each.text for each in made if each.part == part}

    def lost_words(self, entry: int) -> tuple[int, ...]:
        """The erasures that have taken words or a secret from the entry, or from its versions."""
        return self._erased.get(entry, ())

    def forgettings(self, member: str | None) -> list[int]:
        """The erasures that have taken the member's name."""
        return [n for n, erased in self.erasures.items() if member and erased.member == member]

    def reach(self, after: int, at: int) -> int:
        """The earliest entry that a ruling later than `after`, up to `at`, changed."""
        first, last = bisect_right(self._revising, after), bisect_right(self._revising, at)
        return self._reaches.least(first, last) if first < last else at + 1

    def last_reaching(self, entry: int, at: int) -> int:
        """The latest ruling after `entry`, up to `at`, that changed it or an earlier one; or 0."""
        first, last = bisect_right(self._revising, entry), bisect_right(self._revising, at)
        reaching = bisect_right(
            range(first, last), entry, key=lambda n: self._reaches.least(n, last)
        )
        return self._revising[first + reaching - 1] if reaching else 0

    def settlement(self, dispute: int, at: int) -> int | None:
        """The standing ruling that closed a dispute: on it, on its entry, or felling that."""
        entry = self.disputes[dispute].entry
        for number in merge(self._since(entry, dispute, at), self._since(dispute, dispute, at)):
            ruled = self.rulings.get(number)
            if ruled is None or self.status(number, at) == "struck":
                continue
            if ruled.entry in (entry, dispute) or self.status(entry, number) == "struck":
                return number
        return None

    def _since(self, entry: int, after: int, at: int) -> Iterator[int]:
        about = self._about.get(entry, [])
        return map(about.__getitem__, range(bisect_right(about, after), bisect_right(about, at)))


class Past(Protocol):
    """A campaign's log up to `head`, as the table saw it then."""

    @property
    def head(self) -> int: ...
    @property
    def state(self) -> State: ...
    @property
    def docket(self) -> Docket: ...
    def entry(self, number: int) -> Entry: ...
    def entries(self, first: int, last: int) -> Iterator[Entry]: ...
    def state_before(self, number: int) -> State:
        """The fold of the entries before `number` that stand at `head`."""

    def as_written(self, numbers: Sequence[int]) -> Iterator[tuple[Header, StoredEvents]]:
        """The entries of these rising numbers, with their events as the bytes that are stored."""

    def containing(self, fragment: bytes, first: int) -> list[int]:
        """The entries from `first` on that have these bytes in a stored row, in order."""

    def play(self) -> str:
        """The hash of play, up to `head`."""

    def is_taken(self, id: str) -> bool:
        """Whether the id was ever used, by a struck entry too."""

    def landmarks(self, kind: type[E]) -> list[tuple[int, E]]:
        """Every event of a kind that the store indexes, struck or not, with its entry's number."""


class Version(NamedTuple):
    """An entry's content under one revision."""

    number: int
    revision: Revision | None
    events: tuple[Event, ...]
    follows: tuple[Follow, ...] | list[Follow]

    @property
    def status(self) -> Status:
        return self.revision.status if self.revision else "standing"

    @property
    def stands(self) -> bool:
        return self.revision is None or self.revision.status != "struck"

    @property
    def throw(self) -> int:
        return self.revision.throw if self.revision else 0

    def mark(self, how: How) -> str:
        mark = self.events[0].mark(how)
        return f"{self.throw}/{mark}" if how == "roll" else mark

    @property
    def kept(self) -> EffectsKept | None:
        return self.revision.kept if self.revision else None

    def revised(self, **changes: object) -> "Version":
        """The same events, under a revision with these changes."""
        return self._replace(revision=revision_of(self).model_copy(update=changes))

    def keeping(self, kept: EffectsKept | None) -> "Version":
        return self if kept == self.kept else self.revised(kept=kept)

    def fold(self, state: State, evolve: Evolve | None = None) -> None:
        """Apply the entry to `state` as the rulings have left it. Every fold goes through here.

        A reader whose state holds only some of the sheets gives an `evolve` of its own.
        """
        kept = self.kept
        blows_before = blows_of(state, kept.unhurt) if kept else {}
        if self.stands:
            (evolve or fold)(self.events, state, self.number)
        if kept:
            kept.apply(state, blows_before)


def revision_of(version: Version) -> Revision:
    return version.revision or Revision(entry=version.number)


def fold(events: tuple[Event, ...], state: State, entry: int) -> None:
    if is_secret_roll(events):
        return
    # A ruling's replacement events count at the place of the entry that they replace.
    for event in own(events) if type(events[0]) is Ruled else events:
        event.evolve(state, entry)


def own(events: Sequence[Event]) -> Sequence[Event]:
    """An entry's events, without those that it holds for other entries. These come last."""
    if type(events[0]) is not Ruled:
        return events
    return tuple(takewhile(lambda event: type(event) is not EntryRewritten, events))


def rewrites(ruling: Sequence[Event]) -> Iterator[tuple[EntryRewritten, tuple[Event, ...]]]:
    for place, event in enumerate(ruling, start=1):
        if isinstance(event, EntryRewritten):
            yield event, tuple(ruling[place : place + event.events])


def revised(fetch: Callable[[int], Entry], entry: Entry, revision: Revision | None) -> Version:
    """An entry under a revision. `fetch` gets the ruling that holds its replacement events."""
    if revision is None or not revision.source:
        return Version(entry.number, revision, entry.events, entry.header["follows"])
    replacements = {
        r.entry: (events, r.follows) for r, events in rewrites(fetch(revision.source).events)
    }
    return Version(entry.number, revision, *replacements[entry.number])


def current(past: Past, entry: Entry) -> Version:
    return revised(past.entry, entry, past.docket.revision(entry.number, past.head))


def title_of(past: Past, opening: int, written: str) -> str:
    """What the mission or engagement that began in that entry is called now."""
    return past.docket.words(opening, past.head).get("title", written)
