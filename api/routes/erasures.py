"""Erasing an entry's words and forgetting a member, each with its preview."""

from typing import Annotated

from fastapi import Body, Query, Response

from api.http.addresses import CAMPAIGN, EntryNumber, Id
from api.http.dependencies import Caller, Viewer
from api.http.queries import Previewing
from api.http.routing import new_router
from api.http.writes import CONDITIONAL, Write
from api.routes.commands import command, options_of, previewed, record
from domain.base.inputs import Command
from domain.base.refusals import Forbidden
from domain.erasures import erasures
from projections.base.translator import Translator
from projections.log.erasures import ErasurePreview, preview
from projections.log.log import LogEntry
from store.sequels import whole_saga

# fmt: off
OF_AN_ENTRY = command("/entries/{n}/erasure", erasures.erase_entry, "erase_the_words_of_an_entry",
                      "Erase the words of an entry, as the GM or its author")
OF_A_MEMBER = command("/members/{id}/erasure", erasures.forget_member, "forget_a_member",
                      "Forget a member, as the GM or that member", words=True)
# fmt: on
_ANSWERS = {200: {"model": ErasurePreview}, **CONDITIONAL}

router = new_router(CAMPAIGN)


def for_an_entry(caller: Caller, number: int, translator: Translator) -> ErasurePreview:
    plan = erasures.plan_for_entry(caller.diary.trial(caller.view, caller.actor), number)
    return preview(plan, translator, whole_saga(caller.diary, caller.view), of_a_member=False)


def for_a_member(
    caller: Caller, id: str, body: erasures.Forget, translator: Translator
) -> ErasurePreview:
    plan = erasures.plan_for_member(caller.diary.trial(caller.view, caller.actor), body, id)
    return preview(plan, translator, whole_saga(caller.diary, caller.view), of_a_member=True)


def _require_header(caller: Caller) -> None:
    """A viewer's token in an address is often shared, as in a dashboard, so it only reads."""
    if caller.credential.in_address:
        raise Forbidden("forbidden", "To erase, send the token in the Authorization header.")


@router.post(OF_AN_ENTRY.path, **options_of(OF_AN_ENTRY), responses=_ANSWERS)
async def erase(
    caller: Viewer,
    n: EntryNumber,
    query: Annotated[Previewing, Query()],
    body: Annotated[Command, Body(examples=[OF_AN_ENTRY.example])],
    write: Write,
) -> LogEntry | Response:
    _require_header(caller)
    if query.preview:
        return await previewed(caller, write, lambda: for_an_entry(caller, n, caller.translator))
    return await record(caller, write, OF_AN_ENTRY.order, body, (n,))


@router.post(OF_A_MEMBER.path, **options_of(OF_A_MEMBER), responses=_ANSWERS)
async def forget(
    caller: Viewer,
    id: Id,
    query: Annotated[Previewing, Query()],
    body: Annotated[erasures.Forget, Body(examples=[OF_A_MEMBER.example])],
    write: Write,
) -> LogEntry | Response:
    _require_header(caller)
    if query.preview:
        return await previewed(
            caller, write, lambda: for_a_member(caller, id, body, caller.translator)
        )
    return await record(caller, write, OF_A_MEMBER.order, body, (id,))
