"""Text that is JSON, parsed within limits."""

import json
import re
from typing import Any

from pydantic_core import from_json

from api.importers.reading import put_once
from domain.base.refusals import Invalid, TooLarge

MOST_VALUES = 200_000  # Parsed, a value costs far more memory than its few bytes of JSON.
OPENING = 2**16

# A spreadsheet's title may start with a bracket too: "[Draft] B Company".
_OPENS_AS_JSON = re.compile(r'\s*+(?://.*+\s*+)?(\{|\[\s*([\[\]{"]|$))')


def opens_as_json(text: str) -> bool:
    return bool(_OPENS_AS_JSON.match(text[:OPENING]))


def parsed(text: str) -> Any:
    if sum(map(text.count, ",[{")) > MOST_VALUES:
        raise TooLarge(
            "too-large", "This JSON has over {most} values. Send it in parts.", most=MOST_VALUES
        )
    try:
        # Only the first parser limits the depth, and only the second shows a repeated key.
        from_json(text.encode(), allow_inf_nan=False)
        return json.loads(text, object_pairs_hook=_each_once)
    except ValueError as fault:
        raise Invalid(
            "bad-json", "This JSON cannot be read: {fault}. Export it again.", fault=str(fault)
        ) from None


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        put_once(fields, name, value)
    return fields
