"""Who belongs to a campaign, and the tokens that prove it. Only a token's hash is kept."""

import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from domain.base.refusals import Damaged, Refusal, Unidentified
from domain.model.access import Actor, Role
from store.streams.mapper import MemberRecord, Record

_TOKEN = re.compile(r"([0-9a-f]{32})_[0-9a-f]{48}")
# Before the hash of a token that waits after a restore. A new token so ends the wait.
_WAITING = "waiting:"


class Member(NamedTuple):
    id: str
    name: str
    role: Role
    characters: tuple[str, ...]

    @property
    def actor(self) -> Actor:
        return Actor(self.name, self.role, self.id, self.characters)


def new_token(campaign: UUID) -> str:
    return f"{campaign.hex}_{secrets.token_hex(24)}"


def campaign_of(token: str) -> str | None:
    """The campaign that a member's token claims to be for. The claim is not checked."""
    match = _TOKEN.fullmatch(token)
    return str(UUID(match[1])) if match else None


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def no_token(member: str) -> str:
    """In place of the hash, for a member of a sequel who has not been given a link."""
    return f"none:{member}"


def link_waits() -> Unidentified:
    return Unidentified(
        "link-waits",
        "This server was restored from a backup, and your link waits until its admin lets it "
        "back in. Ask the admin or your GM, and keep the link.",
    )


def is_waiting(refusal: Refusal) -> bool:
    """Such a token is not a wrong one: it may work again."""
    return refusal.problem == link_waits().problem


@dataclass(frozen=True, slots=True)
class MemberList:
    """The members as of one version of their stream."""

    version: int = -1
    members: Mapping[str, Member] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, int] = field(default_factory=dict)  # The version that each came with.
    _holders: Mapping[str, str] = field(default_factory=dict)

    def holder(self, token: str) -> Member | None:
        """None if the token is nobody's. One that waits after a restore is refused."""
        hash = token_hash(token)
        if _WAITING + hash in self._holders:
            raise link_waits()
        id = self._holders.get(hash)
        return self.members[id] if id else None

    def waits(self, id: str) -> bool:
        return self.hashes[id].startswith(_WAITING)

    def record(self, id: str, *, waiting: bool) -> MemberRecord:
        """The record that makes a member's token wait, or lets it back in."""
        _, name, role, characters = self.members[id]
        hash = (_WAITING if waiting else "") + self.hashes[id].removeprefix(_WAITING)
        return MemberRecord(id, name, role, [*characters], hash)

    def after(self, records: Iterable[Record]) -> "MemberList":
        version, members, hashes = self.version, dict(self.members), dict(self.hashes)
        added = dict(self.added)
        try:
            for record in records:
                version, kept = version + 1, record.body
                # Passing over a record could let a revoked token back in.
                if record.originator_version != version or type(kept) is not MemberRecord:
                    raise ValueError(f"record {version} is missing or unknown")
                if kept.token_hash is None:
                    del members[kept.id], hashes[kept.id], added[kept.id]
                else:
                    members[kept.id] = Member(kept.id, kept.name, kept.role, tuple(kept.characters))
                    hashes[kept.id] = kept.token_hash
                    added.setdefault(kept.id, version)
        except (Damaged, LookupError, TypeError, ValueError) as error:
            raise Damaged(
                "damaged-log",
                "This campaign's list of members is damaged. Restore the campaign from a backup.",
            ) from error
        holders = {hash: id for id, hash in hashes.items()}
        return MemberList(version, members, hashes, added, holders)
