"""A message as Discord takes it. Whatever was typed stays text, and pings nobody."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from projections.story.markdown import escaped

CONTENT = 2000  # Discord's limits, in characters.
DESCRIPTION = 4096  # Of one embed, and so within the 6,000 of them all.
NEXT = 700  # The part of the content that what is next may take.

_INVITATION = re.compile(r"(?<=discord)\.|(?<=discordapp)\.", re.IGNORECASE)  # Needs no https://.


def message(
    told: str, prose: str | None, upcoming: Sequence[str], label: str, link: str
) -> dict[str, Any]:
    """Prose too long for the content goes whole in an embed, as far as that holds it."""
    ending = [cut("\n".join(f"→ {_text(line)}" for line in upcoming), NEXT)] if upcoming else []
    # The angle brackets keep Discord from fetching a preview.
    ending.append(f"[{_text(label)}](<{quote(link, safe=':/[]?=')}>)")
    opening = cut(_text(told), CONTENT - length("\n".join(["", *ending])))
    lines = [_text(line) for line in (prose or "").splitlines()]
    body: dict[str, Any] = {
        "content": "\n".join([opening, *(f"> {line}" for line in lines), *ending]),
        "allowed_mentions": {"parse": []},
    }
    if length(body["content"]) > CONTENT:
        body["content"] = "\n".join([opening, *ending])
        body["embeds"] = [{"description": cut("\n".join(lines), DESCRIPTION)}]
    return body


def length(text: str) -> int:
    """In UTF-16 units, which is never less than any other count of characters."""
    return len(text.encode("utf-16-le")) // 2


def cut(text: str, most: int) -> str:
    """Escaped text, which must not be left with a backslash that has lost what it escaped."""
    if length(text) <= most:
        return text
    kept = text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", errors="ignore")
    backslashes = len(kept) - len(kept.rstrip("\\"))
    return kept[: len(kept) - backslashes % 2] + "…"


def _text(typed: str) -> str:
    return _INVITATION.sub(r"\\.", escaped(typed))
