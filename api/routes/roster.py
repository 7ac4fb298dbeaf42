"""POST /roster: from an uploaded file to its one entry, or to a preview of it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from api.http.addresses import CAMPAIGN
from api.http.bodies import TAKES_A_FILE, File, Upload
from api.http.dependencies import Caller, PlayerUploader
from api.http.queries import Parameters, Previewing, number_in
from api.http.routing import new_router
from api.http.validation import validated
from api.http.wording import Wording
from api.http.writes import CONDITIONAL, Write, WriteHeaders
from api.importers import recognise, sides
from api.importers.drafts import make_each_playable_alone
from api.importers.files.text import is_code_page
from api.importers.reading import Found, RosterFile
from api.routes.commands import previewed, record
from api.routes.drafts import DraftShown, desk_of, shown
from domain.base.refusals import Invalid
from domain.engine.decide import trial
from domain.housekeeping.drafts import WriteDraft
from domain.model.sheets import Side
from domain.roster.bulk_import import (
    SPREADSHEETS,
    ImportRoster,
    Listed,
    ListedHero,
    ListedVehicle,
    import_roster,
    nothing_to_import,
    take_in,
    take_in_apart,
)
from projections.log import log
from projections.roster import sheets

LARGEST_ROSTER = 5 * 2**20


def _code_page(name: str) -> str | None:
    if name and not is_code_page(name):
        raise ValueError(Invalid("invalid", "name a code page, such as windows-1250 or utf-8"))
    return name or None


def _row_numbers(text: str) -> str:
    if text and not all(number_in(part.strip()) for part in text.split(",")):
        raise ValueError(Invalid("invalid", "give rows' numbers with commas between, such as 3,7"))
    return text


class TextOptions(Parameters):
    encoding: Annotated[str, Field(max_length=40), AfterValidator(_code_page)] | None = None
    """Of a text file, such as `windows-1250`. Left out, it is detected."""


class TableOptions(TextOptions):
    skip: Annotated[str, AfterValidator(_row_numbers)] = ""
    """Rows to leave out, with commas between: `3,7`. In JSON, places in the list, from 1."""

    def rows(self) -> frozenset[int]:
        return frozenset(map(int, filter(None, self.skip.split(","))))


class FileOptions(TableOptions):
    side: Side | None = None
    """Of every sheet in the file. Left out, a table's Side column says, or else they are allied."""
    drafts: bool = False
    """Put the sheets among the drafts. A player may do only this, and only with heroes."""


class RosterQuery(FileOptions, Previewing):
    pass


class RosterPreview(sheets.Newcomers):
    """`units` are those that would be formed. `unused` names the values that are not read."""

    format: str
    unused: list[str]
    encoding: str | None
    warnings: list[str]
    could_be_tracks: list[str]
    """The headings of the columns of numbers that are not read. A track of that name would be."""


class Drafted(TypedDict):
    drafts: list[DraftShown]
    warnings: list[str]


router = new_router(CAMPAIGN, tags=["roster"])


@router.post(
    "/roster",
    status_code=201,
    operation_id="import_heroes_from_a_csv_xlsx_savaged_us_or_foundry_file",
    summary="Import heroes from a CSV, XLSX, savaged.us or Foundry file",
    response_model=log.LogEntry | Drafted,
    responses={200: {"model": RosterPreview}, **CONDITIONAL},
    max_body_size=LARGEST_ROSTER,
    openapi_extra=TAKES_A_FILE,
)
async def import_file(
    caller: PlayerUploader, file: Upload, query: Annotated[RosterQuery, Query()], write: Write
) -> log.LogEntry | Drafted | Response:
    if query.preview:
        return await previewed(caller, write, lambda: _preview(caller, file, query))
    command, roster = await run_in_threadpool(read, caller, file, query)
    if roster.problems.found and not query.drafts:  # Then with all the others too.
        await run_in_threadpool(tried, caller, command, roster)
        roster.problems.require_none()
    if query.encoding or query.skip:  # The same file, read otherwise, is another request.
        file = file._replace(digest=f"{file.digest} {query.encoding} {sorted(query.rows())}")
    if query.side:
        file = file._replace(digest=f"{file.digest} {query.side}")
    if query.drafts:
        file = file._replace(digest=f"{file.digest} drafts")
        return await run_in_threadpool(_draft, caller, write, command, roster, file)
    notes = [roster.private_notes.get(hero.row) for hero in command.characters]
    alongside = desk_of(caller).noting(notes) if any(notes) else None
    return await record(caller, write, import_roster, command, sent=file, alongside=alongside)


def _draft(
    caller: Caller, write: WriteHeaders, command: ImportRoster, roster: RosterFile, file: File
) -> Drafted:
    write.require_unchanged(caller.view)
    tried(caller, command, roster, drafts=True)
    roster.problems.require_none()
    drafts = desk_of(caller).add(_as_drafts(command), write.receipt(file))
    warnings = list(map(Wording(caller.translator), roster.warnings))
    return Drafted(drafts=list(map(shown, drafts)), warnings=warnings)


def _as_drafts(command: ImportRoster) -> list[WriteDraft]:
    listed: dict[str, Sequence[ListedHero | ListedVehicle]] = {
        "character": command.characters,
        "vehicle": command.vehicles,
    }
    return [
        WriteDraft.model_validate({kind: sheet.model_dump(exclude={"row"}, exclude_unset=True)})
        for kind, some in listed.items()
        for sheet in some
    ]


def _preview(caller: Caller, file: File, query: FileOptions) -> RosterPreview:
    command, roster = read(caller, file, query)
    newcomers = tried(caller, command, roster, drafts=query.drafts)
    roster.problems.require_none()
    return {
        "format": roster.format,
        **newcomers,
        "unused": roster.unused,
        "encoding": roster.encoding,
        "warnings": list(map(Wording(caller.translator), roster.warnings)),
        "could_be_tracks": [column.name for column in roster.numbers],
    }


def tried(
    caller: Caller, command: ImportRoster, roster: RosterFile, *, drafts: bool = False
) -> sheets.Newcomers:
    """The sheets of the rows that are sound. What the others lack joins the file's problems."""
    take = take_in_apart if drafts else take_in
    events = take(trial(caller.view, caller.actor), command, roster.problems)
    return sheets.newcomers(caller.view, events)


def read(caller: Caller, file: File, query: FileOptions) -> tuple[ImportRoster, RosterFile]:
    caller.actor.require("player" if query.drafts else "gm")
    data, state = file.content.read(), caller.view.state
    side = query.side or (None if caller.actor.is_gm else "allied")
    units = state.units.values()
    roster = recognise.read(
        data, state.army, query.encoding, query.rows(), side, units, state.rulebook
    )
    if not (roster.characters or roster.vehicles or roster.problems.found):
        raise nothing_to_import()
    roster.drop_bonds_with_those_left_out(state)
    if query.drafts:
        make_each_playable_alone(roster, state)
    else:
        sides.withhold_biographies(roster)
    command = ImportRoster(
        format=roster.format,
        characters=list(_checked(ListedHero, roster.characters, roster)),
        vehicles=list(_checked(ListedVehicle, roster.vehicles, roster)),
    )
    return command, roster


def _checked(form: type[Listed], sheets: list[Found], roster: RosterFile) -> Iterator[Listed]:
    for row, fields in sheets:
        with roster.problems.at(row, None if roster.format in SPREADSHEETS else fields["name"]):
            yield validated(form, fields | {"row": row})
