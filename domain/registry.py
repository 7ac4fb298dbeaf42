"""Every type of event, and how the stored ones are read."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

import orjson

import domain
from domain.base.refusals import Damaged
from domain.engine.events import EVENT_TYPES, Event

__all__ = ["EVENT_TYPES", "decoder"]

SUBJECTS = ("roster", "rolls", "missions", "moves", "combat", "rulings", "housekeeping")

# Importing a subject's module registers its events, so none can be left off a list.
for _module in walk_packages(domain.__path__, "domain."):
    if _module.name.split(".")[1] in SUBJECTS:
        import_module(_module.name)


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
