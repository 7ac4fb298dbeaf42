"""The campaign's dice keys: each commitment, and the key itself once it is revealed."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Literal

from typing_extensions import TypedDict

from domain.engine.entries import Entry
from domain.housekeeping.dice_keys import KeyCommitted, KeyRevealed
from projections.base.paging import Page, page, position
from projections.base.reading import Reading
from projections.indexes.labels import KEYS, bearing


class DiceKey(TypedDict):
    number: int
    commitment: str
    key: str | None
    status: Literal["open", "revealed", "abandoned"]
    entry: int
    closed: int | None


def keys(r: Reading, limit: int, cursor: str | None) -> Page[DiceKey]:
    def show(numbers: list[int]) -> Iterator[DiceKey]:
        # The entry that commits to a key closes the one before, whether or not it stands.
        following = islice(bearing(r, KEYS, after=max(numbers, default=r.head)), 1)
        entries: list[Entry | None] = [*r.pick([*numbers, *following]), None]
        for opening, closing in islice(pairwise(entries), len(numbers)):
            assert opening is not None
            yield _key(opening, closing)

    return page(bearing(r, KEYS, after=position(cursor)), limit, show)


def _key(opening: Entry, closing: Entry | None) -> DiceKey:
    committed = next(event for event in opening.events if isinstance(event, KeyCommitted))
    reveals = (e.key for e in (closing.events if closing else ()) if isinstance(e, KeyRevealed))
    key = next(reveals, None)
    return {
        "number": committed.number,
        "commitment": committed.commitment,
        "key": key,
        "status": "revealed" if key else "abandoned" if closing else "open",
        "entry": opening.number,
        "closed": closing.number if closing else None,
    }
