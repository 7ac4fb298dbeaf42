"""Adding, changing and revoking a campaign's members. None of it is in the log."""

import secrets
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from uuid import UUID

from domain.base.refusals import Conflict, Invalid, Missing
from domain.base.text import unknown
from domain.model.access import ADMIN, Actor, Role
from domain.model.limits import require_room_for_member
from domain.roster.arms import require_ally
from store.cache.campaign_cache import CampaignCache
from store.db.event_store import CheckedEventStore
from store.streams.idempotency import IdempotentRequest, Receipt
from store.streams.ids import log_stream, members_stream
from store.streams.mapper import MemberRecord, Record
from store.streams.member_records import Member, MemberList, new_token, no_token, token_hash
from store.streams.member_writes import Change, write_member

__all__ = ["Member", "Members"]


class Members:
    """Who may call these is for the caller to check. `by` only says whose receipt it is."""

    def __init__(self, events: CheckedEventStore, cache: CampaignCache) -> None:
        self._events, self._cache = events, cache

    def add(
        self,
        id: str,
        name: str,
        role: Role,
        characters: Sequence[str] = (),
        receipt: Receipt | None = None,
        *,
        by: Actor = ADMIN,
    ) -> tuple[Member, str]:
        def added(current: MemberList) -> Member:
            require_room_for_member(len(current.members))
            return Member(secrets.token_hex(6), name, _role(role), self._heroes(id, characters))

        return self._issue(id, added, receipt, by)

    def renew(
        self, id: str, member: str, receipt: Receipt | None = None, *, by: Actor = ADMIN
    ) -> tuple[Member, str]:
        """Give a member a new token. The old one stops working."""
        return self._issue(id, lambda current: _named(current, member), receipt, by)

    def change(
        self,
        id: str,
        member: str,
        *,
        name: str | None = None,
        role: Role | None = None,
        characters: Sequence[str] | None = None,
    ) -> Member:
        def changed(current: MemberList) -> tuple[Member, str]:
            old = _named(current, member)
            heroes = old.characters if characters is None else self._heroes(id, characters)
            new = Member(member, name or old.name, _role(role or old.role), heroes)
            return new, current.hashes[member]

        return self._write(id, changed)

    def giving(self, id: str, member: str, heroes: Sequence[str]) -> Sequence[Record]:
        """The record that gives a member these heroes too, unless they have been removed."""
        current = self._current(id)
        if member not in current.members:
            return []
        _, name, role, held = current.members[member]
        kept = MemberRecord(member, name, role, [*held, *heroes], current.hashes[member])
        return [Record(members_stream(log_stream(id)), current.version + 1, kept)]

    def going_on(self, id: str, sequel: UUID, veterans: Container[str]) -> Sequence[Record]:
        """The records that make them members of a sequel, in which they have no link yet."""
        stream, kept = members_stream(sequel), []
        for member, name, role, held in self.list(id):
            heroes = [hero for hero in held if hero in veterans]
            kept.append(MemberRecord(member, name, role, heroes, no_token(member)))
        return [Record(stream, version, each) for version, each in enumerate(kept)]

    def claim(self, id: str, member: str) -> str:
        """Give the first token to a member who came over from an earlier campaign."""

        def unclaimed(current: MemberList) -> Member:
            if current.hashes.get(member) != no_token(member):
                raise Conflict(
                    "token-already-shown",
                    "You have been given a link to the sequel already, or are not in it. Ask the "
                    "GM for a new link.",
                )
            return current.members[member]

        return self._issue(id, unclaimed, None, ADMIN)[1]

    def unlinked(self, id: str) -> set[str]:
        """The ids of those who came over from an earlier campaign, and have no link yet."""
        return {m for m, hash in self._current(id).hashes.items() if hash == no_token(m)}

    def _current(self, id: str) -> MemberList:
        campaign, _, version = self._cache.look_up(log_stream(id))
        return campaign.members(version)

    def revoke(self, id: str, member: str) -> None:
        self._write(id, lambda current: (_named(current, member), None))

    def list(self, id: str) -> list[Member]:
        return [*self._current(id).members.values()]

    def names_of(self, id: str, member: str) -> set[str]:
        """All the names that are on record for a member, even one who was removed."""
        return {kept.name for kept in self._records(id) if kept.id == member}

    def former(self, id: str) -> dict[str, str]:
        """The last name of each member who was removed, by their id."""
        latest = {kept.id: kept for kept in self._records(id)}
        return {kept.id: kept.name for kept in latest.values() if kept.token_hash is None}

    def _records(self, id: str) -> Iterator[MemberRecord]:
        return (record.body for record in self._events.get(members_stream(log_stream(id))))

    def waiting(self, id: str) -> set[str]:
        """The ids of those whose links wait after a restore."""
        current = self._current(id)
        return set(filter(current.waits, current.members))

    def was_answered(self, id: str, receipt: Receipt | None, by: Actor) -> bool:
        """Whether the request with this receipt has been carried out before."""
        return IdempotentRequest(log_stream(id), by, receipt).answer(self._events) is not None

    def _issue(
        self, id: str, whom: Callable[[MemberList], Member], receipt: Receipt | None, by: Actor
    ) -> tuple[Member, str]:
        token = new_token(log_stream(id))
        member = self._write(id, lambda current: (whom(current), token_hash(token)), receipt, by)
        return member, token

    def _write(
        self, id: str, change: Change, receipt: Receipt | None = None, by: Actor = ADMIN
    ) -> Member:
        stream, read = log_stream(id), partial(self._current, id)
        request = IdempotentRequest(stream, by, receipt)
        shown = Conflict(
            "token-already-shown",
            "This request was carried out before, and a token is shown only once. If it "
            "was lost, ask for a new token for that member.",
        )
        return write_member(
            self._events, members_stream(stream), read, change, request, if_repeated=shown
        )

    def _heroes(self, id: str, characters: Sequence[str]) -> tuple[str, ...]:
        campaign, head, _ = self._cache.look_up(log_stream(id))
        roster = campaign.view(head).state.characters
        for hero in characters:
            if hero not in roster:
                raise unknown("unknown-character", hero, roster)
            require_ally(roster[hero])
        return tuple(dict.fromkeys(characters))


def _named(current: MemberList, member: str) -> Member:
    if member not in current.members:
        raise Missing("not-found", "This campaign has no such member. Check the id.")
    return current.members[member]


def _role(role: Role) -> Role:
    if role not in ("gm", "player", "viewer"):
        raise Invalid("unknown-role", "A member's role is gm, player or viewer.")
    return role
