"""That each entry which no longer matches its hash is just as an erasure left it."""

import re

from pydantic import ValidationError

from domain.audit.place import PlaceInFile
from domain.engine.entries import GENESIS, Header, StoredEvents
from domain.engine.erasable import BLANK, has_a_blank, play_after
from domain.engine.erasures import WordsErased, remains_of

_NONCE = re.compile("[0-9a-f]{32}")
_NUMBER = re.compile("[1-9][0-9]{0,14}")


class Blanks:
    """It is given the entries in order. An erasure comes after its blanks, so `end` has the say."""

    def __init__(self) -> None:
        self._play, self._format = GENESIS, 1
        self._blanked: dict[int, tuple[PlaceInFile, str]] = {}  # Each with the digest of it.
        self._nameless: dict[int, str | None] = {}  # Of those, the unsigned, with their member.
        self._vouched: dict[str, tuple[PlaceInFile, object]] = {}  # As the last erasure has it.
        self._sly: PlaceInFile | None = None  # An erasure that vouches for more than it lists.
        self._other_play: PlaceInFile | None = None

    def admit(self, header: Header, events: StoredEvents, place: PlaceInFile) -> None:
        """Take note of an entry that does not match its hash."""
        if not has_a_blank(header, events):
            raise place.invalid(
                "broken-chain",
                "Line {line}: entry #{entry} does not match its hash, so it has been changed.",
            )
        self._blanked[place.entry] = place, remains_of(header, events)
        if header["actor"] == BLANK:
            self._nameless[place.entry] = header["member"]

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
            try:
                erasure = WordsErased.model_validate_json(stored)
            except ValidationError:
                raise place.malformed(topic) from None
            if not all(_NUMBER.fullmatch(n) and int(n) < place.entry for n in erasure.remains):
                raise place.malformed(topic)
            if not self._owns_up(erasure):
                self._sly = self._sly or place
            self._vouched |= {number: (place, left) for number, left in erasure.remains.items()}

    def _owns_up(self, erasure: WordsErased) -> bool:
        """Whether it vouches only for entries that it is seen to have changed."""
        unlisted = set(map(int, erasure.remains)).difference(erasure.erased)
        return all(
            erasure.member and self._nameless.get(number) == erasure.member
            for number in unlisted
            if number in self._blanked
        )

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
        if self._sly:
            raise self._sly.malformed("remains")
        if self._other_play:
            raise self._other_play.invalid(
                "broken-chain",
                "Line {line}: the play up to entry #{entry} does not match its hash of play, so "
                "it has been changed.",
            )
