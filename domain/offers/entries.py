"""What a person may do about one entry of the log."""

from collections.abc import Mapping
from typing import NamedTuple

from domain.engine.events import Worded
from domain.engine.revisions import Ruling, Version
from domain.housekeeping.corrections import correctable_words
from domain.model.access import Actor
from domain.rulings.rulings import possible_rulings


class EntryOffers(NamedTuple):
    rulings: tuple[Ruling, ...] = ()
    may_answer: bool = False  # With a dispute, or with a note of what came of it.
    corrections: Mapping[Worded, str | None] = {}  # The words that can be mended, with their texts.
    may_erase: bool = False


def offers_on(version: Version, author: str | None, viewer: Actor, *, closed: bool) -> EntryOffers:
    """`author` is the member who made the entry. A `closed` campaign's words can still change."""
    plays = version.stands and viewer.is_at_least("player")
    return EntryOffers(
        possible_rulings(version) if viewer.is_gm and not closed else (),
        plays and not closed,
        correctable_words(version.events) if plays and viewer.may_correct(author) else {},
        viewer.may_erase(author),
    )
