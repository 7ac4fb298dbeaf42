"""Active effects: an export has the numbers as typed, and Foundry shows them as these change them.

Changes apply by priority, which unless it is given is ten times the mode. Those of one priority
keep their order: the actor's own, then each item's.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from api.importers.files.documents import (
    applied_edge,
    at,
    has_value,
    is_before_swade_3,
    name_of,
    number_in,
)
from api.importers.files.parts import Part
from domain.base.refusals import Invalid
from domain.base.text import excerpt

_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")  # By their numbers.
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _, value: value,
}
_GREATEST = 1e9
_MOST_CHANGES = 500
_MOST_APPLIED = 250_000  # A change is applied to every item of its name.
_LONGEST_KEY = 300
_OF_AN_ITEM = re.compile(r"@(\w+)\{(.+)\}\[(\S+)\]")
_ROOT = re.compile(r"^data\.")  # Foundry 10 renamed it, and reads the old keys as the new.
# How Foundry gives the bonus or relief of an edge or a status that applies by itself here.
_APPLIED_HERE = {
    **dict.fromkeys(
        ("Elan", "Nerves of Steel", "Improved Nerves of Steel"),
        re.compile(r"\.die\.modifier|\.globalMods\.|\.ignored$|^flags\.swade\.elan$"),
    ),
    "Combat Reflexes": re.compile(r"\.unShakeBonus$"),
    "Iron Jaw": re.compile(r"\.soakBonus$"),
    **dict.fromkeys(
        ("distracted", "vulnerable", "stunned"),
        re.compile(r"\.globalMods\.(trait|targetAttack)$"),
    ),
}
# What changes a roll, and is not on a sheet here. Any field of a weapon or a shield may.
_FIGURES = re.compile(
    r"(Bonus|\.ignored|\.wild-die\.sides\]?)$|\.(globalMods|bleedOut)\.|^@(weapon|shield|armor)\{"
    r"|^flags\.swade\.|^system\.(stats\.(gangUpDamage|\w+\.modifier)|initiative\.has|handling|size"
    r"|details\.(parryBaseSwid|toughnessTrait|autoCalc|conviction\.active))"
)
_OF_NO_ROLL = re.compile(
    r"^flags\.swade\.auras|\[(name|img|system\.(weight|price|description|notes|range|shots))\]$"
)
# What else is not on a sheet. Any other key that nothing asked for is a slip, or a module's.
_NOT_KEPT = re.compile(
    r"@(?!skill\{.*\[system\.die\.)|(flags|ATL|token)\.|(name|img)$|system\.("
    r"attributes\.(agility|smarts|spirit|strength|vigor)\.(?!die\b)|(stats|details|pace"
    r"|initiative|status|additionalStats|advances|toughness|scale|topspeed|crew|mods|cargo"
    r"|energy)\b)"
)


@dataclass(slots=True, eq=False)
class _Effect:
    part: Part
    name: str
    statuses: list[str]
    passing: bool
    conditional: bool  # Its bonus waits for a tick in the roll's dialog.

    @property
    def always_holds(self) -> bool:
        return not (self.passing or self.conditional)


@dataclass(slots=True, eq=False)
class _Change:
    effect: _Effect
    written: str
    mode: str
    value: object
    order: tuple[float, int]
    asked_for: bool = False


class TraitDie(NamedTuple):
    sides: int
    modifier: int


class Effects:
    """The effects in force on one actor. Ask for every value, and then `close`."""

    def __init__(self, actor: Part, warnings: list[Invalid]) -> None:
        self._name, self._warnings = excerpt(name_of(actor.value)), warnings
        self._warned: set[tuple[str, str]] = set()
        self._effects: list[_Effect] = []
        self._changes: dict[str, list[_Change]] = {}
        self._count = self._times_applied = 0
        self._left_to_edges: dict[str, list[_Change]] = {}
        self._edges: dict[object, str] = {}  # By all that may tie an effect to its edge.
        for item in actor["items"].each():
            if edge := applied_edge(item.value):
                self._edges |= dict.fromkeys((*_names(item.value), *map(id, _listed(item))), edge)
        for part in self._in_force(actor):
            self._add(part)
        self.statuses = list(dict.fromkeys(s for effect in self._effects for s in effect.statuses))

    def number(self, key: str, typed: int | None) -> int | None:
        changes = self._asked(key)
        return self._applied(changes, typed or 0) if changes else typed

    def lasting(self, key: str, typed: int) -> int:
        """A value without passing effects, such as Defend's Parry, which a sheet would keep."""
        changes = self._asked(key)
        for change in (change for change in changes if change.effect.passing):
            self._warn(
                Invalid(
                    "bad-roster",
                    '{name}: the effect "{effect}" passes in Foundry, so its change to Parry, '
                    "Toughness or armour is left out.",
                    name=self._name,
                    effect=change.effect.name,
                )
            )
        return self._applied([change for change in changes if not change.effect.passing], typed)

    def figure(self, typed: int, *keys: str) -> int:
        """A figure of some roll, with the changes that hold for every such roll."""
        return self._applied(self._always(self._asked(*keys)), typed)

    def beyond_edge(self, key: str, typed: int, by_edge: int) -> int:
        """A figure, less what an edge adds to it here. With no effect, the edge was typed in."""
        figure = self.figure(typed, key)
        if key not in self._left_to_edges:
            return figure - min(by_edge, max(figure, 0))
        changes = sorted(self._left_to_edges[key], key=lambda change: change.order)
        lasting = [c for c in changes if c.effect.always_holds]
        return figure + max(0, self._applied(lasting, 0) - by_edge)

    def of_all(self, rolls: str) -> int:
        """A global modifier, which SWADE only ever adds to. One in dice is left to a warning."""
        changes = self._changes.get(f"system.stats.globalMods.{rolls}", [])
        changes = [c for c in changes if c.mode == "add" and number_in(c.value) is not None]
        for change in changes:
            change.asked_for = True
        return self._applied(self._always(changes), 0)

    def formula(self, typed: str, *keys: str) -> str:
        """A field of text, such as a weapon's damage. Foundry adds to one by joining the two."""
        for change in self._always(self._asked(*keys)):
            value = str(change.value or "").strip()
            if change.mode == "override":
                typed = value
            elif change.mode == "add" and (not typed or value[:1] in "+-"):
                typed += value
            else:
                self._puzzling(change)
        return typed

    def _always(self, changes: list[_Change]) -> list[_Change]:
        always = []
        for change in changes:
            if change.effect.always_holds:
                always.append(change)
            else:
                self._not_applied(change)
        return always

    def flag(self, key: str, typed: bool) -> bool:
        """A flag with its effects applied: adding is `or`, and multiplying is `and`."""
        for change in self._asked(key):
            value = {"true": 1, "1": 1, "false": 0, "0": 0}.get(str(change.value).strip().lower())
            if value is None or change.mode not in _OPERATIONS:
                self._puzzling(change)
            else:
                typed = bool(_OPERATIONS[change.mode](typed, value))
        return typed

    def attribute(self, name: str, typed: TraitDie) -> TraitDie:
        keys = (f"system.attributes.{name}.die.{field}" for field in typed._fields)
        return self._die(typed, *map(self._asked, keys))

    def skill(self, item: object, typed: TraitDie) -> TraitDie:
        sides, modifier = (
            self._asked(*keys_of("skill", item, f"die.{field}")) for field in typed._fields
        )
        return self._die(typed, sides, modifier)

    def _die(self, typed: TraitDie, sides: list[_Change], modifier: list[_Change]) -> TraitDie:
        """What is added to a modifier is kept apart by SWADE, and so comes after all else."""
        bonuses = [change for change in modifier if change.mode == "add"]
        modifier = [change for change in modifier if change.mode != "add"]
        for change in bonuses:
            if change.effect.conditional:
                self._not_applied(change)
            else:
                modifier.append(change)
        for change in (*sides, *modifier):
            if change.effect.passing:
                self._warn(
                    Invalid(
                        "bad-roster",
                        '{name}: the effect "{effect}" passes in Foundry, but here its change to '
                        "a trait stays until the sheet is edited.",
                        name=self._name,
                        effect=change.effect.name,
                    )
                )
        return TraitDie(self._applied(sides, typed.sides), self._applied(modifier, typed.modifier))

    def under(self, key: str) -> Iterator[str]:
        """The fields of an object within which anything is changed."""
        inner = (changed.removeprefix(key) for changed in self._changes if changed.startswith(key))
        return (path.partition(".")[0] for path in inner if "." in path)

    def close(self) -> None:
        """Account for every change that nothing asked for."""
        for effect in self._effects:
            effect.part.take()
        for key, changes in self._changes.items():
            for change in (change for change in changes if not change.asked_for):
                if _FIGURES.search(key) and not _OF_NO_ROLL.search(key):
                    self._not_applied(change)
                elif _NOT_KEPT.match(key):
                    change.effect.part.pass_over(f"{change.effect.name} ({change.written})")
                else:
                    self._puzzling(change)

    def _in_force(self, actor: Part) -> Iterator[Part]:
        own = self._listed(actor)
        yield from _enabled(own)
        copied = is_before_swade_3(actor.value)
        origins: dict[str, set[str]] = {}
        for part in own:
            if copied or not at(part.value, "disabled"):
                origins.setdefault(name_of(part.value), set()).add(_origin(part.value))
        for item in actor["items"].each():
            for part in _enabled(self._listed(item)):
                copies = origins.get(name_of(part.value), set())
                if at(part.value, "transfer") is False:
                    part.pass_over(name_of(part.value))
                elif copied and copies:
                    part.take()
                elif str(at(item.value, "_id") or "?") in copies:
                    part.take()
                    self._warn(
                        Invalid(
                            "bad-roster",
                            '{name}: the effect "{effect}" is both on an item and copied from it. '
                            "It counts once.",
                            name=self._name,
                            effect=excerpt(name_of(part.value)),
                        )
                    )
                else:
                    yield part

    def _listed(self, document: Part) -> list[Part]:
        if not (effects := _listed(document)) and at(document.value, "effects"):
            self._unreadable(document["effects"].path)
        return effects

    def _add(self, part: Part) -> None:
        data = part.value
        changes = at(data, "changes") or at(data, "system", "changes") or []
        statuses = at(data, "statuses") or [at(data, "flags", "core", "statusId")]
        name = excerpt(name_of(data)) or part.path
        if not (isinstance(data, dict) and isinstance(changes, list)):
            self._unreadable(name)
            return
        statuses = statuses if isinstance(statuses, list) else [statuses]
        statuses = [status for status in statuses if isinstance(status, str) and status]
        lasts = (at(data, "duration", unit) for unit in ("rounds", "turns", "seconds", "value"))
        conditional = at(data, "system", "conditionalEffect") or at(
            data, "flags", "swade", "conditionalEffect"
        )
        effect = _Effect(part, name, statuses, bool(statuses) or any(lasts), bool(conditional))
        self._effects.append(effect)
        causes = [*map(self._edges.get, (id(part), name, _origin(data))), *statuses]
        applied = [_APPLIED_HERE[cause] for cause in causes if cause in _APPLIED_HERE]
        for change in changes:
            key = at(change, "key")
            if not isinstance(change, dict) or not isinstance(key, str | None):
                self._unreadable(name)
            elif key and key.strip():
                mode, priority = _mode(change), number_in(change.get("priority"))
                self._count += 1
                if self._count > _MOST_CHANGES:
                    raise _too_many()
                order = (10 * _MODES.index(mode) if priority is None else priority, self._count)
                found = _Change(effect, key, mode, change.get("value"), order)
                by_edge = any(keys.search(_key(key)) for keys in applied)
                kept = self._left_to_edges if by_edge else self._changes
                kept.setdefault(_key(key), []).append(found)

    def _asked(self, *keys: str) -> list[_Change]:
        changes = [change for key in set(keys) for change in self._changes.get(key, ())]
        self._times_applied += len(changes)
        if self._times_applied > _MOST_APPLIED:
            raise _too_many()
        for change in changes:
            change.asked_for = True
        return sorted(changes, key=lambda change: change.order)

    def _applied(self, changes: list[_Change], typed: float) -> int:
        for change in changes:
            if (value := number_in(change.value)) is None or change.mode not in _OPERATIONS:
                self._puzzling(change)
            else:
                typed = max(-_GREATEST, min(_OPERATIONS[change.mode](typed, value), _GREATEST))
        return math.floor(typed + 0.5)

    def _puzzling(self, change: _Change) -> None:
        self._warn(
            Invalid(
                "bad-roster",
                '{name}: what the effect "{effect}" does to {key} cannot be worked out, and is '
                "left out. Check the sheet.",
                name=self._name,
                effect=change.effect.name,
                key=excerpt(change.written),
            )
        )

    def _unreadable(self, effect: str) -> None:
        self._warn(
            Invalid(
                "bad-roster",
                '{name}: the effect "{effect}" cannot be read. Check the sheet.',
                name=self._name,
                effect=effect,
            )
        )

    def _not_applied(self, change: _Change) -> None:
        if change.mode == "add" and not has_value(change.value):
            return
        self._warn(
            Invalid(
                "bad-roster",
                '{name}: the effect "{effect}" has {value} for {key}. That changes a roll, and is '
                "not applied here, so allow for it by hand.",
                name=self._name,
                effect=change.effect.name,
                key=excerpt(change.written),
                value=excerpt(str(change.value)),
            )
        )

    def _warn(self, warning: Invalid) -> None:
        if (said := (warning.template, str(warning.values))) not in self._warned:
            self._warned.add(said)
            self._warnings.append(warning)


