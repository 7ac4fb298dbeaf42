"""What a ruling that needs new dice could fell, found before any is drawn."""

from collections.abc import Iterable

from typing_extensions import TypedDict

from domain.engine.context import Table
from domain.engine.revisions import Finding, Past, Ruled, Version
from domain.engine.sweeps import Sweep
from domain.model.state import State
from domain.rulings.kept_tracks import LettingGo


class _Progress(TypedDict):
    falls: list[Finding]
    _state: State
    _in_doubt: set[int]  # The entries that may go otherwise.
    _sheets_in_doubt: dict[str, int]  # Those whose wounds may, each with the latest such entry.
    _letting_go: LettingGo


class CouldFall(Sweep, progress=_Progress):
    """All that might fall if an entry had other dice, whatever they show.

    It errs on the side of too many, for it is the last check before a draw, and after a draw
    nothing may refuse.
    """

    def __init__(self, table: Table, number: int, new_target: str | None) -> None:
        super().__init__({number: table.version(number)}, new_target)
        self.falls: list[Finding] = []
        self._state = table.past.state_before(number).copy()
        self._in_doubt, self._sheets_in_doubt = {number}, dict[str, int]()
        self._letting_go = LettingGo()
        if new_target and (sheet := self._state.called(new_target)):
            self._put_in_doubt([sheet.id], number)

    def take(self, past: Past, version: Version) -> None:
        number, in_doubt, state = version.number, self._in_doubt, self._state
        if version.kept and self._letting_go.takes(version):
            self._put_in_doubt(version.kept.sheets, number)
        if not version.stands or type(version.events[0]) is Ruled:
            version.fold(state)
            return
        if number not in in_doubt and (
            version.events[0].might_fall(self._sheets_in_doubt)
            or any(f["entry"] in in_doubt and f["how"] != "subject" for f in version.follows)
        ):
            in_doubt.add(number)
            self.falls.append(Finding(entry=number, code="could_fall"))
        if number in in_doubt:
            self._letting_go.replace(past, version)
            self._put_in_doubt(version.kept.sheets if version.kept else (), number)
        version.fold(state)
        for event in version.events:
            if number in in_doubt:
                self._put_in_doubt(event.at_stake(), number)
            elif spared := event.spared_by_chance(state, number):
                self._put_in_doubt(self._sheets_in_doubt.keys() & spared, number)

    def _put_in_doubt(self, sheets: Iterable[str | None], entry: int) -> None:
        self._sheets_in_doubt.update(dict.fromkeys(filter(None, sheets), entry))


def could_fall(table: Table, number: int, new_target: str | None) -> list[Finding]:
    [swept] = table.swept(CouldFall(table, number, new_target))
    return swept.falls
