"""That an export holds the hashes which someone has kept, and how much each of them proves."""

import re
from collections.abc import Iterable

from domain.audit.export_format import Written
from domain.base.refusals import Invalid


class KeptHashes:
    """It is given the entries in order. Each hash is an entry's own, or its hash of play."""

    def __init__(self, given: Iterable[str]) -> None:
        self._sought = {each: _digits(each) for each in given}
        self._last_blanked = 0
        self.unproved: dict[str, int] = {}  # By hash: the entry up to which it proves nothing.

    def follow(self, written: Written) -> None:
        header = written.header
        if written.is_blanked:
            self._last_blanked = header["number"]
        for given, digits in list(self._sought.items()):
            if header.get("play", "").startswith(digits):
                del self._sought[given]
            elif header["hash"].startswith(digits):
                del self._sought[given]
                # Only a whole entry's hash vouches for the hash of play in it.
                if self._last_blanked and (written.is_blanked or "play" not in header):
                    self.unproved[given] = self._last_blanked

    def end(self) -> None:
        for digits in self._sought.values():
            raise Invalid(
                "broken-chain",
                "No entry has the hash {hash}: this is another campaign, an older export, or a log "
                "that was rewritten.",
                hash=digits,
            )


def _digits(given: str) -> str:
    if not re.fullmatch("[0-9a-f]{16,64}", digits := given.strip().lower()):
        raise Invalid("bad-hash", "Give an entry's hash, or at least its first 16 characters.")
    return digits
