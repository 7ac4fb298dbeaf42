"""The report tables of the enemy's sheets, which the party's tables leave out."""

from collections.abc import Callable, Iterator
from typing import Any

from projections.base.paging import Page
from projections.base.reading import Reading
from projections.club.reports import REPORTS, Add, Edit, Remove
from projections.roster import sheets

_LISTS: dict[str, Callable[..., Page[Any]]] = {
    "characters": sheets.characters,
    "vehicles": sheets.vehicles,
}
ENEMY_REPORTS = {f"enemy_{name}": REPORTS[name] for name in _LISTS}
_ALL = 10**9


def enemy_edits(r: Reading, reflected: int) -> Iterator[Edit]:
    """From the rows as of an earlier entry, or from none at 0."""
    then = r.at(reflected) if reflected else None
    for table, listed in zip(ENEMY_REPORTS, _LISTS.values(), strict=True):
        was, now = (
            {row["id"]: row for row in listed(at, _ALL, None, side="enemy")["items"]} if at else {}
            for at in (then, r)
        )
        yield from (Remove(table, {"id": id}) for id, row in was.items() if now.get(id) != row)
        yield from (Add(table, row) for id, row in now.items() if was.get(id) != row)
