"""Finding entries in the log."""

from collections.abc import Iterator

from domain.engine.revisions import Status
from projections.base.paging import Page, last_before, page, position
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.indexes.labels import Label, bearing
from projections.log import LogEntry, together


def entries(
    r: Reading,
    translator: Translator,
    limit: int,
    cursor: str | None,
    *,
    character: str | None = None,
    mission: str | None = None,
    kind: str | None = None,
    status: Status | None = None,
    after: int | None = None,
    newest_first: bool = False,
) -> Page[LogEntry]:
    after, last = after or 0, r.head
    if newest_first:
        last = last_before(cursor, last)
    else:
        after = max(after, position(cursor))
    filters: list[Label] = [
        ("sheet", character or ""),
        ("mission", mission or ""),
        ("kind", kind or ""),
        ("status", status if status and status != "standing" else ""),
    ]
    numbers: Iterator[int]
    if labels := [label for label in filters if label[1]]:
        numbers = bearing(r, *labels, after=after, last=last, falling=newest_first)
    else:
        numbers = iter(range(last, after, -1) if newest_first else range(after + 1, last + 1))
    if status:
        numbers = (number for number in numbers if r.docket.status(number, r.head) == status)
    return page(numbers, limit, lambda found: together(r, found, translator))
