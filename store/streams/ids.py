"""Where things lie in the archive: a stream for each campaign's log, and side streams by it."""

from contextlib import suppress
from uuid import UUID, uuid5

from domain.base.refusals import Missing

SPAN = 2**20  # version = entry * SPAN + ordinal, so that an entry is found without a scan
HEADER = "Entry.v1"  # the topic at ordinal 0
DICE_KEY = "DiceKey.v1"  # the topic of a secret key; in a copy of the database it is empty

CAMPAIGNS = uuid5(UUID(int=0), "wardiary/campaigns")

CREATIONS = (
    "CharacterEnlisted.v1",
    "VehicleAdded.v1",
    "UnitFormed.v1",
    "MissionBriefed.v1",
    "EngagementOpened.v1",
)
DOCKETED = ("Ruled.v1", "Disputed.v1")
INDEXED = (
    *CREATIONS,
    *DOCKETED,
    "KeyCommitted.v1",
    "KeyRevealed.v1",
    "KeyAbandoned.v1",
    "MedalAwarded.v1",
    "Promoted.v1",
    "RankSet.v1",
)


def log_stream(id: str) -> UUID:
    """A campaign's id is a random UUID, so it can never name a side stream."""
    with suppress(ValueError):
        if (stream := UUID(id)).version == 4:
            return stream
    raise no_campaign()


def members_stream(campaign: UUID) -> UUID:
    return uuid5(campaign, "members")


def keys_stream(campaign: UUID) -> UUID:
    """The secret dice keys, each at the version of its number."""
    return uuid5(campaign, "keys")


def end_of(entry: int) -> int:
    """The last version that an entry could have."""
    return (entry + 1) * SPAN - 1


def no_campaign() -> Missing:
    return Missing("not-found", "There is no such campaign. Check its id.")
