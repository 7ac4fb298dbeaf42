"""From a command to a sealed entry: the same steps for every order."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from domain.base.inputs import Command, Narrated
from domain.base.refusals import Forbidden
from domain.engine.context import Decided, Order, Table, require_in_play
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
from domain.engine.erasable import BLANK, play_after
from domain.engine.erasures import Blanking
from domain.engine.events import Event
from domain.engine.revisions import Past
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
    blanking: Blanking | None  # What changes in earlier entries, if this one is an erasure.
    further: Sequence["Sealed"] = ()  # The other entries of the same command.


def timestamp(time: datetime) -> str:
    """UTC to the millisecond, in a fixed width."""
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def trial(past: Past, actor: Actor, workings: Workings | None = None) -> Table:
    """A table at which nothing can be drawn, for previews and odds."""
    return Table(past.state, past.head + 1, actor, past, None, bytes, workings=workings)


def decided(table: Table, order: Order[Any], command: Command, *subject: str | int) -> list[Event]:
    events = order.decide(table, command, *subject)
    return with_story(events, command.story) if isinstance(command, Narrated) else events


def require_allowed(state: State, actor: Actor, order: Order[Any], command: Command) -> None:
    actor.require(order.role)
    if command.force and not actor.is_gm:
        raise Forbidden("forbidden", "Only the GM may force a command. Ask the GM.")
    if not order.when_closed:
        require_in_play(state)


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
    new_nonce: Callable[[], str],
    kept: Callable[[int], Secret | None],
    names_of: Callable[[str], set[str]],
    seen: int | None = None,
    workings: Workings | None = None,
) -> Sealed:
    require_allowed(past.state, actor, order, command)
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
        new_nonce=new_nonce,
        names_of=names_of,
    )
    events = decided(table, order, command, *subject)
    own = table.decided(order.kind, events)
    header, stored = _chained(table, own, key, time, last, past.play())
    further, before = [], header
    for entry in table.further:
        before, rows = _chained(table, entry, key, time, before, before["play"])
        further.append(Sealed(before, rows, None, {}, None, None))
    new_key = key.secret if key.number != key_before else None
    return Sealed(header, stored, new_key, table.refolded, table.to_keep, table.blanking, further)


def _chained(
    table: Table, entry: Decided, key: Key, time: datetime, last: Header | None, play: str
) -> tuple[Header, StoredEvents]:
    """`last` and `play` are the header and the hash of play that the entry follows."""
    stored = encode(entry.events)
    header = Header(
        format=FORMAT,
        number=entry.number,
        kind=entry.kind,
        time=timestamp(time),
        actor=BLANK if _is_forgotten(table) else table.actor.name,
        member=table.actor.member,
        forced=table.forced,
        count=len(stored),
        follows=entry.follows,
        draws=key.draws if entry.number == table.number else [],
        key=key.number,
        drawn=key.index,
        previous=last["hash"] if last else GENESIS,
        hash="",
        nonce=table.new_nonce(),
    )
    header["play"] = play_after(play, header, stored)
    header["hash"] = digest(written_form(header, stored))
    return header, stored


def _is_forgotten(table: Table) -> bool:
    """Whether this very entry forgets its author, or one did while their command was on its way."""
    member, past = table.actor.member, table.past
    if table.blanking and member and table.blanking.member == member:
        return True
    return any(number > (table.seen or past.head) for number in past.docket.forgettings(member))