def _too_many() -> Invalid:
    return Invalid(
        "bad-roster", "Its effects make over {most} changes. Disable some.", most=_MOST_CHANGES
    )


def keys_of(kind: str, item: object, field: str) -> list[str]:
    """The keys by which an effect changes a field of an item."""
    return [f"@{kind}{{{name}}}[system.{field}]" for name in _names(item)]


def _names(item: object) -> tuple[str, str]:
    """An effect knows an item by its exact name or its id."""
    return name_of(item), str(at(item, "_id") or "?")


def _listed(document: Part) -> list[Part]:
    return document["effects"].each() if isinstance(at(document.value, "effects"), list) else []


def _origin(effect: object) -> str:
    """The id of the item that an effect was copied from."""
    return str(at(effect, "origin")).rpartition("Item.")[2]


def _enabled(effects: list[Part]) -> Iterator[Part]:
    for effect in effects:
        if at(effect.value, "disabled"):
            effect.pass_over(name_of(effect.value))
        else:
            yield effect


def _mode(change: dict[str, Any]) -> str:
    """How a change is applied. Foundry 14 has names in place of the modes' numbers."""
    if "type" in change:
        return change["type"] if change["type"] in _MODES else "custom"
    number = number_in(change.get("mode", _MODES.index("add")))
    return next((mode for place, mode in enumerate(_MODES) if place == number), "custom")


def _key(written: str) -> str:
    key = written.strip()[:_LONGEST_KEY]
    if of_item := _OF_AN_ITEM.fullmatch(key):
        kind, name, field = of_item.groups()
        return f"@{kind.lower()}{{{name.strip()}}}[{_ROOT.sub('system.', field)}]"
    return _ROOT.sub("system.", key)
