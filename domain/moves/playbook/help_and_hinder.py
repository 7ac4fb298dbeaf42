"""Adding to, or taking from, the next move of a hero or a unit."""

from collections.abc import Iterable
from typing import ClassVar

from domain.engine.events import Event
from domain.model.limits import require_room_for_aid
from domain.model.sheets import Aid, Character, Unit
from domain.model.state import State
from domain.model.values import Modifier
from domain.moves.declaration import Hit, Move, Scene, first_enemy
from domain.roster.tracks import Targeted


class AidGiven(Targeted):
    giver: str
    value: int

    def evolve(self, state: State, entry: int) -> None:
        sheet = state.characters.get(self.target) or state.units[self.target]
        state.change(sheet.id, aid=(*sheet.aid, Aid(self.giver, self.value)))


class _Aiding(Move):
    aims = (Character, Unit)
    value: ClassVar[int]

    def check(self, scene: Scene) -> None:
        if isinstance(scene.target, Character | Unit):
            require_room_for_aid(scene.target)

    def effects(self, scene: Scene, hit: Hit) -> Iterable[Event]:
        if scene.target:
            yield AidGiven(target=scene.target.id, giver=scene.hero.id, value=self.value)


class Help(_Aiding):
    name = "help"
    spellings = ("Помочь", "עזרה")
    place = 60
    value = 1

    label = "Give +1 on their next move. Bonds add to your roll."
    told = {
        "full": "{name} helps {target} ({score})",
        "partial": "{name} helps {target}, with a snag ({score})",
        "miss": "{name} fails to help {target} ({score})",
    }
    owed = {"partial": "The GM names the problem that comes of helping."}

    def modifiers(self, scene: Scene) -> Iterable[Modifier]:
        if scene.target and (bonds := scene.hero.bonds.get(scene.target.id)):
            yield Modifier(value=bonds, kind="bond", detail=scene.target.id)


class Hinder(_Aiding):
    name = "hinder"
    spellings = ("Помешать", "הפרעה")
    place = 70
    value = -2

    label = "Give −2 on their next move."
    told = {
        "full": "{name} hinders {target} ({score})",
        "partial": "{name} hinders {target}, with a snag ({score})",
        "miss": "{name} fails to hinder {target} ({score})",
    }
    owed = {"partial": "The GM names the problem that comes of hindering."}

    def usual_target(self, state: State, hero: Character) -> str | None:
        return first_enemy(state)
