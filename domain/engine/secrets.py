"""What a secret is made of: its seal in the log, its content beside the log, and its reveal."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, ClassVar, Literal, NamedTuple

import orjson
from typing_extensions import TypedDict

from domain.base.refusals import Conflict
from domain.engine.decoding import decoder
from domain.engine.entries import Draw, WrittenEvent, canonical
from domain.engine.erasable import BLANK
from domain.engine.events import Event, Rolled

Kind = Literal["note", "roll", "character", "unit", "vehicle"]
SHEETS: tuple[Kind, ...] = ("character", "unit", "vehicle")
NONCE = 32  # bytes


class Content(TypedDict):
    """The open command, and what came of it when it was sealed.

    The events are kept as the log would keep them, so no later rule can alter what is revealed.
    """

    kind: Kind
    body: dict[str, Any]
    events: list[WrittenEvent]
    draws: list[Draw]
    forced: bool


class Secret(NamedTuple):
    nonce: bytes
    text: str  # Its `Content`, as the JSON that was hashed.

    def __repr__(self) -> str:
        return f"Secret({self.seal})"

    @property
    def seal(self) -> str:
        return sha256(self.nonce + self.text.encode()).hexdigest()

    @property
    def content(self) -> Content:
        content: Content = orjson.loads(self.text)
        return content

    def events(self) -> list[Event]:
        return [decoder(e["type"])(canonical(e["data"])) for e in self.content["events"]]


class SecretSealed(Event):
    """It is alone in its entry, and all such entries look alike."""

    told: ClassVar[bool] = False
    seal: str


class SecretRevealed(Event):
    """It comes last, after the events that the open command would have recorded."""

    of: int  # The seal's entry.
    nonce: str
    content: str

    def secret(self) -> Secret | None:
        """None once it is erased."""
        return None if self.nonce == BLANK else Secret(bytes.fromhex(self.nonce), self.content)

    def answers(self) -> int | None:
        return self.of


def reveal_in(events: Sequence[Event]) -> SecretRevealed | None:
    last = events[-1]
    return last if type(last) is SecretRevealed else None


def is_secret_roll(events: Sequence[Event]) -> bool:
    """Such a roll was made at its seal, so at its reveal it is only told, and never folded."""
    return type(events[-1]) is SecretRevealed and isinstance(events[0], Rolled)


def require_open_roll(events: Sequence[Event], number: int) -> None:
    if is_secret_roll(events):
        raise Conflict(
            "secret-roll",
            "The roll of #{number} was made in secret, and stays as it was sealed. The GM can "
            "undo it, and have it rolled in the open.",
            number=number,
        )


def as_revealed(secret: Secret, lead: Event) -> list[Event]:
    """The sealed events, for a reveal that begins with `lead`.

    Only two things about a sheet wait until it joins the roster: its id, and its rank if the GM
    gave none.
    """
    content, (first, *rest) = secret.content, secret.events()
    if content["kind"] not in SHEETS:
        return [first, *rest]
    settled = {"id": lead.creates()}
    if "rank" in vars(first) and not content["body"].get("rank"):
        settled["rank"] = vars(lead).get("rank")
    about_it = (event.model_copy(update={"target": settled["id"]}) for event in rest)
    return [first.model_copy(update=settled), *about_it]
