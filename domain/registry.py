"""Every type of event, and how the stored ones are read."""

from importlib import import_module
from pkgutil import walk_packages

import domain
from domain.engine.decoding import decoder
from domain.engine.events import EVENT_TYPES

__all__ = ["EVENT_TYPES", "decoder"]

SUBJECTS = (
    "roster", "rolls", "missions", "moves", "combat", "rerolls", "rulings", "housekeeping",
    "erasures", "rulebook",
)  # fmt: skip

# Importing a subject's module registers its events, so none can be left off a list.
for _module in walk_packages(domain.__path__, "domain."):
    if _module.name.split(".")[1] in SUBJECTS:
        import_module(_module.name)
