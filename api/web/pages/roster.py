"""The roster, and the sheet of each hero, vehicle and unit on it."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from api.http.queries import AsOf
from api.routes import roster
from api.web import charts
from api.web.page import Page, page
from api.web.ribbons import ribbon
from domain.model.traits import ATTRIBUTES, EDGES, SKILLS, STATS
from domain.rolls.healing import mendable
from domain.roster.tracks import TRACKS
from projections import log, sheets, track_history

ENTRIES_A_PAGE = 10
CHANGES_A_CHART = 60

_LISTS = {"attributes": ATTRIBUTES, "skills": SKILLS, "stats": STATS.names, "edges": EDGES.names}

Cursor = Annotated[str, Field(max_length=200)]


class LookingBack(AsOf):
    cursor: Cursor | None = None
    """Into the sheet's entries."""
    changes: Cursor | None = None
    """Into the changes to its tracks."""


@page("/roster", "roster.html")
def roster_page(p: Page) -> Mapping[str, object]:
    heroes = [sheets.character(p.r, id) for id in p.state.characters]
    ladder = {rank.name: place for place, rank in enumerate(p.state.army.ranks)}
    heroes.sort(key=lambda hero: (hero["id"] not in p.actor.characters, -ladder[hero["rank"]]))
    return {
        "heroes": heroes,
        "vehicles": [sheets.vehicle(p.r, id) for id in p.state.vehicles],
        "units": [sheets.unit(p.r, id) for id in p.state.units],
        "lists": _LISTS,
    }


@page("/roster/preview", "roster_preview.html", role="gm", largest_upload=roster.LARGEST_ROSTER)
def roster_preview(p: Page) -> Mapping[str, object]:
    found = roster.preview(p.call)
    names = {id: sheet.name for id, sheet in p.state.sheets().items()}
    names |= {hero["id"]: hero["name"] for hero in found["characters"]}
    names |= {unit["id"]: unit["name"] for unit in found["units"]}
    return {"found": found, "names": names}


@page("/characters/{id}", "hero.html", query=LookingBack)
def hero(p: Page, id: str) -> Mapping[str, object]:
    sheet, hero = sheets.character(p.r, id), p.state.characters[id]
    able = {"mendable": mendable(hero), "can_act": hero.can_act}
    return {"sheet": sheet, "ribbon": ribbon, **able, **_record(p, id)}


@page("/vehicles/{id}", "vehicle.html", query=LookingBack)
def vehicle(p: Page, id: str) -> Mapping[str, object]:
    sheet = sheets.vehicle(p.r, id)
    return {"sheet": sheet, "mendable": mendable(p.state.vehicles[id]), **_record(p, id)}


@page("/units/{id}", "unit.html", query=LookingBack)
def unit(p: Page, id: str) -> Mapping[str, object]:
    return {"sheet": sheets.unit(p.r, id), **_record(p, id)}


def _record(p: Page, id: str) -> dict[str, object]:
    """What every kind of sheet shows: its tracks, their course, and its entries."""
    changes = track_history.latest(p.r, id, CHANGES_A_CHART, p.query.changes)
    return {
        "tracks": TRACKS[type(p.state.sheets()[id])],
        "changes": changes,
        "lines": charts.lines(changes["items"][::-1]),
        "history": log.entries(
            p.r, p.translator, ENTRIES_A_PAGE, p.query.cursor, character=id, newest_first=True
        ),
        "lists": _LISTS,
    }


PAGES = (roster_page, roster_preview, hero, vehicle, unit)
