"""What someone who comes back is shown: the entries that are new, and what waits for them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from fastapi import Request

from api.http.language import language_of, translator_for
from api.routes.me import answering_for
from api.web.cookies import SignedIn
from api.web.last_seen import last_seen, reader_key
from domain.base.refusals import Damaged, Missing
from domain.model.access import Actor
from projections.base.reading import Reading
from projections.base.translator import Translator
from projections.table.waiting import AwaitedStep, sentence_for, waiting_for
from store.application import Diary

WAITING_ON_A_TILE = 3


class Reminders(NamedTuple):
    first: list[tuple[AwaitedStep, str]]
    more: int


class Tile(NamedTuple):
    new: int
    waiting: Reminders


def unseen(request: Request, r: Reading, actor: Actor) -> range:
    """The entries since the reader's mark. A page that is being watched says that it has none."""
    mark = last_seen(request, reader_key(r.id, actor), r.head)
    watched = "x-wardiary-watched" in request.headers
    return range(0) if mark is None or watched else range(mark + 1, r.head + 1)


def reminders(
    diary: Diary, r: Reading, actor: Actor, translator: Translator, most: int
) -> Reminders:
    rows = waiting_for(r, answering_for(diary, r, actor))
    return Reminders(
        [(row, sentence_for(r, row, translator)) for row in rows[:most]], len(rows[most:])
    )


def tiles(request: Request, held: Sequence[SignedIn], ids: Iterable[str]) -> dict[str, Tile]:
    """For the front page: each campaign, as whoever is in use there."""
    diary: Diary = request.app.state.diary
    translator = translator_for(language_of(request), isolate=True)
    actors = {each.view.id if each.view else None: each.actor for each in held if each.in_use}
    found = {}
    for id in ids:
        if actor := actors.get(id) or actors.get(None):
            with suppress(Damaged, Missing):
                view = diary.open(id)
                new = unseen(request, view, actor)
                waiting = reminders(diary, view, actor, translator, WAITING_ON_A_TILE)
                found[id] = Tile(len(new), waiting)
    return found
