"""The missions and engagements that stand, as what an entry or an award can belong to."""

from collections.abc import Iterator
from itertools import islice

from domain.engine.revisions import title_of
from domain.missions.past import MissionReported
from projections.base.reading import Reading, is_struck
from projections.indexes.index import index_of
from projections.indexes.openings import Opening


def _retitled(r: Reading, opening: Opening) -> Opening:
    return opening._replace(title=title_of(r, opening.entry, opening.title))


def occasion(r: Reading, number: int) -> Opening | None:
    """What that entry opens, under its present title, whether or not it stands."""
    found = index_of(r).openings.all.of(number)
    return found and _retitled(r, found)


def opening_of(r: Reading, id: str) -> int:
    """The entry that opened it, whether or not that stands; 0 if none has."""
    return index_of(r).openings.entry_of(id, r.head)


def openings_by_id(r: Reading) -> dict[str, int]:
    column = index_of(r).openings.all.column
    return dict(zip(column(1, r.head), column(0, r.head), strict=True))


def title(r: Reading, id: str) -> str:
    found = occasion(r, opening_of(r, id))
    return found.title if found else id


def standing(
    r: Reading, *, after: int = 0, last: int | None = None, falling: bool = False
) -> Iterator[Opening]:
    """Those that were opened above `after` and up to `last`, and are not struck."""
    found = index_of(r).openings.all.rows(r.head if last is None else last, after, falling=falling)
    return (_retitled(r, each) for each in found if not is_struck(r, each.entry))


def standing_with_id(r: Reading, id: str) -> Opening | None:
    number = opening_of(r, id)
    return None if is_struck(r, number) else occasion(r, number)


def latest(r: Reading, limit: int) -> list[Opening]:
    """Those that were played here. The newest comes first."""
    reports = dict(r.landmarks(MissionReported))
    return list(islice((o for o in standing(r, falling=True) if o.entry not in reports), limit))
