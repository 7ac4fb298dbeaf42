"""The names under which each member has made entries."""

from typing import NamedTuple

from domain.base.series import Shelf
from domain.engine.entries import Entry
from domain.engine.erasable import BLANK

THE_ADMIN = "admin"  # In place of a member's id.


class Signed(NamedTuple):
    """A member's first entry under a name."""

    entry: int
    member: str
    name: str


class Signatures:
    def __init__(self, shelf: Shelf) -> None:
        self._signed = shelf.series(Signed)
        self._latest: dict[str, str] | None = None

    def add(self, entry: Entry) -> None:
        member, name = entry.header["member"] or THE_ADMIN, entry.header["actor"]
        if self._latest is None:
            self._latest = self.at(entry.number)
        if self._latest.get(member) != name:
            self._latest[member] = name
            self._signed.add(Signed(entry.number, member, name))

    def forget(self, member: str | None) -> None:
        for place in range(len(self._signed)):
            if (signed := self._signed[place]).member == member:
                self._signed.reword(place, signed._replace(name=BLANK))
        self._latest = None

    def at(self, head: int) -> dict[str, str]:
        """The members who had made an entry by `head`, with the last name that each signed."""
        return {member: name for _, member, name in self._signed.rows(head)}
