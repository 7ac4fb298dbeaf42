"""Erased words in a campaign's state, which holds some titles, biographies and reasons."""

from collections.abc import Set

from domain.engine.erasable import BLANK
from domain.engine.erasures import Words
from domain.model.play import Attack
from domain.model.state import State
from domain.model.values import TYPED_KINDS, Modifier


def can_be_in_a_state(words: Words) -> bool:
    return words.kind == "modifier" or isinstance(words.of, str)


def without(gone: Set[Words], state: State) -> State:
    """What a fold of the erased log would give in place of `state`, with no need for that fold."""

    def blanked(
        lines: tuple[Modifier, ...], roll: int, mission: str | None
    ) -> tuple[Modifier, ...]:
        def is_gone(line: Modifier) -> bool:
            of = (mission or "") if line.kind == "mission" else roll
            return line.kind in TYPED_KINDS and Words(of, "modifier", line.detail) in gone

        return tuple(m.model_copy(update={"detail": BLANK}) if is_gone(m) else m for m in lines)

    def blanked_attack(attack: Attack) -> Attack:
        damages = (
            d._replace(modifiers=blanked(d.modifiers, d.entry, None)) for d in attack.damages
        )
        lines = blanked(attack.modifiers, attack.entry, None)
        return attack._replace(modifiers=lines, damages=tuple(damages))

    left = state.copy()
    for id, hero in state.characters.items():
        if Words(id, "biography", hero.biography or "") in gone:
            left.change(id, biography=BLANK)
    for id, mission in state.missions.items():
        title = BLANK if Words(id, "title", mission.title) in gone else mission.title
        left.change_mission(id, title=title, modifiers=blanked(mission.modifiers, 0, id))
    if (fight := state.engagement) and Words(fight.id, "title", fight.title) in gone:
        left.engagement = fight._replace(title=BLANK)
    for id, roll in state.rolls.items():
        lines = blanked(roll.attempt.modifiers, roll.attempt.entry, roll.attempt.mission)
        left.rolls[id] = roll._replace(attempt=roll.attempt._replace(modifiers=lines))
    for id, attacks in state.attacks.items():
        left.attacks[id] = tuple(map(blanked_attack, attacks))
    return left
