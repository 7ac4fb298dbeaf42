"""Every roll, reroll, move, expression, attack and damage, a flat row each, as it now stands."""

from collections.abc import Iterator
from functools import partial

from typing_extensions import TypedDict

from domain.engine.entries import Entry
from domain.engine.revisions import Status, current
from domain.engine.throws import RollKind
from domain.model.play import Purpose
from domain.model.sheets import Side
from domain.model.values import total_of
from projections.base.paging import Page, page, position
from projections.base.reading import Reading, name_of
from projections.base.sides import OnSide, Sides, side_of
from projections.indexes.index import index_of
from projections.log.since import Since
from projections.text import throws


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
    kind: RollKind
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
    index, theirs = index_of(r), OnSide(side, r, changed_since.then if changed_since else None)
    found = index.rolls.all.rows(r.head, after)
    if since is not None or until is not None:
        found = filter(
            None, map(index.rolls.all.of, index.times.within(since, until, r.head, after))
        )
    numbers: Iterator[int] = (
        roll.entry
        for roll in found
        if character in (None, roll.character) and mission in (None, roll.mission)
        if roll.character in theirs
    )
    if changed_since:
        changed = changed_since.changed(numbers, _rows)
        return page(changed, limit, partial(changed_since.shown, _rows))
    return page(numbers, limit, lambda found: _rows(r, found))


def _rows(r: Reading, numbers: list[int]) -> Iterator[RollMade]:
    return (roll_made(r, entry) for entry in r.pick(numbers))


def roll_made(r: Reading, entry: Entry) -> RollMade:
    version = current(r, entry)
    lead = version.events[0]
    throw, who = lead.throw(), lead.who()
    assert throw
    target = throw.target
    return {
        "entry": entry.number,
        "time": entry.header["time"],
        "character": who,
        "character_name": who and name_of(r, who),
        "trait": throw.trait,
        "total": throw.total,
        "outcome": throw.outcome,
        "source": throws.source(lead),
        "status": version.status,
        "kind": throw.kind,
        "modifier": total_of(throw.modifiers),
        "purpose": throw.purpose,
        "mission": lead.mission_id(),
        "move": throw.move,
        "expression": throw.formula,
        "reroll_of": lead.answers() if throw.kind == "reroll" else None,
        "actor": entry.header["actor"],
        "label": throw.label,
        "target": target,
        "target_name": name_of(r, target) if target and not throw.target_is_a_name else target,
        "weapon": throw.weapon,
        "against": throw.usual_target if throw.against is None else throw.against,
        "shots": len(throw.shots) or None,
        "hits": sum(shot.hits for shot in throw.shots) if throw.shots else None,
        "damage_of": lead.answers() if throw.kind == "damage" else None,
        "wounds": throw.wounds,
        "side": side_of(r, who) if who else None,
    }
