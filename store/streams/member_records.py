"""Who belongs to a campaign, and the tokens that prove it. Only a token's hash is kept."""

import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from domain.base.refusals import Damaged
from domain.model.access import Actor, Role
from store.streams.mapper import MemberRecord, Record

_TOKEN = re.compile(r"([0-9a-f]{32})_[0-9a-f]{48}")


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


@dataclass(frozen=True, slots=True)
class MemberList:
    """The members as of one version of their stream."""

    version: int = -1
    members: Mapping[str, Member] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, int] = field(default_factory=dict)  # The version that each came with.
    _holders: Mapping[str, str] = field(default_factory=dict)

    def holder(self, token: str) -> Member | None:
        id = self._holders.get(token_hash(token))
        return self.members[id] if id else None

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
