"""A roll laid out: each die, each modifier with its reason, and the result."""

from collections.abc import Iterable
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from domain.engine.events import Event, Rolled
from domain.missions import cards
from domain.model.play import Outcome
from domain.model.values import Modifier, ModifierKind, Pool
from projections.base.reading import Reading, name_of
from projections.base.translator import Translator

Source = Literal["server", "table", "mixed"]


class ShownModifier(TypedDict):
    value: int
    reason: str
    kind: ModifierKind


class Damage(TypedDict):
    dice: int
    wounding_on: int
    wounds: int


class ShotResult(TypedDict):
    total: int
    outcome: Outcome


class Roll(TypedDict):
    dice: dict[str, list[int]]
    sides: dict[str, int]
    source: Source
    table_pools: list[str]
    modifiers: list[ShownModifier]
    total: int | None
    outcome: str | None
    against: int | None
    damage: NotRequired[Damage]
    expression: NotRequired[str]
    dice_by_size: NotRequired[dict[str, list[int]]]
    shots: NotRequired[list[ShotResult]]
    """An attack's results, best first."""
    wounds: NotRequired[int]
    """Those that a damage roll deals."""
    outcome_name: NotRequired[str]
    """In the table's own words, where `outcome` is an id of its own."""


def source(event: Event) -> Source:
    from_table = {thrown.table for thrown in event.faces()}
    return "mixed" if len(from_table) > 1 else "table" if True in from_table else "server"


def roll(r: Reading, event: Event, translator: Translator) -> Roll | None:
    if not isinstance(event, Rolled) or not (
        pools := [p for p in event.pools if p.name != "cards"]
    ):
        return None
    dice: dict[str, list[int]] = {}
    for pool in pools:
        dice.setdefault(pool.name, []).extend(pool.faces)
    throw = event.throw()  # Aftermath dice, for one, have no single total.
    shown: Roll = {
        "dice": dice,
        "sides": {pool.name: pool.sides for pool in pools},
        "source": source(event),
        "table_pools": list({pool.name: None for pool in pools if pool.table}),
        "modifiers": modifiers(r, throw.modifiers, translator) if throw else [],
        "total": throw.total if throw else None,
        "outcome": throw.outcome if throw else None,
        "against": throw.against if throw else None,
    }
    if damage := event.damage_dealt():
        shown["damage"] = Damage(
            dice=damage.dice, wounding_on=damage.wounding_on, wounds=damage.wounds
        )
    if not throw:
        return shown
    if throw.formula:
        shown["expression"] = throw.formula
    if throw.outcome_name:
        shown["outcome_name"] = throw.outcome_name
    if throw.mixed_sizes:
        shown["dice_by_size"] = _by_size(p for p in event.pools if p.name in throw.mixed_sizes)
    if throw.wounds is not None:
        shown["wounds"] = throw.wounds
    if throw.shots:
        shown["shots"] = [{"total": shot.total, "outcome": shot.outcome} for shot in throw.shots]
    return shown


def _by_size(pools: Iterable[Pool]) -> dict[str, list[int]]:
    """For a pool that may mix sizes, which `sides` cannot say."""
    dice: dict[str, list[int]] = {}
    for pool in pools:
        dice.setdefault(f"d{pool.sides}", []).extend(pool.faces)
    return dice


def modifiers(r: Reading, lines: Iterable[Modifier], translator: Translator) -> list[ShownModifier]:
    return [{"value": m.value, "reason": _reason(r, m, translator), "kind": m.kind} for m in lines]


def _reason(r: Reading, modifier: Modifier, translator: Translator) -> str:
    detail = modifier.detail
    match modifier.kind:
        case "own" | "mission" | "reroll" | "weapon" | "rule":
            return detail
        case "card" | "joker":
            return translator.term(cards.pretty(detail))
        case "factor" if detail == "shaken":  # Of troops: as a term it is the condition.
            return translator.say("shaken")
        case "sheet" if detail:
            return translator.say("wounds that are ignored")
        case "sheet":
            return translator.say("the sheet's bonus")
        case "stat" | "factor" | "edge" | "condition":
            return translator.term(detail)
        case "wounds" | "fatigue" | "exhausted" | "unskilled" | "pinned":
            return translator.term(modifier.kind)
        case "bonus":
            return translator.say("the trait's bonus")
        case "patient":
            return translator.say("the patient's wounds")
        case "help":
            return translator.say("helped by {name}", name=name_of(r, detail))
        case "hinder":
            return translator.say("hindered by {name}", name=name_of(r, detail))
        case "bond":
            return translator.say("bond with {name}", name=name_of(r, detail))
