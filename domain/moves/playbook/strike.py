"""Attacking a hero, a unit, a vehicle, or something that is just a name."""

from collections.abc import Sequence

from domain.model.sheets import Character, Sheet, Unit
from domain.model.state import State
from domain.moves.declaration import (
    Damage,
    Move,
    Option,
    Scene,
    first_enemy,
    gains,
    in_the_field,
    own_supply,
    vehicles_in_service,
)


def _return_fire(scene: Scene) -> Damage:
    return Damage(1 + (scene.target.size if isinstance(scene.target, Unit) else 0), 4)


class Strike(Move):
    name = "strike"
    spellings = ("Бить врага", "תקיפה")
    place = 20
    stat = "brutal"
    fight_conditions = ("spotted", "pinned")

    label = "Attack, and deal damage on a hit."
    told = {
        "full": "{name} strikes {target} cleanly ({score})",
        "partial": "{name} strikes {target} at a cost ({score})",
        "miss": "{name} attacks {target} in vain ({score})",
    }

    picks = {"partial": 1}
    options = {
        "spotted": Option(
            label="The enemy knows where you are.",
            told="{name} is spotted by the enemy",
            effect=gains("spotted"),
        ),
        "ammo": own_supply("{name} burns through ammunition"),
        "pinned": Option(
            label="−2 on your next move, unless you sit a turn out.",
            told="{name} is pinned down, at -2 on the next move",
            effect=gains("pinned"),
        ),
        "return_fire": Option(
            label="Take damage: one die, and more from a larger unit.",
            told="{name} draws return fire",
            damage=_return_fire,
        ),
    }

    def targets(self, state: State, hero: Character) -> Sequence[Sheet]:
        others = [sheet for sheet in in_the_field(state) if sheet.id != hero.id]
        return [*reversed(others), *vehicles_in_service(state)]

    def usual_target(self, state: State, hero: Character) -> str | None:
        return first_enemy(state)

    def damage(self, scene: Scene) -> Damage:
        dice, wounding_on = scene.hero.damage_dice, scene.hero.wounding_on
        if isinstance(scene.target, Unit):
            return Damage(dice + scene.target.size, min(6, wounding_on + 1))
        return Damage(dice, wounding_on)
