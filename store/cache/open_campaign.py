"""One campaign held open in this process, and kept up with what any process writes to it."""

from threading import Lock
from time import monotonic
from uuid import UUID

from domain.base.refusals import Damaged
from domain.campaign import state_after
from domain.engine.entries import Entry
from domain.model.state import State
from store.cache.history import Checkpoint, EntryAndState, History, things_in
from store.cache.view import View
from store.repository import CampaignRepository
from store.streams.ids import keys_stream, members_stream
from store.streams.member_records import MemberList
from store.streams.rewrites import Generation
from store.streams.snapshots import changes_the_past


class OpenCampaign:
    """Making one reads nothing, so a campaign that is slow to open holds up no other.

    It serves one generation. After an erasure or a deletion the campaign is opened anew.
    """

    def __init__(self, repository: CampaignRepository, stream: UUID, generation: int) -> None:
        self._repository, self._events = repository, repository.event_store
        self.stream, self.members_stream = stream, members_stream(stream)
        self.generation = Generation(self._events.database, stream, generation)
        self.used = monotonic()
        self._advancing = Lock()
        self._open: tuple[History, View] | None = None
        self._expected: EntryAndState | None = None
        self._secret = (0, b"")
        self._members = MemberList()

    @property
    def head(self) -> int:
        return self._open[1].head if self._open else 0

    def view(self, head: int) -> View:
        """The present, having caught up to entry `head` if it was not there yet."""
        if self._open and (present := self._open[1]).head >= head:
            return present
        with self._advancing:
            history, present = self._open or self._open_at(head)
            for entry in history.log.entries(present.head + 1, head):
                present = self._advance(history, present, entry)
            return present

    def expect(self, entry: Entry, state: State) -> None:
        """Say what is being written, since a reader may find it before its writer is back."""
        self._expected = EntryAndState(entry, state)

    def publish(self, entry: Entry, refolded: dict[int, State]) -> View:
        """Take in the entry that this process has just written."""
        with self._advancing:
            assert self._open
            history, present = self._open
            for number in sorted(refolded)[-3:-1]:  # The last is the ruling's own.
                history.checkpoints.append(Checkpoint(number, entry.number, refolded[number]))
            if present.head >= entry.number:
                return present.at(entry.number)
            return self._advance(history, present, entry)

    def keep_snapshot(self, entry: Entry, state: State) -> None:
        assert self._open
        self._open[0].snapshots.keep(entry, state)

    def keep_snapshot_ahead(self, entry: Entry, state: State) -> None:
        """Before a far-reaching ruling is written, so that no worker that finds it has to fold.

        If the ruling then fails, the snapshot names no entry's hash, and is dropped when read.
        """
        assert self._open
        self._open[0].snapshots.drop(entry.number)  # Such a one may be in its place.
        self.keep_snapshot(entry, state)

    def keep_refolds(self, ruling: int, refolded: dict[int, State]) -> None:
        assert self._open
        refolds = self._open[0].refolds
        refolds.drop_those_undercut_by(ruling)
        refolds.keep(ruling, {n: state for n, state in refolded.items() if n < ruling})

    def _open_at(self, head: int) -> tuple[History, View]:
        campaign = self._repository.at(self.stream, head)
        history = History(self._repository, self.stream, head, campaign.docket, self.generation)
        history.remember(history.entry(head), campaign.state)
        self._open = history, View(history, head)
        return self._open

    def _advance(self, history: History, present: View, entry: Entry) -> View:
        history.docket.file(entry.number, entry.events[0])
        history.remember(entry, self._state_after(history, present, entry))
        history.event_index.add(entry)
        self._open = history, View(history, entry.number)
        return self._open[1]

    def _state_after(self, history: History, present: View, entry: Entry) -> State:
        expected = self._expected
        if expected and expected.entry.header["hash"] == entry.header["hash"]:
            return expected.state
        if changes_the_past(entry):
            return View(history, entry.number).state
        return state_after(present.state, entry)

    def secret(self, number: int) -> bytes:
        """The dice key of that number, which is empty if it was erased."""
        held, secret = self._secret
        if held != number:
            rows = self._events.select(keys_stream(self.stream), gt=number - 1, lte=number)
            if not rows:
                raise Damaged(
                    "damaged-log",
                    "This campaign's dice key is missing. Restore the campaign from a backup, or "
                    "export it and import it into another database.",
                )
            self._secret = number, (secret := rows[0].state)
        return secret

    def members(self, version: int) -> MemberList:
        """The members, as of that version of their stream or a later one."""
        members = self._members
        if members.version < version:
            records = self._events.get(self.members_stream, gt=members.version)
            self._members = members = members.after(records)
        return members

    def lighten_if_unused_since(self, moment: float) -> None:
        if self._open:
            self._open[0].index.drop_if_unused_since(moment)
            self._open[0].workings.drop_if_unused_since(moment)

    @property
    def weight(self) -> int:
        """About the bytes that it holds."""
        weight = 20_000 + 1000 * len(self._members.members)
        if self._open:
            history, present = self._open
            weight += history.weight + 1500 * things_in(present.state)
        return weight
