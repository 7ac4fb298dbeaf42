"""The count of every face thrown, and of each roller's successes against their chances."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from domain.base.series import Shelf
from domain.engine.entries import Entry, Header
from domain.engine.events import Event, Rolled
from domain.engine.revisions import Ruled, rewrites
from domain.engine.secrets import is_secret_roll
from domain.engine.throws import Throw
from domain.housekeeping.settings import SettingsChanged
from domain.model.state import Edition
from domain.odds import SUCCESSES
from projections.indexes.lookups import ByEarlierEntry
from projections.indexes.members import THE_ADMIN

Whose = Literal["server", "table"]

_DECIDING_POOLS = ("trait", "wild", "move", "expression")


class FaceThrown(NamedTuple):
    entry: int


class FaceFirstThrown(NamedTuple):
    entry: int
    sides: int
    face: int


class RunTotals(NamedTuple):
    """One roller's running totals, after a roll."""

    entry: int = 0
    rolls: int = 0
    successes: int = 0
    expected: float = 0
    variance: float = 0


class Roller(NamedTuple):
    """Someone's first roll."""

    entry: int
    role: str  # "player" or "hero".
    id: str


class EditionSet(NamedTuple):
    entry: int
    edition: str


class FaceTyped(NamedTuple):
    """A face of the table's that is counted for entry `place`, as thrown there or in a replay."""

    entry: int
    place: int
    replay: int
    pool: str
    face: int


class Tally:
    def __init__(self, shelf: Shelf) -> None:
        self._series, self._editions = shelf.series, shelf.series(EditionSet)
        self._typed = ByEarlierEntry(shelf, FaceTyped)

    def faces(self, whose: Whose, head: int) -> Iterator[tuple[int, int, int]]:
        """The sides and the face of each die that has come up, and how often."""
        for _, sides, face in self._series(FaceFirstThrown, whose).rows(head):
            yield sides, face, self._series(FaceThrown, whose, sides, face).length_at(head)

    def runs(self, whose: Whose, head: int) -> Iterator[tuple[Roller, RunTotals]]:
        for roller in self._series(Roller, whose).rows(head):
            run = self._series(RunTotals, whose, roller.role, roller.id)
            yield roller, run.latest(head) or RunTotals()

    def add(self, entry: Entry) -> None:
        number, header, (lead, *_) = entry
        for draw in header["draws"]:
            if draw["pool"] != "cards":
                self._count("server", draw["sides"], draw["face"], number)
        if isinstance(lead, SettingsChanged) and lead.edition:
            self._editions.add(EditionSet(number, lead.edition))
        elif type(lead) is Ruled:
            throws = {revision.entry: revision.throw for revision in lead.revisions}
            for rewritten, (again, *_) in rewrites(entry.events):
                self._note(header, again, rewritten.entry, throws[rewritten.entry])
        elif not is_secret_roll(entry.events):
            self._note(header, lead, number, 0)

    def _note(self, header: Header, event: Event, place: int, replay: int) -> None:
        if not isinstance(event, Rolled):
            return
        number = header["number"]
        if any(pool.table for pool in event.pools):
            self._count_typed(event, place, replay, number)
        if number != (replay or place) or not (throw := event.throw()):
            return
        edition = self._editions[self._editions.length_at(place - 1) - 1].edition
        if (chance := event.chance(cast(Edition, edition))) is not None:
            typed = any(pool.table for pool in event.pools if pool.name in _DECIDING_POOLS)
            rollers = [Roller(number, "player", header["member"] or THE_ADMIN)]
            if hero := event.who():
                rollers.append(Roller(number, "hero", hero))
            for roller in rollers:
                self._run("table" if typed else "server", roller, throw, float(chance))

    def _run(self, whose: Whose, roller: Roller, throw: Throw, chance: float) -> None:
        run = self._series(RunTotals, whose, roller.role, roller.id)
        if not len(run):
            self._series(Roller, whose).add(roller)
        was = run.latest(roller.entry) or RunTotals()
        won = throw.outcome in SUCCESSES if throw.succeeded is None else throw.succeeded
        successes = was.successes + won
        expected, variance = was.expected + chance, was.variance + chance * (1 - chance)
        run.add(RunTotals(roller.entry, was.rolls + 1, successes, expected, variance))

    def _count_typed(self, event: Rolled, place: int, replay: int, number: int) -> None:
        counted = self._typed.of(place, number - 1)
        reusable = Counter((row.pool, row.face) for row in counted if row.replay == replay)
        for pool, sides, face, _ in (thrown for thrown in event.faces() if thrown.table):
            if pool == "cards":
                continue
            if reusable[pool, face]:
                reusable[pool, face] -= 1
            else:
                self._typed.add(FaceTyped(number, place, replay, pool, face))
                self._count("table", sides, face, number)

    def _count(self, whose: Whose, sides: int, face: int, number: int) -> None:
        thrown = self._series(FaceThrown, whose, sides, face)
        if not len(thrown):
            self._series(FaceFirstThrown, whose).add(FaceFirstThrown(number, sides, face))
        thrown.add(FaceThrown(number))
