"""Dice that can be checked: the server's draws, and faces typed in from the table."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from domain.base.inputs import Faces
from domain.base.refusals import Conflict, Invalid
from domain.engine.entries import Draw
from domain.model.values import Pool, Thrown

# The largest die that each pool can hold, for checking one that the roll has no use for.
LARGEST_DIE = {
    "trait": 12, "wild": 6, "opponent": 12, "opponent_wild": 6, "wounds": 3, "vehicle": 3,
    "aftermath": 12, "move": 6, "damage": 6, "expression": 1000, "bonus": 6,
}  # fmt: skip

# Part of the format. The draws of deep rulings on entry N have the indexes from N times this.
OWN_INDEXES = 10**9


def commitment(secret: bytes) -> str:
    return sha256(secret).hexdigest()


def face_drawn(secret: bytes, salt: str, index: int, sides: int, nonce: bytes = b"") -> int:
    """A secret roll has its `nonce` before the salt.

    No salt can hold the zero between them, so no open roll can repeat a revealed one's draws.
    """
    if nonce:
        salt = f"{nonce.hex()}\0{salt}"
    mac = hmac.digest(secret, f"{salt}:{index}".encode(), "sha256")
    return int.from_bytes(mac, "big") % sides + 1


class NeedsDice(Exception):
    """A decision that was only being tried out came to its first draw."""


class Key:
    """The campaign's present dice key, which notes every draw made with it."""

    def __init__(self, number: int, secret: bytes, index: int, nonce: bytes = b"") -> None:
        self.number, self.secret, self.index, self._nonce = number, secret, index, nonce
        self.draws: list[Draw] = []

    def draw(self, pool: str, sides: int, salt: str) -> int:
        face = face_drawn(self.secret, salt, self.index, sides, self._nonce)
        self.draws.append(
            Draw(key=self.number, index=self.index, salt=salt, sides=sides, face=face, pool=pool)
        )
        self.index += 1
        return face

    def draw_after_ace(self, pool: str, sides: int, salt: str) -> int:
        return self.draw(pool, sides, salt)

    def set_apart(self, index: int) -> "Key":
        """The same key, whose draws are noted with this one's and counted from another index."""
        apart = Key(self.number, self.secret, index)
        apart.draws = self.draws
        return apart

    def change(self, secret: bytes) -> None:
        self.number, self.secret, self.index = self.number + 1, secret, 0


class Shape(NamedTuple):
    sides: int
    dice: int = 1
    aces: bool = False


class Cup:
    """The dice of one throw. Making it checks every pool, so nothing refuses after a draw.

    A die comes from the faces `given` by the table, else from those `known` from an earlier
    version of the entry, else from the key.
    """

    def __init__(
        self,
        shapes: Mapping[str, Sequence[Shape]],
        given: Faces,
        known: Mapping[str, Sequence[Thrown]],
        key: Key | None,
        salt: str,
    ) -> None:
        self._key, self._salt = key, salt
        self._shapes = {pool: iter(dice) for pool, dice in shapes.items()}
        self._ready = {pool: iter([(t.face, t.table) for t in old]) for pool, old in known.items()}
        for pool, faces in given.items():
            if not all(thrown.table for thrown in known.get(pool, ())):
                raise Conflict(
                    "server-dice",
                    "The server drew the {pool} dice, so their faces cannot be corrected. "
                    "Replay the entry for new ones.",
                    pool=pool,
                )
            _check(pool, faces, shapes.get(pool))
            self._ready[pool] = iter([(face, True) for face in faces])
        self.pools: tuple[Pool, ...] = ()

    def roll(self, pool: str, shape: Shape | None = None) -> list[list[int]]:
        """Throw the pool's next shape. Each die comes back as its faces: several if it aced.

        A `shape` is given here if it depends on an earlier pool's dice.
        """
        shape = shape or next(self._shapes[pool])
        thrown: list[tuple[int, bool]] = []
        dice: list[list[int]] = []
        for _ in range(shape.dice):
            die: list[int] = []
            while not die or (shape.aces and die[-1] == shape.sides):
                thrown.append(self._next(pool, shape.sides, aced=bool(die)))
                die.append(thrown[-1][0])
            dice.append(die)
        for table, run in groupby(thrown, key=lambda one: one[1]):
            faces = tuple(face for face, _ in run)
            self.pools += (Pool(name=pool, sides=shape.sides, faces=faces, table=table),)
        return dice

    def die(self, pool: str) -> list[int]:
        return self.roll(pool)[0]

    def _next(self, pool: str, sides: int, *, aced: bool) -> tuple[int, bool]:
        if pool in self._ready and (ready := next(self._ready[pool], None)):
            return ready
        if self._key is None:
            raise NeedsDice
        draw = self._key.draw_after_ace if aced else self._key.draw
        return draw(pool, sides, self._salt), False


def by_pool(faces: Iterable[Thrown]) -> dict[str, list[Thrown]]:
    pools: dict[str, list[Thrown]] = {}
    for thrown in faces:
        pools.setdefault(thrown.pool, []).append(thrown)
    return pools


def _check(pool: str, faces: Sequence[int], shapes: Sequence[Shape] | None) -> None:
    """Refuse faces that these dice could not have shown."""
    left = iter(faces)
    for shape in shapes or [Shape(LARGEST_DIE[pool], len(faces))]:
        for _ in range(shape.dice):
            face = next(left, None)
            while shape.aces and face == shape.sides:
                if (face := next(left, None)) is None:
                    raise Invalid(
                        "impossible-dice",
                        "In the {pool} dice, {sides} on a d{sides} is an ace: roll it again and "
                        "give that face too.",
                        pool=pool,
                        sides=shape.sides,
                    )
            if face is None:
                raise _miscounted(pool, shapes or [])
            if not 1 <= face <= shape.sides:
                raise impossible_face(pool, shape.sides, face)
    if next(left, None) is not None:
        raise _miscounted(pool, shapes or [])


def impossible_face(pool: str, sides: int, face: int) -> Invalid:
    return Invalid(
        "impossible-dice",
        "In the {pool} dice, a d{sides} cannot show {face}. Give a face from 1 to {sides}.",
        pool=pool,
        sides=sides,
        face=face,
    )


def _miscounted(pool: str, shapes: Sequence[Shape]) -> Invalid:
    return Invalid(
        "impossible-dice",
        "The {pool} pool has the wrong number of faces. Dice to give: {dice}, one face each and "
        "one more after each ace.",
        pool=pool,
        dice=sum(shape.dice for shape in shapes),
    )
