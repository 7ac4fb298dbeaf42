"""Where the routes are, and the other ways of asking that mean the same."""

import unicodedata
from typing import Annotated

from fastapi import Depends, Path, Request
from pydantic import BeforeValidator
from starlette.types import ASGIApp, Receive, Scope, Send

from api.http.queries import number_in
from domain.base.refusals import Missing
from domain.base.text import excerpt

CAMPAIGNS = "/api/v1/campaigns"
CAMPAIGN = CAMPAIGNS + "/{campaign}"
PAGES = "/c"

Subject = tuple[str | int, ...]  # What a path names within its campaign.


def _entry_number(text: str) -> int:
    if (number := number_in(text)) is None:
        raise Missing("not-found", '"{text}" is not the number of an entry.', text=excerpt(text))
    return number


def _night_number(text: str) -> int:
    if (number := number_in(text)) is None:
        raise Missing(
            "not-found", '"{text}" is not the number of a game night.', text=excerpt(text)
        )
    return number


CampaignId = Annotated[str, Path(description="The campaign's id.")]
Id = Annotated[str, Path(description="An id, in any script.")]
EntryNumber = Annotated[int, Path(description="An entry's number."), BeforeValidator(_entry_number)]
NightNumber = Annotated[int, Path(description="A night's number."), BeforeValidator(_night_number)]


async def _nothing() -> Subject:
    return ()


async def _id(id: Id) -> Subject:
    return (id,)


async def _number(n: EntryNumber) -> Subject:
    return (n,)


def subject_in(path: str) -> object:
    """The type of the parameter by which a route from a table is given its subject."""
    return Annotated[
        Subject, Depends(_id if "{id}" in path else _number if "{n}" in path else _nothing)
    ]


class NormaliseRequest:
    """FastAPI would redirect a closing slash and refuse a HEAD, which not every client forgives."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # A copy: the server must still know a HEAD, to leave the body out.
            scope = {
                **scope,
                "path": unicodedata.normalize("NFC", scope["path"]).removesuffix("/") or "/",
                "method": "GET" if scope["method"] == "HEAD" else scope["method"],
                "method_sent": scope["method"],
            }
        await self._app(scope, receive, send)


def is_head(request: Request) -> bool:
    """A spreadsheet begins an import with one, which is no reason to make a whole file."""
    return bool(request.scope["method_sent"] == "HEAD")
