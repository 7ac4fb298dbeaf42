"""What an erasure can blank in a written entry, and the hash of play, which leaves all that out.

The list is part of the format, and `api/web/static/audit-erasures.js` has it too. It goes by the
names of fields, so it can be applied to an entry without decoding its events.
"""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from domain.engine.entries import Header, StoredEvents, canonical, written_events
from domain.model.values import TYPED_KINDS

BLANK = "███"  # It stands in place of erased words, and reads the same in every language.

PROSE = (
    "text", "story", "citation", "title", "reason", "question", "date_in_game", "briefing",
    "biography", "epilogue",
)  # fmt: skip
OF_A_SECRET = ("content", "nonce")
_LABEL = " # "
_NOT_PLAY = ("actor", "nonce", "play", "hash")
_MAY_HOLD_WORDS = re.compile(
    '"(?:{})"'.format("|".join((*PROSE, *OF_A_SECRET, "detail", "expression"))).encode()
)


class Slot(NamedTuple):
    """A place in an event's data that holds typed words."""

    holder: dict[str, Any]
    field: str
    before: str = ""  # What stays in front of the words, such as the dice of a labelled roll.

    @property
    def text(self) -> str:
        return str(self.holder[self.field]).removeprefix(self.before)

    def blank(self) -> None:
        self.holder[self.field] = self.before + BLANK


def data_with_words(stored: bytes) -> dict[str, Any] | None:
    """A stored event's data, or None if a glance shows that it has nothing to erase."""
    return orjson.loads(stored) if _MAY_HOLD_WORDS.search(stored) else None


def slots(data: dict[str, Any]) -> Iterator[Slot]:
    """Each place in an event that has words or their blank. The data may be of any shape."""
    places = [Slot(data, field) for field in data if field in PROSE or field in OF_A_SECRET]
    modifiers = _objects(data.get("modifiers"))
    places += (Slot(each, "detail") for each in modifiers if each.get("kind", "own") in TYPED_KINDS)
    for change in _objects(data.get("changes")):
        if change.get("field") == "biography":
            places += (Slot(change, "before"), Slot(change, "after"))
    if isinstance(expression := data.get("expression"), str) and _LABEL in expression:
        places.append(Slot(data, "expression", expression.partition(_LABEL)[0] + _LABEL))
    return (slot for slot in places if type(slot.holder.get(slot.field)) is str and slot.text)


def _objects(listed: object) -> list[dict[str, Any]]:
    return [each for each in listed if type(each) is dict] if type(listed) is list else []


def has_a_blank(header: Header, events: StoredEvents) -> bool:
    found = filter(None, (data_with_words(stored) for _, stored in events))
    return header["actor"] == BLANK or any(s.text == BLANK for data in found for s in slots(data))


def play_after(play: str, header: Header, events: StoredEvents) -> str:
    """The hash of play with this entry, from the hash before it. No erasure changes either."""
    form: dict[str, object] = {k: v for k, v in header.items() if k not in _NOT_PLAY}
    form["events"] = written_events([(topic, _blanked(stored)) for topic, stored in events])
    return sha256(play.encode() + canonical(form)).hexdigest()


def _blanked(stored: bytes) -> bytes:
    if not (data := data_with_words(stored)):
        return stored
    for slot in slots(data):
        slot.blank()
    return canonical(data)
