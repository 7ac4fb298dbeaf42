"""Many Foundry actors in one file: a pack's own database, or what a module exports of one."""

import re
from typing import Any

from api.importers.files.documents import at
from api.importers.files.json_text import parsed
from api.importers.foundry.actors import is_document

_FOLDER = "#[CF_tempEntity]"  # Until Foundry 11, a module kept a pack's folders as such actors.
_NEXT_LINE = re.compile(r"(?<=\})[ \t]*[\r\n]\s*+(?=\{)")


def document_in(text: str) -> Any:
    lines = as_list(text)
    return current(parsed(lines)) if lines else parsed(text)


def as_list(text: str) -> str | None:
    """A pack's `.db` has an actor on each line."""
    listed, breaks = _NEXT_LINE.subn(",\n", text)
    return f"[{listed}]" if breaks and text.lstrip().startswith("{") else None


def current(lines: list[Any]) -> list[Any]:
    """The actors that a pack still holds: a later line replaces, or deletes, one with its id."""
    latest = {str(at(line, "_id") or place): line for place, line in enumerate(lines)}
    return [line for line in latest.values() if not at(line, "$$deleted")]


def sheets_of(document: Any) -> list[Any]:
    """The sheets in a document. One that is no list, and holds no list of actors, is one sheet."""
    if isinstance(document, dict) and not is_document(document):
        lists = (document.get(name) for name in ("actors", "items"))
        document = next(filter(_has_actors, lists), document)
    sheets = document if isinstance(document, list) else [document]
    return [sheet for sheet in sheets if at(sheet, "name") != _FOLDER]


def _has_actors(listed: Any) -> bool:
    return isinstance(listed, list) and any(
        at(each, "type") in ("character", "npc", "vehicle") for each in listed
    )
