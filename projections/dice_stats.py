"""How the dice have fallen: faces against the expected, and luck against the exact odds.

Whatever was thrown counts, struck or not, and counts once. A replay is a new throw by the GM. An
amend is none: it adds only the faces that the entry did not have before. Secret rolls are left
out, since the GM picks which of them are seen.
"""

from array import array
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from math import sqrt
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from domain.combat.attacks import Fired, trait_dice
from domain.engine.entries import Entry, Header
from domain.engine.events import Event, Rolled
from domain.engine.revisions import Ruled, rewrites
from domain.engine.secrets import is_secret_roll
from domain.housekeeping.settings import SettingsChanged
from domain.model.state import Edition
from domain.model.values import total_of
from domain.moves.moves import MoveMade
from domain.odds import SUCCESSES, move_chances
from domain.rolls.expressions import DiceRolled
from domain.rolls.probability import trait_chances
from domain.rolls.rerolls import TraitRerolled
from domain.rolls.terms import TraitDice
from domain.rolls.trait_rolls import TraitRolled, has_wild_die
from projections.base.reading import Reading, is_hero, name_of
from projections.sides import side_of

Whose = Literal["server", "table"]

_DECIDING_POOLS = ("trait", "wild", "move", "expression")
_BYTES_A_FACE, _BYTES_A_ROLL, _BYTES_A_KEY = 4, 48, 250


class DieStats(TypedDict):
    sides: int
    thrown: int
    counts: list[int]
    """How often each face came up, from 1."""
    expected: float
    """How often each would on average."""


class Luck(TypedDict):
    id: str | None
    """The hero's or the member's. The admin has none."""
    name: str
    rolls: int
    successes: int
    """A raise is one, and so are a move's 7 or more and an attack in which any shot hits."""
    expected: float
    """The sum of each roll's chance; if opposed, that of beating what the opponent threw."""
    spread: float
    """The standard deviation of the successes, with fair dice."""


class SourceStats(TypedDict):
    dice: list[DieStats]
    players: list[Luck]
    heroes: list[Luck]
    enemies: list[Luck]
    """Their characters and units. An allied unit's rolls count only for whoever made them."""


class DiceStats(TypedDict):
    server: SourceStats
    table: SourceStats
    """A roll is the table's if any die that decided it was typed in."""


class _Roller(NamedTuple):
    whose: Whose
    role: Literal["player", "hero"]
    id: str | None
    name: str = ""  # A hero's is looked up when read, since it can change.


class _Run:
    """One roller's rolls, with the running totals after each."""

    def __init__(self) -> None:
        self.entries = array("I", [0])
        self.successes = array("I", [0])
        self.expected = array("d", [0])
        self.variance = array("d", [0])

    def add(self, number: int, succeeded: bool, chance: float) -> None:
        self.successes.append(self.successes[-1] + succeeded)
        self.expected.append(self.expected[-1] + chance)
        self.variance.append(self.variance[-1] + chance * (1 - chance))
        self.entries.append(number)  # Last, so that a reader never finds half a roll.

    def luck(self, id: str | None, name: str, head: int) -> Luck:
        rolls = bisect_right(self.entries, head) - 1
        return {
            "id": id,
            "name": name,
            "rolls": rolls,
            "successes": self.successes[rolls],
            "expected": round(self.expected[rolls], 4),
            "spread": round(sqrt(self.variance[rolls]), 4),
        }


