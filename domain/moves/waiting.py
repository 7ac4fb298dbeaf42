"""The choices that moves have left to be made."""

from domain.base.refusals import Conflict
from domain.model.limits import require_room_for_choice
from domain.model.play import Choice
from domain.model.sheets import Character
from domain.model.state import State
from domain.moves.named_rules import Scene


def scene_of(state: State, choice: Choice) -> Scene:
    return Scene(state, state.characters[choice.character], state.find(choice.target))


def has_lapsed(state: State, choice: Choice) -> bool:
    """A hero who has left the war chooses nothing.

    The state keeps the choice, since a reroll can take a death back.
    """
    return choice.lapsed or any(state.characters[id].fate for id in choice.needs if id)


def open_choices(state: State) -> dict[int, Choice]:
    """The choices that can still be made, by the entry of their move, oldest first."""
    return {n: each for n, each in sorted(state.choices.items()) if not has_lapsed(state, each)}


def pending(state: State, hero: str) -> list[int]:
    """The hero's moves that still wait for a choice, oldest first."""
    own = ((n, choice) for n, choice in state.choices.items() if choice.character == hero)
    return [n for n, choice in own if not has_lapsed(state, choice)]


def choice_comes_first(state: State, hero: Character) -> Conflict | None:
    """A hero chooses for one move before making the next, unless the GM forces it."""
    if not (waiting := pending(state, hero.id)):
        return None
    require_room_for_choice(hero, len(waiting))
    return Conflict(
        "choice-pending",
        "{name} has still to choose after #{number}. Choose, or have the GM force it.",
        name=hero.name,
        number=waiting[0],
    )
