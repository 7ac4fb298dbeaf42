"""The 2d6 moves, and what they leave to do: a choice to make, or a turn to sit out."""

from collections.abc import Iterator

from domain.model.access import Actor
from domain.model.conditions import held_as
from domain.model.sheets import Character, Sheet
from domain.model.state import State
from domain.moves import aiming
from domain.moves.making import require_playable
from domain.moves.named_rules import MOVE_RULES, Scene
from domain.moves.waiting import choice_comes_first, open_choices
from domain.offers.checks import passes, played
from domain.offers.offer import Offer


def move(state: State, viewer: Actor, hero: Sheet) -> Iterator[Offer]:
    """Each move has an offer for the targets that need force, and one for the others."""
    if not (
        isinstance(hero, Character) and hero.can_act and passes(choice_comes_first, state, hero)
    ):
        return
    owes_a_choice = bool(choice_comes_first(state, hero))
    for name, each in state.rulebook.playable.items():
        targets, breach = aiming.targets(state, each, hero), MOVE_RULES[each.rule].breach
        by_force: dict[bool, list[Sheet | None]] = {}
        for target in targets if each.targets else (None,):
            if passes(require_playable, each, scene := Scene(state, hero, target)):
                by_force.setdefault(owes_a_choice or bool(breach(scene)), []).append(target)
        for force, aimed in sorted(by_force.items()):
            ids = tuple(target.id for target in (aimed if each.targets else targets) if target)
            yield Offer("move", hero.id, targets=ids, options=(name,), needs_force=force)


def choice(state: State, viewer: Actor) -> Iterator[Offer]:
    for entry, each in open_choices(state).items():
        if viewer.acts_for(state.characters[each.character]):
            yield Offer("choice", each.character, entry)


def sit_out(state: State, viewer: Actor) -> Iterator[Offer]:
    pinned = (hero for hero in played(state, viewer) if held_as(hero.conditions, "pinned"))
    return (Offer("sit_out", hero.id) for hero in pinned)
