"""Committing to a dice key, and revealing or giving up the one before."""

from collections.abc import Iterable
from typing import ClassVar

from domain.base.inputs import Command
from domain.engine.context import Table, order
from domain.engine.dice import commitment
from domain.engine.events import Event, Heading


class KeyCommitted(Event):
    permanent: ClassVar[bool] = True
    number: int
    commitment: str

    def filed_under(self) -> Heading | None:
        return "key"


class KeyRevealed(Event):
    permanent: ClassVar[bool] = True
    number: int
    key: str


class KeyAbandoned(Event):
    """The key is given up unrevealed: another copy of the campaign may still be using it."""

    permanent: ClassVar[bool] = True
    number: int


def next_key(table: Table, *, reveal: bool) -> Iterable[Event]:
    key = table.key
    assert key is not None
    if reveal:
        yield KeyRevealed(number=key.number, key=key.secret.hex())
    elif key.number:
        yield KeyAbandoned(number=key.number)
    key.change(table.new_secret())
    yield KeyCommitted(number=key.number, commitment=commitment(key.secret))


@order("dice_key", "gm")
def reveal_key(table: Table, command: Command) -> list[Event]:
    return [*next_key(table, reveal=True)]


@order("dice_key", "admin", when_closed=True)
def abandon_key(table: Table, command: Command) -> list[Event]:
    return [*next_key(table, reveal=False)]
