"""An actor of the SWADE system, as Foundry VTT exports it."""

import re
from typing import Any

from api.importers.fields.background import Ability, counted, names_in
from api.importers.fields.figures import Figures
from api.importers.fields.hardiness import with_hesitant, wound_limit
from api.importers.files.documents import at, name_of, number_in
from api.importers.files.parts import Part
from api.importers.foundry import arms, bonuses, figures
from api.importers.foundry.effects import Effects
from api.importers.foundry.rich_text import text_of
from api.importers.foundry.traits import (
    ABILITIES,
    BACKGROUND_ITEMS,
    fields_of,
    strength_of,
    traits_and_edges,
    type_of,
)
from domain.base.inputs import MAX_AMOUNT
from domain.base.refusals import Invalid
from domain.base.text import excerpt, normalise
from domain.model.sheets import EXHAUSTED_AT, WRECKED_AT

_FLAGGED = ("shaken", "distracted", "vulnerable", "stunned", "entangled", "bound")
_CONDITIONS = {"bleeding-out": "bleeding"}
_TICKED_EDGES = {
    "system.initiative.hasQuick": "Quick",
    "system.initiative.hasLevelHeaded": "Level Headed",
    "system.initiative.hasImpLevelHeaded": "Improved Level Headed",
    "flags.swade.hardy": "Hardy",
}
_OF_A_POWER = ("range", "duration", "damage", "trapping")
_STATUS_ID = re.compile(r"[\w -]{1,100}")


def is_document(sheet: dict[str, Any]) -> bool:
    return "type" in sheet and ("system" in sheet or "data" in sheet)


def kind_of(actor: Part) -> str:
    """An actor's kind: character, npc or vehicle. Whatever else Foundry exports is refused."""
    probe = Part(actor.value)  # What is only looked at here still counts as unused.
    for system in (probe["_stats"]["systemId"], probe["flags"]["exportSource"]["system"]):
        if system.value and normalise(system.text()) != "swade":
            raise Invalid(
                "other-game",
                "This is from the Foundry game system {system}. Only actors of Savage Worlds "
                "(swade) can be imported.",
                system=excerpt(system.text()),
            )
    kind = normalise(actor["type"].text())
    if kind not in ("character", "npc", "vehicle"):
        raise Invalid(
            "bad-roster",
            "In Foundry this is of the type {kind}. Export a character, an NPC or a vehicle.",
            kind=excerpt(kind),
        )
    # An actor from a compendium may not name its system, and then only its shape tells.
    fields = fields_of(probe)
    telltale = fields["handling"] if kind == "vehicle" else fields["attributes"]["vigor"]
    if telltale.value is None and not (kind == "vehicle" and "driver" in fields.names()):
        raise Invalid(
            "other-game",
            "This Foundry actor has no `{field}`. Only actors of Savage Worlds (swade) can be "
            "imported.",
            field=telltale.path,
        )
    return kind


def looks_hostile(actor: Part) -> bool:
    """Whether the actor's token is hostile or secret. It is no proof: a new NPC's is hostile."""
    token = at(actor.value, "prototypeToken") or at(actor.value, "token")
    return (number_in(at(token, "disposition")) or 0) < 0


def hero(actor: Part, warnings: list[Invalid]) -> dict[str, Any]:
    shown = _Shown(actor, warnings)
    traits, edges = traits_and_edges(actor, shown.effects, warnings)
    wild = shown.flag("wildcard") or type_of(actor) == "character"
    ticked = (edge for key, edge in _TICKED_EDGES.items() if shown.is_ticked(key))
    edges = list(dict.fromkeys((*edges, *ticked)))
    out_at = wound_limit(shown.amount("wounds", "max"), edges, wild=wild) + 1
    wounds, fatigue = shown.track("wounds", out_at), shown.track("fatigue", EXHAUSTED_AT)
    # Foundry stops counting at the last wound and sets a status; here one more wound says the same.
    if shown.has("incapacitated") and fatigue < EXHAUSTED_AT:
        if shown.is_full("fatigue") and not shown.is_full("wounds"):
            fatigue = EXHAUSTED_AT
        else:
            wounds = max(wounds, out_at)
    sheet = {
        "name": shown.name,
        "wild_card": wild,
        "traits": traits,
        "edges": edges,
        "wound_limit": out_at - 1,
        "wounds": wounds,
        "fatigue": fatigue,
        "status": "dead" if "dead" in shown.effects.statuses else None,
        "conditions": _conditions(shown),
        **_power(shown),
        **_background(actor, hesitant=shown.is_ticked("system.initiative.hasHesitant")),
        **bonuses.of_hero(actor, shown.effects, traits, edges),
        **arms.of_hero(actor, shown.effects, traits),
    }
    bennies = {
        "bennies": shown.amount("bennies", "value"),
        "starting_bennies": shown.amount("bennies", "max"),
    }
    if not wild and any(bennies.values()):
        shown.fields["bennies"].pass_over()
    unapplied = Figures(shown.name, warnings)
    figures.of_hero(actor, shown.effects, unapplied, traits=traits, edges=edges, wild=wild)
    shown.effects.close()
    return sheet | bennies if wild else sheet


