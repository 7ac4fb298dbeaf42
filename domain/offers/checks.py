"""What the offers of every subject ask."""

from collections.abc import Callable, Iterator
from typing import ParamSpec

from domain.base.refusals import Conflict
from domain.model.access import Actor
from domain.model.sheets import Character, Sheet
from domain.model.state import State
from domain.roster.tracks import require_held

P = ParamSpec("P")


def passes(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a command's check, which raises its refusal, has no objection."""
    try:
        check(*args, **kwargs)
    except Conflict:
        return False
    return True


def played(state: State, viewer: Actor) -> Iterator[Character]:
    """The characters whom the viewer acts for."""
    return filter(viewer.acts_for, state.characters.values())


def has_a_benny(sheet: Sheet) -> bool:
    return isinstance(sheet, Character) and passes(require_held, sheet, "bennies", 1)
