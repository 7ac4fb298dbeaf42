"""Across campaigns: the club's lists, and what its page tells of each campaign."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from domain.base.refusals import Damaged, Missing
from domain.model.sheets import Character
from projections import awards
from projections.awards import Award
from projections.base.paging import Page, position
from projections.base.reading import Reading, name_of, unstruck
from projections.base.translator import Translator
from projections.indexes.index import bearing
from projections.indexes.labels import AWARDS
from projections.missions import missions
from projections.missions.missions import MissionHistory
from projections.roster.sheets import CharacterSheet

# One campaign's list, from a limit and a cursor.
Listing = Callable[[Reading, int, str | None], Page[Any]]


# It comes first in each row, so that a column added to a campaign's CSV is last in the club's too.
class InCampaign(TypedDict):
    campaign: str
    """Its id."""


class ClubCharacter(InCampaign, CharacterSheet):
    pass


class ClubMission(InCampaign, MissionHistory):
    pass


class ClubAward(InCampaign, Award):
    pass


class Digest(NamedTuple):
    """The latest of one campaign. It holds no reading, which would keep the campaign in memory."""

    id: str
    name: str
    missions: list[MissionHistory]
    awards: list[Award]
    names: Mapping[str, str]  # Of the heroes in `awards`.
    fallen: list[Character]
    more_fallen: int


def across(
    campaigns: int,
    open: Callable[[int], Reading | None],
    listing: Listing,
    limit: int,
    cursor: str | None,
) -> Page[Any]:
    """A page of every campaign's list, end to end. `open` gives the campaign at a place, from 0.

    A cursor is a campaign's place and, after a dot, that campaign's own cursor. New campaigns come
    last, so neither part shifts.
    """
    first, dot, own = (cursor or "").partition(".")
    start, within = position(None if cursor is None else first), own if dot else None
    position(within)  # A bad one is refused even if its campaign is passed over.
    items: list[Any] = []
    for place in range(start, campaigns):
        room = limit - len(items)
        with suppress(Damaged, Missing):  # One campaign does not take the others down.
            if (r := open(place)) is None:
                continue
            # A full page still looks for one more row, to know whether it is the last.
            found = listing(r, room or 1, within if place == start else None)
            if found["items"] and not room:
                return {"items": items, "next": str(place)}
            items += [{"campaign": r.id, **item} for item in found["items"]]
            if found["next"]:
                return {"items": items, "next": f"{place}.{found['next']}"}
    return {"items": items, "next": None}


def digest(r: Reading, translator: Translator, most: int) -> Digest:
    honours = list(islice(_latest_awards(r), most))
    fallen = [hero for hero in r.state.party.values() if hero.fate == "dead"]
    return Digest(
        r.id,
        r.state.name,
        _latest_missions(r, translator, most),
        honours,
        {award["character"]: name_of(r, award["character"]) for award in honours},
        fallen[-most:],
        max(len(fallen) - most, 0),
    )


def _latest_missions(r: Reading, translator: Translator, most: int) -> list[MissionHistory]:
    briefings = list(islice(unstruck(r, bearing(r, ("kind", "briefing"), falling=True)), most))
    return list(
        missions.histories(r, [missions.entries_beside(r, n) for n in briefings], translator)
    )


def _latest_awards(r: Reading) -> Iterator[Award]:
    """What is reported from before the log is no news."""
    for entry in map(r.entry, unstruck(r, bearing(r, AWARDS, falling=True))):
        if not entry.events[0].reported:
            yield from (each for each in awards.awards_in(r, entry) if each["side"] == "allied")
