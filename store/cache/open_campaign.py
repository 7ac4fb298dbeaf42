"""One campaign held open in this process, and kept up with what any process writes to it."""

from threading import Lock
from time import monotonic
from uuid import UUID

from domain.base.refusals import Damaged
from domain.engine.entries import Entry
from domain.model.state import State
from store.cache.checkpoints import Moment, Timeline, Waymark, things_in
from store.cache.view import View, following
from store.db.event_store import Archive
from store.streams.ids import keys_stream, members_stream
from store.streams.member_records import Muster
from store.streams.snapshots import is_turning_point


class Volume:
    """Making one reads nothing, so a campaign that is slow to open holds up no other."""

    def __init__(self, archive: Archive, stream: UUID) -> None:
        self._archive = archive
        self.stream, self.members_stream = stream, members_stream(stream)
        self.pen = Lock()  # Held to decide and write. No read takes it.
        self.used = monotonic()
        self._advancing = Lock()
        self._open: tuple[Timeline, View] | None = None
        self._expected: Moment | None = None
        self._secret = (0, b"")
        self._muster = Muster()

    @property
    def head(self) -> int:
        return self._open[1].head if self._open else 0

    def view(self, head: int) -> View:
        """The present, having caught up to entry `head` if it was not there yet."""
        if self._open and (present := self._open[1]).head >= head:
            return present
        with self._advancing:
            timeline, present = self._open or self._open_at(head)
            for entry in timeline.log.entries(present.head + 1, head):
                present = self._advance(timeline, present, entry)
            return present

    def expect(self, moment: Moment) -> None:
        """Say what is being written, since a reader may find it before its writer is back."""
        self._expected = moment

    def publish(self, entry: Entry, refolded: dict[int, State]) -> View:
        """Take in the entry that this process has just written."""
        with self._advancing:
            assert self._open
            timeline, present = self._open
            for number, state in refolded.items():
                if number < entry.number:
                    timeline.waymarks.append(Waymark(number, entry.number, state))
            if present.head >= entry.number:
                return present.at(entry.number)
            return self._advance(timeline, present, entry)

    def keep_snapshot(self, moment: Moment) -> None:
        assert self._open
        self._open[0].snapshots.keep(*moment)

    def _open_at(self, head: int) -> tuple[Timeline, View]:
        timeline = Timeline(self._archive, self.stream, head)
        timeline.remember(Moment(timeline.entry(head), View(timeline, head).state))
        self._open = timeline, View(timeline, head)
        return self._open

    def _advance(self, timeline: Timeline, present: View, entry: Entry) -> View:
        timeline.docket.file(entry.number, entry.events[0])
        timeline.remember(Moment(entry, self._state_after(timeline, present, entry)))
        timeline.landmarks.file(entry)
        self._open = timeline, View(timeline, entry.number)
        return self._open[1]

    def _state_after(self, timeline: Timeline, present: View, entry: Entry) -> State:
        expected = self._expected
        if expected and expected.entry.header["hash"] == entry.header["hash"]:
            return expected.state
        if is_turning_point(entry):
            return View(timeline, entry.number).state
        return following(present.state, entry)

    def secret(self, number: int) -> bytes:
        """The dice key of that number, which is empty if it was erased."""
        if self._secret[0] != number:
            rows = self._archive.read(keys_stream(self.stream), gt=number - 1, lte=number)
            if not rows:
                raise Damaged(
                    "damaged-log",
                    "This campaign's dice key is missing. Restore the campaign from a backup, or "
                    "export it and import it into another database.",
                )
            self._secret = number, rows[0][2]
        return self._secret[1]

    def muster(self, version: int) -> Muster:
        """The members, as of that version of their stream or a later one."""
        muster = self._muster
        if muster.version < version:
            rows = self._archive.read(self.members_stream, gt=muster.version)
            self._muster = muster = muster.after(rows)
        return muster

    def drop_indexes_unused_since(self, moment: float) -> None:
        if self._open:
            self._open[0].indexes.drop_unused_since(moment)

    @property
    def weight(self) -> int:
        """About the bytes that it holds."""
        weight = 20_000 + 1000 * len(self._muster.members)
        if self._open:
            timeline, present = self._open
            weight += timeline.weight + 1500 * things_in(present.state)
        return weight