class Tally:
    """It only grows, and notes the entry of each count, so any past moment is a bisection away."""

    needs_states = False

    def __init__(self) -> None:
        self.faces: dict[tuple[Whose, int, int], array[int]] = {}
        self.runs: dict[_Roller, _Run] = {}
        self._editions: list[tuple[int, Edition]] = []
        # The table's faces counted so far, by entry and by the replay that threw them.
        self._typed: dict[tuple[int, int], tuple[tuple[str, int], ...]] = {}
        self._bytes = 0

    @property
    def weight(self) -> int:
        return self._bytes + _BYTES_A_KEY * (len(self.faces) + len(self.runs) + len(self._typed))

    def add(self, entry: Entry) -> None:
        number, header, (lead, *_) = entry
        for draw in header["draws"]:
            if draw["pool"] != "cards":
                self._count("server", draw["sides"], draw["face"], number)
        if isinstance(lead, SettingsChanged) and lead.edition:
            self._editions.append((number, lead.edition))
        elif isinstance(lead, Ruled):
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
            self._count_typed(event, (place, replay), number)
        if number == (replay or place) and (chance := self._chance(event, place)) is not None:
            typed = any(pool.table for pool in event.pools if pool.name in _DECIDING_POOLS)
            whose: Whose = "table" if typed else "server"
            rollers = [_Roller(whose, "player", header["member"], header["actor"])]
            if hero := vars(event)["character"]:
                rollers.append(_Roller(whose, "hero", hero))
            for roller in rollers:
                run = self.runs.get(roller) or self.runs.setdefault(roller, _Run())
                run.add(number, vars(event)["outcome"] in SUCCESSES, chance)
            self._bytes += _BYTES_A_ROLL

    def _count_typed(self, event: Rolled, throw: tuple[int, int], number: int) -> None:
        counted = list(self._typed.get(throw, ()))
        reusable = Counter(counted)
        for pool, sides, face, _ in (thrown for thrown in event.faces() if thrown.table):
            if reusable[pool, face]:
                reusable[pool, face] -= 1
            else:
                counted.append((pool, face))
                self._count("table", sides, face, number)
        self._typed[throw] = tuple(counted)

    def _count(self, whose: Whose, sides: int, face: int, number: int) -> None:
        self.faces.setdefault((whose, sides, face), array("I")).append(number)
        self._bytes += _BYTES_A_FACE

    def _chance(self, event: Rolled, place: int) -> float | None:
        """That of succeeding, for a roll that can."""
        if isinstance(event, MoveMade):
            return _of_move(total_of(event.modifiers))
        if isinstance(event, Fired):
            fired = trait_dice(
                len(event.results), _sides(event), has_wild_die(event), event.against
            )
            return _of_trait_dice(fired, total_of(event.modifiers))
        if isinstance(event, TraitRolled | TraitRerolled):
            edition = next(name for since, name in reversed(self._editions) if since < place)
            reach_four = event.against is not None and edition == "adventure"
            dice_and_modifier = _sides(event), total_of(event.modifiers), has_wild_die(event)
            return _of_trait(*dice_and_modifier, event.against, reach_four, event.target_number)
        if isinstance(event, DiceRolled) and event.outcome and (dice := event.parsed().trait):
            return _of_trait_dice(dice, event.parsed().bonus + total_of(event.modifiers))
        return None


def _sides(event: Rolled) -> int:
    return next(pool.sides for pool in event.pools if pool.name == "trait")


@lru_cache(maxsize=256)
def _of_move(modifier: int) -> float:
    return float(1 - move_chances(modifier)["miss"])


@lru_cache(maxsize=2048)
def _of_trait(
    sides: int, modifier: int, wild: bool, against: int | None, four: bool, target: int | None
) -> float:
    chances = trait_chances(
        sides, modifier, wild=wild, against=against, must_reach_four=four, target_number=target
    )
    return float(chances["success"] + chances["raise"])


@lru_cache(maxsize=2048)
def _of_trait_dice(dice: TraitDice, modifier: int) -> float:
    return float(dice.chance(modifier))


def stats(r: Reading) -> DiceStats:
    tally = r.index(Tally)
    return {"server": _of_source(r, tally, "server"), "table": _of_source(r, tally, "table")}


def _of_source(r: Reading, tally: Tally, whose: Whose) -> SourceStats:
    counts: dict[int, list[int]] = {}
    for (source, sides, face), entries in tally.faces.copy().items():
        if source == whose and (times := bisect_right(entries, r.head)):
            if sides not in counts:
                counts[sides] = [0] * sides
            counts[sides][face - 1] = times
    found: SourceStats = {
        "dice": [
            {"sides": sides, "thrown": sum(each), "counts": each, "expected": sum(each) / sides}
            for sides, each in sorted(counts.items())
        ],
        "players": [],
        "heroes": [],
        "enemies": [],
    }
    for (source, role, id, name), run in tally.runs.copy().items():
        if source == whose and (luck := run.luck(id, name, r.head))["rolls"]:
            if role == "player" or id is None:
                found["players"].append(luck)
            elif side_of(r, id) == "enemy":
                found["enemies"].append({**luck, "name": name_of(r, id)})
            elif is_hero(r, id):
                found["heroes"].append({**luck, "name": name_of(r, id)})
    return found