def vehicle(actor: Part, warnings: list[Invalid]) -> dict[str, Any]:
    shown = _Shown(actor, warnings)
    wounds, most = shown.amount("wounds", "value") or 0, shown.amount("wounds", "max")
    # Its `max` is what it can take and still run: 3 for a car, which the fourth wound wrecks.
    wrecked_at = WRECKED_AT if most is None else min(most + 1, MAX_AMOUNT)
    if shown.has("wrecked") or {"dead", "incapacitated"} & set(shown.effects.statuses):
        wounds = max(wounds, wrecked_at)
    armament = arms.of_vehicle(actor, shown.effects)
    armament["strength"] = strength_of(actor, shown.effects, warnings)
    figures.of_vehicle(actor, Figures(shown.name, warnings))
    shown.effects.close()
    return {"name": shown.name, "wounds": wounds, "wrecked_at": wrecked_at, **armament}


class _Shown:
    """An actor's fields, with its effects applied."""

    def __init__(self, actor: Part, warnings: list[Invalid]) -> None:
        self.name, self.fields, self._warnings = actor["name"].text(), fields_of(actor), warnings
        self._actor, self.effects = actor, Effects(actor, warnings)

    def amount(self, *path: str) -> int | None:
        """The number in a field, which never counts below zero here."""
        number = self.effects.number(".".join(("system", *path)), self._at(path).number())
        if number is None or 0 <= number <= MAX_AMOUNT:
            return number
        return self._held(self._at(path), number, 0 if number < 0 else MAX_AMOUNT)

    def flag(self, *path: str) -> bool:
        typed = self._at(path).value is not None and self._at(path).flag()
        return self.effects.flag(".".join(("system", *path)), typed)

    def is_ticked(self, key: str) -> bool:
        """Foundry plays by such a tick, which a creature may have without the edge or hindrance."""
        root, *path = key.split(".")
        typed = self.fields.taken(*path) if root == "system" else self._actor.taken(root, *path)
        return self.effects.flag(key, typed is True)

    def has(self, status: str) -> bool:
        return self.flag("status", f"is{status.title()}") or status in self.effects.statuses

    def track(self, name: str, out_at: int) -> int:
        """Wounds or fatigue. One who stands in Foundry with more than a sheet takes stands here."""
        value, most = self.amount(name, "value") or 0, self.amount(name, "max") or 0
        if most >= out_at:
            self._held(self.fields[name]["max"], most, out_at - 1)
        if 0 < most < value < out_at:  # Past a lowered maximum, and so out.
            return self._held(self.fields[name]["value"], value, out_at)
        end = out_at - 1 if value <= most else out_at
        return value if value <= end else self._held(self.fields[name]["value"], value, end)

    def is_full(self, track: str) -> bool:
        return 0 < (self.amount(track, "max") or 0) <= (self.amount(track, "value") or 0)

    def _at(self, path: tuple[str, ...]) -> Part:
        part = self.fields
        for name in path:
            part = part[name]
        return part

    def _held(self, part: Part, was: int, now: int) -> int:
        self._warnings.append(
            Invalid(
                "bad-roster",
                "{name}: {key} is {was} in Foundry, and can only be {now} here.",
                name=excerpt(self.name),
                key=part.path,
                was=was,
                now=now,
            )
        )
        return now


def _background(actor: Part, *, hesitant: bool) -> dict[str, Any]:
    items = [item for item in actor["items"].each() if type_of(item) in BACKGROUND_ITEMS]
    for item in items:
        item["type"].take()
    biography = None
    if isinstance(html := at(fields_of(actor).value, "details", "biography", "value"), str):
        fields_of(actor)["details"]["biography"]["value"].take()
        biography = text_of(html)
    hindrances = [item for item in items if type_of(item) == "hindrance"]
    abilities = [_ability(item) for item in actor["items"].each() if type_of(item) in ABILITIES]
    hesitant |= any(at(item.value, "system", "swid") == "hesitant" for item in hindrances)
    return {
        "biography": biography,
        "abilities": abilities,
        "hindrances": with_hesitant(names_in(hindrances), abilities, ticked=hesitant),
        "gear": counted((item, fields_of(item)) for item in items if type_of(item) != "hindrance"),
    }


def _ability(item: Part) -> Ability:
    fields = fields_of(item)
    item.taken("name")
    item.taken("type")
    html = fields.taken("description")
    text = text_of(html) if isinstance(html, str) else ""
    return Ability(name_of(item.value), text, fields.taken("pp"), [*map(fields.taken, _OF_A_POWER)])


def _conditions(shown: _Shown) -> list[str]:
    statuses = dict.fromkeys([*filter(shown.has, _FLAGGED), *shown.effects.statuses])
    return [
        _CONDITIONS.get(status, status.replace("-", " "))
        for status in statuses
        if status not in ("dead", "incapacitated")
        and _STATUS_ID.fullmatch(status)
        and normalise(status)
    ]


def _power(shown: _Shown) -> dict[str, int | None]:
    """The first pool with any points: the general one, which in version 9 has no name, or else
    that of an arcane background.
    """
    pools = shown.fields["powerPoints"]
    names = dict.fromkeys([*pools.names(), *shown.effects.under("system.powerPoints.")])
    named = [name for name in names if isinstance(at(pools.value, name), dict | None)]
    paths = [(name,) for name in named if name not in ("value", "max")]
    paths.sort(key=lambda path: path != ("general",))
    unnamed: list[tuple[str, ...]] = [()] if {"value", "max"} & names.keys() else []
    power: dict[str, int | None] = {}
    for path in (*unnamed, *paths):
        now, full = (shown.amount("powerPoints", *path, field) for field in ("value", "max"))
        if (now or full) and power:
            pools[path[0]].pass_over()
        elif now or full:
            power = {"power_points": now, "full_power_points": full}
    return power
