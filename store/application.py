"""All the campaigns of one database, and the one path by which anything is written to them."""

import logging
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from time import monotonic
from typing import Any, Self
from uuid import UUID, uuid4

from domain.base.inputs import Command
from domain.base.refusals import Conflict, Missing, Refusal, Stale, Unavailable, Unidentified
from domain.engine.context import Order
from domain.engine.decide import Sealed, seal
from domain.housekeeping import dice_keys, settings
from domain.model.access import ADMIN, Actor
from store.cache.campaign_cache import Shelf
from store.cache.checkpoints import Moment, Timeline
from store.cache.open_campaign import Volume
from store.cache.view import View, following, retrace
from store.db.event_store import Archive, Taken
from store.db.retries import Stalls, busy, tries, turn
from store.db.types import Record
from store.members import Members
from store.streams.entries import read_back, records
from store.streams.idempotency import Answer, Receipt, Slip
from store.streams.ids import (
    CAMPAIGNS,
    DICE_KEY,
    INDEXED,
    SPAN,
    keys_stream,
    log_stream,
    members_stream,
    no_campaign,
)
from store.streams.member_records import campaign_of
from store.streams.snapshots import is_due, is_turning_point

__all__ = ["Diary", "Receipt", "campaign_of"]

logger = logging.getLogger("wardiary.diary")


