"""Entity tags, by which a caller says what it has seen.

A tag names a moment of a campaign and, after a tilde, the variant of the answer, such as its
language. A cache needs both; a command asks only whether anything has happened since the moment.
"""

import re
from hashlib import sha256
from typing import Annotated, Any, NamedTuple

import orjson
from fastapi import Depends, Header, HTTPException, Response

CACHEABLE: dict[int | str, dict[str, Any]] = {304: {"description": "Not Modified"}}

_VARIANT = re.compile(r'~[^",]*"')


def tag(moment: str, variant: str) -> str:
    return f'{moment[:-1]}~{variant}"'


def fingerprint(content: object) -> str:
    """The variant of what changes without an entry."""
    return sha256(orjson.dumps(content)).hexdigest()[:16]


def moments(if_match: str) -> set[str] | None:
    """The header's tags, each cut down to its moment; None if any will do."""
    given = _listed(_VARIANT.sub('"', if_match))
    return None if "*" in given else given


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


Cache = Annotated[Validator, Depends(_validator)]
