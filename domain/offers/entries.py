"""What a person may do about one entry of the log."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from domain.engine.events import Worded
from domain.engine.revisions import Ruling, Version
from domain.housekeeping.corrections import correctable_words, parts_of
from domain.model.access import Actor
from domain.rulings.rulings import possible_rulings


class EntryOffers(NamedTuple):
    rulings: tuple[Ruling, ...] = ()
    may_answer: bool = False  # With a dispute, or with a note of what came of it.
    corrections: Mapping[Worded, str | None] = {}  # The words that can be mended, with their texts.
    may_erase: bool = False
    parts: Sequence[int] = ()  # The places of the events whose words are mended one by one.


def offers_on(version: Version, author: str | None, viewer: Actor, *, closed: bool) -> EntryOffers:
    """`author` is the member who made the entry. A `closed` campaign's words can still change."""
    plays = version.stands and viewer.is_at_least("player")
    corrects = plays and viewer.may_correct(author)
    return EntryOffers(
        possible_rulings(version) if viewer.is_gm and not closed else (),
        plays and not closed,
        correctable_words(version.events) if corrects else {},
        viewer.may_erase(author),
        parts_of(version.events) if corrects else (),
    )
