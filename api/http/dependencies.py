"""A route, and a call to one: a request that has been admitted and read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, BinaryIO, NamedTuple

import orjson
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from api.http import etags
from api.http.language import translator_for
from api.http.queries import Language, Query
from domain.base.refusals import Invalid, Stale
from domain.engine.context import Order
from domain.engine.entries import canonical
from domain.model.access import Actor, Role
from projections.base.translator import Translator
from store.application import Diary, Receipt
from store.cache.view import View

CAMPAIGNS = "/api/v1/campaigns"
CAMPAIGN = CAMPAIGNS + "/{campaign}"

JSON = "application/json"
CSV = "text/csv"
JSON_LINES = "application/x-ndjson"
LONGEST_KEY = 255


class Upload(NamedTuple):
    file: BinaryIO
    digest: str


@dataclass(slots=True)
class Call:
    request: Request
    diary: Diary
    actor: Actor
    campaign: View | None
    subject: tuple[str | int, ...]  # What the path names within the campaign.
    query: Any  # The route's `query`, filled in.
    body: Any  # The route's `body`, filled in, or its `Upload`.
    language: Language

    @property
    def view(self) -> View:
        assert self.campaign is not None, "only a route under a campaign has a view"
        return self.campaign

    @property
    def translator(self) -> Translator:
        return translator_for(self.language)

    @property
    def if_match(self) -> str | None:
        given = self.request.headers.getlist("if-match")
        return etags.moments(",".join(given)) if given else None

    @property
    def receipt(self) -> Receipt | None:
        key = self.request.headers.get("idempotency-key")
        if key is None:
            return None
        if not 0 < len(key) <= LONGEST_KEY or not (key.isascii() and key.isprintable()):
            raise Invalid(
                "bad-idempotency-key",
                "Make the Idempotency-Key of 1 to {most} printable ASCII characters.",
                most=LONGEST_KEY,
            )
        # A retry may order or space its JSON differently, and still be the same request.
        body = self.body
        if isinstance(body, BaseModel):
            body = body.model_dump(mode="json", exclude_unset=True)
        elif isinstance(body, Upload):
            body = body.digest
        asked = [self.request.method, self.request.scope["route"].path, self.subject, body]
        return Receipt(key, sha256(canonical(asked)).hexdigest())

    def address(self, view: View, path: str = "") -> str:
        return f"{self.request.scope.get('root_path', '')}{CAMPAIGNS}/{view.id}{path}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Route:
    """All that serves and documents one method at one path."""

    method: str
    path: str  # {n} is an entry's number; any other {name} is an id.
    role: Role
    summary: str
    answer: Callable[[Call], Response]  # Runs in a worker thread, so it may block.
    returns: Mapping[int, Any]  # The type of the answer by status, or the media type of a file.
    query: type[Query] = Query
    body: type[BaseModel] | None = None
    example: Mapping[str, Any] = field(default_factory=dict)
    largest_upload: int = 0  # In bytes, for a route whose body is a file.
    order: Order[Any] | None = None
    queued: bool = True  # Whether it waits its turn among a campaign's writers before it is read.


def require_unchanged(call: Call) -> None:
    """Honour If-Match where no entry is written. The diary does so for those that are."""
    if call.if_match is not None and not etags.among(call.view.etag, call.if_match):
        raise Stale("stale", "Something has happened since you last looked. Read again first.")


def json_answer(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(orjson.dumps(content), status, headers, JSON)


def streamed(
    call: Call, chunks: Iterable[bytes], media_type: str, headers: Mapping[str, str]
) -> Response:
    """A HEAD, with which a spreadsheet begins an import, does not have the chunks made."""
    wanted = () if call.request.method == "HEAD" else chunks
    return StreamingResponse(wanted, 200, headers, media_type)


def unless_cached(call: Call, tag: str, build: Callable[[dict[str, str]], Response]) -> Response:
    """Answer a read: `build` is given its headers, and is not called if the caller has it."""
    headers = {"ETag": tag, "Cache-Control": "private, no-cache", "Vary": "Accept-Language"}
    if etags.is_cached(tag, call.request.headers.get("if-none-match")):
        return Response(status_code=304, headers=headers)
    return build(headers)


def fingerprint(content: object) -> str:
    """The variant in the tag of what changes without an entry."""
    return sha256(orjson.dumps(content)).hexdigest()[:16]
