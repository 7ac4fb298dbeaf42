"""The modifiers that a table gives most often to an attack or its damage: range, cover, light."""

from domain.model.built_in import USUAL_MODIFIERS
from domain.model.definitions import UsualModifier
from domain.model.play import Attack
from domain.model.rulebook import in_force
from domain.model.state import State


def _usual(state: State) -> list[UsualModifier]:
    return [*in_force(USUAL_MODIFIERS[state.edition] | state.rulebook.usual_modifiers).values()]


def to_hit(state: State) -> list[UsualModifier]:
    return [usual for usual in _usual(state) if usual.to == "attacks"]


def to_damage(state: State, attack: Attack) -> list[UsualModifier]:
    """The usual modifiers that can apply to the damage of this attack's weapon."""
    reach = "melee" if attack.weapon.trait == "fighting" else "ranged"
    return [u for u in _usual(state) if (u.to == "damage" or u.tactic) and u.only in ("", reach)]


def carried_over(state: State, attack: Attack) -> list[UsualModifier]:
    """The modifiers that the attack's tactics add to its damage."""
    tactics = {modifier.tactic for modifier in attack.modifiers}
    return [usual for usual in to_damage(state, attack) if usual.tactic in tactics - {None}]
