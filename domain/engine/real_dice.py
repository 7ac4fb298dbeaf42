"""Throwing real dice one at a time: which die a command needs next, after the faces so far.

The command is tried out with those faces in place of the server's draws. So it is the command's
own rule that asks for another face after an ace, or for a wounds die only after a failure.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from domain.base.inputs import Throwing
from domain.engine.context import Order
from domain.engine.decide import require_allowed, trial
from domain.engine.dice import Key, impossible_face
from domain.engine.revisions import Past
from domain.model.access import Actor
from domain.model.values import Thrown


class Die(NamedTuple):
    pool: str
    sides: int
    aced: bool  # It is the die that was just thrown, which goes again.


class DiceSoFar(NamedTuple):
    thrown: list[Thrown]
    next: Die | None  # None once the command has all its dice.


class _Wanted(Exception):
    """The faces have run out."""


class _Faces(Key):
    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__(0, b"", 0)
        self._left = iter(faces)
        self.thrown: list[Thrown] = []

    def draw(self, pool: str, sides: int, salt: str) -> int:
        return self._take(Die(pool, sides, aced=False))

    def draw_after_ace(self, pool: str, sides: int, salt: str) -> int:
        return self._take(Die(pool, sides, aced=True))

    def _take(self, die: Die) -> int:
        pool, sides, _ = die
        if pool == "cards":  # A real card is named in the command.
            raise _Wanted(None)
        if (face := next(self._left, None)) is None:
            raise _Wanted(die)
        if not 1 <= face <= sides:
            raise impossible_face(pool, sides, face)
        self.thrown.append(Thrown(pool=pool, sides=sides, face=face, table=True))
        return face


def so_far(
    past: Past,
    actor: Actor,
    order: Order[Any],
    command: Throwing,
    subject: Sequence[str | int],
    faces: Sequence[int],
) -> DiceSoFar:
    """Nothing is recorded or drawn. A command that would be refused is refused here too."""
    require_allowed(past.state, actor, order, command)
    table = trial(past, actor)
    table.require_real_dice()
    table.key, table.force = (key := _Faces(faces)), command.force
    try:
        order.decide(table, command, *subject)
    except _Wanted as wanted:
        return DiceSoFar(key.thrown, wanted.args[0])
    return DiceSoFar(key.thrown, None)
