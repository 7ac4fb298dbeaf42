"""POST /roster: from an uploaded file to its one entry, or to a preview of it."""

from typing import TypeVar

from fastapi import Response

from api.http.dependencies import CAMPAIGN, Call, Route
from api.http.validation import read_query
from api.importers import recognise
from api.importers.reading import Found
from api.routes.commands import record, with_preview
from domain.engine.decide import trial
from domain.roster.bulk_import import (
    ImportRoster,
    ListedHero,
    ListedVehicle,
    import_roster,
    located,
)
from projections import log, sheets

L = TypeVar("L", ListedHero, ListedVehicle)

LARGEST_ROSTER = 5 * 2**20


class RosterPreview(sheets.Newcomers):
    """`units` are those that would be formed. `unused` names all that would not be read."""

    format: str
    unused: list[str]


def preview(call: Call) -> RosterPreview:
    command, unused = _read(call)
    table = trial(call.view, call.actor)
    newcomers = sheets.newcomers(call.view, import_roster.decide(table, command))
    return {"format": command.format, **newcomers, "unused": unused}


def _import(call: Call) -> Response:
    command, _ = _read(call)
    return record(import_roster, call, command)


def _read(call: Call) -> tuple[ImportRoster, list[str]]:
    file = recognise.read(call.body.file.read(), call.view.state.army)
    command = ImportRoster(
        format=file.format,
        characters=[_checked(ListedHero, found) for found in file.characters],
        vehicles=[_checked(ListedVehicle, found) for found in file.vehicles],
    )
    return command, file.unused


def _checked(form: type[L], found: Found) -> L:
    with located(found.row, str(found.fields.get("name"))):
        return read_query(form, found.fields | {"row": found.row})


IMPORT_ROSTER = with_preview(
    Route(
        method="POST",
        path=CAMPAIGN + "/roster",
        role=import_roster.role,
        summary="Import heroes from a CSV, XLSX, savaged.us or Foundry file",
        answer=_import,
        returns={201: log.LogEntry},
        largest_upload=LARGEST_ROSTER,
    ),
    preview,
    RosterPreview,
)
