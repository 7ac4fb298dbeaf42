"""Adding, changing and revoking a campaign's members. None of it is in the log."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

from domain.base.refusals import Conflict, Invalid, Missing
from domain.base.text import unknown
from domain.model.access import ADMIN, Actor, Role
from domain.model.limits import require_room_for_member
from store.cache.campaign_cache import Shelf
from store.db.event_store import Archive, Taken
from store.db.retries import busy, tries
from store.streams.idempotency import Answer, Receipt, Slip
from store.streams.ids import log_stream
from store.streams.member_records import TOPIC, Member, Muster, new_token, token_hash, written

__all__ = ["Member", "Members"]

# From the members as they are: one member as they shall be, and their token's hash if any.
Change = Callable[[Muster], tuple[Member, str | None]]


class Members:
    """Who may call these is for the caller to check. `by` only says whose receipt it is."""

    def __init__(self, archive: Archive, shelf: Shelf) -> None:
        self._archive, self._shelf = archive, shelf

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
        def added(muster: Muster) -> Member:
            require_room_for_member(len(muster.members))
            return Member(secrets.token_hex(6), name, _role(role), self._heroes(id, characters))

        return self._issue(id, added, receipt, by)

    def renew(
        self, id: str, member: str, receipt: Receipt | None = None, *, by: Actor = ADMIN
    ) -> tuple[Member, str]:
        """Give a member a new token. The old one stops working."""
        return self._issue(id, lambda muster: _named(muster, member), receipt, by)

    def change(
        self,
        id: str,
        member: str,
        *,
        name: str | None = None,
        role: Role | None = None,
        characters: Sequence[str] | None = None,
    ) -> Member:
        def changed(muster: Muster) -> tuple[Member, str]:
            old = _named(muster, member)
            heroes = old.characters if characters is None else self._heroes(id, characters)
            new = Member(member, name or old.name, _role(role or old.role), heroes)
            return new, muster.hashes[member]

        return self._write(id, changed)

    def revoke(self, id: str, member: str) -> None:
        self._write(id, lambda muster: (_named(muster, member), None))

    def list(self, id: str) -> list[Member]:
        volume, _, version = self._shelf.look_up(log_stream(id))
        return [*volume.muster(version).members.values()]

    def _issue(
        self, id: str, whom: Callable[[Muster], Member], receipt: Receipt | None, by: Actor
    ) -> tuple[Member, str]:
        token = new_token(log_stream(id))
        member = self._write(id, lambda muster: (whom(muster), token_hash(token)), receipt, by)
        return member, token

    def _write(
        self, id: str, change: Change, receipt: Receipt | None = None, by: Actor = ADMIN
    ) -> Member:
        stream = log_stream(id)
        slip = Slip(stream, by, receipt)
        for _ in tries():
            volume, _, version = self._shelf.look_up(stream)
            if slip.answer(self._archive):
                raise Conflict(
                    "token-already-shown",
                    "This request was carried out before, and a token is shown only once. If it "
                    "was lost, ask for a new token for that member.",
                )
            muster = volume.muster(version)
            member, hash = change(muster)
            record = (volume.members_stream, muster.version + 1, TOPIC, written(member, hash))
            with suppress(Taken):
                self._archive.append([record, *slip.records(Answer(str(stream), 0))])
                return member
        raise busy()

    def _heroes(self, id: str, characters: Sequence[str]) -> tuple[str, ...]:
        volume, head, _ = self._shelf.look_up(log_stream(id))
        roster = volume.view(head).state.characters
        for hero in characters:
            if hero not in roster:
                raise unknown("unknown-character", hero, roster)
        return tuple(dict.fromkeys(characters))


def _named(muster: Muster, member: str) -> Member:
    if member not in muster.members:
        raise Missing("not-found", "This campaign has no such member. Check the id.")
    return muster.members[member]


def _role(role: Role) -> Role:
    if role not in ("gm", "player", "viewer"):
        raise Invalid("unknown-role", "A member's role is gm, player or viewer.")
    return role
