"""What may follow the `?` of an address. An unknown parameter is a slip, as in a body."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from fastapi import Query
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticKnownError

from api.http.marks import Mark, mark_in
from api.http.zones import zone_named
from domain.base.inputs import MAX_ENTRY, MAX_SHOTS, Form, Name
from domain.base.refusals import Invalid
from domain.base.text import excerpt
from domain.base.times import milliseconds
from projections.base.plain_letters import words_of

Language = Literal["en", "he", "ru"]

LONGEST_SEARCH = 200  # characters
MOST_WORDS = 20

_NUMBER = re.compile(r"[0-9]{1,15}")
_LOST_PLUS = re.compile(r"(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$")  # An unescaped + is a space.
_NOT_WISHES = ("lang", "at", "format")
_DAY = 86_400_000  # milliseconds


def number_in(text: str) -> int | None:
    return int(text) if _NUMBER.fullmatch(text) else None


def _time_in(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(_LOST_PLUS.sub(r"\1+\2", text))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _moment(text: str) -> int | datetime:
    if (number := number_in(text)) is not None:
        return number
    if time := _time_in(text):
        return time
    raise ValueError("give an entry's number, or a time like 2026-03-06T19:04:11Z")


def _place(text: str) -> int | Mark:
    if (number := number_in(text)) is not None:
        return number
    if mark := mark_in(text):
        return mark
    raise ValueError("give the `mark` of the last answer, or an entry's number")


def _instant(text: str) -> int:
    if (number := number_in(text)) is not None:
        return number
    if time := _time_in(text):
        return milliseconds(time)
    raise ValueError("give a time like 2026-03-06T19:04:11Z, or milliseconds since 1970")


def _last_instant(text: str) -> int:
    """A date alone takes in its whole day."""
    instant = _instant(text)
    try:
        date.fromisoformat(text)
    except ValueError:
        return instant
    return instant + _DAY - 1 if number_in(text) is None else instant


def _zone(name: str) -> ZoneInfo:
    if zone := zone_named(name):
        return zone
    raise ValueError("give a time zone's IANA name, like America/New_York")


def _few_words(text: str) -> str:
    if len(words_of(text)) > MOST_WORDS:
        raise ValueError("search for 20 words at most")
    return text


Moment = Annotated[int | datetime, PlainValidator(_moment), WithJsonSchema({"type": "string"})]
SyncPoint = Annotated[
    int | Mark,
    PlainValidator(_place),
    WithJsonSchema({"anyOf": [{"type": "integer", "minimum": 0}, {"type": "string"}]}),
]
Cursor = Annotated[str, Field(max_length=200)]
Instant = Annotated[int, PlainValidator(_instant), WithJsonSchema({"type": "string"})]

LastInstant = Annotated[int, PlainValidator(_last_instant), WithJsonSchema({"type": "string"})]
Sought = Annotated[str, Field(max_length=LONGEST_SEARCH), AfterValidator(_few_words)]
Night = Annotated[int, Field(ge=0, le=MAX_ENTRY)]
Zone = Annotated[ZoneInfo, PlainValidator(_zone), WithJsonSchema({"type": "string"})]


class Parameters(Form):
    lang: Language | None = None
    """The language of the sentences. Field names and codes never change with it."""

    @model_validator(mode="before")
    @classmethod
    def _without_the_token(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name != "token"}

    def wishes(self) -> dict[str, Any]:
        """The parameters that are for the projection: those of paging and filtering."""
        return {name: value for name, value in vars(self).items() if name not in _NOT_WISHES}


class Paging(Parameters):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    cursor: Cursor | None = None
    """The `next` of the page before."""
    format: Literal["json", "csv"] = "json"
    """CSV is the whole list, flat, whatever `limit` and `cursor` say."""


class AsOf(Parameters):
    at: Moment | None = None
    """An entry's number or an ISO 8601 time (UTC unless it says): what the table saw then."""


class ListQuery(Paging, AsOf):
    pass


class PartyListing(ListQuery):
    side: Literal["allied", "enemy", "all"] = "allied"


class BothSides(ListQuery):
    side: Literal["allied", "enemy", "all"] = "all"
    """Only the rows of those who are on this side now."""


