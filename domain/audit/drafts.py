"""The drafts in an export with the secrets: a line each, outside the chain."""

from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Any

import orjson
from pydantic import Field, ValidationError

from domain.audit.place import PlaceInFile
from domain.base.inputs import Form, Name
from domain.base.refusals import Refusal
from domain.housekeeping.drafts import MOST_BESIDE, Draft, DraftKind, Revision, WriteDraft
from domain.model.access import ADMIN
from domain.model.limits import MOST_DRAFTS


class _Line(Form):
    draft: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
    kind: DraftKind
    body: dict[str, Any]
    about: Name | None
    beside: Annotated[list[Name], Field(max_length=MOST_BESIDE + 1)]
    player: Name | None
    revision: Revision


def draft_in(form: dict[str, Any], earlier: Collection[str], place: PlaceInFile) -> Draft:
    """It must be one that the desk would take. `earlier` are the ids on the lines above."""
    try:
        line = _Line.model_validate(form)
        WriteDraft.model_validate({line.kind: line.body, "about": line.about}).as_draft("", ADMIN)
    except (Refusal, ValidationError):
        raise place.malformed("draft") from None
    if line.draft in earlier or len(earlier) >= MOST_DRAFTS:
        raise place.malformed("draft")
    return Draft(**vars(line))


def drafts_of(lines: Iterable[bytes]) -> Iterator[Draft]:
    """Those of an export that has been verified."""
    for line in lines:
        if b'"draft"' in line and "draft" in (form := orjson.loads(line)):
            yield Draft(**form)
