"""Finding entries in the log."""

from collections.abc import Iterator, Sequence
from itertools import chain

from domain.engine.revisions import Status
from projections.base.folding import words_of
from projections.base.paging import Page, batches, last_before, page, position
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.indexes import nights
from projections.indexes.labels import Label, Labels, bearing
from projections.indexes.matching import Search
from projections.log import LogEntry, together
from projections.since import Since

_AT_A_TIME = 1024  # entries: a page of a common word stops after the first so many


def entries(
    r: Reading,
    translator: Translator,
    limit: int,
    cursor: str | None,
    *,
    q: str | None = None,
    languages: Sequence[Translator] = (),
    character: str | None = None,
    mission: str | None = None,
    kind: str | None = None,
    status: Status | None = None,
    member: str | None = None,
    night: int | None = None,
    since: int | None = None,
    until: int | None = None,
    after: int | None = None,
    newest_first: bool = False,
    changed_since: Since | None = None,
) -> Page[LogEntry]:
    """`q` finds the game's words as any of `languages` shows them, or else as `translator` does."""
    after, last = after or 0, r.head
    if changed_since:
        after = max(after, changed_since.last_untouched)
    if night is not None:
        first, last = nights.span(r, night) if night < len(nights.starts(r)) else (1, 0)
        after = max(after, first - 1)
    if newest_first:
        last = last_before(cursor, last)
    else:
        after = max(after, position(cursor))
    filters: list[Label] = [
        ("sheet", character or ""),
        ("mission", mission or ""),
        ("kind", kind or ""),
        ("status", status if status and status != "standing" else ""),
        ("member", member or ""),
    ]
    numbers: Iterator[int]
    if labels := [label for label in filters if label[1]]:
        numbers = bearing(r, *labels, after=after, last=last, falling=newest_first)
    else:
        numbers = iter(range(last, after, -1) if newest_first else range(after + 1, last + 1))
    if since is not None or until is not None:
        made = r.index(Labels).made_within
        numbers = chain.from_iterable(
            made(batch, since, until) for batch in batches(numbers, _AT_A_TIME)
        )
    if q and words_of(q):
        search = Search(r, q, languages or [translator])
        numbers = chain.from_iterable(map(search.among, batches(numbers, _AT_A_TIME)))
    if status:
        numbers = (number for number in numbers if r.docket.status(number, r.head) == status)
    if changed_since:
        numbers = changed_since.changed(numbers, lambda at, some: together(at, some, translator))
    return page(numbers, limit, lambda found: together(r, found, translator))
