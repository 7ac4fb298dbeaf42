"""From an Idempotency-Key to the receipt by which a repeat of the request is known."""

from hashlib import sha256
from typing import Annotated

from fastapi import Header
from pydantic import BaseModel

from api.http.addresses import Subject
from api.http.bodies import File
from api.http.dependencies import Caller
from domain.base.refusals import Invalid
from domain.engine.entries import canonical
from store.application import Receipt

LONGEST_KEY = 255

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description=f"Up to {LONGEST_KEY} characters. A repeat gets the first answer.",
    ),
]


def receipt_for(
    caller: Caller, key: str | None, body: BaseModel | File, subject: Subject = ()
) -> Receipt | None:
    """Its digest is stored, so what goes into it is part of the format."""
    if key is None:
        return None
    if not 0 < len(key) <= LONGEST_KEY or not (key.isascii() and key.isprintable()):
        raise Invalid(
            "bad-idempotency-key",
            "Make the Idempotency-Key of 1 to {most} printable ASCII characters.",
            most=LONGEST_KEY,
        )
    # A retry may order or space its JSON differently, and still be the same request.
    sent = (
        body.digest if isinstance(body, File) else body.model_dump(mode="json", exclude_unset=True)
    )
    asked = [caller.request.method, caller.request.scope["route"].path, subject, sent]
    return Receipt(key, sha256(canonical(asked)).hexdigest())
