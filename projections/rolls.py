"""Every trait roll, reroll, move and dice expression, a flat row each, as rulings have left it."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from sys import intern
from typing import Literal, cast

from typing_extensions import TypedDict

from domain.engine.entries import Entry
from domain.engine.revisions import Status, current
from domain.engine.times import Times
from domain.model.state import Purpose
from domain.model.values import total_of
from domain.moves.moves import MoveMade
from domain.rolls.expressions import DiceRolled
from domain.rolls.notation import as_stored
from domain.rolls.rerolls import TraitRerolled
from domain.rolls.trait_rolls import TraitRolled
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, name_of
from projections.since import Since
from projections.text import throws

Kind = Literal["roll", "reroll", "move", "expression"]
Throw = TraitRolled | TraitRerolled | MoveMade | DiceRolled

_KINDS: dict[type, Kind] = {
    TraitRolled: "roll",
    TraitRerolled: "reroll",
    MoveMade: "move",
    DiceRolled: "expression",
}
_BYTES_A_ROW = 28


class RollMade(TypedDict):
    entry: int
    time: str
    character: str | None
    character_name: str | None
    trait: str | None
    """For a move, its stat."""
    total: int
    outcome: str | None
    source: throws.Source
    status: Status
    kind: Kind
    modifier: int
    """The sum of the modifiers, which is part of the total."""
    purpose: Purpose | None
    mission: str | None
    move: str | None
    expression: str | None
    reroll_of: int | None
    actor: str
    label: str | None


class RollBook:
    """The entries that are rolls. No ruling changes what kind of thing an entry is, or whose."""

    needs_states = False

    def __init__(self) -> None:
        self.entries = array("I")
        self.times = Times()
        self.characters: list[str] = []
        self.missions: list[str] = []

    @property
    def weight(self) -> int:
        return _BYTES_A_ROW * len(self.entries)

    def add(self, entry: Entry) -> None:
        if is_roll(entry):
            fields = vars(entry.events[0])
            self.characters.append(intern(fields["character"] or ""))
            self.missions.append(intern(fields.get("mission") or ""))
            self.times.add(entry.header)
            self.entries.append(entry.number)  # Last, so that a reader never finds half a row.


def rolls(
    r: Reading,
    limit: int,
    cursor: str | None,
    since: int | None = None,
    until: int | None = None,
    character: str | None = None,
    mission: str | None = None,
    changed_since: Since | None = None,
) -> Page[RollMade]:
    after = max(position(cursor), changed_since.last_untouched if changed_since else 0)
    book = r.index(RollBook)
    places = range(bisect_right(book.entries, after), bisect_right(book.entries, r.head))
    numbers: Iterator[int] = (
        book.entries[row]
        for row in book.times.within(places, since, until)
        if character in (None, book.characters[row]) and mission in (None, book.missions[row])
    )
    if changed_since:
        numbers = changed_since.changed(numbers, _rows)
    return page(numbers, limit, lambda found: _rows(r, found))


def _rows(r: Reading, numbers: list[int]) -> Iterator[RollMade]:
    return (roll_made(r, entry) for entry in r.pick(numbers))


def is_roll(entry: Entry) -> bool:
    return type(entry.events[0]) in _KINDS


def roll_made(r: Reading, entry: Entry) -> RollMade:
    version = current(r, entry)
    throw = cast(Throw, version.events[0])
    fields = vars(throw)  # Each kind has only some of them.
    formula, label = as_stored(fields.get("expression", ""))
    return {
        "entry": entry.number,
        "time": entry.header["time"],
        "character": throw.character,
        "character_name": throw.character and name_of(r, throw.character),
        "trait": fields.get("trait") or fields.get("stat"),
        "total": throw.total,
        "outcome": throw.outcome,
        "source": throws.source(throw),
        "status": version.status,
        "kind": _KINDS[type(throw)],
        "modifier": total_of(throw.modifiers),
        "purpose": fields.get("purpose"),
        "mission": fields.get("mission"),
        "move": fields.get("move"),
        "expression": formula or None,
        "reroll_of": fields.get("of"),
        "actor": entry.header["actor"],
        "label": label,
    }
