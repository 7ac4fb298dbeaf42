"""That each secret is the one that was sealed, and that its reveal records just what it holds."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import ConfigDict, TypeAdapter, with_config

from domain.audit import values
from domain.audit.export_format import Written
from domain.audit.place import PlaceInFile
from domain.base.refusals import Invalid
from domain.engine.entries import Draw, Entry, canonical, encode
from domain.engine.erasable import BLANK
from domain.engine.erasures import WordsErased
from domain.engine.events import Event
from domain.engine.revisions import EntryRewritten
from domain.engine.secrets import (
    SHEETS,
    Content,
    Kind,
    Secret,
    SecretRevealed,
    SecretSealed,
    as_revealed,
    reveal_in,
)
from domain.engine.stories import StoryTold
from domain.housekeeping.notes import NoteWritten
from domain.housekeeping.secrets import OPEN_ORDERS
from domain.rolls.expressions import DiceRolled
from domain.rolls.trait_rolls import TraitRolled
from domain.roster.characters import CharacterEnlisted
from domain.roster.units import UnitFormed
from domain.roster.vehicles import VehicleAdded

_HEX = re.compile("[0-9a-f]{64}")
_LEADS: dict[Kind, tuple[type[Event], ...]] = {
    "note": (NoteWritten,),
    "roll": (TraitRolled, DiceRolled),
    "character": (CharacterEnlisted,),
    "unit": (UnitFormed,),
    "vehicle": (VehicleAdded,),
}


@with_config(ConfigDict(strict=True, extra="forbid"))
class _Content(Content):
    pass


_CONTENT = TypeAdapter(_Content)


class Opened(NamedTuple):
    """A secret that matches its seal. Its dice are still to be checked."""

    nonce: bytes
    draws: list[Draw]
    events: Sequence[Event]


class Seals:
    """It is given the entries in order. `decode` holds events to what a command can record."""

    def __init__(self, decode: Callable[[Written], Sequence[Event]]) -> None:
        self._decode = decode
        self._sealed: dict[int, tuple[str, int]] = {}  # By entry: its seal, and the key in force.
        self._revealing: set[int] = set()
        self._came_whole: set[int] = set()  # The seals that came with their content.
        self._erased: set[int] = set()  # The seals whose secrets are erased.
        self._erased_reveals = 0

    def tally(self) -> dict[str, int]:
        return {
            "sealed": len(self._sealed),
            "revealed": len(self._revealing) - self._erased_reveals,
            "erased_secrets": len(self._erased),
        }

    def follow(self, entry: Entry, written: Written) -> Opened | None:
        """Gives the secret that the entry reveals, or that came with its seal."""
        if fault := self._misplaced(entry):
            raise written.place.malformed(fault)
        if type(sealed := entry.events[0]) is SecretSealed:
            self._sealed[entry.number] = sealed.seal, entry.header["key"]
            if written.kept:
                self._came_whole.add(entry.number)
            return written.kept and self._open(written.kept, entry.number, written)
        if type(erasure := entry.events[0]) is WordsErased:
            for number in self._sealed.keys() & erasure.erased:
                self._erase(number, written)
        if not (reveal := reveal_in(entry.events)):
            return None
        secret, told = reveal.secret(), entry.events[:-1]
        self._revealing.add(entry.number)
        if secret is None:
            if not (written.is_blanked and reveal.content == BLANK):
                raise written.place.malformed(reveal.topic())
            self._erase(reveal.of, written)
            self._erased_reveals += 1
            return None
        opened = self._open(secret, reveal.of, written)
        same_kind = type(told[0]) is type(opened.events[0])
        if not same_kind or encode(as_revealed(secret, told[0])) != encode(told):
            raise _unlike(written.place, reveal.of)
        del self._sealed[reveal.of]
        return opened

    def _erase(self, number: int, written: Written) -> None:
        """An export never has the content of an erased secret, so no import brings it back."""
        if number in self._came_whole:
            raise written.place.malformed("secret")
        del self._sealed[number]
        self._erased.add(number)

    def _misplaced(self, entry: Entry) -> str | None:
        header, events = entry.header, entry.events
        for place, event in enumerate(events, start=1):
            if type(event) is SecretSealed:
                sound = len(events) == 1 and bool(_HEX.fullmatch(event.seal))
            elif type(event) is SecretRevealed:
                followed = {"entry": event.of, "how": "step", "mark": ""} in header["follows"]
                sound = 1 < place == len(events)
                sound &= event.nonce == BLANK or bool(_HEX.fullmatch(event.nonce))
                sound &= followed and event.of in self._sealed and not header["draws"]
            else:
                sound = type(event) is not EntryRewritten or event.entry not in self._revealing
            if not sound:
                return event.topic()
        kinds = {"secret": SecretSealed, "reveal": SecretRevealed}
        agree = all((header["kind"] == k) == (type(events[-1]) is e) for k, e in kinds.items())
        return None if agree else "kind"

    def _open(self, secret: Secret, number: int, written: Written) -> Opened:
        (seal, key), place = self._sealed[number], written.place
        if secret.seal != seal:
            raise _unlike(place, number)
        try:
            content = _CONTENT.validate_python(secret.content)
            OPEN_ORDERS[content["kind"]].body.model_validate(content["body"])
            stored = [(event["type"], canonical(event["data"])) for event in content["events"]]
        except (TypeError, ValueError):
            raise place.malformed("content") from None
        events, draws = self._decode(written._replace(events=stored)), content["draws"]
        if not _of_its_kind(content["kind"], events) or not all(
            (draw["key"], draw["index"]) == (key, index) and 1 <= draw["face"] <= draw["sides"]
            for index, draw in enumerate(draws)
        ):
            raise place.malformed("content")
        if values.header_fault(written.header | {"draws": draws}):
            raise place.malformed("content")
        return Opened(secret.nonce, draws, events)


def _of_its_kind(kind: Kind, events: Sequence[Event]) -> bool:
    if not events or type(events[0]) not in _LEADS[kind]:
        return False
    lead, *rest = events
    if kind in SHEETS:
        return all(vars(event).get("target") == lead.creates() for event in rest)
    plain = vars(lead).get("purpose", "trait") == "trait"
    return plain and all(kind == "roll" and type(event) is StoryTold for event in rest)


def _unlike(place: PlaceInFile, sealed: int) -> Invalid:
    return place.invalid(
        "broken-chain",
        "Line {line}: the secret at entry #{entry} is not the one that was sealed in #{sealed}.",
        sealed=sealed,
    )
