"""The `eventsourcing` application: one database's campaigns, and the path of every command."""

import logging
import secrets
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import reduce
from typing import Any
from uuid import UUID, uuid4

from eventsourcing.application import Application
from eventsourcing.persistence import IntegrityError
from eventsourcing.utils import Environment, EnvType

from domain.base.inputs import Command
from domain.base.refusals import (
    Conflict,
    Damaged,
    Invalid,
    Missing,
    Refusal,
    Stale,
    Unavailable,
    Unidentified,
)
from domain.campaign import state_after
from domain.engine.context import Order, Table
from domain.engine.decide import Sealed, seal, trial
from domain.engine.entries import Entry
from domain.engine.sweeps import Unfinished, Workings
from domain.housekeeping import dice_keys, settings
from domain.housekeeping.sequels import Inheritance, founding_a_sequel
from domain.model.access import ADMIN, Actor
from store.cache.campaign_cache import CampaignCache
from store.cache.history import LONG_FOLD, History
from store.cache.open_campaign import OpenCampaign
from store.cache.view import View, make_snapshots
from store.db.connect import open_database
from store.db.database import Database
from store.db.event_store import Alongside, CheckedEventStore
from store.db.retries import busy, tries
from store.erasing import Eraser
from store.members import Members
from store.readers import Readers
from store.repository import CampaignRepository
from store.streams.entries import EntryLog, group, rows_of
from store.streams.event_index import INDEXED, topics_of
from store.streams.idempotency import Answer, IdempotentRequest, Receipt
from store.streams.ids import (
    CAMPAIGNS,
    head_at,
    import_stream,
    is_unfinished,
    keys_stream,
    log_stream,
    members_stream,
    no_campaign,
    refolds_stream,
    sequels_stream,
)
from store.streams.mapper import DiceKey, Listing, Record, RecordMapper
from store.streams.member_records import campaign_of
from store.streams.secrets import KeptSecrets
from store.streams.snapshots import SnapshotMapper, changes_the_past, is_due
from store.streams.stored_index import drop_index

__all__ = ["Diary", "Receipt", "campaign_of"]

GONE = -2  # In place of the version of the members, for a campaign that is not there.

logger = logging.getLogger("wardiary.diary")


