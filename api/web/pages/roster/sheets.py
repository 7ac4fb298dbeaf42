"""The roster, and the sheet of each hero, vehicle and unit on it."""

from functools import partial
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from api.http.addresses import Id
from api.http.bodies import Upload
from api.http.dependencies import PlayerUploader, Viewer
from api.http.queries import AsOf, Cursor
from api.routes import roster
from api.web import charts
from api.web.page import AtMoment, AtPage, PageContext, page_router
from api.web.pages.table.dock import Fighters
from api.web.ribbons import ribbon
from api.web.wording import PageWording
from domain.missions.past import PAST_MISSION
from domain.model.sheets import Side
from domain.roster.bulk_import import ListedHero, ListedVehicle
from projections.base.reading import unstruck
from projections.indexes.index import bearing
from projections.log import occasions
from projections.roster import sheets, track_history
from projections.search import search
from projections.service_record import service_record

ENTRIES_A_PAGE = 10
CHANGES_A_CHART = 60
OCCASIONS_OFFERED = 100

router = page_router()


class SheetPaging(AtPage):
    changes: Cursor | None = None
    """Into the changes to the sheet's tracks, as `cursor` is into its entries."""


@router.get("/roster")
def roster_page(caller: Viewer, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    party, enemy = (_sheets(p, _on_side(p, side) - p.beaten) for side in ("allied", "enemy"))
    ladder = {rank.name: place for place, rank in enumerate(p.state.army.ranks)}
    party["characters"].sort(
        key=lambda hero: (hero["id"] not in p.actor.characters, -ladder[hero["rank"] or ""])
    )
    enemy["characters"].sort(key=lambda foe: (foe["status"] == "dead", not foe["wild_card"]))
    return p.render(
        "roster/roster.html",
        heroes=party["characters"],
        vehicles=party["vehicles"],
        units=party["units"],
        enemy=enemy,
        beaten=partial(_sheets, p, p.beaten),
    )


def _on_side(p: PageContext, side: Side) -> set[str]:
    return {id for id, sheet in p.state.sheets().items() if sheet.side == side}


def _sheets(p: PageContext, ids: set[str]) -> sheets.Newcomers:
    return {
        "characters": [sheets.character(p.r, id) for id in p.state.characters if id in ids],
        "vehicles": [sheets.vehicle(p.r, id) for id in p.state.vehicles if id in ids],
        "units": [sheets.unit(p.r, id) for id in p.state.units if id in ids],
    }


@router.post("/roster/preview", max_body_size=roster.LARGEST_ROSTER)
def roster_preview(
    caller: PlayerUploader, file: Upload, query: Annotated[roster.FileOptions, Query()]
) -> HTMLResponse:
    """With the rows that are sound, and beside them the problems of the others."""
    p = PageContext(caller, AsOf())
    command, read = roster.read(caller, file, query)
    found = roster.tried(caller, command, read, drafts=query.drafts)
    names = {id: sheet.name for id, sheet in p.state.sheets().items()}
    names |= {hero["id"]: hero["name"] for hero in found["characters"]}
    names |= {unit["id"]: unit["name"] for unit in found["units"]}
    left_out = {row: fields["name"] for row, fields in read.left_out}
    listed: list[ListedHero | ListedVehicle] = [*command.characters, *command.vehicles]
    return p.render(
        "roster/roster_preview.html",
        found=found,
        file=read,
        names=names,
        rows=[sheet.row for sheet in listed if sheet.row not in read.problems.rows],
        skipped={row: left_out.get(row, "") for row in sorted(query.rows())},
        drafting=query.drafts,
        worded=PageWording(p.translator, p.r),
    )


@router.get("/characters/{id}")
def hero(caller: Viewer, id: Id, query: Annotated[SheetPaging, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    sheet = sheets.character(p.r, id)
    return p.render(
        "roster/hero.html",
        sheet=sheet,
        ribbon=ribbon,
        occasions=occasions.latest(p.r, OCCASIONS_OFFERED) if p.may("gm") else [],
        reports=partial(_past_missions_of, p, id),
        **_record(p, id, query),
    )


def _past_missions_of(p: PageContext, hero: str) -> list[tuple[str, str]]:
    reports = unstruck(p.r, bearing(p.r, ("sheet", hero), ("kind", PAST_MISSION)))
    found = filter(None, (occasions.occasion(p.r, number) for number in reports))
    return [(each.id, each.title) for each in found]


@router.get("/characters/{id}/record")
def hero_record(caller: Viewer, id: Id, query: AtMoment) -> HTMLResponse:
    p = PageContext(caller, query)
    sheet, record = sheets.character(p.r, id), service_record(p.r, id)
    return p.render("honours/service_record.html", sheet=sheet, record=record, ribbon=ribbon)


@router.get("/vehicles/{id}")
def vehicle(caller: Viewer, id: Id, query: Annotated[SheetPaging, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    sheet = sheets.vehicle(p.r, id)
    return p.render("roster/vehicle.html", sheet=sheet, **_record(p, id, query))


@router.get("/units/{id}")
def unit(caller: Viewer, id: Id, query: Annotated[SheetPaging, Query()]) -> HTMLResponse:
    p = PageContext(caller, query)
    return p.render("roster/unit.html", sheet=sheets.unit(p.r, id), **_record(p, id, query))


def _record(p: PageContext, id: str, query: SheetPaging) -> dict[str, object]:
    """What every kind of sheet shows: the course of its tracks, its entries, and its tasks."""
    changes = track_history.latest(p.r, id, CHANGES_A_CHART, query.changes)
    return {
        "changes": changes,
        "lines": charts.lines(changes["items"][::-1]),
        "history": search.entries(
            p.r, p.translator, ENTRIES_A_PAGE, query.cursor, character=id, newest_first=True
        ),
        **Fighters(p).for_templates(),
    }
