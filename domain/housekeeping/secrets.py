"""Sealing a note, a roll or a sheet behind the GM's screen, and revealing it."""

from dataclasses import replace
from typing import Any, Self

from pydantic import model_validator

from domain.base.inputs import Command
from domain.base.refusals import Conflict, Invalid, Refusal
from domain.engine.context import Order, Table, order
from domain.engine.decide import decided
from domain.engine.dice import Key
from domain.engine.entries import canonical, encode, written_events
from domain.engine.events import Event
from domain.engine.revisions import Past
from domain.engine.secrets import (
    SHEETS,
    Content,
    Kind,
    Secret,
    SecretRevealed,
    SecretSealed,
    as_revealed,
)
from domain.housekeeping.notes import WriteNote, write_note
from domain.rolls.expressions import MakeRoll, roll
from domain.roster.adjustments import cite
from domain.roster.characters import ConditionsChanged
from domain.roster.enlisting import Enlist, enlist
from domain.roster.units import FormUnit, form_unit
from domain.roster.vehicles import AddVehicle, add_vehicle

OPEN_ORDERS: dict[Kind, Order[Any]] = {
    "note": write_note,
    "roll": roll,
    "character": enlist,
    "unit": form_unit,
    "vehicle": add_vehicle,
}


class SealSecret(Command):
    """One of the five, with the body of its open command."""

    note: WriteNote | None = None
    roll: MakeRoll | None = None
    character: Enlist | None = None
    unit: FormUnit | None = None
    vehicle: AddVehicle | None = None

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if len(self.given()) != 1:
            raise ValueError("give one of `note`, `roll`, `character`, `unit` and `vehicle`")
        return self

    def given(self) -> dict[Kind, Command]:
        return {kind: body for kind in OPEN_ORDERS if (body := getattr(self, kind))}


def reveals(past: Past) -> dict[int, tuple[int, SecretRevealed]]:
    """Each reveal and its entry, by the seal's. One that is struck has been seen all the same."""
    return {event.of: (number, event) for number, event in past.landmarks(SecretRevealed)}


def _aside(table: Table, key: Key | None, *, force: bool) -> Table:
    """A table of its own, since what a rule notes there goes into the entry's public header."""
    return replace(table, key=key, force=force, forced=False, follows=[], claimed=set())


@order("secret", "gm")
def seal_secret(table: Table, command: SealSecret) -> list[Event]:
    [(kind, body)] = command.given().items()
    assert table.key is not None
    nonce = table.new_secret()
    key = Key(table.key.number, table.key.secret, 0, nonce)
    aside = _aside(table, key, force=command.force or body.force)
    try:
        events = decided(aside, OPEN_ORDERS[kind], body)
    except Refusal as refusal:
        raise refusal.about(refusal.field and f"{kind}.{refusal.field}") from None
    if kind == "roll":  # It changes no sheet, and so is nobody's turn.
        events = [event for event in events if type(event) is not ConditionsChanged]
    content = Content(
        kind=kind,
        body=body.model_dump(mode="json", exclude_unset=True),
        events=written_events(encode(events)),
        draws=key.draws,
        forced=aside.forced,
    )
    table.to_keep = secret = Secret(nonce, canonical(content).decode())
    return [SecretSealed(seal=secret.seal)]


@order("reveal", "gm")
def reveal_secret(table: Table, command: Command, number: int) -> list[Event]:
    secret = _still_sealed(table, number)
    content, events = secret.content, secret.events()
    try:
        if content["kind"] in SHEETS:
            events = _joining(table, secret)
        elif hero := events[0].who():
            table.hero(hero)
    except (Conflict, Invalid) as refusal:
        raise Conflict(
            "cannot-reveal",
            "The secret of #{number} needs something that has changed since it was sealed. Put "
            "that back, or undo the seal and enter it in the open. {why}",
            number=number,
            why=refusal,
        ) from None
    # A note outlives a cause that was struck while nobody could see that it followed from it.
    if (because := events[0].answers()) and table.version(because).stands:
        cite(table, because)
    table.follow(number, "step")
    table.forced = content["forced"]
    return [*events, SecretRevealed(of=number, nonce=secret.nonce.hex(), content=secret.text)]


def _still_sealed(table: Table, number: int) -> Secret:
    if type(table.version(number).events[0]) is not SecretSealed:
        raise Conflict(
            "not-a-secret",
            "Entry #{number} seals no secret. Give the number of the entry that does.",
            number=number,
        )
    table.standing(number)
    if earlier := reveals(table.past).get(number):
        raise Conflict(
            "already-revealed",
            "The secret of #{number} was revealed in #{other}. If that is struck, undo the ruling "
            "to bring it back.",
            number=number,
            other=earlier[0],
        )
    if erasures := table.past.docket.lost_words(number):
        raise Conflict(
            "secret-missing",
            "The secret of #{number} was erased in #{other}, and can never be revealed.",
            number=number,
            other=erasures[0],
        )
    if (secret := table.kept(number)) is None:
        raise Conflict(
            "secret-missing",
            "Only the seal of #{number} is here, as after an import of an export without secrets. "
            "Reveal it where it was sealed, or export the campaign from there with its secrets.",
            number=number,
        )
    return secret


def _joining(table: Table, secret: Secret) -> list[Event]:
    """The sheet as it was sealed, if its open command would still be taken."""
    content = secret.content
    opening, wanted = OPEN_ORDERS[content["kind"]], content["body"].get("id")
    id = None if wanted and table.past.is_taken(wanted) else wanted
    body = opening.body.model_validate(content["body"] | {"id": id})
    today = decided(_aside(table, None, force=content["forced"]), opening, body)[0]
    events = as_revealed(secret, today)
    if any(vars(events[0]).get(field) != vars(today).get(field) for field in ("rank", "medals")):
        raise Conflict("cannot-reveal", "Its rank, or a medal, has been given another name.")
    return events
