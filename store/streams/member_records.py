"""Who belongs to a campaign, and the tokens that prove it. Only a token's hash is kept."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

import orjson

from domain.base.refusals import Damaged
from domain.engine.entries import canonical
from domain.model.access import Actor, Role
from store.db.types import Row

TOPIC = "Member.v1"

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


def written(member: Member, hash: str | None) -> bytes:
    """A record holds the whole member as they are from then on; one with no hash revokes them."""
    return canonical({**member._asdict(), "token_hash": hash})


@dataclass(frozen=True, slots=True)
class Muster:
    """The members as of one version of their stream."""

    version: int = -1
    members: Mapping[str, Member] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)
    _holders: Mapping[str, str] = field(default_factory=dict)

    def holder(self, token: str) -> Member | None:
        id = self._holders.get(token_hash(token))
        return self.members[id] if id else None

    def after(self, rows: Sequence[Row]) -> "Muster":
        version, members, hashes = self.version, dict(self.members), dict(self.hashes)
        try:
            for place, topic, data in rows:
                version += 1
                # Passing over a record could let a revoked token back in.
                if place != version or topic != TOPIC:
                    raise ValueError(f"record {version} is missing or unknown")
                kept = orjson.loads(data)
                id = kept["id"]
                if kept["token_hash"] is None:
                    del members[id], hashes[id]
                else:
                    members[id] = Member(id, kept["name"], kept["role"], tuple(kept["characters"]))
                    hashes[id] = kept["token_hash"]
        except (LookupError, TypeError, ValueError) as error:
            raise Damaged(
                "damaged-log",
                "This campaign's list of members is damaged. Restore the campaign from a backup.",
            ) from error
        return Muster(version, members, hashes, {hash: id for id, hash in hashes.items()})
