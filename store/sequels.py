"""The links between a campaign and its sequels. Each holds only while both are on this server."""

from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from domain.base.refusals import Damaged, Missing
from store.application import Diary
from store.cache.view import View
from store.streams.ids import sequels_stream


class Kin(NamedTuple):
    """By their ids."""

    earlier: str | None
    sequels: list[str]


def kin_of(diary: Diary, view: View) -> Kin:
    earlier = view.state.sequel_of
    is_here = earlier and diary.heads([earlier])[earlier][0]
    return Kin(earlier if is_here else None, sequels_of(diary, view.id))


def sequels_of(diary: Diary, id: str) -> list[str]:
    return [record.body.campaign for record in diary.events.get(sequels_stream(UUID(id)))]


def whole_saga(diary: Diary, view: View) -> list[View]:
    """The campaigns that this one has words from, and those that have words from it."""
    found = {view.id: view}
    for onwards in (True, False):
        waiting = [view]
        while waiting:
            earlier, sequels = kin_of(diary, waiting.pop())
            for id in set(sequels if onwards else filter(None, [earlier])) - found.keys():
                with suppress(Damaged, Missing):
                    waiting.append(found.setdefault(id, diary.open(id)))
    return [each for each in found.values() if each is not view]