class Diary:
    """Every method blocks, and is safe among threads and among processes."""

    campaign_of = staticmethod(campaign_of)

    def __init__(
        self,
        url: str,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        new_secret: Callable[[], bytes] = lambda: secrets.token_bytes(32),
    ) -> None:
        self._clock, self._new_secret = clock, new_secret
        self.archive = Archive(url, INDEXED)
        self._shelf = Shelf(self.archive)
        self.members = Members(self.archive, self._shelf)
        self.stalls = Stalls()
        self.on_append: list[Callable[[str, int, str], None]] = []  # Campaign, entry and kind.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.archive.close()

    def ping(self) -> None:
        self.archive.ping()

    @property
    def held_open(self) -> int:
        """How many campaigns are in memory."""
        return len(self._shelf)

    def campaigns(self) -> list[str]:
        """Their ids, oldest first."""
        return [id.decode() for _, _, id in self.archive.read(CAMPAIGNS)]

    def heads(self, ids: Iterable[str]) -> dict[str, tuple[int, int]]:
        """Each campaign's latest entry and the version of its members, in one round trip."""
        logs = {id: log_stream(id) for id in ids}
        streams = [stream for log in logs.values() for stream in (log, members_stream(log))]
        tips = iter(self.archive.tips(*streams))
        return {id: (max(next(tips), 0) // SPAN, next(tips)) for id in logs}

    def open(self, id: str) -> View:
        volume, head, _ = self._shelf.look_up(log_stream(id))
        return volume.view(head)

    def admit(self, token: str, id: str) -> tuple[Actor, View]:
        """The member who holds a token, and the present state of their campaign."""
        try:
            volume, head, version = self._shelf.look_up(log_stream(campaign_of(token) or ""))
            member = volume.muster(version).holder(token)
        except Missing:
            member = None
        if member is None:
            raise Unidentified(
                "unidentified", "This token is unknown or revoked. Ask the GM for a new link."
            )
        if log_stream(id) != volume.stream:
            raise no_campaign()
        return member.actor, volume.view(head)

    def found(self, actor: Actor, command: Command, receipt: Receipt | None = None) -> View:
        stream = uuid4()
        nothing_yet = View(Timeline(self.archive, stream, 0), 0)
        sealed = self.decide(nothing_yet, actor, settings.found, command, (str(stream),))
        return self.begin(stream, lambda: (), sealed, Slip(CAMPAIGNS, actor, receipt))

    def begin(
        self, stream: UUID, earlier: Callable[[], Iterable[Record]], last: Sealed, slip: Slip
    ) -> View:
        """Add a campaign in one transaction: any earlier entries, the last, and its listing."""
        answer = Answer(str(stream), last.header["number"])
        for _ in tries():
            tip, listed = self.archive.tips(stream, CAMPAIGNS)
            if first := self.answered(slip):
                return first
            if tip >= 0:
                raise campaign_exists(stream)
            listing = (CAMPAIGNS, listed + 1, "Campaign.v1", answer.campaign.encode())
            ending = [*_records(stream, last), *slip.records(answer), listing]
            with suppress(Taken):
                self.archive.append_all(chain(earlier(), ending))
                self._announce(answer, last.header["kind"])
                return View(Timeline(self.archive, stream, answer.entry), answer.entry)
        raise busy()

    def submit(
        self,
        view: View,
        actor: Actor,
        order: Order[Any],
        command: Command,
        subject: Sequence[str | int] = (),
        *,
        receipt: Receipt | None = None,
        if_match: str | None = None,
    ) -> View:
        """Decide a command on the newest head and record it. The answer's head is its entry.

        A receipt is looked for only when the command fails, which saves the usual one a query:
        a repeat is either refused, or finds its receipt's place taken.
        """
        volume = self._shelf.volume(UUID(view.id))
        slip, seen = Slip(volume.stream, actor, receipt), view.head
        asked = monotonic()
        with turn(volume.pen), self.stalls.after_waiting(asked):
            for tried in tries():
                head = self.archive.tips(volume.stream)[0] // SPAN if tried else view.head
                view = volume.view(head)
                try:
                    _require_match(view, if_match)
                    if not (secret := volume.secret(view.header["key"])):
                        self._abandon_key(volume, view)
                        continue
                    sealed = self.decide(view, actor, order, command, subject, secret, seen)
                    recorded = self._record(volume, view, sealed, slip)
                    break
                except Unavailable:
                    raise
                except (Refusal, Taken) as failure:
                    if first := self.answered(slip):
                        return first
                    if isinstance(failure, Refusal):
                        raise
            else:
                raise busy()
        self._announce(Answer(recorded.id, recorded.head), sealed.header["kind"])
        if is_due(entry := recorded.entry(recorded.head)):
            volume.keep_snapshot(Moment(entry, recorded.state))
        return recorded

    def renew_key(self, id: str) -> bool:
        """Start a new dice key if the open one is erased. Of rivals, one does and says so."""
        stream = log_stream(id)
        for _ in tries():
            if not self._key_is_erased(stream):
                return False
            volume, head, _ = self._shelf.look_up(stream)
            with turn(volume.pen), suppress(Taken):
                view = volume.view(head)
                if self._key_is_erased(stream):  # This view may hold a rival's new key already.
                    self._abandon_key(volume, view)
                    return True
        raise busy()

    def _key_is_erased(self, stream: UUID) -> bool:
        latest = self.archive.read(keys_stream(stream), limit=1, desc=True)
        return any(not secret for _, _, secret in latest)

    def _abandon_key(self, volume: Volume, view: View) -> None:
        sealed = self.decide(view, ADMIN, dice_keys.abandon_key, Command())
        recorded = self._record(volume, view, sealed, Slip(volume.stream, ADMIN, None))
        self._announce(Answer(recorded.id, recorded.head), sealed.header["kind"])

    def decide(
        self,
        view: View,
        actor: Actor,
        order: Order[Any],
        command: Command,
        subject: Sequence[str | int] = (),
        secret: bytes = b"",
        seen: int | None = None,
    ) -> Sealed:
        """The entry that would follow `view`, by this diary's clock. Nothing is written."""
        return seal(
            order,
            command,
            tuple(subject),
            past=view,
            last=view.header if view.head else None,
            actor=actor,
            secret=secret,
            time=self._clock(),
            new_secret=self._new_secret,
            seen=seen,
        )

    def answered(self, slip: Slip) -> View | None:
        """The view that a request was answered with, if it has been carried out before."""
        answer = slip.answer(self.archive)
        return answer and self.open(answer.campaign).at(answer.entry)

    def rebuild(self, id: str, progress: Callable[[int, int], None] | None = None) -> int:
        """Make all that is derived again from the events, and count the entries.

        `progress` is told how many entries are done, and of how many.
        """
        volume, head, _ = self._shelf.look_up(log_stream(id))
        timeline = Timeline(self.archive, volume.stream, head)
        timeline.snapshots.drop_all()
        for entry, _ in retrace(timeline, head):
            if progress and (entry.number % 1000 == 0 or entry.number == head):
                progress(entry.number, head)
        self._shelf.forget(volume.stream)
        return head

    def _record(self, volume: Volume, view: View, sealed: Sealed, slip: Slip) -> View:
        # Read back and folded first, so that what a replay could not take is never stored.
        entry = read_back(sealed.header, sealed.events)
        if sealed.refolded:
            volume.expect(Moment(entry, sealed.refolded[entry.number]))
        elif not is_turning_point(entry):
            volume.expect(Moment(entry, following(view.state, entry)))
        receipt = slip.records(Answer(view.id, entry.number))
        self.archive.append(_records(volume.stream, sealed) + receipt)
        return volume.publish(entry, sealed.refolded)

    def _announce(self, written: Answer, kind: str) -> None:
        for listener in self.on_append:
            try:
                listener(*written, kind)
            except Exception:
                logger.exception("A listener failed. The entry is recorded all the same.")


def _records(stream: UUID, sealed: Sealed) -> list[Record]:
    written = records(stream, sealed.header, sealed.events)
    if sealed.secret is not None:
        written.append((keys_stream(stream), sealed.header["key"], DICE_KEY, sealed.secret))
    return written


def _require_match(view: View, if_match: str | None) -> None:
    if if_match is not None and not {view.etag, "*"} & {t.strip() for t in if_match.split(",")}:
        raise Stale(
            "stale",
            "Something has happened since you last looked: the log now ends at #{head}. Read it "
            "again, then decide.",
            head=view.head,
        )


def campaign_exists(stream: UUID) -> Conflict:
    return Conflict(
        "campaign-exists",
        "The campaign {id} is here already, and an import never overwrites one. Import it into "
        "another database.",
        id=str(stream),
    )
