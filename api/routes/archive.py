"""The campaign as a story: a game night's recap, and the book."""

from collections.abc import Callable, Iterator
from datetime import UTC
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from api.http import queries
from api.http.addresses import CAMPAIGN, PAGES, NightNumber
from api.http.dependencies import READING_IN_TURN, TOKEN_IN_ADDRESS, Caller, Viewer
from api.http.etags import CACHEABLE, Cache, Validator
from api.http.lists import download, in_chunks
from api.http.routing import new_router
from projections.story import markdown
from projections.story.book import Book, Recap
from store.cache.view import View

MARKDOWN = "text/markdown"

router = new_router(
    CAMPAIGN, dependencies=[TOKEN_IN_ADDRESS, READING_IN_TURN], tags=["game-nights"]
)
_AS_MARKDOWN: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {MARKDOWN: {"schema": {"type": "string"}}}}, **CACHEABLE},
}


class AsText(queries.AsOf):
    format: Literal["markdown"] = "markdown"
    zone: queries.Zone | None = None
    """The IANA time zone whose days are printed, such as America/New_York. UTC by default."""


@router.get(
    "/game-nights/{night}/recap",
    operation_id="read_a_game_nights_recap",
    summary="Read a game night's recap",
    **_AS_MARKDOWN,
)
def recap(
    caller: Viewer, night: NightNumber, query: Annotated[AsText, Query()], cache: Cache
) -> Response:
    view = caller.view_at(query)
    told = Recap(view, caller.translator.for_plain_text(), night, query.zone or UTC)
    return _sent(caller, view, query, cache, f"night-{night}", partial(markdown.of_recap, told))


@router.get(
    "/book",
    operation_id="read_the_whole_campaign_as_a_book",
    summary="Read the whole campaign as a book",
    **_AS_MARKDOWN,
)
def book(caller: Viewer, query: Annotated[AsText, Query()], cache: Cache) -> Response:
    view = caller.view_at(query)
    told = Book(view, caller.translator.for_plain_text(), query.zone or UTC)
    return _sent(caller, view, query, cache, "book", partial(markdown.of_book, told))


def _sent(
    caller: Caller,
    view: View,
    query: AsText,
    cache: Validator,
    name: str,
    write: Callable[[markdown.Address], Iterator[str]],
) -> Response:
    cache.tag(view.etag, f"{caller.language}.{query.zone or UTC}.md")
    cache.response.headers["X-Content-Type-Options"] = "nosniff"
    request = caller.request
    origin = request.app.state.settings.public_url or str(request.base_url).rstrip("/")
    pieces = write(lambda entry: f"{origin}{PAGES}/{view.id}/entries/{entry}")
    disposition = f'inline; filename="wardiary-{name}.md"'
    return download(request, cache, in_chunks(map(str.encode, pieces)), MARKDOWN, disposition)
