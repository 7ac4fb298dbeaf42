"""The 2d6 moves: every public `Move` in this folder. Their Hebrew names are model-made."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from domain.base.text import Vocabulary
from domain.moves.checks import require_sound
from domain.moves.declaration import Move


def _declared() -> Iterator[Move]:
    for found in iter_modules(__path__, f"{__name__}."):
        for name, kind in vars(import_module(found.name)).items():
            is_own = isinstance(kind, type) and kind.__module__ == found.name
            if is_own and issubclass(kind, Move) and not name.startswith("_"):
                yield kind()


_moves = sorted(_declared(), key=lambda move: (move.place, move.name))
require_sound(_moves)

MOVES = {move.name: move for move in _moves}
MOVE_NAMES = Vocabulary({move.name: move.spellings for move in _moves})
FACTORS = tuple(dict.fromkeys(name for move in _moves for name in move.factors))
