"""POST /past-missions/imports: from an uploaded table to an entry for each row, or to a preview."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool
from typing_extensions import TypedDict

from api.http.addresses import CAMPAIGN
from api.http.bodies import TAKES_A_FILE, File, Upload
from api.http.dependencies import Caller, Uploader
from api.http.queries import Previewing
from api.http.routing import new_router, shared
from api.http.validation import validated
from api.http.wording import Wording
from api.http.writes import CONDITIONAL, Write
from api.importers.past import table
from api.importers.past.table import PastFile
from api.routes.commands import previewed, record
from api.routes.roster import LARGEST_ROSTER, TableOptions
from domain.base.refusals import Invalid
from domain.engine.context import Decided
from domain.engine.decide import trial
from domain.missions.past import ImportPast, ListedMission, import_past, take_in
from domain.model.state import State
from domain.roster.old_awards import OldAward
from projections.base.dates import DateOrder
from projections.log.log import LogEntry

router = new_router(CAMPAIGN, tags=["past-missions"])


class PastOptions(TableOptions):
    dates: DateOrder | None = None
    """How to read 03/04/2025, if the file's other dates do not show it."""


class PastQuery(PastOptions, Previewing):
    pass


class PastPreview(TypedDict):
    """`unused` names the columns and rows that are not read."""

    format: str
    missions: list[dict[str, Any]]
    """Each as `POST /past-missions` takes it, with its `row`. An award's `new` says that the hero
    does not carry that medal yet, and will be given it."""
    unused: list[str]
    encoding: str | None
    dates: DateOrder | None
    warnings: list[str]


@router.post(
    "/past-missions/imports",
    status_code=201,
    operation_id="import_past_missions_from_a_csv_or_xlsx_file",
    summary="Import past missions from a CSV or XLSX file",
    response_model=shared(LogEntry),
    responses={200: {"model": PastPreview}, **CONDITIONAL},
    max_body_size=LARGEST_ROSTER,
    openapi_extra=TAKES_A_FILE,
)
async def import_file(
    caller: Uploader, file: Upload, query: Annotated[PastQuery, Query()], write: Write
) -> LogEntry | Response:
    if query.preview:
        return await previewed(caller, write, lambda: _preview(caller, file, query))
    command, past = await run_in_threadpool(read, caller, file, query)
    past.days.require_an_order()
    if past.problems.found:  # Then with all the others too.
        await run_in_threadpool(tried, caller, command, past)
        past.problems.require_none()
    how = f"{query.encoding} {sorted(query.rows())} {query.dates}"
    sent = file._replace(digest=f"{file.digest} {how}")
    return await record(caller, write, import_past, command, sent=sent)


def _preview(caller: Caller, file: File, query: PastOptions) -> PastPreview:
    command, past = read(caller, file, query)
    past.days.require_an_order()
    missions = tried(caller, command, past)
    past.problems.require_none()
    return {
        "format": past.format,
        "missions": missions,
        "unused": past.unused,
        "encoding": past.encoding,
        "dates": past.days.order,
        "warnings": list(map(Wording(caller.translator), past.warnings)),
    }


def read(caller: Caller, file: File, query: PastOptions) -> tuple[ImportPast, PastFile]:
    wishes = table.Wishes(datetime.now(UTC).date(), query.encoding, query.rows(), query.dates)
    past = table.read(file.content.read(), caller.view.state, wishes)
    if not (past.missions or past.problems.found):
        raise Invalid("bad-roster", "The file has no mission in it. Add a row for each.")
    missions = []
    for row, fields in past.missions:
        with past.problems.at(row):
            missions.append(validated(ListedMission, fields | {"row": row}))
    return ImportPast(format=past.format, missions=missions), past


def tried(caller: Caller, command: ImportPast, past: PastFile) -> list[dict[str, Any]]:
    """The missions of the rows that are sound. What the others lack joins the file's problems."""
    take_in(at := trial(caller.view, caller.actor), command, past.problems)
    rows = (each.row for each in command.missions if each.row not in past.problems.rows)
    state, found = at.state.copy(), zip(rows, at.further, strict=True)
    return [_shown(entry, state) | {"row": row} for row, entry in found]


def _shown(entry: Decided, state: State) -> dict[str, Any]:
    """It leaves `state` as the entry would."""
    (report, *awards), shown = entry.events, []
    for award in awards:
        assert isinstance(award, OldAward)
        shown.append(award.model_dump() | {"new": award.is_new(state)})
        award.evolve(state, entry.number)
    return report.model_dump(mode="json", exclude={"fight", "instead_of"}) | {"awards": shown}
