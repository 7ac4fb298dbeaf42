"""Finding entries in the log."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import chain

from domain.engine.revisions import Status
from projections.base.paging import Page, batches, last_before, page, position
from projections.base.plain_letters import words_of
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.indexes import nights
from projections.indexes.index import bearing, index_of
from projections.indexes.labels import Label
from projections.log.log import LogEntry, together
from projections.log.since import Since
from projections.search.matching import Search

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
    """`q` finds the game's words as any of `languages` shows them, or else as `translator` does.

    With `changed_since`, an entry also comes when it has joined the list or left it.
    """
    after, last = after or 0, r.head
    if newest_first:
        last = last_before(cursor, last)
    else:
        after = max(after, position(cursor))
    # By words or by night, an entry can join or leave though it reads just as it did.
    shifting = bool(q) or night is not None
    if changed_since and not shifting:
        after = max(after, changed_since.last_untouched)
    filters: list[Label] = [
        ("sheet", character or ""),
        ("mission", mission or ""),
        ("kind", kind or ""),
        ("status", status if status and status != "standing" else ""),
        ("member", member or ""),
    ]

    def matching(at: Reading, last: int) -> Iterator[int]:
        numbers = _labelled(at, filters, night, after, last, newest_first)
        if since is not None or until is not None:
            batched = batches(numbers, _AT_A_TIME)
            numbers = chain.from_iterable(_made_within(at, b, since, until) for b in batched)
        if q and words_of(q):
            search = Search(at, q, languages or [translator])
            numbers = chain.from_iterable(map(search.among, batches(numbers, _AT_A_TIME)))
        return (n for n in numbers if at.docket.status(n, at.head) == status) if status else numbers

    def rows(at: Reading, numbers: list[int]) -> Iterator[LogEntry]:
        return together(at, numbers, translator)

    numbers = matching(r, last)
    if not changed_since:
        return page(numbers, limit, partial(rows, r))
    shown = partial(changed_since.shown, rows)
    if not (shifting or status):  # No entry leaves the other filters.
        return page(changed_since.changed(numbers, rows), limit, shown)
    joined, left = _crossings(changed_since, matching, last)
    if q:  # A copy may hold an entry for words that are erased, and so match at neither moment.
        blanked = {n for n in changed_since.blanked if after < n <= last}
        left |= blanked and blanked.difference(matching(r, last))
    numbers = merge(numbers, sorted(left, reverse=newest_first), reverse=newest_first)
    found = page(changed_since.changed(numbers, rows, joined | left), limit, shown)
    return {**found, "left": [row["number"] for row in found["items"] if row["number"] in left]}


def _made_within(r: Reading, numbers: list[int], since: int | None, until: int | None) -> list[int]:
    """Those of these entries, in rising or falling order, that were recorded in that time."""
    low, high = sorted((numbers[0], numbers[-1]))
    timely = set(index_of(r).times.within(since, until, high, low - 1))
    return [number for number in numbers if number in timely]


def _labelled(
    r: Reading, filters: list[Label], night: int | None, after: int, last: int, falling: bool
) -> Iterator[int]:
    if night is not None:
        first, end = nights.span(r, night) if night < len(nights.starts(r)) else (1, 0)
        after, last = max(after, first - 1), min(last, end)
    if labels := [label for label in filters if label[1]]:
        return bearing(r, *labels, after=after, last=last, falling=falling)
    return iter(range(last, after, -1) if falling else range(after + 1, last + 1))


def _crossings(
    since: Since, matching: Callable[[Reading, int], Iterator[int]], last: int
) -> tuple[set[int], set[int]]:
    """The older entries, up to `last`, that have joined a list; and those that have left it."""
    if not since.then or since.entry == since.now.head:
        return set(), set()
    was, now = (set(matching(at, min(last, since.entry))) for at in (since.then, since.now))
    return now - was, was - now
