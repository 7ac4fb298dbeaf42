"""Drafts: the bodies of commands that have not been given. They lie beside the log."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from domain.base.inputs import Command, Form, Name
from domain.base.refusals import Conflict, Forbidden, Invalid, TooLarge
from domain.base.text import numbered
from domain.engine.context import Order, Table
from domain.engine.entries import canonical
from domain.engine.events import Event
from domain.engine.secrets import SHEETS
from domain.housekeeping.notes import WriteNote, write_note
from domain.missions.briefings import Brief, brief
from domain.model.access import Actor
from domain.model.limits import LARGEST_DRAFT
from domain.roster.characters import HeroBrought
from domain.roster.enlisting import Enlist, enlist
from domain.roster.units import FormUnit, form_unit
from domain.roster.vehicles import AddVehicle, add_vehicle

DraftKind = Literal["note", "mission", "character", "unit", "vehicle"]
ORDERS: dict[DraftKind, Order[Any]] = {
    "note": write_note,
    "mission": brief,
    "character": enlist,
    "unit": form_unit,
    "vehicle": add_vehicle,
}
MOST_COPIES = 50
MOST_BESIDE = 200  # The latest sheets from one draft, beside which its notes are shown.

Revision = Annotated[int, Field(strict=True, ge=1, le=2**40)]


class Draft(NamedTuple):
    draft: str  # Its id, which is random, and so is no sheet's.
    kind: DraftKind
    body: dict[str, Any]
    about: str | None = None  # The sheet, mission or other draft that a note lies beside.
    beside: Sequence[str] = ()  # The drafts and sheets that the note has since come to be about.
    player: str | None = None  # The member who offers this hero. The GM's drafts have none.
    revision: int = 1

    @property
    def is_kept(self) -> bool:
        """Whether it stays on the desk once it is played."""
        return self.kind in SHEETS and not self.player

    @property
    def is_a_hero(self) -> bool:
        return self.kind == "character" and self.body.get("side") != "enemy"

    @property
    def secret_biography(self) -> str | None:
        return self.body.get("biography") if self.body.get("side") == "enemy" else None

    def is_about(self, id: str) -> bool:
        return id == self.about or id in self.beside

    def is_seen_by(self, actor: Actor) -> bool:
        return actor.is_gm or (self.player is not None and self.player == actor.member)


class WriteDraft(Form):
    """One of the five, with the body of its open command."""

    note: WriteNote | None = None
    mission: Brief | None = None
    character: Enlist | None = None
    unit: FormUnit | None = None
    vehicle: AddVehicle | None = None
    about: Name | None = None
    """The id of the sheet, mission or other draft beside which a note is shown."""

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if len(self._given()) != 1:
            raise ValueError("give one of `note`, `mission`, `character`, `unit` and `vehicle`")
        if self.about and not self.note:
            raise ValueError("leave out `about`, which is only for a note")
        return self

    def _given(self) -> dict[DraftKind, Command]:
        return {kind: body for kind in ORDERS if (body := getattr(self, kind))}

    def as_draft(self, id: str, actor: Actor) -> Draft:
        [(kind, command)] = self._given().items()
        body = command.model_dump(mode="json", exclude_unset=True)
        draft = Draft(id, kind, body, self.about, player=None if actor.is_gm else actor.member)
        if not (actor.is_gm or draft.is_a_hero):
            raise Forbidden("forbidden", "A player can only draft a hero of their own.")
        if len(canonical(body)) > LARGEST_DRAFT:
            raise TooLarge(
                "too-large",
                "A draft holds at most {most} kB. Shorten it.",
                most=LARGEST_DRAFT // 1000,
            )
        return draft


class RewriteDraft(WriteDraft):
    revision: Revision | None = None
    """The one that was read. If the draft has been changed since, it is not overwritten."""


class PlayDraft(Command):
    count: Annotated[int, Field(strict=True, ge=1, le=MOST_COPIES)] = 1
    """How many sheets to make of it. Namesakes are numbered."""
    revision: Revision | None = None
    """The one that was read. If the draft has been changed since, it is not played."""


def require_revision(draft: Draft, read: int | None) -> None:
    if read not in (None, draft.revision):
        raise Conflict(
            "draft-changed", "This draft has just been changed. Read it again, then decide."
        )


def playing(draft: Draft) -> Order[PlayDraft]:
    """The draft's open command, which is checked as of the moment at which it is given."""
    opening = ORDERS[draft.kind]

    def decide(table: Table, command: PlayDraft) -> list[Event]:
        require_revision(draft, command.revision)
        if draft.kind in SHEETS:
            bodies = _copies(table, draft, command.count)
        elif command.count == 1:
            bodies = [draft.body]
        else:
            raise Invalid("invalid", "Only a sheet can be played several times.").about("count")
        table.force |= bool(draft.body.get("force")) and not draft.player
        commands = map(opening.body.model_validate, bodies)
        events = [event for each in commands for event in opening.decide(table, each)]
        return [*events, HeroBrought(member=draft.player)] if draft.player else events

    return Order(opening.kind, "gm", PlayDraft, decide)


def _copies(table: Table, draft: Draft, count: int) -> list[dict[str, Any]]:
    """Only the first can have the draft's id, and a vehicle's crew."""
    body = {k: v for k, v in draft.body.items() if k != "biography" or not draft.secret_biography}
    others = {k: v for k, v in body.items() if k not in ("id", "crew")}
    if body.get("id") and table.past.is_taken(body["id"]):
        del body["id"]
    taken = (sheet.name for sheet in table.state.sheets().values())
    first, *more = numbered([body["name"]] * count, taken)
    return [body | {"name": first}, *(others | {"name": name} for name in more)]


def notes_after_play(
    draft: Draft, notes: Sequence[Draft], made: Sequence[str], new_id: str
) -> list[Draft]:
    """The notes about a draft, once it has made these sheets or this mission.

    An enemy's biography becomes one of them, so that it outlasts the draft.
    """
    if not made:
        return []
    secret, moved = draft.secret_biography, list(notes)
    if secret and all(note.body.get("text") != secret for note in notes):
        moved.append(Draft(new_id, "note", {"text": secret}, draft.draft, revision=0))
    source = [draft.draft] if draft.is_kept else []
    return [
        note._replace(
            about=made[0] if note.about == draft.draft else note.about,
            beside=[
                *source,
                *[i for i in (*note.beside, *made) if i != draft.draft][-MOST_BESIDE:],
            ],
            revision=note.revision + 1,
        )
        for note in moved
    ]


def notes_left_behind(was: Draft, draft: Draft, notes: Sequence[Draft]) -> list[Draft]:
    """Once an enemy's biography is rewritten, the old one stays only with the sheets it was for."""
    old = was.secret_biography
    return [
        note._replace(beside=[id for id in note.beside if id != draft.draft])
        for note in notes
        if old != draft.secret_biography and old and note.body.get("text") == old
    ]
