"""From a stored event's topic and bytes to the event as it is today."""

from collections.abc import Callable
from functools import cache

import orjson

from domain.base.refusals import Damaged
from domain.engine.events import EVENT_TYPES, Event


@cache
def decoder(topic: str) -> Callable[[bytes], Event]:
    name, _, written = topic.rpartition(".v")
    kind = EVENT_TYPES.get(name)
    if kind is None or not written.isdecimal() or int(written) > kind.revision:
        raise Damaged(
            "newer-format",
            "The event {topic} is not one that this Wardiary knows. Upgrade Wardiary to open it.",
            topic=topic[:100],
        )
    if int(written) == kind.revision:
        return kind.__pydantic_validator__.validate_json
    return lambda data: kind.model_validate(kind.upcast(orjson.loads(data), int(written)))
