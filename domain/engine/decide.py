"""From a command to a sealed entry: the same steps for every order."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from domain.base.inputs import Command, Narrated
from domain.base.refusals import Forbidden
from domain.engine.context import Order, Table
from domain.engine.dice import Key
from domain.engine.entries import (
    FORMAT,
    GENESIS,
    Header,
    StoredEvents,
    digest,
    encode,
    written_form,
)
from domain.engine.events import Event
from domain.engine.revisions import Past, Ruled
from domain.engine.secrets import Secret
from domain.engine.stories import with_story
from domain.engine.sweeps import Workings
from domain.model.access import Actor
from domain.model.state import State


class Sealed(NamedTuple):
    header: Header
    events: StoredEvents
    secret: bytes | None  # The new dice key, if the entry starts one.
    # For a ruling that changed anything: the state that it leaves after itself, and after a few
    # earlier entries, by their numbers.
    refolded: dict[int, State]
    to_keep: Secret | None  # The content of the GM's secret, if the entry seals one.


def timestamp(time: datetime) -> str:
    """UTC to the millisecond, in a fixed width."""
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def trial(past: Past, actor: Actor, workings: Workings | None = None) -> Table:
    """A table at which nothing can be drawn, for previews and odds."""
    return Table(past.state, past.head + 1, actor, past, None, bytes, workings=workings)


def decided(table: Table, order: Order[Any], command: Command, *subject: str | int) -> list[Event]:
    events = order.decide(table, command, *subject)
    return with_story(events, command.story) if isinstance(command, Narrated) else events


def require_allowed(actor: Actor, order: Order[Any], command: Command) -> None:
    actor.require(order.role)
    if command.force and not actor.is_gm:
        raise Forbidden("forbidden", "Only the GM may force a command. Ask the GM.")


def seal(
    order: Order[Any],
    command: Command,
    subject: tuple[str | int, ...],
    *,
    past: Past,
    last: Header | None,
    actor: Actor,
    secret: bytes,
    time: datetime,
    new_secret: Callable[[], bytes],
    kept: Callable[[int], Secret | None],
    seen: int | None = None,
    workings: Workings | None = None,
) -> Sealed:
    require_allowed(actor, order, command)
    key = Key(last["key"], secret, last["drawn"]) if last else Key(0, secret, 0)
    key_before = key.number
    table = Table(
        past.state,
        past.head + 1,
        actor,
        past,
        key,
        new_secret,
        command.force,
        seen=seen,
        kept=kept,
        workings=workings,
    )
    events = decided(table, order, command, *subject)
    stored = encode(events)
    header = Header(
        format=FORMAT,
        number=table.number,
        kind=order.kind,
        time=timestamp(time),
        actor=actor.name,
        member=actor.member,
        forced=table.forced,
        count=len(stored),
        follows=table.follows + ([] if isinstance(events[0], Ruled) else table.creations(events)),
        draws=key.draws,
        key=key.number,
        drawn=key.index,
        previous=last["hash"] if last else GENESIS,
        hash="",
    )
    header["hash"] = digest(written_form(header, stored))
    new_key = key.secret if key.number != key_before else None
    return Sealed(header, stored, new_key, table.refolded, table.to_keep)