class TimedListing(ListQuery):
    since: Instant | None = Field(None, alias="from")
    """The earliest time to include: ISO 8601 (UTC unless it says), or epoch milliseconds."""
    until: LastInstant | None = Field(None, alias="to")
    """The latest time to include. A date alone takes in that whole day."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since is not None and self.until is not None and self.since > self.until:
            raise ValueError("give a `from` that is no later than `to`")
        return self


class ChangeListing(TimedListing, BothSides):
    pass


class Filtered(AsOf):
    """Its filters are refused if they name what the campaign has never had."""


class Syncing(ListQuery):
    changed_since: SyncPoint | None = None
    """Only the rows added or changed since: 0, the last answer's `mark`, or an entry's number."""


class AwardListing(Syncing, BothSides, Filtered):
    character: Name | None = None


class RollListing(TimedListing, Syncing, BothSides, Filtered):
    character: Name | None = None
    """The character or unit that rolled."""
    mission: Name | None = None


class OneAward(AsOf):
    character: Name | None = None
    """With `medal`, picks one of several awards in one entry."""
    medal: Name | None = None
    award: Annotated[int, Field(ge=1, le=2**20)] | None = None
    """Picks one by its place among the entry's awards, from 1."""


class EntryListing(TimedListing, Syncing, Filtered):
    q: Sought | None = None
    """Words that must all occur in the entry's texts or names, whole or as part of a word."""
    member: Name | None = None
    """The id of whoever made the entry, or `admin`."""
    night: Night | None = None
    """The number of a game night; 0 is the play before the first."""
    character: Name | None = None
    """The id of a hero, a vehicle or a unit."""
    mission: Name | None = None
    kind: Name | None = None
    status: Literal["standing", "struck", "amended", "replayed"] | None = None
    after: Annotated[int, Field(ge=0, le=MAX_ENTRY)] | None = None
    """Only the entries with a higher number."""
    newest_first: bool = False


Commas = Annotated[
    list[Name],
    Field(max_length=20),
    BeforeValidator(lambda given: given[-1].split(",") if given[-1] else []),
    WithJsonSchema({"type": "string"}),
]
# What can be asked for, each with the parameters that it takes. The first of those asks for it.
_CHANCES = (
    ("move", "character", "stat", "target", "factors", "advantage"),
    ("damage", "target"),
    ("target", "character", "weapon", "trait", "shots", "against"),
    ("trait", "character", "card", "mission", "unskilled", "opposed", "wild_card", "against"),
)


class Chances(AsOf):
    damage: Annotated[int, Field(ge=1, le=MAX_ENTRY)] | None = None
    """The entry of an attack, for the damage of its next hit."""
    character: Name | None = Field(None, validate_default=True)
    """Needed, except for damage. It may be a unit, but not for a move."""
    modifier: Annotated[int, Field(ge=-100, le=100)] = 0
    """The roll's own, on top of those of the moment."""
    trait: Name | None = None
    card: Name | None = None
    mission: Name | None = None
    """An open one: adds its modifiers, and the hero's card unless `card` names another."""
    unskilled: bool = False
    opposed: Name | None = None
    """The opponent's die, such as d8."""
    wild_card: bool = False
    """The opponent rolls a Wild Die too."""
    move: Name | None = None
    stat: Name | None = None
    target: Name | None = None
    factors: Commas | None = None
    """The move's, with commas between them."""
    advantage: Annotated[int, Field(ge=-1, le=1)] | None = None
    against: Annotated[int, Field(ge=0, le=200)] | None = None
    """The target number of a trait roll or an attack."""
    weapon: Name | None = None
    """With `target` and no `move`, the chances are those of an attack's best shot."""
    shots: Annotated[int, Field(ge=1, le=MAX_SHOTS)] | None = None

    @field_validator("character")
    @classmethod
    def _someone_rolls(cls, character: str | None, given: ValidationInfo) -> str | None:
        if character is None and given.data.get("damage", 0) is None:
            raise PydanticKnownError("missing")
        return character

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        def given(name: str) -> bool:
            return (value := getattr(self, name)) is not None and value is not False and value != []

        asked = next((names for names in _CHANCES if given(names[0])), None)
        if asked is None or (self.trait and self.move):
            raise ValueError("give either `trait` or `move`, or an attack's `target`, or `damage`")
        for names in _CHANCES:
            if stray := next((name for name in names if given(name) and name not in asked), None):
                alone = sum(stray in each for each in _CHANCES) == 1 and stray != names[0]
                why = f"only goes with `{names[0]}`" if alone else f"does not go with `{asked[0]}`"
                raise ValueError(f"leave out `{stray}`, which {why}")
        if self.against is not None and self.opposed:
            raise ValueError("give either `against` or `opposed`")
        if self.wild_card and not self.opposed:
            raise ValueError("`wild_card` is the opponent's, so give their die as `opposed`")
        return self


class Previewing(Parameters):
    preview: bool = False
    """Answer 200 with what would happen, and record nothing."""


NoQuery = Annotated[Parameters, Query()]


def require_each_once(parameters: Iterable[tuple[str, str]]) -> None:
    """FastAPI would take the last value, and say nothing."""
    given: dict[str, str] = {}
    for name, value in parameters:
        if given.setdefault(name, value) != value and name != "token":
            raise Invalid("invalid", "`{field}` is given twice. Give it once.", field=excerpt(name))
