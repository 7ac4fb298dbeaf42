"""POST /rulebook/imports: from an uploaded file to one entry of definitions, or to a preview."""

from typing import Annotated, Any

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool

from api.http.addresses import CAMPAIGN
from api.http.bodies import TAKES_A_FILE, File, Upload
from api.http.dependencies import Caller, Uploader
from api.http.queries import Previewing
from api.http.routing import new_router, shared
from api.http.validation import validated
from api.http.wording import Wording
from api.http.writes import CONDITIONAL, Write
from api.importers.rulebook import recognise
from api.importers.rulebook.found import RulesFile
from api.routes.commands import previewed, record
from api.routes.roster import LARGEST_ROSTER, TextOptions
from domain.base.inputs import Name
from domain.model.definitions import KINDS
from domain.rulebook.defining import Define, built_in_of, define, new_in
from projections.log.log import LogEntry
from projections.roster.rulebook import RulebookShown, as_sent

router = new_router(CAMPAIGN, tags=["rulebook"])


class RulesOptions(TextOptions):
    name: Name | None = None
    """Of a typed table, if its first line does not say."""
    dice: Name | None = None
    """Of a typed table. Left out, they are read from its heading or its ranges."""


class RulesQuery(RulesOptions, Previewing):
    pass


class RulesPreview(RulebookShown):
    """The definitions that are new or changed. `replaces` is on each that is changed."""

    format: str
    encoding: str | None
    warnings: list[str]


@router.post(
    "/rulebook/imports",
    status_code=201,
    operation_id="import_rules_from_a_file",
    summary="Import a rulebook, a table, or Foundry's tables and moves",
    response_model=shared(LogEntry),
    responses={200: {"model": RulesPreview}, **CONDITIONAL},
    max_body_size=LARGEST_ROSTER,
    openapi_extra=TAKES_A_FILE,
)
async def import_file(
    caller: Uploader, file: Upload, query: Annotated[RulesQuery, Query()], write: Write
) -> LogEntry | Response:
    if query.preview:
        return await previewed(caller, write, lambda: _preview(caller, file, query))
    command, _ = await run_in_threadpool(read, caller, file, query)
    sent = file._replace(digest=f"{file.digest} {(query.encoding, query.name, query.dice)}")
    return await record(caller, write, define, command, sent=sent)


def read(caller: Caller, file: File, query: RulesOptions) -> tuple[Define, RulesFile]:
    data, state = file.content.read(), caller.view.state
    rules = recognise.read(data, state, query.encoding, query.name, query.dice)
    return validated(Define, rules.lists), rules


def tried(caller: Caller, command: Define) -> dict[str, list[dict[str, Any]]]:
    state = caller.view.state
    found = new_in(state, command)
    return {
        kind: [as_sent(each) | {"replaces": each.id in there} for each in getattr(found, kind)]
        for kind in KINDS
        for there in [{*built_in_of(state, kind), *getattr(state.rulebook, kind)}]
    }


def _preview(caller: Caller, file: File, query: RulesOptions) -> dict[str, Any]:
    command, rules = read(caller, file, query)
    warnings = list(map(Wording(caller.translator), rules.warnings))
    told = {"format": rules.format, "encoding": rules.encoding, "warnings": warnings}
    return told | tried(caller, command)
