"""Entity tags, and the headers that make a request conditional on one.

A tag names a moment of a campaign and, after a tilde, the variant of the answer, such as its
language. A cache needs both; a command asks only whether anything has happened since the moment.
"""

import re
from hashlib import sha256
from typing import Annotated, Any, NamedTuple

import orjson
from fastapi import Depends, Header, HTTPException, Request, Response

from api.http.problems import documented
from domain.base.refusals import Stale
from store.cache.view import View

CACHEABLE: dict[int | str, dict[str, Any]] = {304: {"description": "Not Modified"}}
CONDITIONAL = documented(412)

_VARIANT = re.compile(r'~[^",]*"')


def tag(moment: str, variant: str) -> str:
    return f'{moment[:-1]}~{variant}"'


def fingerprint(content: object) -> str:
    """The variant of what changes without an entry."""
    return sha256(orjson.dumps(content)).hexdigest()[:16]


def _listed(header: str) -> set[str]:
    return {given.strip() for given in header.split(",")}


class Validator(NamedTuple):
    response: Response
    held: set[str]

    def tag(self, moment: str, variant: str) -> None:
        """Tag the answer, or end the request with 304 if the caller has it already."""
        etag = tag(moment, variant)
        headers = {"ETag": etag, "Cache-Control": "private, no-cache", "Vary": "Accept-Language"}
        if self.held & {etag, "*"}:
            raise HTTPException(304, headers=headers)
        self.response.headers.update(headers)


async def _validator(
    response: Response,
    held: Annotated[
        str, Header(alias="If-None-Match", description="The last ETag: 304 if it still holds.")
    ] = "",
) -> Validator:
    # A proxy that compresses an answer marks its tag as weak.
    return Validator(response, _listed(held.replace('W/"', '"')))


async def _expected(
    request: Request,
    given: Annotated[
        str | None,
        Header(
            alias="If-Match", description="Any read's ETag: only if nothing has happened since."
        ),
    ] = None,
) -> set[str] | None:
    if given is None:
        return None
    moments = _listed(_VARIANT.sub('"', ",".join(request.headers.getlist("if-match"))))
    return None if "*" in moments else moments


Cache = Annotated[Validator, Depends(_validator)]
Expected = Annotated[
    set[str] | None, Depends(_expected)
]  # The moments to go ahead at; None is any.


def require_unchanged(view: View, expected: set[str] | None) -> None:
    """Honour If-Match where no entry is written. The diary does so for those that are."""
    if expected is not None and view.etag not in expected:
        raise Stale("stale", "Something has happened since you last looked. Read again first.")