class Diary(Application[UUID]):
    """Every method blocks, and is safe among threads and among processes."""

    name = "wardiary"
    log_section_size = 1000  # The most notifications that a follower can select at once.

    events: CheckedEventStore
    snapshots: CheckedEventStore
    repository: CampaignRepository

    def __init__(
        self,
        url: str,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        new_secret: Callable[[], bytes] = lambda: secrets.token_bytes(32),
    ) -> None:
        self._clock, self._new_secret = clock, new_secret
        self.url = url
        self.database = open_database(url, topics_of(*INDEXED))
        super().__init__()
        self._cache = CampaignCache(self.repository)
        self.members = Members(self.events, self._cache)
        self.readers = Readers(self.events)
        self._eraser = Eraser(self.events, self.snapshots)
        self.on_append: list[Callable[[str, int, str], None]] = []  # Campaign, entry and kind.

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        return self.database.env

    def construct_factory(self, env: Environment) -> Database:
        return self.database

    def construct_mapper(self) -> RecordMapper:
        return RecordMapper(self.construct_transcoder())

    def construct_event_store(self) -> CheckedEventStore:
        return CheckedEventStore(self.mapper, self.recorder, self.database)

    def construct_snapshot_store(self) -> CheckedEventStore:
        recorder = self.database.aggregate_recorder("snapshots")
        return CheckedEventStore(SnapshotMapper(self.mapper.transcoder), recorder, self.database)

    def construct_repository(self) -> CampaignRepository:
        return CampaignRepository(self.events, snapshot_store=self.snapshots)

    def ping(self) -> None:
        self.database.ping()

    @property
    def held_open(self) -> int:
        """How many campaigns are in memory."""
        return len(self._cache)

    def campaigns(self) -> list[str]:
        """Their ids, oldest first."""
        return list(self.listings().values())

    def listings(self) -> dict[int, str]:
        """The same by their places, from 1. A deleted campaign leaves a gap, so cursors hold."""
        return {r.originator_version + 1: r.body.campaign for r in self.events.get(CAMPAIGNS)}

    def heads(self, ids: Iterable[str]) -> dict[str, tuple[int, int]]:
        """Each campaign's latest entry and the version of its members, in one round trip."""
        logs = {id: log_stream(id) for id in ids}
        streams = [(log, members_stream(log), import_stream(log)) for log in logs.values()]
        tips = self.database.tips(*(stream for three in streams for stream in three))
        return {
            id: (0, GONE) if is_unfinished(step) else (head_at(tip), members)
            for id, tip, members, step in zip(logs, tips[::3], tips[1::3], tips[2::3], strict=True)
        }

    def hashes(self) -> dict[str, str | None]:
        """That of each campaign's latest entry, or None if it is damaged. None is opened."""
        found: dict[str, str | None] = dict.fromkeys(self.campaigns())
        for id, (head, _) in self.heads(found).items() if found else ():
            with suppress(Damaged):
                found[id] = EntryLog(self.events, UUID(id)).header(head)["hash"]
        return found

    def open(self, id: str) -> View:
        campaign, head, _ = self._cache.look_up(log_stream(id))
        return campaign.view(head)

    def admit(self, token: str, id: str) -> tuple[Actor, View]:
        """The member who holds a token, and the present state of their campaign."""
        try:
            campaign, head, version = self._cache.look_up(log_stream(campaign_of(token) or ""))
            member = campaign.members(version).holder(token)
        except Missing:
            member = None
        if member is None:
            raise Unidentified(
                "unidentified", "This token is unknown or revoked. Ask the GM for a new link."
            )
        if log_stream(id) != campaign.stream:
            raise no_campaign()
        return member.actor, campaign.view(head)

    def secrets(self, id: str, actor: Actor) -> KeptSecrets:
        """The one way to what a campaign's GM has sealed."""
        actor.require("gm")
        return KeptSecrets(self.events, log_stream(id))

    def found(
        self,
        actor: Actor,
        command: Command,
        receipt: Receipt | None = None,
        inherited: Inheritance | None = None,
    ) -> View:
        """With `inherited`, it is a sequel, and has the earlier campaign's members."""
        stream, order = uuid4(), founding_a_sequel(inherited) if inherited else settings.found
        nothing_yet = View(History(self.repository, stream, 0), 0)
        sealed = self.decide(nothing_yet, actor, order, command, (str(stream),))
        request = IdempotentRequest(CAMPAIGNS, actor, receipt)
        if not inherited:
            return self.view_of(self.add_campaign(stream, sealed, request))
        earlier, veterans = inherited.campaign, {hero.id for hero in inherited.veterans}
        members = self.members.going_on(earlier, stream, veterans)
        return self.view_of(self.add_campaign(stream, sealed, request, *members, sequel_of=earlier))

    def add_campaign(
        self,
        stream: UUID,
        last: Sealed,
        request: IdempotentRequest,
        *also: Record,
        sequel_of: str | None = None,
    ) -> Answer:
        """List a campaign, in one transaction with its latest entries and any other records."""
        entries, written = self._read_back(stream, last)
        answer = Answer(str(stream), entries[-1].number)
        records = [*also, *written, *request.records(answer)]
        lists = [CAMPAIGNS, *([sequels_stream(UUID(sequel_of))] if sequel_of else [])]
        for _ in tries():
            [listed] = self.database.tips(CAMPAIGNS)
            if first := request.answer(self.events):
                return first
            try:
                self.save(*records, *(Record(at, listed + 1, Listing(str(stream))) for at in lists))
            except IntegrityError:
                if self.database.tips(CAMPAIGNS) == (listed,):  # No rival took the listing's place.
                    raise
            else:
                self._announce(answer, last.header["kind"])
                return answer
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
        expected: Container[str] | None = None,
        workings: Workings | None = None,
        alongside: Callable[[Entry], Alongside] | None = None,
    ) -> View:
        """Decide a command on the newest head and record it. The answer's head is its last entry.

        What `alongside` makes of the entry is written in the same transaction.
        With `expected`, it goes ahead only while the campaign's `etag` is among them.
        With `workings`, a deep ruling goes one stride, and raises `Unfinished` if it needs more.
        A receipt is looked for only when the command fails, which saves the usual one a query:
        a repeat is either refused, or finds its receipt's place taken.
        """
        stream, seen, generation = UUID(view.id), view.head, view.generation.number
        request = IdempotentRequest(stream, actor, receipt)
        for tried in tries():
            campaign, head = self._cache.get(stream), seen
            if tried or campaign.generation.number != generation:
                campaign, head, _ = self._cache.look_up(stream)
            view = campaign.view(head)
            if workings and view.generation.number != generation:
                workings = view.workings  # The caller's may hold words that are now erased.
            try:
                if expected is not None and view.etag not in expected:
                    raise _stale(view)
                if not (secret := campaign.secret(view.header["key"])):
                    self._abandon_key(campaign, view)
                    continue
                sealed = self.decide(view, actor, order, command, subject, secret, seen, workings)
                return self._commit(campaign, view, sealed, request, alongside)
            except Unavailable:
                raise
            except (Refusal, IntegrityError, Unfinished) as failure:
                if first := request.answer(self.events):
                    return self.view_of(first)
                if not isinstance(failure, IntegrityError):
                    raise
        raise busy()

    def trial(self, view: View, actor: Actor) -> Table:
        """A table for the preview of an erasure, which asks for the members' names too."""
        return replace(trial(view, actor), names_of=lambda id: self.members.names_of(view.id, id))

    def rehearse(
        self,
        view: View,
        actor: Actor,
        order: Order[Any],
        command: Command,
        subject: Sequence[str | int],
    ) -> None:
        """Take a deep ruling a stride further, and write nothing. `submit` tells any refusal."""
        campaign, head, _ = self._cache.look_up(UUID(view.id))
        view = campaign.view(head)
        with suppress(Conflict, Invalid):
            secret = campaign.secret(view.header["key"])
            self.decide(view, actor, order, command, subject, secret, workings=view.workings)

    def renew_key(self, id: str) -> bool:
        """Start a new dice key if the open one is erased. Of rivals, one does and says so."""
        stream = log_stream(id)
        for _ in tries():
            if not self.key_is_erased(stream):
                return False
            campaign, head, _ = self._cache.look_up(stream)
            with suppress(IntegrityError):
                view = campaign.view(head)
                if self.key_is_erased(stream):  # This view may hold a rival's new key already.
                    self._abandon_key(campaign, view)
                    return True
        raise busy()

    def dice_key(self, view: View) -> bytes:
        """The secret key in use. Whoever learns it can foresee the campaign's next rolls."""
        return self._cache.get(UUID(view.id)).secret(view.header["key"])

    def key_is_erased(self, stream: UUID) -> bool:
        latest = self.events.select(keys_stream(stream), limit=1, desc=True)
        return any(not key.state for key in latest)

    def _abandon_key(self, campaign: OpenCampaign, view: View) -> None:
        sealed = self.decide(view, ADMIN, dice_keys.abandon_key, Command())
        self._commit(campaign, view, sealed, IdempotentRequest(campaign.stream, ADMIN, None))

    def decide(
        self,
        view: View,
        actor: Actor,
        order: Order[Any],
        command: Command,
        subject: Sequence[str | int] = (),
        secret: bytes = b"",
        seen: int | None = None,
        workings: Workings | None = None,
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
            new_nonce=lambda: secrets.token_hex(16),
            names_of=lambda member: self.members.names_of(view.id, member),
            kept=lambda number: self.secrets(view.id, actor).of(number),
            seen=seen,
            workings=workings,
        )

    def view_of(self, answer: Answer) -> View:
        return self.open(answer.campaign).at(answer.entry)

    def rebuild(self, id: str) -> int:
        """Make all that is derived again from the events, and count the entries."""
        campaign, head, _ = self._cache.look_up(log_stream(id))
        self.database.drop_snapshots(campaign.stream)
        self.database.drop_snapshots(refolds_stream(campaign.stream))
        drop_index(self.database, str(campaign.stream))
        history = History(self.repository, campaign.stream, head)
        history.workings.drop()
        for _ in make_snapshots(history, head):
            pass
        self._cache.forget(campaign.stream)
        return head

    def _commit(
        self,
        campaign: OpenCampaign,
        view: View,
        sealed: Sealed,
        request: IdempotentRequest,
        alongside: Callable[[Entry], Alongside] | None = None,
    ) -> View:
        # Read back and folded first, so that what a replay could not take is never stored.
        (entry, *further), records = self._read_back(campaign.stream, sealed)
        answer = Answer(view.id, entry.number + len(further))
        records += request.records(answer)
        if sealed.blanking:
            self._eraser.record(campaign.generation, records, entry, sealed.blanking, view.state)
            self._announce(answer, sealed.header["kind"])
            return self.view_of(answer)
        if sealed.refolded:
            campaign.expect(entry, sealed.refolded[entry.number])
        elif not changes_the_past(entry):
            campaign.expect(entry, state := state_after(view.state, entry))
            reduce(state_after, further, state)
        reaches_far = entry.number - min(sealed.refolded, default=entry.number) > LONG_FOLD
        if reaches_far:
            campaign.keep_snapshot_ahead(entry, sealed.refolded[entry.number])
        if alongside:
            others, statements = alongside(entry)
            self.events.rewrite([*records, *others], then=statements)
        else:
            self.save(*records)
        for each in (entry, *further):
            recorded = campaign.publish(each, sealed.refolded)
            self._announce(Answer(view.id, each.number), each.header["kind"])
            if reaches_far:
                campaign.keep_refolds(each.number, sealed.refolded)
            elif is_due(each):
                campaign.keep_snapshot(each, recorded.state)
        return recorded

    def _read_back(self, stream: UUID, sealed: Sealed) -> tuple[list[Entry], list[Any]]:
        """A command's entries as a replay will see them, and all the records to write."""
        every, first = (sealed, *sealed.further), sealed.header["number"]
        rows = (row for each in every for row in rows_of(stream, each.header, each.events))
        records: list[Any] = list(map(self.mapper.to_domain_event, rows))
        entries = list(group(range(first, first + len(every)), records))
        if sealed.secret is not None:
            key = Record(keys_stream(stream), sealed.header["key"], DiceKey(sealed.secret))
            records.append(key)
        if sealed.to_keep:
            records.append(KeptSecrets(self.events, stream).record(first, sealed.to_keep))
        return entries, records

    def _announce(self, written: Answer, kind: str) -> None:
        for listener in self.on_append:
            try:
                listener(*written, kind)
            except Exception:
                logger.exception("A listener failed. The entry is recorded all the same.")


def _stale(view: View) -> Stale:
    return Stale(
        "stale",
        "Something has happened since you last looked: the log now ends at #{head}. Read it "
        "again, then decide.",
        head=view.head,
    )
