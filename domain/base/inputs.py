"""The shapes and limits of what a command may carry. Every limit is far above a real table's."""

import re
import unicodedata
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, StringConstraints

MAX_ENTRY = 2**40
MAX_EXTRAS = 2000
MAX_AMOUNT = 9999
MAX_SHOTS = 20
EXTRAS = "extras"  # Holds the Extras' card in an assignment, so no sheet may have it as its id.

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_CONTROLS_BUT_LAYOUT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def _one_line(text: str) -> str:
    if _CONTROLS.search(text):
        raise ValueError("write it on one line, without control characters")
    return unicodedata.normalize("NFC", text)


def _prose(text: str) -> str:
    if _CONTROLS_BUT_LAYOUT.search(text):
        raise ValueError("write it without control characters")
    return text


def _usable_id(text: str) -> str:
    if not all(c in "-_" or unicodedata.category(c)[0] in "LMN" for c in text):
        raise ValueError("an id has only letters, digits, hyphens and underscores")
    if text == EXTRAS:
        raise ValueError("'extras' names the Extras' card; choose another id")
    return text


def is_day(text: str) -> bool:
    """Whether it is a date, written as 2025-03-14."""
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _day(text: str) -> str:
    if not is_day(text):
        raise ValueError("give a date as year, month and day, such as 2025-03-14")
    return text


def _length(most: int, least: int = 1) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=least, max_length=most)


Name = Annotated[str, _length(100), AfterValidator(_one_line)]
Line = Annotated[str, _length(300), AfterValidator(_one_line)]
Text = Annotated[str, _length(10_000), AfterValidator(_prose)]
TextOrNone = Annotated[
    Annotated[str, _length(10_000, 0), AfterValidator(_prose)] | None,
    AfterValidator(lambda text: text or None),
]
NewId = Annotated[str, _length(64), AfterValidator(_one_line), AfterValidator(_usable_id)]
Salt = Annotated[str, StringConstraints(max_length=200), AfterValidator(_prose)]
Day = Annotated[
    str, _length(100), AfterValidator(_day), Field(json_schema_extra={"format": "date"})
]
Names = Annotated[list[Name], Field(max_length=200)]

Amount = Annotated[int, Field(strict=True, ge=0, le=MAX_AMOUNT)]
Headcount = Annotated[int, Field(strict=True, ge=0, le=MAX_EXTRAS)]
Stat = Annotated[int, Field(strict=True, ge=-3, le=3)]
Advantage = Annotated[int, Field(strict=True, ge=-1, le=1)]
Shots = Annotated[int, Field(strict=True, ge=1, le=MAX_SHOTS)]
TargetNumber = Annotated[int, Field(strict=True, ge=0, le=200)]
EntryNumber = Annotated[int, Field(strict=True, ge=1, le=MAX_ENTRY)]
DieText = Name | Annotated[int, Field(strict=True, ge=0, le=100)]

PoolName = Literal[
    "trait", "wild", "opponent", "opponent_wild", "wounds", "vehicle",
    "aftermath", "move", "damage", "expression", "bonus",
]  # fmt: skip
Face = Annotated[int, Field(strict=True, ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Faces = dict[PoolName, Annotated[list[Face], Field(max_length=2 * MAX_EXTRAS)]]


class Form(BaseModel):
    """Anything that a person sends: an unknown field is a slip, never ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Command(Form):
    force: StrictBool = False
    """GM only: override a check of manners. The entry says so."""


class Throwing(Command):
    """A command that rolls dice."""

    salt: Salt = ""
    """Any text; it is mixed into the server's draws."""
    dice: Faces = Field(default_factory=dict)
    """Faces from the table by pool. An ace is followed by its next face."""


class Narrated(Throwing):
    """A roll or a move."""

    story: Text | None = None
    """What the player tells with it."""


Tactic = Literal["wild_attack", "the_drop"]


class GivenModifier(Form):
    value: Annotated[int, Field(strict=True, ge=-100, le=100)]
    reason: Annotated[str, _length(300, 0), AfterValidator(_one_line)] = ""
    tactic: Tactic | None = None
    """Marks an attack's modifier as one that the pages then suggest for its damage too."""


Modifiers = Annotated[list[GivenModifier], Field(max_length=20)]


class Corrections(Throwing):
    """What an amend or a replay may put right."""

    modifiers: Modifiers | None = None
    """Replace the roll's own modifiers."""
    trait: Name | None = None
    unskilled: StrictBool = False
    target: Name | None = None
    """The target of a move, an attack or damage."""
    against: TargetNumber | None = None
    """The target number of a plain roll or an attack."""
    stat: Name | None = None
    """A move's stat, where the move lets the player pick it."""
    advantage: Advantage | None = None
    """A move's: 1, −1, or 0 for neither."""
    cards: Annotated[Names, Field(max_length=54)] | None = None
    """A deal's, a round's or a table's cards, from the table."""
