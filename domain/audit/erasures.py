"""That each entry which no longer matches its hash is just as an erasure left it."""

import re

import orjson

from domain.audit.place import PlaceInFile
from domain.engine.entries import GENESIS, Header, StoredEvents
from domain.engine.erasable import has_a_blank, play_after
from domain.engine.erasures import remains_of

_NONCE = re.compile("[0-9a-f]{32}")


class Blanks:
    """It is given the entries in order. An erasure comes after its blanks, so `end` has the say."""

    def __init__(self) -> None:
        self._play, self._format = GENESIS, 1
        self._blanked: dict[int, tuple[PlaceInFile, str]] = {}  # Each with the digest of it.
        self._vouched: dict[str, tuple[PlaceInFile, object]] = {}  # As the last erasure has it.
        self._other_play: PlaceInFile | None = None

    def admit(self, header: Header, events: StoredEvents, place: PlaceInFile) -> None:
        """Take note of an entry that does not match its hash."""
        if not has_a_blank(header, events):
            raise place.invalid(
                "broken-chain",
                "Line {line}: entry #{entry} does not match its hash, so it has been changed.",
            )
        self._blanked[place.entry] = place, remains_of(header, events)

    def follow(self, header: Header, events: StoredEvents, place: PlaceInFile) -> None:
        if header["format"] < self._format:
            raise place.malformed("format")
        self._format = header["format"]
        if self._format == 1:
            if "play" in header or "nonce" in header:
                raise place.malformed("format")
        elif "play" not in header or not _NONCE.fullmatch(header.get("nonce", "")):
            raise place.malformed("nonce")
        self._play = play_after(self._play, header, events)
        if header.get("play", self._play) != self._play:
            self._other_play = self._other_play or place
        topic, stored = events[0]
        if topic.startswith("WordsErased."):
            remains = orjson.loads(stored).get("remains", {})
            if not isinstance(remains, dict) or not all(
                self._is_earlier(n, place) for n in remains
            ):
                raise place.malformed(topic)
            self._vouched |= {number: (place, digest) for number, digest in remains.items()}

    def _is_earlier(self, number: str, place: PlaceInFile) -> bool:
        return bool(re.fullmatch("[1-9][0-9]{0,14}", number)) and int(number) < place.entry

    def end(self) -> None:
        for number, (place, digest) in self._blanked.items():
            if self._vouched.pop(str(number), (place, None))[1] != digest:
                raise place.invalid(
                    "broken-chain",
                    "Line {line}: entry #{entry} has a blank, but is not as any erasure left it, "
                    "so it has been changed.",
                )
        for place, _ in self._vouched.values():
            raise place.invalid(
                "broken-chain",
                "Line {line}: the erasure in entry #{entry} names an entry that is not erased. "
                "Export the campaign again.",
            )
        if self._other_play:
            raise self._other_play.invalid(
                "broken-chain",
                "Line {line}: the play up to entry #{entry} does not match its hash of play, so "
                "it has been changed.",
            )
