"""Where an entry that was found belongs: its game night, and its mission or firefight."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, cast

from domain.engine.revisions import title_of
from domain.housekeeping.game_nights import GameNightStarted
from domain.missions.briefings import MissionBriefed
from domain.moves.engagements import EngagementOpened
from projections.base.reading import Reading, is_struck, picked, unstruck
from projections.base.wording import as_read
from projections.indexes import nights
from projections.indexes.labels import CEASEFIRES, bearing
from projections.log import LogEntry


class Night(NamedTuple):
    number: int
    title: str | None


class Action(NamedTuple):
    kind: Literal["missions", "engagements"]
    id: str
    title: str
    stands: bool


class Setting(NamedTuple):
    night: Night
    action: Action | None


def titled_nights(r: Reading, starts: Sequence[int], numbers: Iterable[int]) -> dict[int, Night]:
    """Those of the nights that have begun, in the order asked."""
    begun = [number for number in numbers if number < len(starts)]
    openings = picked(r, (starts[number] for number in begun if number))

    def title(number: int) -> str | None:
        night = cast(GameNightStarted, as_read(r, openings[starts[number]]).events[0])
        return night.title or night.date_in_game

    return {number: Night(number, title(number) if number else None) for number in begun}


def settings(r: Reading, entries: Sequence[LogEntry]) -> dict[int, Setting]:
    """By entry."""
    starts = nights.starts(r)
    played_on = {entry["number"]: bisect_right(starts, entry["number"]) - 1 for entry in entries}
    titled = titled_nights(r, starts, set(played_on.values()))
    occasions = {entry["number"]: _occasion(r, entry) for entry in entries}
    actions = _actions(r, set(occasions.values()))
    return {n: Setting(titled[played_on[n]], actions.get(occasions[n])) for n in played_on}


def _occasion(r: Reading, entry: LogEntry) -> str | None:
    named = next((event["occasion"] for event in entry["events"] if "occasion" in event), None)
    lead = entry["events"][0]
    about = lead.get("entry") or lead.get("because") or lead.get("of")  # It may come much later.
    return named or entry["mission"] or _fight_at(r, about) or _fight_at(r, entry["number"])


def _fight_at(r: Reading, number: int | None) -> str | None:
    if not number:
        return None
    openings = unstruck(r, bearing(r, ("kind", "engagement"), last=number, falling=True))
    opening = next(openings, None)
    if not opening or any(unstruck(r, bearing(r, CEASEFIRES, after=opening, last=number - 1))):
        return None
    return cast(EngagementOpened, r.entry(opening).events[0]).id


def _actions(r: Reading, ids: set[str | None]) -> dict[str | None, Action]:
    openings: list[tuple[int, MissionBriefed | EngagementOpened]] = [
        *r.landmarks(MissionBriefed),
        *r.landmarks(EngagementOpened),
    ]
    return {
        each.id: Action(
            "missions" if type(each) is MissionBriefed else "engagements",
            each.id,
            title_of(r, number, each.title),
            not is_struck(r, number),
        )
        for number, each in openings
        if each.id in ids
    }
