"""Where things lie in the table: a stream for each campaign's log, and side streams by it."""

from contextlib import suppress
from uuid import UUID, uuid5

from domain.base.refusals import Missing
from domain.campaign import SPAN

CAMPAIGNS = uuid5(UUID(int=0), "wardiary/campaigns")  # the list of them
READERS = uuid5(UUID(int=0), "wardiary/readers")  # the viewers of every campaign
COPIES = uuid5(UUID(int=0), "wardiary/copies")  # whether this database is one, and is seen to
TO_SCRUB = uuid5(UUID(int=0), "wardiary/to-scrub")  # the queue of erasures and deletions
SCRUBBED = uuid5(UUID(int=0), "wardiary/scrubbed")  # how far that queue is seen to
IMPORTED = 2**40  # the version that ends an import stream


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


def secrets_stream(campaign: UUID) -> UUID:
    """The GM's secrets, each at the version of the entry that sealed it."""
    return uuid5(campaign, "secrets")


def drafts_stream(campaign: UUID) -> UUID:
    """The drafts as they are now, each at the version of the desk at which it was made."""
    return uuid5(campaign, "drafts")


def desk_stream(campaign: UUID) -> UUID:
    """Its version rises with each change to the drafts. Only the latest change has rows."""
    return uuid5(campaign, "desk")


def private_streams(campaign: UUID) -> list[UUID]:
    """Those with what people have typed beside the log."""
    return [of(campaign) for of in (members_stream, secrets_stream, drafts_stream, desk_stream)]


def sequels_stream(campaign: UUID) -> UUID:
    """The campaign's sequels, each at its version in the list of campaigns."""
    return uuid5(campaign, "sequels")


def refolds_stream(campaign: UUID) -> UUID:
    """Among the snapshots, those of earlier states as later rulings left them."""
    return uuid5(campaign, "refolds")


def rewrites_stream(campaign: UUID) -> UUID:
    """A row for each erasure and deletion. It outlasts the campaign, whose id may come back."""
    return uuid5(campaign, "rewrites")


def import_stream(campaign: UUID) -> UUID:
    """A row for each transaction of an import, and one at `IMPORTED` in its last."""
    return uuid5(campaign, "import")


def is_unfinished(import_tip: int) -> bool:
    """Whether an import has begun and not ended, so that its campaign is not there yet."""
    return 0 <= import_tip < IMPORTED


def head_at(tip: int) -> int:
    """The number of a log's latest entry, from its highest version; 0 if it is empty."""
    return max(tip, 0) // SPAN


def end_of(entry: int) -> int:
    """The last version that an entry could have."""
    return (entry + 1) * SPAN - 1


def no_campaign() -> Missing:
    return Missing("not-found", "There is no such campaign. Check its id.")
