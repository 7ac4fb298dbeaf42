"""Where an entry that was found belongs: its game night, and its mission or firefight."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple, cast

from domain.housekeeping.game_nights import GameNightStarted
from projections.base.reading import Reading, is_struck, picked
from projections.base.wording import as_read
from projections.indexes import nights
from projections.indexes.index import bearing
from projections.log.log import LogEntry
from projections.log.occasions import occasion, opening_of
from projections.story.chapters import Outline


class TitledNight(NamedTuple):
    number: int
    title: str | None


class Action(NamedTuple):
    kind: str  # As in an address: "missions" or "engagements".
    id: str
    title: str
    stands: bool


class Setting(NamedTuple):
    night: TitledNight
    action: Action | None


def titled_nights(
    r: Reading, starts: Sequence[int], numbers: Iterable[int]
) -> dict[int, TitledNight]:
    """Those of the nights that have begun, in the order asked."""
    begun = [number for number in numbers if number < len(starts)]
    openings = picked(r, (starts[number] for number in begun if number))

    def title(number: int) -> str | None:
        night = cast(GameNightStarted, as_read(r, openings[starts[number]]).events[0])
        return night.title or night.date_in_game

    return {number: TitledNight(number, title(number) if number else None) for number in begun}


def settings(r: Reading, entries: Sequence[LogEntry]) -> dict[int, Setting]:
    """By entry."""
    starts = nights.starts(r)
    played_on = {entry["number"]: bisect_right(starts, entry["number"]) - 1 for entry in entries}
    titled = titled_nights(r, starts, set(played_on.values()))
    home = Outline(r).home  # A mission that is struck is no one's home, and is still named.
    openings = {e["number"]: home(e["number"]) or _briefing(r, e["mission"]) for e in entries}
    actions = _actions(r, filter(None, openings.values()))
    return {n: Setting(titled[played_on[n]], actions.get(openings[n])) for n in played_on}


def latest_missions(r: Reading, limit: int, also: str | None) -> dict[str, str]:
    """Titles by id, newest first, whether or not their briefings stand."""
    briefings = [*islice(bearing(r, ("kind", "briefing"), falling=True), limit), _briefing(r, also)]
    actions = _actions(r, filter(None, briefings))
    return {action.id: action.title for action in reversed(actions.values())}


def _briefing(r: Reading, mission: str | None) -> int:
    return opening_of(r, mission) if mission else 0


def _actions(r: Reading, openings: Iterable[int]) -> dict[int, Action]:
    found = filter(None, (occasion(r, number) for number in sorted(set(openings))))
    return {
        number: Action(f"{kind}s", id, title, not is_struck(r, number))
        for number, id, title, kind in found
    }
