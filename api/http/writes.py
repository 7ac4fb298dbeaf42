"""The headers that make a write safe to repeat, and conditional on nothing having happened."""

from hashlib import sha256
from typing import Annotated, NamedTuple

from fastapi import Depends, Header, Request
from pydantic import BaseModel

from api.http import etags
from api.http.addresses import Subject
from api.http.bodies import File
from api.http.problems import documented
from domain.base.refusals import Invalid, Stale
from domain.engine.entries import canonical
from store.application import Receipt
from store.cache.view import View

LONGEST_KEY = 255
CONDITIONAL = documented(412)

_KEY = Header(description=f"Up to {LONGEST_KEY} characters. A POST's repeat gets the first answer.")
_MATCH = Header(description="Any read's ETag: go ahead only if the campaign has no entry since.")


class WriteHeaders(NamedTuple):
    request: Request
    key: str | None
    expected: set[str] | None  # The moments at which to go ahead; None is any.

    def receipt(self, body: BaseModel | File, subject: Subject = ()) -> Receipt | None:
        """Its digest is stored, so what goes into it is part of the format."""
        if (key := self.key) is None:
            return None
        if not 0 < len(key) <= LONGEST_KEY or not (key.isascii() and key.isprintable()):
            raise Invalid(
                "bad-idempotency-key",
                "Make the Idempotency-Key of 1 to {most} printable ASCII characters.",
                most=LONGEST_KEY,
            )
        # A retry may order or space its JSON differently, and still be the same request.
        if isinstance(body, File):
            sent: object = body.digest
        else:
            sent = body.model_dump(mode="json", exclude_unset=True)
        asked = [self.request.method, self.request.scope["route"].path, subject, sent]
        return Receipt(key, sha256(canonical(asked)).hexdigest())

    def require_unchanged(self, view: View) -> None:
        """Honour If-Match where no entry is written. The diary does so for those that are."""
        if self.expected is not None and view.etag not in self.expected:
            raise Stale("stale", "Something has happened since you last looked. Read again first.")


async def _write_headers(
    request: Request,
    idempotency_key: Annotated[str | None, _KEY] = None,
    if_match: Annotated[str | None, _MATCH] = None,
) -> WriteHeaders:
    every_line = "*" if if_match is None else ",".join(request.headers.getlist("if-match"))
    return WriteHeaders(request, idempotency_key, etags.moments(every_line))


Write = Annotated[WriteHeaders, Depends(_write_headers)]
