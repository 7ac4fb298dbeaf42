"""The campaign as a story: a game night's recap, and the book."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from api.http import queries
from api.http.addresses import CAMPAIGN, PAGES, NightNumber
from api.http.dependencies import TOKEN_IN_ADDRESS, Caller, Viewer
from api.http.etags import CACHEABLE, Cache, Validator
from api.http.language import translator_for
from api.http.lists import download, in_chunks
from api.http.routing import new_router
from projections.base.translator import Translator
from projections.story import markdown
from projections.story.book import Book, Recap
from store.cache.view import View

MARKDOWN = "text/markdown"

router = new_router(CAMPAIGN, dependencies=[TOKEN_IN_ADDRESS], tags=["game-nights"])
_AS_MARKDOWN: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {MARKDOWN: {"schema": {"type": "string"}}}}, **CACHEABLE},
}


class AsText(queries.AsOf):
    format: Literal["markdown"] = "markdown"


@router.get("/game-nights/{night}/recap", summary="Read a game night's recap", **_AS_MARKDOWN)
def recap(
    caller: Viewer, night: NightNumber, query: Annotated[AsText, Query()], cache: Cache
) -> Response:
    view = caller.view_at(query)
    told = Recap(view, _translator(caller), night)
    return _sent(caller, view, cache, f"night-{night}", lambda at: markdown.of_recap(told, at))


@router.get("/book", summary="Read the whole campaign as a book", **_AS_MARKDOWN)
def book(caller: Viewer, query: Annotated[AsText, Query()], cache: Cache) -> Response:
    view = caller.view_at(query)
    told = Book(view, _translator(caller))
    return _sent(caller, view, cache, "book", lambda at: markdown.of_book(told, at))


def _translator(caller: Caller) -> Translator:
    """Markdown cannot say which way a line runs, and a name at its start would decide."""
    return translator_for(caller.language, isolate=caller.language == "he")


def _sent(
    caller: Caller,
    view: View,
    cache: Validator,
    name: str,
    write: Callable[[markdown.Address], Iterator[str]],
) -> Response:
    cache.tag(view.etag, f"{caller.language}.md")
    cache.response.headers["X-Content-Type-Options"] = "nosniff"
    request = caller.request
    origin = request.app.state.settings.public_url or str(request.base_url).rstrip("/")
    pieces = write(lambda entry: f"{origin}{PAGES}/{view.id}/entries/{entry}")
    disposition = f'inline; filename="wardiary-{name}.md"'
    return download(request, cache, in_chunks(map(str.encode, pieces)), MARKDOWN, disposition)
