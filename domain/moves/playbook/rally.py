"""Restoring a shaken unit's morale."""

from collections.abc import Iterable

from domain.base.refusals import Conflict, Invalid, Listed
from domain.base.text import known
from domain.engine.events import Event
from domain.model.sheets import Character, Unit
from domain.model.values import Reason
from domain.moves.declaration import Damage, Detail, Hit, Move, Option, Scene, own_supply
from domain.roster.tracks import MoraleChanged, spend
from domain.roster.units import TagsChanged


def _lose_gear(scene: Scene) -> Iterable[Event]:
    tags, named = scene.unit.tags, scene.details.get("tag")
    if named is None and len(tags) > 1:
        raise Invalid("invalid", "Name the tag that is lost: {tags}.", tags=Listed(tags)).about(
            "tag"
        )
    tag = known("unknown-name", named or tags[0], tags)
    return [TagsChanged(target=scene.unit.id, lost=(tag,))]


class Rally(Move):
    name = "rally"
    spellings = ("Сплотить", "ליכוד")
    place = 40
    stat = "ardent"
    aims = (Unit,)

    label = "Raise a shaken unit's morale by 2."
    told = {
        "full": "{name} rallies {target} ({score})",
        "partial": "{name} rallies {target} at a cost ({score})",
        "miss": "{name} fails to rally {target} ({score})",
    }

    picks = {"partial": 1}
    options = {
        "desertion": Option(
            label="The unit loses 1 readiness, and gains 1 more morale.",
            told="{name} lets the faint-hearted of {target} desert",
            effect=lambda s: [spend(s.unit, "readiness"), MoraleChanged(target=s.unit.id, by=1)],
            payable=lambda s: s.unit.readiness,
        ),
        "bullet": Option(
            label="Take three dice of damage.",
            told="{name} stands up in the line of fire",
            damage=lambda s: Damage(3, 4),
        ),
        "lost_supplies": Option(
            label="The unit loses 2 supplies.",
            told="{name} lets {target} abandon stores",
            effect=lambda s: [spend(s.unit, "supplies", 2)],
            payable=lambda s: s.unit.supplies >= 2,
        ),
        "lost_gear": Option(
            label="The unit loses a special weapon.",
            told="{name} lets {target} abandon a special weapon",
            effect=_lose_gear,
            payable=lambda s: s.unit.tags,
            detail=Detail("tag", "Which", among=lambda s: [(tag, tag) for tag in s.unit.tags]),
        ),
        "own_supply": own_supply("{name} shares personal stores with {target}"),
        "oversight": Option(
            label="The GM tells what you missed.",
            told="{name} overlooks something while rallying {target}",
            owed="The GM tells what was overlooked.",
        ),
    }

    def implied_target(self, hero: Character) -> str | None:
        return hero.unit

    def breach(self, scene: Scene) -> Conflict | None:
        if not self.doubt(scene):
            return None
        return Conflict(
            "no-need-to-rally",
            "{name} is not panicking, and has lost no morale since it was last rallied.",
            name=scene.unit.name,
        )

    def doubt(self, scene: Scene) -> Reason | None:
        unit = scene.unit
        return None if unit.panicking or unit.rattled else Reason("no_need_to_rally", unit.id)

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        return [MoraleChanged(target=scene.unit.id, by=2, rallied=True)]
