"""Every roll, reroll, move, expression, attack and damage, a flat row each, as it now stands."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from sys import intern
from typing import Literal, cast

from typing_extensions import TypedDict

from domain.combat.attacks import AttackMade, Fired
from domain.combat.damage import DamageRolled
from domain.combat.rerolls import AttackRerolled
from domain.engine.entries import Entry
from domain.engine.revisions import Status, current
from domain.engine.times import Times
from domain.model.play import Purpose
from domain.model.sheets import Side
from domain.model.values import total_of
from domain.moves.moves import MoveMade
from domain.rolls.expressions import DiceRolled
from domain.rolls.notation import as_stored
from domain.rolls.rerolls import TraitRerolled
from domain.rolls.trait_rolls import TARGET_NUMBER, TraitRolled
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, name_of
from projections.sides import OnSide, Sides, side_of
from projections.since import Since
from projections.text import throws

Kind = Literal["roll", "reroll", "move", "expression", "attack", "damage"]
Throw = TraitRolled | TraitRerolled | MoveMade | DiceRolled | Fired | DamageRolled

_KINDS: dict[type, Kind] = {
    TraitRolled: "roll",
    TraitRerolled: "reroll",
    MoveMade: "move",
    DiceRolled: "expression",
    AttackMade: "attack",
    AttackRerolled: "reroll",
    DamageRolled: "damage",
}
_BYTES_A_ROW = 28


class RollMade(TypedDict):
    entry: int
    time: str
    character: str | None
    character_name: str | None
    trait: str | None
    """For a move, its stat. Damage has none."""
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
    target: str | None
    """Whom an attack, its damage or a move is aimed at, or the patient, or the vehicle."""
    target_name: str | None
    weapon: str | None
    against: int | None
    """The target number, the opponent's total, or the Toughness that was left to beat."""
    shots: int | None
    hits: int | None
    """Of an attack's shots. Its `total` and `outcome` are those of the best."""
    damage_of: int | None
    """The attack's entry."""
    wounds: int | None
    """Those that the damage deals, before any soak."""
    side: Side | None
    """That of whoever rolled, as it is now."""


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
    side: Sides = "all",
) -> Page[RollMade]:
    """With `changed_since`, a row that has left the side comes too, so that a copy can drop it."""
    after = max(position(cursor), changed_since.last_untouched if changed_since else 0)
    book, theirs = r.index(RollBook), OnSide(side, r, changed_since.then if changed_since else None)
    places = range(bisect_right(book.entries, after), bisect_right(book.entries, r.head))
    numbers: Iterator[int] = (
        book.entries[row]
        for row in book.times.within(places, since, until)
        if character in (None, book.characters[row]) and mission in (None, book.missions[row])
        if book.characters[row] in theirs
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
    weapon, target = fields.get("weapon"), fields.get("target")
    fired = throw if isinstance(throw, Fired) else None
    damage = throw if type(throw) is DamageRolled else None
    return {
        "entry": entry.number,
        "time": entry.header["time"],
        "character": throw.character,
        "character_name": throw.character and name_of(r, throw.character),
        "trait": fired.weapon.trait if fired else fields.get("trait") or fields.get("stat"),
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
        "reroll_of": None if damage else fields.get("of"),
        "actor": entry.header["actor"],
        "label": label,
        "target": target,
        "target_name": name_of(r, target) if target and fields.get("on_roster", True) else target,
        "weapon": weapon.name if weapon else None,
        "against": _against(throw),
        "shots": len(fired.results) if fired else None,
        "hits": sum(shot.hits for shot in fired.results) if fired else None,
        "damage_of": damage.of if damage else None,
        "wounds": damage.wounds if damage else None,
        "side": side_of(r, throw.character) if throw.character else None,
    }


def _against(throw: Throw) -> int | None:
    if isinstance(throw, MoveMade | DiceRolled):
        return None
    given = (throw.against, vars(throw).get("target_number"))
    return next((number for number in given if number is not None), TARGET_NUMBER)
